package hbasefdw.codec;

import hbasefdw.plan.Type;
import hbasefdw.vector.Batch;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.RawColumn;
import hbasefdw.vector.Utf8;
import hbasefdw.vector.Values;

/** What an encoding needs to make a column's decoder. A decoder never sees a missing cell. */
final class ColumnSite {
  /** Decodes one value, and returns false if it cannot. */
  @FunctionalInterface
  interface ValueDecoder {
    boolean decode(int row, byte[] data, int offset, int length);
  }

  final Batch batch;
  final Type type;
  final RawColumn source;
  final Values target;

  /** In a row key, only the one form of each value decodes; see Column.key_piece. */
  final boolean inKey;

  ColumnSite(Batch batch, Type type, RawColumn source, Values target, boolean inKey) {
    this.batch = batch;
    this.type = type;
    this.source = source;
    this.target = target;
    this.inKey = inKey;
  }

  Kernel eachValue(ValueDecoder decoder) {
    return batch.eachRow(
        row -> decoder.decode(row, source.data, source.offsets[row], source.lengths[row]));
  }

  /** Returns the decoder of a TEXT, CHAR or BYTEA that is stored as its own bytes. */
  Kernel plainBytes() {
    BytesValues strings = (BytesValues) target;
    boolean isText = type.getKind() != Type.Kind.BYTEA;
    return selection -> {
      for (int i = 0; i < selection.size; i++) {
        int row = selection.rows[i];
        if (isText && !batch.afford(source.lengths[row])) {
          batch.handBack(row);
          continue;
        }
        strings.set(row, source.data, source.offsets[row], source.lengths[row]);
        if (isText && !Utf8.isValid(strings, row)) {
          batch.handBack(row);
        }
      }
    };
  }
}
