package hbasefdw.source;

import hbasefdw.plan.CellAddress.Part;
import hbasefdw.plan.KeyRange;
import hbasefdw.shaded.protobuf.ByteString;
import hbasefdw.testing.LocalRegion;
import hbasefdw.testing.Query;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.MemoryCompactionPolicy;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.util.Bytes;

/** A random table, with random things that happen to it and random queries on it. */
final class RandomHistory {
  private static final int KEYS = 120;
  private static final long HOUR = TimeUnit.HOURS.toMillis(1);
  private static final int TIMESTAMPS = 8;

  /** Enough for both readers to seek within a row. */
  private static final int WIDE_CELLS = 5000;

  /** Timestamps lie whole hours in the past, so nothing expires while a test runs. */
  private static final long TTL = 5 * HOUR + HOUR / 2;

  private static final byte[] KEY_BYTES = {0, 1, 'a', 'b', 0x7f, (byte) 0x80, (byte) 0xff};

  /** Alike in their first eight bytes, prefixes of each other, and with either sign. */
  private static final List<byte[]> QUALIFIERS =
      binary(
          "\\x00",
          "a",
          "a\\x00",
          "ab",
          "quantity",
          "quantity\\x00",
          "quantity_of_items",
          "quantity_of_items\\xFF",
          "quantity\\x80",
          "\\xFFz",
          String.join("", Collections.nCopies(150, "q")));

  private static final byte[] EMPTY = {};

  private final Random random;
  private final long now = System.currentTimeMillis();
  private final List<byte[]> families;
  private final List<byte[]> keys = new ArrayList<>();
  private final boolean hasTags;
  private final boolean hasEmptyQualifiers;
  private final boolean hasWideRows;

  RandomHistory(long seed, boolean allowsEmptyQualifiers) {
    random = new Random(seed);
    families = binary("d", "ee", "long_family").subList(0, 1 + random.nextInt(3));
    hasTags = random.nextInt(3) == 0;
    hasEmptyQualifiers = random.nextInt(3) == 0 && allowsEmptyQualifiers;
    hasWideRows = random.nextInt(5) == 0;
    while (keys.size() < KEYS) {
      keys.add(newKey());
    }
  }

  TableDescriptorBuilder table(UnaryOperator<ColumnFamilyDescriptorBuilder> change) {
    return LocalRegion.table(
        families.stream()
            .map(name -> change.apply(settings(name)).build())
            .toArray(ColumnFamilyDescriptor[]::new));
  }

  /** Writes, and then perhaps rearranges the files. */
  void advance(LocalRegion local) throws IOException {
    HRegion region = local.region();
    for (int writes = oneOf(3, 30, 200); writes > 0; writes--) {
      byte[] key = oneOf(keys);
      if (!region.getRegionInfo().containsRow(key)) {
        continue;
      }
      if (random.nextInt(4) == 0) {
        region.delete(delete(key));
      } else {
        region.put(random.nextBoolean() ? put(key) : putAtOneTime(key));
      }
    }
    // A few keys, so that a wide row lies in several files.
    byte[] wide = keys.get(random.nextInt(2));
    if (hasWideRows && random.nextInt(6) == 0 && region.getRegionInfo().containsRow(wide)) {
      region.put(widePut(wide));
    }
    switch (random.nextInt(10)) {
      case 0:
        region.compact(false);
        break;
      case 1:
        region.compact(true);
        break;
      case 2:
      case 3:
        bulkLoad(local);
        break;
      case 4:
        split(local);
        break;
      case 5:
      case 6:
      case 7:
        region.flush(true);
        break;
      default:
        break;
    }
  }

  Query query(boolean cellsLayout) {
    Query query = new Query();
    boolean namesFamilies = random.nextInt(4) > 0;
    List<byte[]> mapped = shuffled(families);
    if (namesFamilies) {
      mapped = mapped.subList(0, 1 + random.nextInt(mapped.size()));
      mapped.forEach(query::family);
    }
    if (cellsLayout) {
      addPartsOfCells(query);
    } else {
      addPartsOfRows(query, mapped);
    }
    if (random.nextInt(3) == 0) {
      query.asOf(timestamp() - random.nextInt(2));
    }
    addRanges(query);
    if (cellsLayout && hasWideRows) {
      query.budget().setRows(oneOf(300, 2000, 1 << 20));
    } else if (cellsLayout && random.nextInt(20) > 0) {
      // A page for each cell is slow.
      query.budget().setRows(oneOf(23, 100, 1 << 20));
    } else if (random.nextInt(3) == 0) {
      query.budget().setRows(oneOf(1, 7, 40)).setBytes(oneOf(1, 2000, 1 << 20));
    } else if (random.nextInt(cellsLayout ? 2 : 12) == 0) {
      query.budget().setMilliseconds(0);
    }
    return query;
  }

