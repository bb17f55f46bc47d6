package hbasefdw.expression;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Batch;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.Kernel;

/**
 * The text functions that make new text. A result that the batch has no room for is handed back.
 */
final class TextBuilding {
  private static final int CASE_BIT = 'a' - 'A';

  private TextBuilding() {}

  /** Changes the case of the letters from {@code first} to {@code last}, in ASCII text only. */
  static Kernel changeCase(CallSite site, char first, char last) {
    TextCall text = new TextCall(site);
    Batch batch = site.batch;
    return text.eachRow(
        Kind.TEXT,
        row -> {
          int length = text.end - text.start;
          int offset = batch.reserve(length);
          if (offset < 0) {
            return false;
          }
          byte[] changed = batch.scratch();
          int allBits = 0;
          for (int i = 0; i < length; i++) {
            byte letter = text.data[text.start + i];
            allBits |= letter;
            changed[offset + i] =
                (byte) (letter >= first && letter <= last ? letter ^ CASE_BIT : letter);
          }
          return allBits >= 0 && text.giveScratch(offset, offset + length);
        });
  }

  static Kernel concatenate(CallSite site) {
    TextCall text = new TextCall(site);
    BytesValues suffixes = site.textInput(1);
    Batch batch = site.batch;
    return text.eachRow(
        Kind.TEXT,
        row -> {
          int offset = batch.reserve((long) text.end - text.start + suffixes.lengths[row]);
          if (offset < 0) {
            return false;
          }
          int middle = append(batch, offset, text.data, text.start, text.end - text.start);
          return text.giveScratch(offset, append(batch, middle, suffixes, row));
        });
  }

  static Kernel replace(CallSite site) {
    TextCall text = new TextCall(site);
    BytesValues olds = site.textInput(1);
    BytesValues news = site.textInput(2);
    Batch batch = site.batch;
    return text.eachRow(
        Kind.TEXT,
        row -> {
          int count = olds.lengths[row] == 0 ? 0 : text.count(olds);
          if (count == 0) {
            return text.giveSlice(text.start, text.end);
          }
          long growth = (long) count * (news.lengths[row] - olds.lengths[row]);
          int offset = batch.reserve(growth + text.end - text.start);
          if (offset < 0) {
            return false;
          }
          int from = text.start;
          int written = offset;
          for (int i = 0; i < count; i++) {
            int found = text.find(olds, from);
            if (found == TextCall.NOT_FOUND) {
              return false; // The allowance ran out.
            }
            written = append(batch, written, text.data, from, found - from);
            written = append(batch, written, news, row);
            from = found + olds.lengths[row];
          }
          return text.giveScratch(offset, append(batch, written, text.data, from, text.end - from));
        });
  }

  private static int append(Batch batch, int position, BytesValues values, int row) {
    return append(batch, position, values.arrays[row], values.offsets[row], values.lengths[row]);
  }

  /** Copies into the batch's scratch, and returns the position after the copy. */
  private static int append(Batch batch, int position, byte[] source, int offset, int length) {
    System.arraycopy(source, offset, batch.scratch(), position, length);
    return position + length;
  }
}
