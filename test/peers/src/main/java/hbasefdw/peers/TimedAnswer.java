package hbasefdw.peers;

import java.util.List;

/** A query's rows, as text or null, and how long the client waited for the last of them. */
record TimedAnswer(double milliseconds, List<List<String>> rows) {
  static TimedAnswer since(long startNanos, List<List<String>> rows) {
    return new TimedAnswer((System.nanoTime() - startNanos) / 1e6, rows);
  }
}
