package hbasefdw.source;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hbasefdw.fuzzing.Fuzzing;
import hbasefdw.page.CellAddress;
import hbasefdw.page.PlanException;
import hbasefdw.page.RawBatch;
import hbasefdw.testing.Grid;
import hbasefdw.testing.Query;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A damaged block gives cells that lie within it, or an exception that {@link FileFaults} leaves to
 * the scanner. The bounds matter since HBase's comparisons of arrays check none.
 */
class BlockFuzzTest {
  private static final int[] EDGES = {0, 1, 2, 8, 9, 0x7f, 0x80, 0x88, 0x8f, 0xfe, 0xff};
  private static final int[] LENGTHS = {
    0, -1, -8, -20, 1 << 24, (1 << 24) - 1, Integer.MAX_VALUE, Integer.MAX_VALUE - 40, 1 << 31
  };

  private final List<CachedFile> files = new ArrayList<>();
  private final List<List<CellAddress>> queries = new ArrayList<>();
  private long damaged;
  private long refused;

  @BeforeProperty
  void writeFiles() throws IOException, PlanException {
    for (DataBlockEncoding encoding : DataBlockEncoding.values()) {
      files.add(new CachedFile(encoding, false));
      files.add(new CachedFile(encoding, true));
    }
    for (int subset = 0; subset < 1 << CachedFile.COLUMNS.length; subset++) {
      Query query = new Query().family(Grid.family());
      for (int column = 0; column < CachedFile.COLUMNS.length; column++) {
        if ((subset >> column & 1) != 0) {
          query.cell(Grid.family(), Bytes.toBytes(CachedFile.COLUMNS[column]));
        }
      }
      queries.add(query.scope().cells());
    }
  }

  @AfterProperty
  void someDamageWasNoticedAndSomeNot() throws IOException {
    for (CachedFile file : files) {
      file.close();
    }
    assertTrue(
        damaged < 1000 || (refused > damaged / 10 && refused < damaged - damaged / 10),
        refused + " of " + damaged + " were refused");
  }

  @Property(tries = 4000)
  @AddLifecycleHook(Fuzzing.class)
  void refusesOrDecodes(@ForAll(supplier = Fuzzing.Seeds.class) long seed) throws IOException {
    Random random = new Random(seed);
    CachedFile file = files.get(random.nextInt(files.size()));
    if (random.nextInt(50) == 0) {
      assertEquals(CachedFile.ROWS, read(file, random, /* seeks= */ false));
      return;
    }
    ByteBuffer block = file.blocks.get(random.nextInt(file.blocks.size()));
    byte[] original = new byte[block.limit()];
    block.duplicate().get(original);
    damaged++;
    try {
      do {
        damage(block, random);
      } while (random.nextBoolean());
      read(file, random, random.nextBoolean());
    } catch (IOException
        | IllegalStateException
        | IllegalArgumentException
        | IndexOutOfBoundsException refusal) {
      refused++;
    } finally {
      block.duplicate().put(original);
    }
  }

  private static void damage(ByteBuffer block, Random random) {
    // A block's first cell and its end have code of their own.
    int room = block.limit() - Long.BYTES;
    int place = random.nextInt(random.nextInt(4) == 0 ? Math.min(24, room) : room + 1);
    int at = random.nextInt(8) == 0 ? room - place : place;
    int length = LENGTHS[random.nextInt(LENGTHS.length)];
    switch (random.nextInt(6)) {
      case 0:
        block.put(at, (byte) (block.get(at) ^ (1 << random.nextInt(Byte.SIZE))));
        break;
      case 1:
        block.put(at, (byte) (block.get(at) + random.nextInt(21) - 10));
        break;
      case 2:
        block.put(at + random.nextInt(Long.BYTES), (byte) EDGES[random.nextInt(EDGES.length)]);
        break;
      case 3:
        block.putInt(at + random.nextInt(Integer.BYTES + 1), length);
        break;
      case 4:
        // As the delta encodings spell a number.
        for (; length >>> 7 != 0; length >>>= 7) {
          block.put(at++, (byte) (length | 0x80));
        }
        block.put(at, (byte) length);
        break;
      default:
        block.putLong(at, block.getLong(random.nextInt(room + 1)));
    }
  }

  /** Returns how many rows it began. */
  private int read(CachedFile file, Random random, boolean seeks) throws IOException {
    List<CellAddress> cells = queries.get(random.nextInt(queries.size()));
    RawBatch batch = new RawBatch(cells.size());
    WantedColumns wanted = new WantedColumns(Grid.family(), cells, new RowSummaries(cells, batch));
    int rows = 0;
    try (RegionLease lease = file.newLease()) {
      BlockCursor cursor = file.newCursor(lease);
      cursor.seek(seeks ? CachedFile.key(random.nextInt(CachedFile.ROWS)) : new byte[0]);
      for (; !cursor.exhausted; rows++) {
        assertWithinBlock(cursor);
        batch.clear();
        batch.beginRow(cursor.row, cursor.rowOffset, cursor.rowLength);
        if (seeks && random.nextBoolean()) {
          String column = CachedFile.COLUMNS[random.nextInt(CachedFile.COLUMNS.length)];
          cursor.skipTo(random.nextBoolean() ? null : Bytes.toBytes(column), Long.MAX_VALUE);
        }
        readRow(cursor, wanted, batch, random.nextBoolean());
      }
    }
    return rows;
  }

  /** As {@link FamilyRow} does, but it looks at every cell that the cursor stops at. */
  private static void readRow(
      BlockCursor cursor, WantedColumns wanted, RawBatch batch, boolean takesShortCuts)
      throws IOException {
    wanted.beginRow();
    cursor.family.beginRow();
    for (boolean inRow = !cursor.exhausted; inRow; inRow = cursor.next()) {
      assertWithinBlock(cursor);
      if (cursor.family.admits(cursor)) {
        wanted.take(cursor, batch);
        if (takesShortCuts && wanted.takesOffers()) {
          int bytes = cursor.takeAlike(wanted, batch);
          assertTrue(bytes >= 0 && cursor.position <= cursor.end, "a short cut left the block");
        }
      }
    }
  }

  private static void assertWithinBlock(BlockCursor cursor) {
    assertWithin("row", cursor.rowOffset, cursor.rowLength, cursor.row.length);
    assertWithin(
        "qualifier", cursor.qualifierOffset, cursor.qualifierLength, cursor.qualifier.length);
    assertWithin("qualifier's word", cursor.qualifierOffset, Long.BYTES, cursor.qualifier.length);
    assertWithin("value", cursor.valueOffset, cursor.valueLength, cursor.position);
    assertWithin("cell", 0, cursor.position, cursor.end);
    // No buffer is much larger than the block that it came from.
    assertWithin("buffer", 0, Math.max(cursor.row.length, cursor.qualifier.length), 1 << 16);
  }

  private static void assertWithin(String part, int offset, int length, int end) {
    assertTrue(
        offset >= 0 && length >= 0 && length <= end - offset,
        () -> "the " + part + " has " + length + " bytes at " + offset + " of " + end);
  }
}
