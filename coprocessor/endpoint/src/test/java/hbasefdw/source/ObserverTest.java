package hbasefdw.source;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import hbasefdw.plan.Bound;
import hbasefdw.plan.CellAddress.Part;
import hbasefdw.plan.Page.ScannerReason;
import hbasefdw.shaded.protobuf.ByteString;
import hbasefdw.testing.Grid;
import hbasefdw.testing.LocalRegion;
import hbasefdw.testing.Query;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.CoprocessorDescriptorBuilder;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.PrefixFilter;
import org.apache.hadoop.hbase.filter.QualifierFilter;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.junit.jupiter.api.Test;

/** Each way in which an observer can keep rows from a client's scan keeps them from a page. */
class ObserverTest {
  private static final String HARMLESS = "hbase_fdw.harmless.observers";

  public abstract static class Observer implements RegionCoprocessor, RegionObserver {
    @Override
    public Optional<RegionObserver> getRegionObserver() {
      return Optional.of(this);
    }
  }

  public static final class Idle extends Observer {}

  public static final class Refusing extends Observer {
    @Override
    public void preScannerOpen(ObserverContext<RegionCoprocessorEnvironment> context, Scan scan)
        throws IOException {
      throw new AccessDeniedException("no");
    }
  }

  public static final class Filtering extends Observer {
    @Override
    public void preScannerOpen(ObserverContext<RegionCoprocessorEnvironment> context, Scan scan) {
      scan.setFilter(new PrefixFilter(Grid.key(1)));
    }
  }

  /** As access control and visibility labels do, it keeps the scan's own filter. */
  public static final class HidingAColumn extends Observer {
    @Override
    public void preScannerOpen(ObserverContext<RegionCoprocessorEnvironment> context, Scan scan) {
      Filter hiding =
          new QualifierFilter(CompareOperator.NOT_EQUAL, new BinaryComparator(Grid.column()));
      scan.setFilter(scan.hasFilter() ? new FilterList(hiding, scan.getFilter()) : hiding);
    }
  }

  public static final class Wrapping extends Observer {
    @Override
    public RegionScanner postScannerOpen(
        ObserverContext<RegionCoprocessorEnvironment> context, Scan scan, RegionScanner scanner) {
      return (RegionScanner)
          Proxy.newProxyInstance(
              RegionScanner.class.getClassLoader(),
              new Class<?>[] {RegionScanner.class},
              (proxy, method, arguments) ->
                  method.getName().startsWith("next") ? false : method.invoke(scanner, arguments));
    }
  }

  public static final class Censoring extends Observer {
    @Override
    public boolean postScannerNext(
        ObserverContext<RegionCoprocessorEnvironment> context,
        InternalScanner scanner,
        List<Result> results,
        int limit,
        boolean hasNext) {
      results.removeIf(result -> !Arrays.equals(result.getRow(), Grid.key(200)));
      return hasNext;
    }
  }

  public static final class Bypassing extends Observer {
    @Override
    public boolean preScannerNext(
        ObserverContext<RegionCoprocessorEnvironment> context,
        InternalScanner scanner,
        List<Result> results,
        int limit,
        boolean hasNext) {
      context.bypass();
      return true;
    }
  }

  @Test
  void byRefusing() {
    assertThrows(AccessDeniedException.class, () -> read(Refusing.class));
  }

  @Test
  void byAddingAFilter() throws IOException {
    assertAnswer(read(Filtering.class), ScannerReason.SECURITY, "<row00001><value1>");
  }

  @Test
  void byWrappingTheScanner() throws IOException {
    assertAnswer(read(Wrapping.class), ScannerReason.SECURITY);
  }

  @Test
  void byChangingTheResults() throws IOException {
    Query.Answer answer = read(Censoring.class);
    assertAnswer(answer, ScannerReason.UNKNOWN_OBSERVER, "<row00200><value200>");
    assertEquals(Censoring.class.getName(), answer.pages.get(0).getScannerDetail());
  }

