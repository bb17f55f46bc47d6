package hbasefdw.source;

import hbasefdw.page.ScannerReason;
import hbasefdw.source.hfile.PrivateApi;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.Server;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.regionserver.HRegion;

/** The regions in which a scan may show something other than what the files and memstore hold. */
final class FileReaderRules {
  private static final String HARMLESS_OBSERVERS_SETTING = "hbase_fdw.harmless.observers";

  /** These change what a scan returns only by giving it a filter. */
  private static final List<String> HARMLESS_OBSERVERS =
      Arrays.asList(
          "hbasefdw.endpoint.HBaseFdwCoprocessor",
          "org.apache.hadoop.hbase.constraint.ConstraintProcessor",
          "org.apache.hadoop.hbase.coprocessor.MetaTableMetrics",
          "org.apache.hadoop.hbase.replication.regionserver.ReplicationObserver",
          "org.apache.hadoop.hbase.security.access.AccessController",
          "org.apache.hadoop.hbase.security.visibility.VisibilityController");

  /**
   * As of Phoenix 5.1 to 5.3, these filter, page and mask only a scan that has Phoenix's
   * attributes. For any other they change just the family's retention, which the file reader asks
   * them for. Left out are those of transactions, and that of local indexes, which replaces file
   * readers.
   */
  private static final List<String> PHOENIX_OBSERVERS =
      Arrays.asList(
          "org.apache.phoenix.coprocessor.GroupedAggregateRegionObserver",
          "org.apache.phoenix.coprocessor.PhoenixTTLRegionObserver",
          "org.apache.phoenix.coprocessor.ScanRegionObserver",
          "org.apache.phoenix.coprocessor.UngroupedAggregateRegionObserver",
          "org.apache.phoenix.hbase.index.IndexRegionObserver",
          "org.apache.phoenix.hbase.index.Indexer",
          "org.apache.phoenix.index.GlobalIndexChecker");

  private FileReaderRules() {}

  static void checkObservers(HRegion region, HookedScanner anchor) throws ScannerNeededException {
    if (anchor.isRestricted()) {
      throw new ScannerNeededException(ScannerReason.SECURITY);
    }
    for (RegionCoprocessor coprocessor :
        region.getCoprocessorHost().findCoprocessors(RegionCoprocessor.class)) {
      String name = coprocessor.getClass().getName();
      boolean isKnown = HARMLESS_OBSERVERS.contains(name) || PHOENIX_OBSERVERS.contains(name);
      if (coprocessor.getRegionObserver().isPresent() && !isKnown && !isListed(region, name)) {
        throw new ScannerNeededException(ScannerReason.UNKNOWN_OBSERVER, name);
      }
    }
  }

  static void check(RegionRead read, HookedScanner anchor) throws ScannerNeededException {
    checkObservers(read.region, anchor);
    TableDescriptor table = read.region.getTableDescriptor();
    // Its keys do not sort bytewise.
    refuseSetting(table.isMetaTable(), "IS_META");
    // It leaves cells without the sequence numbers that break ties.
    refuseSetting(table.getDurability() == Durability.SKIP_WAL, "DURABILITY");
    for (byte[] name : read.families) {
      ColumnFamilyDescriptor family = table.getColumnFamily(name);
      refuseSetting(family.isNewVersionBehavior(), "NEW_VERSION_BEHAVIOR");
      refuseSetting(family.isMobEnabled(), "IS_MOB");
    }
    String mismatch = PrivateApi.mismatch();
    if (mismatch != null) {
      throw new ScannerNeededException(ScannerReason.HBASE_VERSION, mismatch);
    }
  }

  static void refuseSetting(boolean isSet, String name) throws ScannerNeededException {
    if (isSet) {
      throw new ScannerNeededException(ScannerReason.FAMILY_SETTING, name);
    }
  }

  /** Only the operator may say so. An environment's own configuration includes the table's. */
  private static boolean isListed(HRegion region, String observer) {
    RegionCoprocessorEnvironment environment =
        region.getCoprocessorHost().findCoprocessorEnvironment(observer);
    Object server = environment == null ? null : environment.getOnlineRegions();
    return server instanceof Server
        && ((Server) server)
            .getConfiguration()
            .getTrimmedStringCollection(HARMLESS_OBSERVERS_SETTING)
            .contains(observer);
  }
}
