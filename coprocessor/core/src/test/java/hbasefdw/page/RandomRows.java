package hbasefdw.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import hbasefdw.plan.Codec.Form;
import hbasefdw.plan.Column;
import hbasefdw.plan.Mapping;
import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Types;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Rows as a region's readers would give them: with any values, but framed as each part must be. */
final class RandomRows {
  private static final String INTEGERS = "0|1|-7|12|32767|-32768";
  private static final String TIMES = "2024-03-10|2024-03-31 02:30:00|0001-01-01|9999-12-31";

  private final Random random;
  private final RandomColumns columns;
  private final Mapping mapping;
  private final Set<Integer> packedSlots = new HashSet<>();
  private final Map<Integer, String> usualSpellings = new HashMap<>();

  /** The mapping only guides it towards cells that decode. */
  RandomRows(Random random, Mapping mapping) {
    this.random = random;
    this.mapping = mapping;
    columns = new RandomColumns(random);
    for (Column column : mapping.getColumnsList()) {
      Kind kind = column.getType().getKind();
      if (column.hasCell() && column.getCodec().getForm() != Form.TEXT) {
        packedSlots.add(column.getCell());
      } else if (column.hasCell() && Types.isDateOrTimestamp(kind)) {
        usualSpellings.put(column.getCell(), TIMES);
      } else if (column.hasCell() && kind.getNumber() <= Kind.NUMERIC_VALUE) {
        usualSpellings.put(column.getCell(), INTEGERS);
      }
    }
  }

  RawBatch batch(List<CellAddress> cells) {
    RawBatch batch = new RawBatch(cells.size());
    int rows = 1 + random.nextInt(random.nextInt(50) == 0 ? RawBatch.CAPACITY : 30);
    while (batch.size() < rows && !batch.isFull()) {
      byte[] key = key();
      batch.beginRow(key, 0, key.length);
      for (int slot = 0; slot < cells.size(); slot++) {
        if (!columns.rarely()) {
          byte[] cell = cell(cells.get(slot), slot);
          batch.setCell(slot, cell, 0, cell.length);
        }
      }
    }
    return batch;
  }

  private byte[] key() {
    if (!mapping.hasSeries() || columns.rarely()) {
      byte[] bytes = columns.randomBytes();
      return bytes.length == 0 ? new byte[1] : bytes;
    }
    ByteBuffer key = ByteBuffer.allocate(mapping.getSeries().getSaltWidth() + 7);
    key.put(new byte[mapping.getSeries().getSaltWidth()]).put((byte) random.nextInt(3));
    key.putInt(columns.rarely() ? random.nextInt() : 1_700_002_800 + 3600 * random.nextInt(3));
    return key.put((byte) 1).put((byte) random.nextInt(3)).array();
  }

  private byte[] cell(CellAddress address, int slot) {
    switch (address.part()) {
      case TIMESTAMP:
      case NEWEST_TIMESTAMP:
        return ByteBuffer.allocate(Long.BYTES).putLong(random.nextLong() >>> 1).array();
      case MAP:
        return map(false);
      case STAMPED_MAP:
        return map(true);
      default:
        if (columns.rarely()) {
          return columns.randomBytes();
        }
        return packedSlots.contains(slot) ? packed() : spelling(slot).getBytes(UTF_8);
    }
  }

  /** As wide as some number, with or without a tag of OrderedBytes or an exponent of Phoenix. */
  private byte[] packed() {
    byte[] bytes = new byte[(1 << random.nextInt(4)) + random.nextInt(2)];
    for (int i = 1; i < bytes.length; i++) {
      bytes[i] = (byte) random.nextInt(random.nextBoolean() ? 100 : 256);
    }
    bytes[0] = (byte) (random.nextInt(0x40) + (random.nextInt(4) == 0 ? 0x90 : 0));
    return bytes;
  }

  private String spelling(int slot) {
    String texts = RandomExpressions.TEXTS;
    return RandomExpressions.pick(
        random, random.nextInt(3) == 0 ? texts : usualSpellings.getOrDefault(slot, texts));
  }

  /** Most of its cells are OpenTSDB's points, of one byte or of a float. */
  private byte[] map(boolean isStamped) {
    ByteBuffer map = ByteBuffer.allocate(1024);
    for (int point = 0, count = 1 + random.nextInt(6); point < count; point++) {
      int flags = random.nextBoolean() ? 0 : 0xb;
      byte[] qualifier = {(byte) (point * 40), (byte) flags};
      byte[] value = new byte[(flags & 7) + 1];
      random.nextBytes(value);
      for (byte[] part : new byte[][] {qualifier, value}) {
        byte[] bytes = random.nextInt(30) == 0 ? columns.randomBytes() : part;
        map.putInt(bytes.length).put(bytes);
      }
      if (isStamped) {
        map.putLong(random.nextInt(3));
      }
    }
    return Arrays.copyOf(map.array(), map.position());
  }
}
