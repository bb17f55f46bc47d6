package hbasefdw.endpoint;

import hbasefdw.cache.CacheMemory;
import java.util.Locale;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.Server;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The memory of a region server's column cache, and the setting that limits it. */
final class ServerCache {
  static final String SETTING = "hbase_fdw.column.cache.size";

  private static final Logger LOG = LoggerFactory.getLogger(ServerCache.class);
  private static final double DEFAULT_SHARE = 0.05;
  private static final double MAX_SHARE = 0.5;
  private static final Pattern SIZE = Pattern.compile("(\\d*\\.?\\d+)\\s*(%|[kmg](?:i?b)?|b)?");

  /** A process may hold several servers. */
  private static final Map<Server, CacheMemory> MEMORIES = new WeakHashMap<>();

  private ServerCache() {}

  static synchronized CacheMemory of(RegionCoprocessorEnvironment environment) {
    // The environment's own configuration has the table's values too.
    Server server = (Server) environment.getOnlineRegions();
    CacheMemory memory = MEMORIES.get(server);
    if (memory == null) {
      // HBase shares this map among all coprocessors of one name, whichever jar they are from.
      Object used =
          environment
              .getSharedData()
              .computeIfAbsent(
                  "cache bytes of " + System.identityHashCode(server), key -> new AtomicLong());
      long limit = limit(server.getConfiguration().get(SETTING), Runtime.getRuntime().maxMemory());
      memory = new CacheMemory(limit, (AtomicLong) used, System::nanoTime);
      MEMORIES.put(server, memory);
    }
    return memory;
  }

  /** A bad setting is logged, since refusing it would have to stop the server or its queries. */
  static long limit(String setting, long heap) {
    double bytes = setting == null ? DEFAULT_SHARE * heap : parse(setting, heap);
    if (bytes < 0 || bytes > MAX_SHARE * heap) {
      LOG.error(
          "{} is \"{}\", so the default applies. Give a share of the heap, such as 0.1, or a size,"
              + " such as 512m, of at most half the heap; or 0 for no cache.",
          SETTING,
          setting);
      return limit(null, heap);
    }
    return (long) bytes;
  }

  /** Returns a negative number for what is no size. */
  private static double parse(String setting, long heap) {
    Matcher size = SIZE.matcher(setting.trim().toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      return -1;
    }
    double number = Double.parseDouble(size.group(1));
    String unit = size.group(2);
    if (unit == null) {
      return number <= 1 ? number * heap : number;
    }
    return unit.equals("%")
        ? number * heap / 100
        : Math.scalb(number, 10 * "bkmg".indexOf(unit.charAt(0)));
  }
}