  private void addPartsOfRows(Query query, List<byte[]> mapped) {
    List<byte[]> qualifiers = new ArrayList<>(QUALIFIERS);
    qualifiers.add(EMPTY);
    qualifiers.add(numbered(random.nextInt(WIDE_CELLS)));
    for (byte[] family : mapped) {
      for (byte[] qualifier : shuffled(qualifiers).subList(0, oneOf(0, 2, 6, qualifiers.size()))) {
        query.cell(family, qualifier);
      }
      for (Part part : Arrays.asList(Part.TIMESTAMP, Part.MAP)) {
        for (byte[] qualifier : shuffled(qualifiers).subList(0, oneOf(0, 0, 1, 4))) {
          query.part(part, family, qualifier);
        }
      }
    }
    if (random.nextInt(5) == 0) {
      query.part(Part.NEWEST_TIMESTAMP);
    }
  }

  private void addPartsOfCells(Query query) {
    query.cellsLayout(oneOf(1, 1, 2, WIDE_CELLS / 2, Integer.MAX_VALUE));
    List<Part> parts = Arrays.asList(Part.FAMILY, Part.QUALIFIER, Part.VALUE, Part.TIMESTAMP);
    shuffled(parts).subList(0, oneOf(0, 2, 4, 4)).forEach(query::part);
    if (random.nextInt(4) == 0) {
      query.cellRanges().setMinTimestamp(timestamp());
    }
    if (random.nextInt(4) == 0) {
      for (String family : Arrays.asList("", "absent", "d", "long_family")) {
        if (random.nextBoolean()) {
          query.cellRanges().addFamilies(ByteString.copyFromUtf8(family));
        }
      }
    }
    NavigableSet<byte[]> cuts = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    for (int i = oneOf(0, 0, 1, 2, 7); i > 0; i--) {
      cuts.add(oneOf(EMPTY, qualifier(), qualifier(), numbered(random.nextInt(WIDE_CELLS))));
    }
    query.cellRanges().addAllQualifiers(rangesBetween(cuts));
  }

  private ColumnFamilyDescriptorBuilder settings(byte[] name) {
    ColumnFamilyDescriptorBuilder family =
        ColumnFamilyDescriptorBuilder.newBuilder(name)
            .setDataBlockEncoding(oneOf(DataBlockEncoding.values()))
            .setBlocksize(oneOf(hasWideRows ? 512 : 64, 1024, 65536))
            .setCompressTags(false)
            .setMaxVersions(oneOf(1, 3, hasWideRows ? WIDE_CELLS : 3))
            .setBloomFilterType(oneOf(BloomType.NONE, BloomType.ROW, BloomType.ROWCOL));
    if (random.nextInt(3) == 0) {
      family.setTimeToLive((int) TimeUnit.MILLISECONDS.toSeconds(TTL));
    }
    if (random.nextInt(6) == 0) {
      family.setCompressionType(oneOf(Compression.Algorithm.GZ, Compression.Algorithm.SNAPPY));
    }
    if (random.nextInt(6) == 0) {
      family.setInMemoryCompaction(MemoryCompactionPolicy.BASIC);
    }
    // With empty qualifiers, this setting can hang HBase's compaction.
    if (random.nextInt(4) == 0 && !hasEmptyQualifiers) {
      family.setKeepDeletedCells(KeepDeletedCells.TRUE);
    }
    return family;
  }

  private Put put(byte[] key) {
    Put put = new Put(key);
    byte[] repeated = value();
    for (int cells = 1 + random.nextInt(6); cells > 0; cells--) {
      byte[] qualifier = qualifier();
      put.addColumn(
          oneOf(families), qualifier, putTimestamp(qualifier), oneOf(repeated, value(), value()));
    }
    return hasTags && random.nextInt(40) == 0 ? put.setTTL(TTL - 2 * HOUR) : put;
  }

  /** As most applications write, and as the cursors' short cuts expect. */
  private Put putAtOneTime(byte[] key) {
    Put put = new Put(key, timestamp());
    byte[] family = oneOf(families);
    byte[] repeated = value();
    for (byte[] qualifier : shuffled(QUALIFIERS).subList(0, oneOf(2, 5, QUALIFIERS.size()))) {
      put.addColumn(family, qualifier, oneOf(repeated, value(), value()));
    }
    return put;
  }

  /** Many columns, or many versions of one. */
  private Put widePut(byte[] key) {
    Put put = new Put(key);
    byte[] family = oneOf(families);
    byte[] column = random.nextBoolean() ? oneOf(QUALIFIERS) : null;
    for (int i = 0; i < WIDE_CELLS; i++) {
      long timestamp = Math.max(timestamp() - random.nextInt(WIDE_CELLS), 0);
      put.addColumn(family, column == null ? numbered(i) : column, timestamp, value());
    }
    return put;
  }

  private static byte[] numbered(int column) {
    return Bytes.toBytes("quantity_" + column);
  }

