package hbasefdw.source;

import static hbasefdw.plan.Accumulator.Kind.MAX;
import static hbasefdw.plan.Accumulator.Kind.MIN;
import static hbasefdw.testing.Triples.CELL;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hbasefdw.plan.Accumulator;
import hbasefdw.plan.Aggregate;
import hbasefdw.plan.Groups;
import hbasefdw.plan.Page;
import hbasefdw.plan.Plan;
import hbasefdw.testing.Grid;
import hbasefdw.testing.LocalRegion;
import hbasefdw.testing.Query;
import hbasefdw.testing.Triples;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeking changes how many rows are read, and nothing else. */
class SeekingTest {
  private static final int QUERIES_PER_REGION = 40;

  /** Each column takes values from minus its spread up to its spread. */
  private static final int[][] SPREADS = {{2, 2, 150, 9}, {2, 120, 2, 9}, {120, 1, 4, 2}};

  @Property(tries = 6, seed = "1", shrinking = ShrinkingMode.OFF)
  void givesTheRowsAndGroupsOfAFullRead(@ForAll long seed, @ForAll Triples table)
      throws IOException {
    Random random = new Random(seed);
    int[] spreads = SPREADS[random.nextInt(SPREADS.length)];
    DataBlockEncoding encoding =
        random.nextBoolean() ? DataBlockEncoding.NONE : DataBlockEncoding.FAST_DIFF;
    try (LocalRegion local =
        new LocalRegion(
            LocalRegion.table(Grid.settings().setDataBlockEncoding(encoding).build()))) {
      NavigableMap<byte[], int[]> stored = writeRandomRows(local, table, spreads, random);
      for (int i = 0; i < QUERIES_PER_REGION; i++) {
        boolean reversed = random.nextInt(3) == 0;
        Query query = new Query().reversed(reversed).fileReader(random.nextBoolean());
        chooseBudget(query, random);
        NavigableMap<byte[], int[]> rows = chooseRanges(query, stored, random);
        Plan.Builder plan = table.plan();
        for (int column = 0; column <= CELL; column++) {
          if (random.nextInt(3) == 0) {
            chooseCondition(table, plan, column, spreads[column], rows, random);
          }
        }
        if (random.nextInt(3) == 0) {
          List<Page> pages = query.pages(local.region(), plan.build());
          assertEquals(
              (reversed ? rows.descendingMap() : rows)
                  .keySet().stream().map(Query::show).collect(toList()),
              pages.stream()
                  .flatMap(page -> Query.show(page.getRows().getKeys()).stream())
                  .collect(toList()));
        } else {
          Aggregate aggregate = randomAggregate(random);
          List<Page> pages = query.pages(local.region(), plan.setAggregate(aggregate).build());
          assertEquals(groupsOfRows(aggregate, rows.values()), groupsOfPages(aggregate, pages));
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "FIXED, false, true",
    "FIXED, false, false",
    "FIXED, true, false",
    "DELIMITED, false, true",
    "DELIMITED, true, false"
  })
  void readsFarFewerRows(Triples table, boolean reversed, boolean fileReader) throws IOException {
    int rows = 3 * 3 * 1001;
    try (LocalRegion local = grid(table, 1, 1, 500)) {
      Query query = new Query().reversed(reversed).fileReader(fileReader);
      for (Plan.Builder plan :
          Arrays.asList(
              table.where(table.plan(), 2, -7, 300),
              table.where(table.where(table.plan(), 1, -1), 2, 5),
              table.plan().setAggregate(groupBy(0)),
              table.plan().setAggregate(groupBy(0, 1).addAccumulators(extreme(MIN, 2))),
              table.where(table.plan(), 2, 9).setAggregate(groupBy(1)),
              table
                  .plan()
                  .setAggregate(
                      groupBy()
                          .addAccumulators(extreme(MIN, 2))
                          .addAccumulators(extreme(MAX, 2))))) {
        long read = rowsRead(query.pages(local.region(), plan.build()));
        assertTrue(read < rows / 40, read + " rows for " + plan.build());
      }
    }
  }

  @Test
  void readsOnWhereGapsAreShort() throws IOException {
    int rows = 601 * 3 * 5;
    try (LocalRegion local = grid(Triples.FIXED, 300, 1, 2)) {
      Plan plan = Triples.FIXED.where(Triples.FIXED.plan(), 2, 0).build();
      long read = rowsRead(new Query().pages(local.region(), plan));
      assertTrue(read > 0.98 * rows, read + " of " + rows);
    }
  }

  @Test
  void seeksNowhereFromAKeyThatDoesNotFit() throws IOException {
    Triples table = Triples.FIXED;
    try (LocalRegion local = grid(table, 0, 0, 20)) {
      byte[] misfit = Bytes.toBytes(0L);
      local.region().put(new Put(misfit).addColumn(Grid.family(), Grid.column(), misfit));
      for (Plan.Builder plan :
          Arrays.asList(table.where(table.plan(), 2, 5), table.plan().setAggregate(groupBy(0)))) {
        Page page = new Query().pages(local.region(), plan.build()).get(0);
        assertEquals(1, page.getRows().getHandedBack().byteAt(0));
        assertEquals(2, page.getRows().getHandedBack().size() + page.getGroups().getCount());
      }
    }
  }

  private static LocalRegion grid(Triples table, int... spreads) throws IOException {
    LocalRegion local = new LocalRegion(Grid.table());
    for (int a = -spreads[0]; a <= spreads[0]; a++) {
      for (int b = -spreads[1]; b <= spreads[1]; b++) {
        for (int c = -spreads[2]; c <= spreads[2]; c++) {
          local.region().put(table.put(new int[] {a, b, c, 0}, 1));
        }
      }
    }
    local.region().flush(true);
    return local;
  }

  /** Leaves them in two files and the memstore, among deleted ones. */
  private static NavigableMap<byte[], int[]> writeRandomRows(
      LocalRegion local, Triples table, int[] spreads, Random random) throws IOException {
    NavigableMap<byte[], int[]> rows = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    for (int time = 1; time <= 2500; time++) {
      int[] row = Arrays.stream(spreads).map(spread -> randomValue(spread, random)).toArray();
      byte[] key = table.key(row);
      if (random.nextInt(10) == 0) {
        local.region().delete(new Delete(key, time));
        rows.remove(key);
      } else {
        local.region().put(table.put(row, time));
        rows.put(key, row);
      }
      if (time % 1100 == 0) {
        local.region().flush(true);
      }
    }
    return rows;
  }

  private static int randomValue(int spread, Random random) {
    return random.nextInt(2 * spread + 1) - spread;
  }

  private static void chooseBudget(Query query, Random random) {
    if (random.nextInt(4) == 0) {
      query.budget().setBytes(100 + random.nextInt(3000));
    } else if (random.nextInt(20) == 0) {
      query.budget().setMilliseconds(0);
    }
  }

  /** Returns a copy of the rows that lie in them. */
  private static NavigableMap<byte[], int[]> chooseRanges(
      Query query, NavigableMap<byte[], int[]> stored, Random random) {
    NavigableMap<byte[], int[]> rows = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    List<byte[]> keys = new ArrayList<>(stored.keySet());
    int[] ends =
        random.ints(0, keys.size()).distinct().limit(2L * random.nextInt(4)).sorted().toArray();
    for (int i = 0; i < ends.length; i += 2) {
      byte[] low = keys.get(ends[i]);
      byte[] high = keys.get(ends[i + 1]);
      query.range(Query.bound(low, true), Query.bound(high, false));
      rows.putAll(stored.subMap(low, high));
    }
    if (ends.length == 0) {
      rows.putAll(stored);
    }
    return rows;
  }

  private static void chooseCondition(
      Triples table,
      Plan.Builder plan,
      int column,
      int spread,
      Map<byte[], int[]> rows,
      Random random) {
    int first = randomValue(spread, random);
    int[] values =
        IntStream.concat(
                IntStream.range(first, first + random.nextInt(spread + 1)),
                IntStream.of(randomValue(spread, random)))
            .distinct()
            .sorted()
            .toArray();
    table.where(plan, column, values);
    rows.values().removeIf(row -> Arrays.binarySearch(values, row[column]) < 0);
  }

  private static Aggregate randomAggregate(Random random) {
    Aggregate.Builder aggregate =
        groupBy(IntStream.range(0, 2).filter(column -> random.nextInt(3) == 0).toArray());
    for (int i = random.nextInt(3); i > 0; i--) {
      aggregate.addAccumulators(extreme(random.nextBoolean() ? MIN : MAX, random.nextInt(CELL)));
    }
    return aggregate.build();
  }

  private static Aggregate.Builder groupBy(int... columns) {
    return Aggregate.newBuilder()
        .addAllKeys(Arrays.stream(columns).mapToObj(Triples::column).collect(toList()));
  }

  private static Accumulator.Builder extreme(Accumulator.Kind kind, int column) {
    return Accumulator.newBuilder().setKind(kind).setArgument(Triples.column(column));
  }

  private static Map<List<Long>, List<Long>> groupsOfRows(
      Aggregate aggregate, Iterable<int[]> rows) {
    Map<List<Long>, List<Long>> groups = new HashMap<>();
    for (int[] row : rows) {
      groups.merge(
          aggregate.getKeysList().stream()
              .map(key -> (long) row[key.getColumn()])
              .collect(toList()),
          aggregate.getAccumulatorsList().stream()
              .map(accumulator -> (long) row[accumulator.getArgument().getColumn()])
              .collect(toList()),
          (left, right) -> combine(aggregate, left, right));
    }
    return groups;
  }

  private static Map<List<Long>, List<Long>> groupsOfPages(Aggregate aggregate, List<Page> pages) {
    Map<List<Long>, List<Long>> groups = new HashMap<>();
    for (Page page : pages) {
      Groups sent = page.getGroups();
      for (int i = 0; i < sent.getCount(); i++) {
        int group = i;
        groups.merge(
            sent.getKeysList().stream().map(key -> key.getIntegers(group)).collect(toList()),
            sent.getStatesList().stream()
                .map(state -> state.getValues(0).getIntegers(group))
                .collect(toList()),
            (left, right) -> combine(aggregate, left, right));
      }
    }
    return groups;
  }

  private static List<Long> combine(Aggregate aggregate, List<Long> left, List<Long> right) {
    return IntStream.range(0, left.size())
        .mapToObj(
            i ->
                aggregate.getAccumulators(i).getKind() == MIN
                    ? Math.min(left.get(i), right.get(i))
                    : Math.max(left.get(i), right.get(i)))
        .collect(toList());
  }

  private static long rowsRead(List<Page> pages) {
    return pages.stream()
        .mapToLong(page -> page.getRowsFromFiles() + page.getRowsFromScanner())
        .sum();
  }
}
