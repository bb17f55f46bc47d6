package hbasefdw.expression;

import static hbasefdw.vector.InvalidPlanException.require;

import hbasefdw.plan.Strings;
import hbasefdw.plan.Type.Kind;
import hbasefdw.plan.Vector;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.Decimals;
import hbasefdw.vector.DoubleValues;
import hbasefdw.vector.Floats;
import hbasefdw.vector.IntervalValues;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Times;
import hbasefdw.vector.Types;
import hbasefdw.vector.Utf8;
import hbasefdw.vector.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Optional;

/** Reads and checks the constants of a plan. */
public final class Constants {
  private static final String MALFORMED = "a constant is malformed";

  private Constants() {}

  /** Returns exactly the message's values, or nothing if one is a numeric with too many digits. */
  public static Optional<Values> read(Kind kind, Vector message) {
    Values values = Values.of(kind, 0);
    if (values instanceof BytesValues) {
      readStrings(kind, message, (BytesValues) values);
    } else if (values instanceof DoubleValues) {
      readFloats(kind, message, (DoubleValues) values);
    } else if (values instanceof LongValues) {
      readIntegers(kind, message, (LongValues) values);
    } else if (values instanceof IntervalValues) {
      readIntervals(message, (IntervalValues) values);
    } else if (!readNumerics(message, (DecimalValues) values)) {
      return Optional.empty();
    }
    return Optional.of(values);
  }

  private static void readNulls(Vector message, int count, Values values) {
    byte[] nulls = message.getNulls().toByteArray();
    require(nulls.length == 0 || nulls.length == count, MALFORMED);
    values.resize(count);
    for (int i = 0; i < nulls.length; i++) {
      values.nulls[i] = nulls[i] != 0;
    }
  }

  private static void readIntegers(Kind kind, Vector message, LongValues values) {
    readNulls(message, message.getIntegersCount(), values);
    for (int i = 0; i < values.nulls.length; i++) {
      values.values[i] = message.getIntegers(i);
      require(values.nulls[i] || isValid(kind, values.values[i]), "a constant is out of range");
    }
  }

  private static boolean isValid(Kind kind, long value) {
    switch (kind) {
      case BOOLEAN:
        return value == 0 || value == 1;
      case DATE:
        return Times.isFiniteDate(value) || Times.isInfiniteDate(value);
      case TIMESTAMP:
      case TIMESTAMPTZ:
        return Times.isFiniteTimestamp(value) || Times.isInfiniteTimestamp(value);
      case TIME:
        return value >= 0 && value <= Times.MICROS_PER_DAY;
      case ENUM:
        return value >>> Integer.SIZE == 0;
      default:
        return Types.fits(value, Types.width(kind));
    }
  }

  private static void readIntervals(Vector message, IntervalValues values) {
    int count = message.getIntegersCount();
    require(message.getMonthsCount() == count && message.getDaysCount() == count, MALFORMED);
    readNulls(message, count, values);
    for (int i = 0; i < count; i++) {
      values.set(i, message.getMonths(i), message.getDays(i), message.getIntegers(i));
    }
  }

  private static void readFloats(Kind kind, Vector message, DoubleValues values) {
    readNulls(message, message.getFloatsCount(), values);
    for (int i = 0; i < values.nulls.length; i++) {
      double value = message.getFloats(i);
      values.values[i] = value;
      require(
          values.nulls[i] || Double.compare(Floats.narrow(value, kind == Kind.FLOAT4), value) == 0,
          "a constant is not a real");
    }
  }

  private static void readStrings(Kind kind, Vector message, BytesValues values) {
    readNulls(message, message.getStrings().getLengthsCount(), values);
    slice(message.getStrings(), values);
    for (int i = 0; i < values.nulls.length; i++) {
      if (!values.nulls[i]) {
        require(kind != Kind.UUID || values.lengths[i] == Types.UUID_BYTES, MALFORMED);
        require(!Types.isText(kind) || Utf8.isValid(values, i), "a constant is not valid text");
      }
    }
  }

  private static void slice(Strings strings, BytesValues values) {
    byte[] data = strings.getData().toByteArray();
    int offset = 0;
    for (int i = 0; i < strings.getLengthsCount(); i++) {
      int length = strings.getLengths(i);
      require(length >= 0 && length <= data.length - offset, MALFORMED);
      values.set(i, data, offset, length);
      offset += length;
    }
    require(offset == data.length, MALFORMED);
  }

  private static boolean readNumerics(Vector message, DecimalValues values) {
    int count = message.getIntegersCount();
    int wideCount = message.getStrings().getLengthsCount();
    require(message.getScalesCount() == count && (wideCount == 0 || wideCount == count), MALFORMED);
    readNulls(message, count, values);
    BytesValues wide = (BytesValues) Values.of(Kind.BYTEA, count);
    slice(message.getStrings(), wide);
    for (int i = 0; i < count; i++) {
      if (values.nulls[i]) {
        continue;
      }
      require(message.getScales(i) >= 0, MALFORMED);
      int length = wide.lengths[i];
      if (length > Decimals.MAX_BYTES) {
        return false;
      }
      BigInteger unscaled =
          length == 0
              ? BigInteger.valueOf(message.getIntegers(i))
              : new BigInteger(
                  Arrays.copyOfRange(wide.arrays[i], wide.offsets[i], wide.offsets[i] + length));
      if (!values.trySet(i, new BigDecimal(unscaled, message.getScales(i)))) {
        return false;
      }
    }
    return true;
  }
}
