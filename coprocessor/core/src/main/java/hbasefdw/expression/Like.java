package hbasefdw.expression;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Batch;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Types;
import hbasefdw.vector.Utf8;

/**
 * LIKE. On a mismatch only the last % takes one more character, so a match costs at most the text's
 * length times the pattern's; and that work is paid for from the batch's allowance.
 */
final class Like {
  private static final byte ESCAPE = '\\';

  private final Batch batch;
  private final BytesValues texts;
  private final BytesValues patterns;
  private final long[] results;
  private final boolean isText;

  private Like(CallSite site) {
    batch = site.batch;
    texts = site.input(0, BytesValues.class);
    patterns = site.input(1, BytesValues.class);
    results = ((LongValues) site.result).values;
    isText = site.kindOf(0) != Kind.BYTEA;
  }

  static Kernel kernel(CallSite site) {
    site.require(site.kind == Kind.BOOLEAN);
    site.require(
        Types.isText(site.kindOf(0))
            ? site.kindOf(1) == Kind.TEXT
            : site.kindOf(0) == Kind.BYTEA && site.kindOf(1) == Kind.BYTEA);
    return site.batch.eachRow(new Like(site)::match);
  }

  private boolean match(int row) {
    byte[] text = texts.arrays[row];
    int position = texts.offsets[row];
    int textEnd = position + texts.lengths[row];
    byte[] pattern = patterns.arrays[row];
    int next = patterns.offsets[row];
    int patternEnd = next + patterns.lengths[row];
    if (endsInEscape(pattern, next, patternEnd)) {
      return false; // An error in PostgreSQL, if matching gets that far.
    }
    results[row] = 0;
    int afterPercent = -1;
    int attemptStart = position;
    while (position < textEnd) {
      if (next < patternEnd) {
        byte symbol = pattern[next++];
        if (symbol == '%') {
          afterPercent = next;
          attemptStart = position;
          if (next == patternEnd) {
            break;
          }
          continue;
        }
        if (symbol == '_') {
          position = nextCharacter(text, position, textEnd);
          continue;
        }
        if ((symbol == ESCAPE ? pattern[next++] : symbol) == text[position]) {
          position++;
          continue;
        }
      }
      if (afterPercent < 0) {
        return true;
      }
      if (!batch.afford(position - attemptStart)) {
        return false;
      }
      attemptStart = nextCharacter(text, attemptStart, textEnd);
      position = attemptStart;
      next = afterPercent;
    }
    while (next < patternEnd && pattern[next] == '%') {
      next++;
    }
    results[row] = next == patternEnd ? 1 : 0;
    return true;
  }

  private int nextCharacter(byte[] text, int position, int end) {
    int next = position + 1;
    while (isText && next < end && Utf8.isContinuation(text[next])) {
      next++;
    }
    return next;
  }

  private static boolean endsInEscape(byte[] pattern, int start, int end) {
    int position = end;
    while (position > start && pattern[position - 1] == ESCAPE) {
      position--;
    }
    return (end - position) % 2 == 1;
  }
}
