package hbasefdw.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import hbasefdw.plan.Budget;
import hbasefdw.plan.Expression;
import hbasefdw.plan.Page;
import hbasefdw.plan.PageRequest;
import hbasefdw.plan.Plan;
import hbasefdw.plan.Strings;
import hbasefdw.plan.Type.Kind;
import hbasefdw.plan.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** Runs plans over rows in memory, through the public API, and reads the replies. */
public final class Pages {
  /** What {@link #evaluate} gives for a row that was handed back. */
  public static final String HANDED_BACK = "(handed back)";

  public static final int UNLIMITED = -1;

  private Pages() {}

  /** Returns the key and then the cells, each given as bytes, as text, or as null. */
  public static byte[][] row(Object... parts) {
    return Arrays.stream(parts)
        .map(
            part -> part == null || part instanceof byte[] ? part : part.toString().getBytes(UTF_8))
        .toArray(byte[][]::new);
  }

  public static PageRequest.Builder request(Plan.Builder plan, int bytes, int rows) {
    return PageRequest.newBuilder()
        .setProtocolVersion(1)
        .setPlan(plan.build().toByteString())
        .addRanges(hbasefdw.plan.KeyRange.getDefaultInstance())
        .setBudget(Budget.newBuilder().setMilliseconds(1000).setBytes(bytes).setRows(rows));
  }

  /** Returns the pages that cover the rows. Each counts its own as rows from the scanner. */
  public static List<Page> run(Plan.Builder plan, List<byte[][]> rows, int bytes, int rowBudget) {
    byte[] request = request(plan, bytes, rowBudget).build().toByteArray();
    List<Page> pages = new ArrayList<>();
    try {
      for (int done = 0; done < rows.size(); ) {
        Page page = page(PageTask.parse(request), rows.subList(done, rows.size()));
        assertTrue(page.getRowsFromScanner() > 0);
        done += (int) page.getRowsFromScanner();
        pages.add(page);
      }
    } catch (PlanException | InvalidProtocolBufferException e) {
      throw new AssertionError(e);
    }
    return pages;
  }

  public static Page run(Plan.Builder plan, List<byte[][]> rows) {
    List<Page> pages = run(plan, rows, UNLIMITED, UNLIMITED);
    assertEquals(1, pages.size());
    return pages.get(0);
  }

  static Page page(PageTask task, List<byte[][]> rows) throws InvalidProtocolBufferException {
    RawBatch batch = new RawBatch(task.scope().cells().size());
    int done = 0;
    while (done < rows.size() && !task.isFull()) {
      batch.clear();
      for (int i = done; i < rows.size() && !batch.isFull(); i++) {
        byte[][] row = rows.get(i);
        batch.beginRow(row[0], 0, row[0].length);
        for (int slot = 0; slot < task.scope().cells().size() && slot + 1 < row.length; slot++) {
          if (row[slot + 1] != null) {
            batch.setCell(slot, row[slot + 1], 0, row[slot + 1].length);
          }
        }
      }
      int consumed = task.accept(batch);
      assertTrue(consumed == batch.size() || task.isFull());
      done += consumed;
    }
    return Page.parseFrom(finish(task, done));
  }

  /** Returns the serialized Page of a task that read so many rows from the scanner. */
  public static byte[] finish(PageTask task, int rows) {
    return task.finish(new PageProgress(null, false, null, 0, 0, rows, ScannerReason.NONE, ""));
  }

  /** Returns an expression's value for one row, as {@link #read} gives it, or HANDED_BACK. */
  public static Object evaluate(Plan.Builder table, Expression expression, byte[][] row) {
    Page page = run(table.setAggregate(Plans.groupBy(expression)), Collections.singletonList(row));
    assertEquals(1, page.getGroups().getCount() + page.getRows().getHandedBack().size());
    return page.getGroups().getCount() == 0
        ? HANDED_BACK
        : read(expression.getType().getKind(), page.getGroups().getKeys(0)).get(0);
  }

  /**
   * Returns nulls, and Longs, Doubles, BigDecimals, Strings for text and intervals, or ByteStrings.
   */
  public static List<Object> read(Kind kind, Vector vector) {
    List<ByteString> strings = split(vector.getStrings());
    List<Object> values = new ArrayList<>(vector.getFloatsList());
    if (kind == Kind.NUMERIC) {
      for (int i = 0; i < vector.getIntegersCount(); i++) {
        values.add(
            strings.isEmpty() || strings.get(i).isEmpty()
                ? BigDecimal.valueOf(vector.getIntegers(i), vector.getScales(i))
                : new BigDecimal(
                    new BigInteger(strings.get(i).toByteArray()), vector.getScales(i)));
      }
    } else if (kind == Kind.INTERVAL) {
      for (int i = 0; i < vector.getIntegersCount(); i++) {
        values.add(vector.getMonths(i) + " " + vector.getDays(i) + " " + vector.getIntegers(i));
      }
    } else {
      boolean isText = kind == Kind.TEXT || kind == Kind.CHAR;
      values.addAll(vector.getIntegersList());
      strings.forEach(string -> values.add(isText ? string.toStringUtf8() : string));
    }
    for (int i = 0; i < vector.getNulls().size(); i++) {
      if (vector.getNulls().byteAt(i) == 1) {
        values.set(i, null);
      }
    }
    return values;
  }

  /** Returns null for a missing cell. */
  public static List<ByteString> split(Strings strings) {
    List<ByteString> parts = new ArrayList<>();
    int offset = 0;
    for (int length : strings.getLengthsList()) {
      parts.add(length < 0 ? null : strings.getData().substring(offset, offset + length));
      offset += Math.max(length, 0);
    }
    assertEquals(strings.getData().size(), offset);
    return parts;
  }

  /** Returns the keys of the pages' rows in order, with "!" after each that was handed back. */
  public static List<String> keys(List<Page> pages) {
    List<String> keys = new ArrayList<>();
    for (Page page : pages) {
      List<ByteString> sent = split(page.getRows().getKeys());
      for (int i = 0; i < sent.size(); i++) {
        boolean handedBack = page.getRows().getHandedBack().byteAt(i) == 1;
        keys.add(sent.get(i).toStringUtf8() + (handedBack ? "!" : ""));
      }
    }
    return keys;
  }

  public static String keys(Page page) {
    return keys(Collections.singletonList(page)).stream().collect(Collectors.joining(" "));
  }
}