  private Delete delete(byte[] key) {
    Delete delete = new Delete(key, timestamp());
    for (int markers = random.nextInt(5); markers > 0; markers--) {
      byte[] family = oneOf(families);
      switch (random.nextInt(8)) {
        case 0:
          delete.addFamily(family, timestamp());
          break;
        case 1:
        case 2:
          delete.addFamilyVersion(family, timestamp());
          break;
        case 3:
        case 4:
          delete.addColumns(family, qualifier(), timestamp());
          break;
        default:
          delete.addColumn(family, qualifier(), timestamp());
          break;
      }
    }
    return delete;
  }

  private void bulkLoad(LocalRegion local) throws IOException {
    byte[] family = oneOf(families);
    List<Cell> cells = new ArrayList<>();
    for (int i = 0; i < 2 * KEYS; i++) {
      byte[] key = oneOf(keys);
      if (local.region().getRegionInfo().containsRow(key)) {
        byte[] qualifier = qualifier();
        cells.add(new KeyValue(key, family, qualifier, putTimestamp(qualifier), value()));
      }
    }
    if (!cells.isEmpty()) {
      local.bulkLoad(family, Collections.singletonList(cells));
    }
  }

  private void split(LocalRegion local) throws IOException {
    HRegion region = local.region();
    NavigableSet<byte[]> inside = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    keys.stream().filter(region.getRegionInfo()::containsRow).forEach(inside::add);
    if (region.hasReferences() || inside.size() < KEYS / 3) {
      return;
    }
    int at = 1 + random.nextInt(inside.size() - 1);
    local.split(new ArrayList<>(inside).get(at), at < inside.size() / 2);
  }

  private void addRanges(Query query) {
    NavigableSet<byte[]> cuts = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    for (int i = oneOf(0, 1, 2, 6, 60); i > 0; i--) {
      cuts.add(random.nextInt(4) == 0 ? newKey() : oneOf(keys));
    }
    rangesBetween(cuts).forEach(query::range);
  }

  private List<KeyRange> rangesBetween(NavigableSet<byte[]> cuts) {
    List<KeyRange> ranges = new ArrayList<>();
    if (!cuts.isEmpty() && random.nextInt(4) == 0) {
      ranges.add(Query.between(null, Query.bound(cuts.pollFirst(), random.nextBoolean())));
    }
    while (!cuts.isEmpty()) {
      byte[] low = cuts.pollFirst();
      if (random.nextInt(3) == 0) {
        ranges.add(Query.between(Query.bound(low, true), Query.bound(low, true)));
      } else {
        byte[] high = cuts.pollFirst();
        ranges.add(
            Query.between(
                Query.bound(low, random.nextBoolean()),
                high == null ? null : Query.bound(high, random.nextBoolean())));
      }
    }
    return ranges;
  }

  /** Often an earlier key with a new end, or with one other byte anywhere. */
  private byte[] newKey() {
    if (!keys.isEmpty() && random.nextInt(3) == 0) {
      byte[] key = oneOf(keys).clone();
      key[random.nextInt(key.length)] ^= 1;
      return key;
    }
    byte[] stem = keys.isEmpty() || random.nextInt(4) == 0 ? EMPTY : oneOf(keys);
    int kept = Math.max(0, stem.length - oneOf(0, 1, 1, 9));
    int added = random.nextInt(40) == 0 ? 260 : oneOf(1, 1, 2, 9, 24);
    byte[] key = Arrays.copyOf(stem, kept + added);
    for (int i = kept; i < key.length; i++) {
      key[i] = KEY_BYTES[random.nextInt(KEY_BYTES.length)];
    }
    return key;
  }

  /** Mostly one of a few, so that versions and markers meet. */
  private byte[] qualifier() {
    if (hasEmptyQualifiers && random.nextInt(40) == 0) {
      return EMPTY;
    }
    return oneOf(random.nextBoolean() ? QUALIFIERS.subList(3, 6) : QUALIFIERS);
  }

  /**
   * The scanner sometimes misses a family's markers that are older than two puts of the empty
   * qualifier, depending on where the scan began. It is no oracle for such rows.
   */
  private long putTimestamp(byte[] qualifier) {
    return qualifier.length == 0 ? 0 : timestamp();
  }

  private long timestamp() {
    return random.nextInt(30) == 0
        ? random.nextInt(3)
        : now - HOUR * random.nextInt(TIMESTAMPS) + oneOf(0, 0, 0, 1);
  }

  private byte[] value() {
    byte[] value = new byte[random.nextInt(30) == 0 ? 300 : oneOf(0, 1, 4, 4, 8, 19)];
    random.nextBytes(value);
    return value;
  }

  private <T> List<T> shuffled(List<T> items) {
    List<T> copy = new ArrayList<>(items);
    Collections.shuffle(copy, random);
    return copy;
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @SafeVarargs
  private final <T> T oneOf(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static List<byte[]> binary(String... escaped) {
    return Arrays.asList(Arrays.stream(escaped).map(Bytes::toBytesBinary).toArray(byte[][]::new));
  }
}
