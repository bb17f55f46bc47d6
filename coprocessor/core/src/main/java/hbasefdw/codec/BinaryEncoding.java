package hbasefdw.codec;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Bytes;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.Decimals;
import hbasefdw.vector.DoubleValues;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.RawColumn;
import hbasefdw.vector.Times;
import hbasefdw.vector.Types;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;

/** What HBase's Bytes.toBytes writes, with times as milliseconds since 1970. */
final class BinaryEncoding {
  private static final long MICROS_PER_MILLI = 1000;
  private static final long MILLIS_PER_DAY = Times.MICROS_PER_DAY / MICROS_PER_MILLI;

  private BinaryEncoding() {}

  static Kernel decoder(ColumnSite site) {
    Kind kind = site.type.getKind();
    switch (kind) {
      case BOOLEAN:
        return booleans(site);
      case INT2:
      case INT4:
      case INT8:
        return integers(site, Types.width(kind));
      case FLOAT4:
      case FLOAT8:
        return floats(site, kind == Kind.FLOAT4 ? Float.BYTES : Double.BYTES);
      case NUMERIC:
        return numerics(site);
      case UUID:
        return uuids(site);
      case DATE:
        return site.batch.inOrder(integers(site, Long.BYTES), millisToDates(site));
      case TIMESTAMP:
      case TIMESTAMPTZ:
        return site.batch.inOrder(integers(site, Long.BYTES), millisToTimestamps(site));
      default:
        return site.plainBytes();
    }
  }

  private static Kernel booleans(ColumnSite site) {
    long[] values = ((LongValues) site.target).values;
    return site.eachValue(
        (row, data, offset, length) -> {
          values[row] = length == 1 && data[offset] != 0 ? 1 : 0;
          return length == 1;
        });
  }

  private static Kernel integers(ColumnSite site, int width) {
    long[] values = ((LongValues) site.target).values;
    RawColumn source = site.source;
    return selection -> {
      for (int i = 0; i < selection.size; i++) {
        int row = selection.rows[i];
        if (source.lengths[row] != width) {
          site.batch.handBack(row);
        } else if (width == Integer.BYTES) {
          values[row] = Bytes.readInt(source.data, source.offsets[row]);
        } else {
          values[row] = Bytes.readSigned(source.data, source.offsets[row], width);
        }
      }
    };
  }

  private static Kernel floats(ColumnSite site, int width) {
    double[] values = ((DoubleValues) site.target).values;
    RawColumn source = site.source;
    return selection -> {
      for (int i = 0; i < selection.size; i++) {
        int row = selection.rows[i];
        if (source.lengths[row] != width) {
          site.batch.handBack(row);
        } else if (width == Float.BYTES) {
          values[row] = Float.intBitsToFloat(Bytes.readInt(source.data, source.offsets[row]));
        } else {
          values[row] = Double.longBitsToDouble(Bytes.readLong(source.data, source.offsets[row]));
        }
      }
    };
  }

  private static Kernel numerics(ColumnSite site) {
    DecimalValues values = (DecimalValues) site.target;
    RawColumn source = site.source;
    return selection -> {
      for (int i = 0; i < selection.size; i++) {
        int row = selection.rows[i];
        if (!decodeNumeric(values, row, source.data, source.offsets[row], source.lengths[row])) {
          site.batch.handBack(row);
        }
      }
    };
  }

  private static boolean decodeNumeric(
      DecimalValues values, int row, byte[] data, int offset, int length) {
    int start = offset + Integer.BYTES;
    int width = length - Integer.BYTES;
    if (width < 1 || width > Decimals.MAX_BYTES) {
      return false;
    }
    int scale = Bytes.readInt(data, offset);
    if (width <= Long.BYTES && scale >= 0 && scale <= Decimals.MAX_DIGITS) {
      values.set(row, Bytes.readSigned(data, start, width), scale);
      return true;
    }
    BigInteger unscaled = new BigInteger(Arrays.copyOfRange(data, start, start + width));
    return values.trySet(row, new BigDecimal(unscaled, scale));
  }

  private static Kernel uuids(ColumnSite site) {
    BytesValues values = (BytesValues) site.target;
    return site.eachValue(
        (row, data, offset, length) -> {
          values.set(row, data, offset, length);
          return length == Types.UUID_BYTES;
        });
  }

  private static Kernel millisToDates(ColumnSite site) {
    long[] values = ((LongValues) site.target).values;
    return site.batch.eachRow(
        row -> {
          long millis = values[row];
          values[row] = Math.floorDiv(millis, MILLIS_PER_DAY) - Times.EPOCH_DAY;
          return Times.isFiniteDate(values[row]) && (!site.inKey || millis % MILLIS_PER_DAY == 0);
        });
  }

  private static Kernel millisToTimestamps(ColumnSite site) {
    long[] values = ((LongValues) site.target).values;
    long epoch = Times.EPOCH_DAY * MILLIS_PER_DAY;
    long first = epoch + Times.FIRST_DAY * MILLIS_PER_DAY;
    long end = epoch + Times.END_OF_TIMESTAMPS * MILLIS_PER_DAY;
    return selection -> {
      for (int i = 0; i < selection.size; i++) {
        int row = selection.rows[i];
        if (values[row] < first || values[row] >= end) {
          site.batch.handBack(row);
        }
        values[row] = (values[row] - epoch) * MICROS_PER_MILLI;
      }
    };
  }
}
