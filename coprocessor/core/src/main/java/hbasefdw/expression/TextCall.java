package hbasefdw.expression;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Batch;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Utf8;
import java.util.function.IntPredicate;

/**
 * What the text functions share: the current row's first argument, as {@code data[start..end)}, and
 * ways to walk it. Every pass over it and every byte made is paid for from the batch's allowance.
 */
final class TextCall {
  static final int NOT_FOUND = -1;

  byte[] data;
  int start;
  int end;

  private final CallSite site;
  private final Batch batch;
  private final BytesValues texts;
  private int row;

  TextCall(CallSite site) {
    this.site = site;
    batch = site.batch;
    texts = site.textInput(0);
  }

  /** Makes the kernel of a function that returns false to hand a row back. */
  Kernel eachRow(Kind result, IntPredicate function) {
    site.require(site.kind == result);
    return batch.eachRow(
        next -> {
          row = next;
          data = texts.arrays[row];
          start = texts.offsets[row];
          end = start + texts.lengths[row];
          return batch.afford(end - start) && function.test(row);
        });
  }

  /** Makes {@code data[from..to)} the row's result. Always true. */
  boolean giveSlice(int from, int to) {
    ((BytesValues) site.result).set(row, data, from, to - from);
    return true;
  }

  /** Makes the row's result what was written to the batch's scratch. Always true. */
  boolean giveScratch(int from, int to) {
    ((BytesValues) site.result).set(row, batch.scratch(), from, to - from);
    return true;
  }

  /** Makes an integer or a boolean the row's result. Always true. */
  boolean give(long value) {
    ((LongValues) site.result).values[row] = value;
    return true;
  }

  /** Returns the position so many characters on, or {@code end}. */
  int forward(int from, long characters) {
    if (characters >= end - from) {
      return end;
    }
    int position = from;
    for (long left = characters; left > 0 && position < end; left--) {
      do {
        position++;
      } while (position < end && Utf8.isContinuation(data[position]));
    }
    return position;
  }

  /** Returns the position so many characters back, or {@code start}. */
  int backward(int from, long characters) {
    int position = from;
    for (long left = characters; left > 0 && position > start; left--) {
      do {
        position--;
      } while (Utf8.isContinuation(data[position]));
    }
    return position;
  }

  /** Returns where the row's needle next occurs. In UTF-8 that is never within a character. */
  int find(BytesValues needles, int from) {
    return search(data, from, end, needles.arrays[row], needles.offsets[row], needles.lengths[row]);
  }

  /** Counts the occurrences of the row's needle, which is not empty, without overlaps. */
  int count(BytesValues needles) {
    int count = 0;
    for (int at = find(needles, start);
        at != NOT_FOUND;
        at = find(needles, at + needles.lengths[row])) {
      count++;
    }
    return count;
  }

  /** Whether {@code data[from..to)} occurs in the row's value of another argument. */
  boolean occursIn(BytesValues others, int from, int to) {
    int first = others.offsets[row];
    int length = others.lengths[row];
    return pay(length)
        && search(others.arrays[row], first, first + length, data, /* offset= */ from, to - from)
            != NOT_FOUND;
  }

  /** If false starts use up the allowance, hands the row back and finds nothing. */
  private int search(byte[] text, int from, int to, byte[] needle, int offset, int length) {
    for (int position = from; position <= to - length; position++) {
      int matched = 0;
      while (matched < length && text[position + matched] == needle[offset + matched]) {
        matched++;
      }
      if (matched == length) {
        return position;
      } else if (matched > 0 && !pay(matched)) {
        break;
      }
    }
    return NOT_FOUND;
  }

  private boolean pay(int bytes) {
    boolean paid = batch.afford(bytes);
    if (!paid) {
      batch.handBack(row);
    }
    return paid;
  }
}
