package hbasefdw.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import hbasefdw.page.CellScope;
import hbasefdw.page.PageTask;
import hbasefdw.page.PlanException;
import hbasefdw.plan.Bound;
import hbasefdw.plan.Budget;
import hbasefdw.plan.CellAddress;
import hbasefdw.plan.CellPosition;
import hbasefdw.plan.CellRanges;
import hbasefdw.plan.KeyRange;
import hbasefdw.plan.Mapping;
import hbasefdw.plan.Page;
import hbasefdw.plan.PageRequest;
import hbasefdw.plan.Plan;
import hbasefdw.plan.ProtocolVersion;
import hbasefdw.plan.SendRows;
import hbasefdw.plan.Strings;
import hbasefdw.shaded.protobuf.ByteString;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.ipc.ServerRpcController;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.CoprocessorServiceCall;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.protobuf.BytesValue;
import org.apache.hbase.thirdparty.com.google.protobuf.UnsafeByteOperations;

/** A request for rows, which both the Endpoint and a plain scan can answer, as lines of text. */
public final class Query {
  /** What the pages of a query add up to. */
  public static final class Answer {
    public final List<String> rows = new ArrayList<>();
    public final List<Page> pages = new ArrayList<>();

    public long rowsFromFiles() {
      return pages.stream().mapToLong(Page::getRowsFromFiles).sum();
    }
  }

  private final Mapping.Builder mapping = Mapping.newBuilder();
  private final Budget.Builder budget =
      Budget.newBuilder().setMilliseconds(60_000).setBytes(1 << 24).setRows(1 << 20);
  private final List<KeyRange> ranges = new ArrayList<>();
  private final CellRanges.Builder cellRanges = CellRanges.newBuilder();
  private CellPosition firstPosition;
  private boolean reversed;
  private boolean fileReader = true;
  private boolean columnCache;

  public static Bound bound(byte[] row, boolean inclusive) {
    return Bound.newBuilder().setRow(ByteString.copyFrom(row)).setInclusive(inclusive).build();
  }

  /** A null bound is open. */
  public static KeyRange between(Bound low, Bound high) {
    KeyRange.Builder range = KeyRange.newBuilder();
    if (low != null) {
      range.setLow(low);
    }
    if (high != null) {
      range.setHigh(high);
    }
    return range.build();
  }

  /** Calls the Endpoint as a region server does. */
  public static Page call(HRegion region, byte[] request) throws IOException {
    // BytesValue has the envelope's wire format.
    CoprocessorServiceCall call =
        CoprocessorServiceCall.newBuilder()
            .setRow(UnsafeByteOperations.unsafeWrap(new byte[0]))
            .setServiceName("hbase_fdw.Pages")
            .setMethodName("GetPage")
            .setRequest(BytesValue.of(UnsafeByteOperations.unsafeWrap(request)).toByteString())
            .build();
    byte[] reply = region.execService(new ServerRpcController(), call).toByteArray();
    return Page.parseFrom(BytesValue.parseFrom(reply).getValue().toByteArray());
  }

  public Query family(byte[] family) {
    mapping.addFamilies(ByteString.copyFrom(family));
    return this;
  }

  public Query cell(byte[] family, byte[] qualifier) {
    return part(CellAddress.Part.VALUE, family, qualifier);
  }

  public Query part(CellAddress.Part part, byte[] family, byte[] qualifier) {
    mapping.addCells(
        CellAddress.newBuilder()
            .setPart(part)
            .setFamily(ByteString.copyFrom(family))
            .setQualifier(ByteString.copyFrom(qualifier)));
    return this;
  }

  public Query part(CellAddress.Part part) {
    return part(part, new byte[0], new byte[0]);
  }

  public Query cellsLayout(int versions) {
    mapping.setCellVersions(versions);
    return this;
  }

  public CellRanges.Builder cellRanges() {
    return cellRanges;
  }

  public Query asOf(long timestamp) {
    mapping.setAsOf(timestamp);
    return this;
  }

  /** Starts within the first range's first row, as if a page had left it. */
  public Query resumeAfter(CellPosition position) {
    firstPosition = position;
    return this;
  }

  /** A query with no range reads every key. */
  public Query range(KeyRange range) {
    ranges.add(range);
    return this;
  }

  public Query range(Bound low, Bound high) {
    return range(between(low, high));
  }

  public Query reversed(boolean reversed) {
    this.reversed = reversed;
    return this;
  }

  public Query fileReader(boolean allowed) {
    fileReader = allowed;
    return this;
  }

  public Query columnCache(boolean allowed) {
    columnCache = allowed;
    return this;
  }

  public Budget.Builder budget() {
    return budget;
  }

  public Page firstPage(HRegion region) throws IOException {
    return call(region, request(planForRows(), ranges(), firstPosition));
  }

  public Answer askEndpoint(HRegion region) throws IOException {
    Answer answer = new Answer();
    for (Page page : pages(region, planForRows())) {
      List<String> rows = lines(page);
      assertEquals(rows.size(), page.getRowsFromFiles() + page.getRowsFromScanner());
      answer.rows.addAll(rows);
      answer.pages.add(page);
    }
    return answer;
  }

