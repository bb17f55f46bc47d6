package hbasefdw.indexing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.apache.hadoop.hbase.TableName;

/**
 * The tables of entries that this server lately failed to reach. Only one call at a time waits for
 * such a table, or its writers would take every handler from the other tables.
 */
final class Outages {
  private static final ConcurrentMap<TableName, Long> NEXT_ATTEMPTS = new ConcurrentHashMap<>();

  private Outages() {}

  static boolean mayTry(TableName table) {
    Long due = NEXT_ATTEMPTS.get(table);
    long now = System.nanoTime();
    return due == null
        || (now - due >= 0
            && NEXT_ATTEMPTS.replace(
                table, due, now + MILLISECONDS.toNanos(ServerLink.TIMEOUT_MILLIS)));
  }

  static void noteFailure(TableName table) {
    NEXT_ATTEMPTS.put(table, System.nanoTime());
  }

  static void noteEnd(TableName table) {
    NEXT_ATTEMPTS.remove(table);
  }
}
