package hbasefdw.observer;

import java.io.IOException;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.exceptions.DeserializationException;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.io.TimeRange;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Makes the conditional writes that come through a gateway. Their whole condition is in an
 * attribute. The gateway repeats one whose reply was lost, and the repeat must not be reported as a
 * race that another writer won.
 */
final class GatewayConditions {
  /** The mark that the client saw before its first attempt, and a nonce. */
  private static final String ATTEMPT = "hbase_fdw.attempt";

  private static final String FILTER = "hbase_fdw.filter";
  private static final String VERSION = "hbase_fdw.version";

  /** A write that threw, and so may have been made, is here with its nonce inverted. */
  private final RecentWrites made = new RecentWrites();

  long mark() {
    return made.mark();
  }

  static boolean applyTo(CheckAndMutate change) {
    return firstOf(change.getAction()).getAttribute(ATTEMPT) != null;
  }

  /** The caller has the row's lock. Returns whether the condition held. */
  boolean make(CheckAndMutate change, Region region) throws IOException {
    Mutation first = firstOf(change.getAction());
    byte[] attempt = first.getAttribute(ATTEMPT);
    long mark = Bytes.toLong(attempt, 0);
    long nonce = Bytes.toLong(attempt, Long.BYTES);
    if (made.has(nonce, mark)) {
      return true;
    }
    // The region calls the hook again.
    first.setAttribute(ATTEMPT, null);
    try {
      if (region.checkAndMutate(whole(change, first)).isSuccess()) {
        made.add(nonce);
        return true;
      }
    } catch (IOException e) {
      made.add(~nonce);
      throw e;
    }
    if (!made.remembersAllSince(mark) || made.has(~nonce, mark)) {
      throw new DoNotRetryIOException("The write may have been made already");
    }
    return false;
  }

  private static CheckAndMutate whole(CheckAndMutate change, Mutation first) throws IOException {
    byte[] filter = first.getAttribute(FILTER);
    byte[] version = first.getAttribute(VERSION);
    if (filter == null) {
      return change;
    }
    Row action = change.getAction();
    RowMutations mutations =
        action instanceof RowMutations
            ? (RowMutations) action
            : new RowMutations(first.getRow()).add(first);
    try {
      return CheckAndMutate.newBuilder(change.getRow())
          .ifMatches(FilterList.parseFrom(filter))
          .timeRange(version == null ? TimeRange.allTime() : TimeRange.at(Bytes.toLong(version)))
          .build(mutations);
    } catch (DeserializationException e) {
      throw new DoNotRetryIOException("The condition is not a filter", e);
    }
  }

  private static Mutation firstOf(Row action) {
    return action instanceof RowMutations
        ? ((RowMutations) action).getMutations().get(0)
        : (Mutation) action;
  }
}
