package hbasefdw.endpoint;

import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What hbase-site.xml lets the coprocessor take of a region server. A bad setting is logged, since
 * refusing it would have to stop the server or its queries.
 */
final class ServerLimits {
  static final String CACHE_SIZE = "hbase_fdw.column.cache.size";
  static final String PAGE_MEMORY_SIZE = "hbase_fdw.page.memory.size";
  static final String MAX_PAGES = "hbase_fdw.max.running.pages";

  private static final Logger LOG = LoggerFactory.getLogger(ServerLimits.class);
  private static final Set<String> LOGGED = ConcurrentHashMap.newKeySet();
  private static final double MAX_SHARE = 0.5;
  private static final Pattern SIZE = Pattern.compile("(\\d*\\.?\\d+)\\s*(%|[kmg](?:i?b)?|b)?");
  private static final Pattern COUNT = Pattern.compile("[1-9]\\d{0,5}");

  private final Configuration settings;
  private final long heap;

  ServerLimits(Configuration settings, long heap) {
    this.settings = settings;
    this.heap = heap;
  }

  long cacheBytes() {
    return bytes(CACHE_SIZE, 0.05);
  }

  long pageHeapBytes() {
    return bytes(PAGE_MEMORY_SIZE, 0.125);
  }

  /** By default these and the waiting ones leave half of the handlers to others. */
  int maxRunningPages() {
    String count = settings.getTrimmed(MAX_PAGES);
    if (count != null && COUNT.matcher(count).matches()) {
      return Integer.parseInt(count);
    }
    logIfSet(MAX_PAGES, "a whole number above 0");
    int handlers =
        settings.getInt(
            HConstants.REGION_SERVER_HANDLER_COUNT, HConstants.DEFAULT_REGION_SERVER_HANDLER_COUNT);
    return Math.max(handlers / 3, 1);
  }

  private long bytes(String name, double defaultShare) {
    double bytes = parseSize(settings.getTrimmed(name, ""));
    if (bytes >= 0 && bytes <= MAX_SHARE * heap) {
      return (long) bytes;
    }
    logIfSet(name, "a share of the heap, such as 0.1, or a size, such as 512m, of at most half");
    return (long) (defaultShare * heap);
  }

  /** Returns a negative number for what is no size. */
  private double parseSize(String setting) {
    Matcher size = SIZE.matcher(setting.toLowerCase(Locale.ROOT));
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

  private void logIfSet(String name, String wanted) {
    String value = settings.get(name);
    if (value != null && LOGGED.add(name + "=" + value)) {
      LOG.error("{} is \"{}\", so the default applies. Give {}.", name, value, wanted);
    }
  }
}
