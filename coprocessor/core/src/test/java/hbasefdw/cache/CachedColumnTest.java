package hbasefdw.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Batch;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.DoubleValues;
import hbasefdw.vector.IntervalValues;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class CachedColumnTest {
  private static final int ROWS = 500;
  private static final Kind[] KINDS = {
    Kind.INT8, Kind.FLOAT8, Kind.NUMERIC, Kind.INTERVAL, Kind.TEXT, Kind.CHAR
  };

  @Property(tries = 600, seed = "1", shrinking = ShrinkingMode.OFF)
  void givesBackWhatWasStored(@ForAll long seed) {
    Random random = new Random(seed);
    Kind kind = KINDS[random.nextInt(KINDS.length)];
    Values stored = randomValues(kind, random);
    Batch decoded = new Batch(ROWS, 0);
    if (random.nextInt(4) == 0) {
      decoded.handBack(random.nextInt(ROWS));
    }
    CachedColumn.Builder builder = new CachedColumn.Builder(kind);
    builder.add(decoded, stored, ROWS);
    CachedColumn column = builder.build();

    int first = random.nextInt(ROWS);
    Batch batch = new Batch(ROWS, 0);
    Selection selection = batch.newSelection();
    selection.selectFirst(ROWS - first);
    int oneIn = 1 + random.nextInt(8);
    selection.retain(row -> random.nextInt(oneIn) == 0);
    Values read = Values.of(kind, ROWS);
    column.read(first, selection, read, batch);
    read.lookUp(selection.rows, 0, selection.size);
    Values single = Values.of(kind, 1);
    for (int i = 0; i < selection.size; i++) {
      int row = selection.rows[i];
      assertEquals(decoded.isHandedBack(first + row), batch.isHandedBack(row));
      if (!batch.isHandedBack(row)) {
        assertTrue(stored.sameImage(first + row, read, row));
        column.readOne(first + row, single, 0, batch);
        assertTrue(stored.sameImage(first + row, single, 0));
      }
    }
    assertEquals(decoded.nextHandedBack(0, ROWS) < ROWS, column.extremes() == null);
    for (int row = 0; column.extremes() != null && row < ROWS; row++) {
      assertTrue(
          stored.nulls[row]
              || (stored.compare(row, column.extremes(), CachedColumn.LEAST) >= 0
                  && stored.compare(row, column.extremes(), CachedColumn.GREATEST) <= 0));
    }
  }

  /** They span a random number of bits, and few or many are distinct or NULL. */
  private static Values randomValues(Kind kind, Random random) {
    long base = random.nextBoolean() ? random.nextLong() : 0;
    int shift = random.nextInt(Long.SIZE);
    long[] distinct =
        random.longs(1 + random.nextInt(1 << random.nextInt(11))).map(n -> n >>> shift).toArray();
    int nullPercent = new int[] {0, 10, 90, 100}[random.nextInt(4)];
    Values values = Values.of(kind, ROWS);
    for (int row = 0; row < ROWS; row++) {
      values.nulls[row] = random.nextInt(100) < nullPercent;
      set(values, row, base + distinct[random.nextInt(distinct.length)]);
    }
    return values;
  }

  private static void set(Values values, int row, long number) {
    if (values instanceof LongValues) {
      ((LongValues) values).values[row] = number;
    } else if (values instanceof DoubleValues) {
      ((DoubleValues) values).values[row] = Double.longBitsToDouble(number);
    } else if (values instanceof DecimalValues) {
      ((DecimalValues) values).set(row, number, (int) (number & 3));
    } else if (values instanceof IntervalValues) {
      ((IntervalValues) values).set(row, (int) number, (int) (number >> 20), number);
    } else {
      byte[] text = (number + (number % 3 == 0 ? " " : "")).getBytes(UTF_8);
      ((BytesValues) values).set(row, text, 0, text.length);
    }
  }
}