  /** Follows the resume bounds to the end of the ranges or of the region. */
  public List<Page> pages(HRegion region, Plan plan) throws IOException {
    List<Page> pages = new ArrayList<>();
    List<KeyRange> left = ranges();
    CellPosition position = firstPosition;
    while (!left.isEmpty()) {
      Page page = call(region, request(plan, left, position));
      assertEquals(Page.Status.OK, page.getStatus(), page.getMessage());
      pages.add(page);
      if (!page.hasResume() || page.getResume().equals(farBoundary(region.getRegionInfo()))) {
        break;
      }
      List<KeyRange> rest = from(page.getResume(), left);
      CellPosition next = page.hasResumeAfter() ? page.getResumeAfter() : null;
      assertFalse(
          left.equals(rest) && (next == null || next.equals(position)), "the page covered nothing");
      position = next;
      left = rest;
    }
    return pages;
  }

  /** Scans the whole region forward, so that no bound is HBase's or the product's to interpret. */
  public List<String> askScanner(HRegion region) throws IOException {
    Scan scan =
        new Scan().setCacheBlocks(false).readVersions(Math.max(mapping.getCellVersions(), 1));
    if (mapping.hasAsOf()) {
      scan.setTimeRange(0, mapping.getAsOf() + 1);
    }
    mapping.getFamiliesList().forEach(family -> scan.addFamily(family.toByteArray()));
    List<String> rows = new ArrayList<>();
    for (Result row : scanRanges(region, scan)) {
      rows.addAll(ExpectedRows.of(row, mapping.build(), cellRanges.build()));
    }
    if (reversed) {
      Collections.reverse(rows);
    }
    return rows;
  }

  /** Returns those of a scan's rows that are in the ranges. */
  public List<Result> scanRanges(HRegion region, Scan scan) throws IOException {
    List<Result> rows = new ArrayList<>();
    try (RegionScanner scanner = region.getScanner(scan)) {
      boolean hasMore = true;
      while (hasMore) {
        List<Cell> cells = new ArrayList<>();
        hasMore = scanner.next(cells);
        Result row = Result.create(cells);
        if (!row.isEmpty() && ranges().stream().anyMatch(range -> holds(range, row.getRow()))) {
          rows.add(row);
        }
      }
    }
    return rows;
  }

  private List<KeyRange> ranges() {
    return ranges.isEmpty() ? Collections.singletonList(KeyRange.getDefaultInstance()) : ranges;
  }

  /** Returns what the Endpoint is told to read. */
  public CellScope scope() throws PlanException {
    return PageTask.parse(request(planForRows(), ranges(), null)).scope();
  }

  private Plan planForRows() {
    return Plan.newBuilder()
        .setMapping(mapping)
        .setCellRanges(cellRanges)
        .setSendRows(SendRows.getDefaultInstance())
        .build();
  }

  private byte[] request(Plan plan, List<KeyRange> keys, CellPosition position) {
    PageRequest.Builder request = PageRequest.newBuilder();
    if (position != null) {
      request.setResumeAfter(position);
    }
    return request
        .setProtocolVersion(ProtocolVersion.PROTOCOL_VERSION_CURRENT_VALUE)
        .setPlan(plan.toByteString())
        .addAllRanges(keys)
        .setReversed(reversed)
        .setBudget(budget)
        .setAllowFileReader(fileReader)
        .setAllowColumnCache(columnCache)
        .build()
        .toByteArray();
  }

  private Bound farBoundary(RegionInfo region) {
    return reversed ? bound(region.getStartKey(), false) : bound(region.getEndKey(), true);
  }

  private List<KeyRange> from(Bound resume, List<KeyRange> keys) {
    List<KeyRange> rest = new ArrayList<>();
    for (KeyRange range : keys) {
      int low = range.hasLow() ? compare(range.getLow(), resume.getRow().toByteArray()) : -1;
      int high = range.hasHigh() ? compare(range.getHigh(), resume.getRow().toByteArray()) : 1;
      if (reversed && low <= 0) {
        boolean cut = high > 0 || (high == 0 && !resume.getInclusive());
        rest.add(cut ? range.toBuilder().setHigh(resume).build() : range);
      } else if (!reversed && high >= 0) {
        boolean cut = low < 0 || (low == 0 && !resume.getInclusive());
        rest.add(cut ? range.toBuilder().setLow(resume).build() : range);
      }
    }
    return rest;
  }

  static boolean holds(KeyRange range, byte[] row) {
    int low = range.hasLow() ? compare(range.getLow(), row) : -1;
    int high = range.hasHigh() ? compare(range.getHigh(), row) : 1;
    return (low < 0 || (low == 0 && range.getLow().getInclusive()))
        && (high > 0 || (high == 0 && range.getHigh().getInclusive()));
  }

  private static int compare(Bound bound, byte[] row) {
    return Bytes.compareTo(bound.getRow().toByteArray(), row);
  }

  private static List<String> lines(Page page) {
    List<String> lines = show(page.getRows().getKeys());
    for (Strings column : page.getRows().getCellsList()) {
      List<String> cells = show(column);
      for (int row = 0; row < lines.size(); row++) {
        lines.set(row, lines.get(row) + cells.get(row));
      }
    }
    return lines;
  }

  public static List<String> show(Strings strings) {
    return split(strings).stream().map(Query::show).collect(Collectors.toList());
  }

  /** A missing cell is null. */
  public static List<byte[]> split(Strings strings) {
    List<byte[]> values = new ArrayList<>();
    int at = 0;
    for (int length : strings.getLengthsList()) {
      values.add(length < 0 ? null : strings.getData().substring(at, at + length).toByteArray());
      at += Math.max(length, 0);
    }
    return values;
  }

  public static String show(byte[] bytes) {
    return bytes == null ? "-" : "<" + Bytes.toStringBinary(bytes) + ">";
  }
}
