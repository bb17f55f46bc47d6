package hbasefdw.page;

import static hbasefdw.vector.InvalidPlanException.require;

import com.google.protobuf.ByteString;
import hbasefdw.plan.CellRanges;
import hbasefdw.plan.Mapping;
import hbasefdw.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The cells that a plan reads within each row, and what it takes from them. */
public final class CellScope {
  /** The most columns that a PostgreSQL table has. */
  private static final int MAX_CELLS = 1600;

  /** What the qualifiers of OpenTSDB's annotations start with. */
  private static final byte ANNOTATION = 1;

  private static final List<KeyRange> EVERY_QUALIFIER =
      Collections.singletonList(new KeyRange(null, false, null, false));

  private final List<byte[]> families;
  private final List<CellAddress> cells = new ArrayList<>();
  private final List<String> authorizations;
  private final int versions;
  private final long minTimestamp;
  private final long timestampLimit;

  // Only the cells layout narrows these.
  private final Set<ByteString> narrowedFamilies;
  private final RangeSet narrowedQualifiers;

  CellScope(Plan plan, List<String> authorizations) {
    this.authorizations = authorizations;
    Mapping mapping = plan.getMapping();
    require(mapping.getFamiliesCount() <= MAX_CELLS, "the mapping has too many families");
    require(!mapping.getFamiliesList().contains(ByteString.EMPTY), "a family has no name");
    families =
        mapping.getFamiliesList().stream()
            .distinct()
            .map(ByteString::toByteArray)
            .collect(Collectors.toList());
    versions = Requests.capped(mapping.getCellVersions(), Integer.MAX_VALUE);
    require(mapping.getCellsCount() <= MAX_CELLS, "the mapping has too many cells");
    if (mapping.hasSeries()) {
      addSeries(mapping);
    } else {
      addCells(mapping);
    }

    CellRanges ranges = isCellsLayout() ? plan.getCellRanges() : CellRanges.getDefaultInstance();
    narrowedFamilies = new HashSet<>(ranges.getFamiliesList());
    narrowedQualifiers =
        new RangeSet(
            ranges.getQualifiersCount() == 0
                ? EVERY_QUALIFIER
                : Requests.ranges(ranges.getQualifiersList()));
    long asOf = mapping.hasAsOf() ? mapping.getAsOf() : Long.MAX_VALUE;
    timestampLimit = asOf == Long.MAX_VALUE ? asOf : Math.max(asOf + 1, 0);
    minTimestamp = Math.min(Math.max(ranges.getMinTimestamp(), 0), timestampLimit);
  }

  /** Returns the mapping's families, which decide whether a row exists. None means all. */
  public List<byte[]> families() {
    return families;
  }

  /** Whether the conditions let any cell of one of the mapping's families pass. */
  public boolean needsFamily(byte[] family) {
    return narrowedFamilies.isEmpty() || narrowedFamilies.contains(ByteString.copyFrom(family));
  }

  /** Returns what to fetch, in the order of a batch's slots. */
  public List<CellAddress> cells() {
    return cells;
  }

  /** Whether each cell is a row of a batch. */
  public boolean isCellsLayout() {
    return versions > 0;
  }

  /** Returns how many versions of a column are read. */
  public int versions() {
    return Math.max(versions, 1);
  }

  public long minTimestamp() {
    return minTimestamp;
  }

  /** Returns the exclusive bound of the timestamps, which is not less than the minimum. */
  public long timestampLimit() {
    return timestampLimit;
  }

  /** Returns the qualifiers that matter, once it is known that the row exists. */
  public RangeSet qualifiers(byte[] family) {
    if (isCellsLayout()) {
      return narrowedQualifiers;
    }
    List<KeyRange> ranges = new ArrayList<>();
    for (CellAddress cell : cells) {
      byte[] name = cell.qualifier();
      if (cell.part() == CellAddress.Part.NEWEST_TIMESTAMP) {
        ranges.addAll(EVERY_QUALIFIER);
      } else if (Arrays.equals(cell.family(), family)) {
        boolean isMap = cell.part().isMap();
        ranges.add(new KeyRange(name, true, isMap ? Keys.afterAllWith(name) : name, !isMap));
      }
    }
    return new RangeSet(ranges);
  }

  /** Returns the visibility labels to read with. If there are none, HBase picks the user's. */
  public List<String> authorizations() {
    return authorizations;
  }

  /** The mapping's own cells are those of points, which are made from this one. */
  private void addSeries(Mapping mapping) {
    require(families.size() == 1 && !isCellsLayout(), "a series is not in the rows of one family");
    require(mapping.getCellsCount() <= mapping.getColumnsCount() + 1, "a series has unused cells");
    byte[] prefix = mapping.getSeries().getAnnotations() ? new byte[] {ANNOTATION} : new byte[0];
    cells.add(new CellAddress(families.get(0), prefix, CellAddress.Part.STAMPED_MAP));
  }

  private void addCells(Mapping mapping) {
    Set<ByteString> mapped = new HashSet<>(mapping.getFamiliesList());
    Set<List<Object>> seen = new HashSet<>();
    for (hbasefdw.plan.CellAddress cell : mapping.getCellsList()) {
      CellAddress.Part part = part(cell);
      ByteString family = cell.getFamily();
      if (isCellsLayout() || part == CellAddress.Part.NEWEST_TIMESTAMP) {
        require(
            family.isEmpty() && cell.getQualifier().isEmpty(),
            "a part of the whole row names a column");
      } else {
        require(
            mapped.isEmpty() ? !family.isEmpty() : mapped.contains(family),
            "a cell is in none of the mapping's families");
      }
      require(seen.add(Arrays.asList(family, cell.getQualifier(), part)), "a cell is mapped twice");
      cells.add(new CellAddress(family.toByteArray(), cell.getQualifier().toByteArray(), part));
    }
  }

  private CellAddress.Part part(hbasefdw.plan.CellAddress cell) {
    require(
        cell.getPartValue() >= 0
            && cell.getPartValue() <= hbasefdw.plan.CellAddress.Part.QUALIFIER_VALUE,
        "a cell's part is unknown");
    CellAddress.Part part = CellAddress.Part.valueOf(cell.getPart().name());
    boolean needsRows = part == CellAddress.Part.MAP || part == CellAddress.Part.NEWEST_TIMESTAMP;
    boolean needsCells = part == CellAddress.Part.FAMILY || part == CellAddress.Part.QUALIFIER;
    require(isCellsLayout() ? !needsRows : !needsCells, "this layout has no part " + part);
    return part;
  }
}
