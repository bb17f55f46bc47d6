package hbasefdw.cache;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Strings: as codes into a dictionary if they repeat, and otherwise one after the other. */
final class StoredStrings implements StoredValues {
  private static final int MAX_ENTRIES = 4096;
  private static final int MIN_ROWS_PER_ENTRY = 4;

  static final class Builder implements StoredValues.Builder {
    private static final byte[] EMPTY = {};

    private final Kind kind;
    private final PackedStrings.Builder strings = new PackedStrings.Builder();
    private final BitSet gaps = new BitSet();

    Builder(Kind kind) {
      this.kind = kind;
    }

    @Override
    public boolean add(Values source, int row) {
      BytesValues values = (BytesValues) source;
      strings.add(values.arrays[row], values.offsets[row], values.lengths[row]);
      return true;
    }

    @Override
    public void skip() {
      gaps.set(strings.count());
      strings.add(EMPTY, 0, 0);
    }

    @Override
    public long size() {
      return strings.size();
    }

    @Override
    public StoredValues build() {
      PackedStrings all = strings.build();
      int mostEntries = Math.min(MAX_ENTRIES, all.count() / MIN_ROWS_PER_ENTRY);
      Map<ByteBuffer, Integer> known = new HashMap<>();
      PackedStrings.Builder entries = new PackedStrings.Builder();
      long[] codes = new long[all.count()];
      for (int row = gaps.nextClearBit(0); row < codes.length; row = gaps.nextClearBit(row + 1)) {
        ByteBuffer value = ByteBuffer.wrap(all.data, all.start(row), all.length(row));
        Integer code = known.get(value);
        if (code == null) {
          if (entries.count() == mostEntries) {
            return new StoredStrings(kind, all, null);
          }
          code = entries.count();
          known.put(value, code);
          entries.add(all.data, all.start(row), all.length(row));
        }
        codes[row] = code;
      }
      if (entries.count() == 0) {
        // A row without a value has the code 0, which must stand for something.
        entries.add(EMPTY, 0, 0);
      }
      return new StoredStrings(kind, entries.build(), new PackedLongs(codes, codes.length));
    }
  }

  /** Of the rows, or of the dictionary if there are codes. */
  private final PackedStrings strings;

  private final PackedLongs codes;
  private final BytesValues dictionary;

  private StoredStrings(Kind kind, PackedStrings strings, PackedLongs codes) {
    this.strings = strings;
    this.codes = codes;
    dictionary = codes == null ? null : (BytesValues) Values.of(kind, strings.count());
    for (int code = 0; dictionary != null && code < strings.count(); code++) {
      strings.lend(code, dictionary, code);
    }
  }

  @Override
  public void read(int first, Selection selection, Values target) {
    BytesValues values = (BytesValues) target;
    if (codes != null) {
      values.setDictionary(dictionary, strings.count());
      codes.read(first, selection, values.codes);
      return;
    }
    values.setDictionary(null, 0);
    for (int i = 0; i < selection.size; i++) {
      strings.lend(first + selection.rows[i], values, selection.rows[i]);
    }
  }

  @Override
  public void readOne(int index, Values target, int row) {
    strings.lend(codes == null ? index : (int) codes.get(index), (BytesValues) target, row);
  }

  @Override
  public long size() {
    return strings.size()
        + (codes == null ? 0 : codes.size() + (long) strings.count() * dictionary.bytesPerValue());
  }
}
