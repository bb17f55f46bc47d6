package hbasefdw.observer;

import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;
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
  /** The opening of the region that the client last saw, and a nonce. */
  private static final String ATTEMPT = "hbase_fdw.attempt";

  private static final String FILTER = "hbase_fdw.filter";
  private static final String VERSION = "hbase_fdw.version";
  private static final int REMEMBERED_NONCES = 1024;

  private final long opening;
  private final Set<Long> made = new LinkedHashSet<>();

  GatewayConditions(long opening) {
    this.opening = opening;
  }

  static boolean applyTo(CheckAndMutate change) {
    return firstOf(change.getAction()).getAttribute(ATTEMPT) != null;
  }

  /** The caller has the row's lock. Returns whether the condition held. */
  boolean make(CheckAndMutate change, Region region) throws IOException {
    Mutation first = firstOf(change.getAction());
    byte[] attempt = first.getAttribute(ATTEMPT);
    long nonce = Bytes.toLong(attempt, Long.BYTES);
    if (wasMade(nonce)) {
      return true;
    }
    // The region calls the hook again.
    first.setAttribute(ATTEMPT, null);
    if (region.checkAndMutate(whole(change, first)).isSuccess()) {
      remember(nonce);
      return true;
    }
    if (Bytes.toLong(attempt, 0) != opening) {
      throw new DoNotRetryIOException(
          "The region has reopened, and the write may have been made already");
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

  private synchronized boolean wasMade(long nonce) {
    return made.contains(nonce);
  }

  private synchronized void remember(long nonce) {
    made.add(nonce);
    if (made.size() > REMEMBERED_NONCES) {
      made.remove(made.iterator().next());
    }
  }
}
