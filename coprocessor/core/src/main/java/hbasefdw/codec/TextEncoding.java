package hbasefdw.codec;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.DoubleValues;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Types;

/** Values as text, in the plain forms that programs write. PostgreSQL parses the other forms. */
final class TextEncoding {
  private TextEncoding() {}

  static Kernel decoder(ColumnSite site) {
    switch (site.type.getKind()) {
      case BOOLEAN:
        return booleans(site);
      case INT2:
      case INT4:
      case INT8:
        return integers(site);
      case FLOAT4:
      case FLOAT8:
        return floats(site);
      case NUMERIC:
        return numerics(site);
      case UUID:
        return uuids(site);
      case DATE:
      case TIMESTAMP:
      case TIMESTAMPTZ:
        return times(site);
      default:
        return site.plainBytes();
    }
  }

  private static Kernel booleans(ColumnSite site) {
    long[] values = ((LongValues) site.target).values;
    TextCursor cursor = new TextCursor();
    return site.eachValue(
        (row, data, offset, length) -> {
          cursor.reset(data, offset, length);
          boolean isTrue = cursor.restIs("true") || cursor.restIs("t");
          values[row] = isTrue ? 1 : 0;
          return isTrue || cursor.restIs("false") || cursor.restIs("f");
        });
  }

  private static Kernel integers(ColumnSite site) {
    long[] values = ((LongValues) site.target).values;
    int width = Types.width(site.type.getKind());
    NumberText parser = new NumberText();
    return site.eachValue(
        (row, data, offset, length) ->
            parser.parseInteger(values, row, data, offset, length, width, site.inKey));
  }

  private static Kernel floats(ColumnSite site) {
    double[] values = ((DoubleValues) site.target).values;
    boolean single = site.type.getKind() == Kind.FLOAT4;
    NumberText parser = new NumberText();
    return site.eachValue(
        (row, data, offset, length) ->
            parser.parseFloat(values, row, data, offset, length, single));
  }

  private static Kernel numerics(ColumnSite site) {
    DecimalValues values = (DecimalValues) site.target;
    NumberText parser = new NumberText();
    return site.eachValue(
        (row, data, offset, length) -> parser.parseNumeric(values, row, data, offset, length));
  }

  private static Kernel uuids(ColumnSite site) {
    BytesValues values = (BytesValues) site.target;
    byte[] decoded = new byte[site.batch.capacity * Types.UUID_BYTES];
    TextCursor cursor = new TextCursor();
    return site.eachValue(
        (row, data, offset, length) -> {
          cursor.reset(data, offset, length);
          int start = row * Types.UUID_BYTES;
          for (int i = 0; i < Types.UUID_BYTES; i++) {
            boolean followsHyphen = i == 4 || i == 6 || i == 8 || i == 10;
            if (followsHyphen && !cursor.skip('-')) {
              return false;
            }
            int value = (cursor.takeHexDigit(!site.inKey) << 4) | cursor.takeHexDigit(!site.inKey);
            if (value < 0) {
              return false;
            }
            decoded[start + i] = (byte) value;
          }
          values.set(row, decoded, start, Types.UUID_BYTES);
          return cursor.atEnd();
        });
  }

  private static Kernel times(ColumnSite site) {
    long[] values = ((LongValues) site.target).values;
    Kind kind = site.type.getKind();
    TimeText parser = new TimeText();
    return site.eachValue(
        (row, data, offset, length) -> {
          values[row] =
              kind == Kind.DATE
                  ? parser.parseDate(data, offset, length)
                  : parser.parseTimestamp(data, offset, length, kind == Kind.TIMESTAMPTZ);
          return values[row] != TimeText.INVALID;
        });
  }
}
