package hbasefdw.peers;

import java.util.List;

/** A query's rows, as text or null, and how long the client waited for the last of them. */
record TimedAnswer(double milliseconds, List<List<String>> rows) {
  /** The time does not include turning the values into text. */
  static TimedAnswer since(long startNanos, List<List<Object>> rows) {
    double milliseconds = (System.nanoTime() - startNanos) / 1e6;
    return new TimedAnswer(
        milliseconds,
        rows.stream().map(row -> row.stream().map(PhoenixValues::printScalar).toList()).toList());
  }
}
