package hbasefdw.index;

import hbasefdw.codec.Columns;
import hbasefdw.plan.Mapping;
import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Batch;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.DoubleValues;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.RawColumn;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What one column of one row may be, as images: bytes that never sort against the values. Equal
 * values have one image, and unequal ones may share it.
 */
final class Images {
  private static final int MAX_STRING_BYTES = 256;

  final Set<ByteBuffer> values = new HashSet<>();
  boolean mayBeNull;
  boolean mayBeUndecodable;

  /** Returns the images of each row: of each version of its cell, and of the lack of one. */
  static List<Images> of(Mapping mapping, List<IndexedRow> rows, int column) {
    List<Images> all = new ArrayList<>();
    List<Images> owners = new ArrayList<>();
    List<byte[]> keys = new ArrayList<>();
    List<byte[]> cells = new ArrayList<>();
    for (IndexedRow row : rows) {
      all.add(new Images());
      cells.add(null);
      cells.addAll(row.versions(column));
      int count = cells.size() - keys.size();
      keys.addAll(Collections.nCopies(count, row.key()));
      owners.addAll(Collections.nCopies(count, all.get(all.size() - 1)));
    }

    Batch batch = new Batch(cells.size(), mapping.getCellsCount());
    Columns decoder = new Columns(batch, mapping);
    batch.reset();
    // A cell's value does not depend on its key, which would be copied once for each version.
    boolean isCell = mapping.getColumns(0).hasCell();
    pack(isCell ? cells : keys, isCell ? batch.cells[0] : batch.keys);
    Selection selection = batch.newSelection();
    selection.selectFirst(cells.size());
    Values values = decoder.decode(0, selection);

    Kind kind = mapping.getColumns(0).getType().getKind();
    for (int i = 0; i < owners.size(); i++) {
      Images owner = owners.get(i);
      if (batch.isHandedBack(i)) {
        owner.mayBeUndecodable = true;
      } else if (values.nulls[i]) {
        owner.mayBeNull = true;
      } else {
        owner.values.add(ByteBuffer.wrap(image(kind, values, i)));
      }
    }
    return all;
  }

  private static void pack(List<byte[]> strings, RawColumn column) {
    ByteArrayOutputStream data = new ByteArrayOutputStream();
    int[] offsets = new int[strings.size()];
    int[] lengths = new int[strings.size()];
    for (int i = 0; i < offsets.length; i++) {
      byte[] string = strings.get(i);
      offsets[i] = data.size();
      lengths[i] = string == null ? RawColumn.MISSING : string.length;
      if (string != null) {
        data.write(string, 0, string.length);
      }
    }
    column.pointAt(data.toByteArray(), offsets, lengths);
  }

  private static byte[] image(Kind kind, Values values, int row) {
    if (values instanceof LongValues) {
      return bigEndian(((LongValues) values).values[row] ^ Long.MIN_VALUE);
    } else if (values instanceof DoubleValues) {
      return image(((DoubleValues) values).values[row]);
    } else if (values instanceof DecimalValues) {
      // Only parsing is specified to give the nearest double.
      return image(Double.parseDouble(((DecimalValues) values).get(row).toString()));
    }
    BytesValues strings = (BytesValues) values;
    int start = strings.offsets[row];
    int length = kind == Kind.CHAR ? strings.trimmedLength(row) : strings.lengths[row];
    int end = start + Math.min(length, MAX_STRING_BYTES);
    return Arrays.copyOfRange(strings.arrays[row], start, end);
  }

  /** Both zeros have one image, and every NaN has the last. */
  private static byte[] image(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    return bigEndian(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE);
  }

  private static byte[] bigEndian(long bits) {
    return ByteBuffer.allocate(Long.BYTES).putLong(bits).array();
  }
}
