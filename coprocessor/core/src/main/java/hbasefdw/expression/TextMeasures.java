package hbasefdw.expression;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Bytes;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Types;
import hbasefdw.vector.Utf8;

/** The text functions that give a number or a truth. */
final class TextMeasures {
  private TextMeasures() {}

  static Kernel length(CallSite site) {
    TextCall text = new TextCall(site);
    BytesValues values = site.textInput(0);
    boolean isPadded = site.kindOf(0) == Kind.CHAR;
    return text.eachRow(
        Kind.INT4,
        row -> {
          int bytes = isPadded ? values.trimmedLength(row) : values.lengths[row];
          return text.give(Utf8.countCharacters(text.data, text.start, bytes));
        });
  }

  static Kernel octetLength(CallSite site) {
    site.require(Types.isText(site.kindOf(0)) || site.kindOf(0) == Kind.BYTEA);
    int[] lengths = site.input(0, BytesValues.class).lengths;
    long[] results = site.output(Kind.INT4, LongValues.class).values;
    return site.batch.eachRow(
        row -> {
          results[row] = lengths[row];
          return true;
        });
  }

  static Kernel strpos(CallSite site) {
    TextCall text = new TextCall(site);
    BytesValues needles = site.textInput(1);
    return text.eachRow(
        Kind.INT4,
        row -> {
          int found = text.find(needles, text.start);
          return text.give(
              found == TextCall.NOT_FOUND
                  ? 0
                  : 1 + Utf8.countCharacters(text.data, text.start, found - text.start));
        });
  }

  static Kernel startsWith(CallSite site) {
    TextCall text = new TextCall(site);
    BytesValues prefixes = site.textInput(1);
    return text.eachRow(
        Kind.BOOLEAN,
        row -> {
          int length = prefixes.lengths[row];
          int order =
              Bytes.compare(
                  text.data,
                  text.start,
                  Math.min(length, text.end - text.start),
                  prefixes.arrays[row],
                  prefixes.offsets[row],
                  length);
          return text.give(order == 0 ? 1 : 0);
        });
  }
}
