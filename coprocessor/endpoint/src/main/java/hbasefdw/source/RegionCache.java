package hbasefdw.source;

import hbasefdw.cache.CacheMemory;
import hbasefdw.cache.ChunkMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.util.Bytes;

/** One open region's part of the column cache. Thread-safe. */
public final class RegionCache {
  private final CacheMemory memory;

  /** Which rows exist depends on the families that a table maps. */
  private final Map<List<String>, ChunkMap> byFamilies = new HashMap<>();

  private boolean closed;

  public RegionCache(CacheMemory memory) {
    this.memory = memory;
  }

  public synchronized void close() {
    closed = true;
    clear();
  }

  public synchronized void clear() {
    byFamilies.values().forEach(ChunkMap::close);
    byFamilies.clear();
  }

  /** Returns null if the cache is off. */
  synchronized ChunkMap chunksOf(List<byte[]> families) {
    if (closed || memory.limit() == 0) {
      return null;
    }
    return byFamilies.computeIfAbsent(
        families.stream().map(Bytes::toStringBinary).collect(Collectors.toList()),
        names -> new ChunkMap(memory));
  }
}
