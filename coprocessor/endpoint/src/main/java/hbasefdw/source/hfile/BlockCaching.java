package hbasefdw.source.hfile;

import java.io.IOException;
import java.util.Collection;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.io.hfile.BlockCache;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.Store;

/** Tells the tables that a scan may bring into the block cache from those that would flood it. */
public final class BlockCaching {
  private BlockCaching() {}

  /** Whether this server's share of the families would take at most half of its block cache. */
  public static boolean tableFits(
      RegionCoprocessorEnvironment environment, Collection<byte[]> families) throws IOException {
    long size = 0;
    long capacity = 0;
    try {
      for (Region region :
          environment.getOnlineRegions().getRegions(environment.getRegionInfo().getTable())) {
        for (byte[] family : families) {
          Store store = region.getStore(family);
          if (store != null) {
            size += store.getStoreSizeUncompressed();
            capacity =
                ((HStore) store)
                    .getCacheConfig()
                    .getBlockCache()
                    .map(BlockCache::getMaxSize)
                    .orElse(0L);
          }
        }
      }
    } catch (LinkageError e) {
      PrivateApi.reject(e);
      return false;
    }
    return size <= capacity / 2;
  }
}
