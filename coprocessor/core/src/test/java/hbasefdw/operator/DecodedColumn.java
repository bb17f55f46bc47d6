package hbasefdw.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.DoubleValues;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A whole column in memory. Strings are coded, with a new dictionary for each chunk of rows. */
final class DecodedColumn {
  private static final int MAX_ENTRIES = 4096;

  final Kind kind;

  private final Values values;
  private final int chunkRows;

  /** Null for a chunk with too many values, which is plain. */
  private final List<BytesValues> dictionaries = new ArrayList<>();

  private boolean hasWide;

  /** Takes nulls, and whichever of Long, Double, BigDecimal and String the kind calls for. */
  DecodedColumn(Kind kind, List<?> column, int batchesPerChunk) {
    this.kind = kind;
    chunkRows = batchesPerChunk * DecodedPage.BATCH_ROWS;
    values = Values.of(kind, column.size());
    for (int row = 0; row < column.size(); row++) {
      set(values, row, column.get(row));
    }
    for (int row = 0; values instanceof BytesValues && row < column.size(); row += chunkRows) {
      dictionaries.add(encode(column, row, Math.min(row + chunkRows, column.size())));
    }
  }

  private void set(Values target, int index, Object value) {
    target.nulls[index] = value == null;
    if (value instanceof Long) {
      ((LongValues) target).values[index] = (Long) value;
    } else if (value instanceof Double) {
      ((DoubleValues) target).values[index] = (Double) value;
    } else if (value instanceof BigDecimal) {
      ((DecimalValues) target).set(index, (BigDecimal) value);
      hasWide |= ((DecimalValues) target).scales[index] == DecimalValues.WIDE;
    } else if (value != null) {
      byte[] bytes = ((String) value).getBytes(UTF_8);
      ((BytesValues) target).set(index, bytes, 0, bytes.length);
    }
  }

  private BytesValues encode(List<?> column, int start, int end) {
    Map<Object, Integer> codes = new LinkedHashMap<>();
    for (int row = start; row < end; row++) {
      if (column.get(row) != null) {
        codes.putIfAbsent(column.get(row), codes.size());
        ((BytesValues) values).codes[row] = codes.get(column.get(row));
      }
    }
    BytesValues entries = (BytesValues) Values.of(kind, codes.size());
    codes.forEach((value, code) -> set(entries, code, value));
    return codes.size() <= MAX_ENTRIES ? entries : null;
  }

  /** Fills a batch's first rows. */
  void copyTo(Values target, int start, int count) {
    System.arraycopy(values.nulls, start, target.nulls, 0, count);
    BytesValues entries = dictionaries.isEmpty() ? null : dictionaries.get(start / chunkRows);
    if (target instanceof BytesValues) {
      ((BytesValues) target).setDictionary(entries, entries == null ? 0 : entries.nulls.length);
    }
    if (entries != null) {
      System.arraycopy(((BytesValues) values).codes, start, ((BytesValues) target).codes, 0, count);
    } else if (target instanceof LongValues) {
      System.arraycopy(((LongValues) values).values, start, ((LongValues) target).values, 0, count);
    } else if (target instanceof DoubleValues) {
      DoubleValues source = (DoubleValues) values;
      System.arraycopy(source.values, start, ((DoubleValues) target).values, 0, count);
    } else if (target instanceof DecimalValues && !hasWide) {
      DecimalValues source = (DecimalValues) values;
      System.arraycopy(source.unscaled, start, ((DecimalValues) target).unscaled, 0, count);
      System.arraycopy(source.scales, start, ((DecimalValues) target).scales, 0, count);
    } else {
      for (int row = 0; row < count; row++) {
        target.copy(row, values, start + row);
      }
    }
  }
}
