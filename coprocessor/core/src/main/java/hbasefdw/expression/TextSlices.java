package hbasefdw.expression;

import hbasefdw.plan.Function;
import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.Kernel;

/** The text functions that give a part of their first argument, and so copy nothing. */
final class TextSlices {
  private TextSlices() {}

  static Kernel substr(CallSite site) {
    TextCall text = new TextCall(site);
    long[] firsts = site.longInput(1, Kind.INT4);
    long[] counts = site.arity() == 3 ? site.longInput(2, Kind.INT4) : null;
    return text.eachRow(
        Kind.TEXT,
        row -> {
          long skipped = firsts[row] - 1;
          int from = text.forward(text.start, Math.max(skipped, 0));
          if (counts == null) {
            return text.giveSlice(from, text.end);
          }
          // Positions before the first use up the count too.
          return counts[row] >= 0
              && text.giveSlice(from, text.forward(from, counts[row] + Math.min(skipped, 0)));
        });
  }

  static Kernel left(CallSite site) {
    TextCall text = new TextCall(site);
    long[] counts = site.longInput(1, Kind.INT4);
    return text.eachRow(
        Kind.TEXT,
        row -> {
          long count = counts[row];
          return text.giveSlice(
              text.start,
              count < 0 ? text.backward(text.end, -count) : text.forward(text.start, count));
        });
  }

  static Kernel right(CallSite site) {
    TextCall text = new TextCall(site);
    long[] counts = site.longInput(1, Kind.INT4);
    return text.eachRow(
        Kind.TEXT,
        row -> {
          long count = counts[row];
          int from = count < 0 ? text.forward(text.start, -count) : text.backward(text.end, count);
          // PostgreSQL overflows in negating the least integer.
          return count != Integer.MIN_VALUE && text.giveSlice(from, text.end);
        });
  }

  static Kernel trim(CallSite site) {
    TextCall text = new TextCall(site);
    BytesValues unwanted = site.arity() == 2 ? site.textInput(1) : null;
    boolean trimsStart = site.call.getFunction() != Function.RTRIM;
    boolean trimsEnd = site.call.getFunction() != Function.LTRIM;
    return text.eachRow(
        Kind.TEXT,
        row -> {
          int from = text.start;
          int to = text.end;
          while (trimsStart && from < to && isTrimmed(text, from, unwanted)) {
            from = text.forward(from, 1);
          }
          while (trimsEnd && from < to && isTrimmed(text, text.backward(to, 1), unwanted)) {
            to = text.backward(to, 1);
          }
          return text.giveSlice(from, to);
        });
  }

  /** With no characters to look for, blanks are trimmed. */
  private static boolean isTrimmed(TextCall text, int position, BytesValues unwanted) {
    return unwanted == null
        ? text.data[position] == ' '
        : text.occursIn(unwanted, position, text.forward(position, 1));
  }

  static Kernel splitPart(CallSite site) {
    TextCall text = new TextCall(site);
    BytesValues separators = site.textInput(1);
    long[] numbers = site.longInput(2, Kind.INT4);
    return text.eachRow(
        Kind.TEXT,
        row ->
            numbers[row] != 0 && givePart(text, separators, separators.lengths[row], numbers[row]));
  }

  /** Parts count from 1, or from -1 at the end. One that is not there is empty. */
  private static boolean givePart(TextCall text, BytesValues separators, int length, long number) {
    if (length == 0) {
      return text.giveSlice(text.start, Math.abs(number) == 1 ? text.end : text.start);
    }
    long toSkip = number > 0 ? number - 1 : text.count(separators) + 1 + number;
    int from = text.start;
    int to = text.find(separators, from);
    for (; toSkip > 0 && to != TextCall.NOT_FOUND; toSkip--) {
      from = to + length;
      to = text.find(separators, from);
    }
    return text.giveSlice(from, toSkip != 0 ? from : to == TextCall.NOT_FOUND ? text.end : to);
  }
}