  @Test
  void byAnsweringInTheScannersPlace() throws IOException {
    assertAnswer(read(Bypassing.class), ScannerReason.UNKNOWN_OBSERVER);
  }

  /** The observer's filter takes the place of the one that would skip what is already read. */
  @Test
  void inTheMiddleOfARow() throws IOException {
    Query query = new Query().cellsLayout(1).part(Part.QUALIFIER);
    query.budget().setRows(1);
    assertAnswer(
        read(Filtering.class, query), ScannerReason.SECURITY, "<row00001><a>", "<row00001><b>");
  }

  @Test
  void fromMapsAndCells() throws IOException {
    Query map = new Query().asOf(Long.MAX_VALUE - 2).part(Part.MAP, Grid.family(), Grid.column());
    Query cells = new Query().cellsLayout(1).part(Part.QUALIFIER);
    cells.budget().setRows(1);
    Bound row = Query.bound(Grid.key(1), true);
    assertAnswer(
        read(HidingAColumn.class, map.range(row, row)), ScannerReason.SECURITY, "<row00001>-");
    assertAnswer(
        read(HidingAColumn.class, cells.range(row, row)), ScannerReason.SECURITY, "<row00001><b>");
  }

  @Test
  void evenIfTheConditionsRuleOutEveryFamily() {
    Query query = new Query().cellsLayout(1);
    query.cellRanges().addFamilies(ByteString.copyFromUtf8("absent"));
    assertThrows(AccessDeniedException.class, () -> read(Refusing.class, query));
  }

  @Test
  void notIfTheServerListsItAsHarmless() throws IOException {
    Query.Answer answer = readListing(Idle.class, "some.Other,\n  " + Idle.class.getName() + " ");
    assertEquals(300, answer.rowsFromFiles());
    assertEquals(0, readListing(Idle.class, Idle.class.getName() + "Too").rowsFromFiles());
  }

  @Test
  void theHooksOfAListedObserverStillRun() throws IOException {
    assertThrows(
        AccessDeniedException.class, () -> readListing(Refusing.class, Refusing.class.getName()));
    assertAnswer(
        readListing(Filtering.class, Filtering.class.getName()),
        ScannerReason.SECURITY,
        "<row00001><value1>");
  }

  @Test
  void aTableCannotListItsOwnObserver() throws IOException {
    String name = Censoring.class.getName();
    TableDescriptorBuilder table =
        LocalRegion.table(Grid.settings().setConfiguration(HARMLESS, name).build())
            .setValue(HARMLESS, name)
            .setCoprocessor(
                CoprocessorDescriptorBuilder.newBuilder(name).setProperty(HARMLESS, name).build());
    try (LocalRegion local = Grid.load(new LocalRegion(table), 300)) {
      assertAnswer(
          Grid.query().askEndpoint(local.region()),
          ScannerReason.UNKNOWN_OBSERVER,
          "<row00200><value200>");
    }
  }

  private static Query.Answer readListing(Class<? extends Observer> observer, String harmless)
      throws IOException {
    TableDescriptorBuilder table = Grid.table().setCoprocessor(observer.getName());
    try (LocalRegion local = new LocalRegion(table, null, site -> site.set(HARMLESS, harmless))) {
      return Grid.query().askEndpoint(Grid.load(local, 300).region());
    }
  }

  private static Query.Answer read(Class<? extends Observer> observer) throws IOException {
    return read(observer, Grid.query());
  }

  private static Query.Answer read(Class<? extends Observer> observer, Query query)
      throws IOException {
    try (LocalRegion local = new LocalRegion(Grid.table().setCoprocessor(observer.getName()))) {
      return query.askEndpoint(Grid.load(local, 300).region());
    }
  }

  private static void assertAnswer(Query.Answer answer, ScannerReason reason, String... rows) {
    assertEquals(Arrays.asList(rows), answer.rows);
    assertEquals(reason, answer.pages.get(0).getScannerReason());
  }
}
