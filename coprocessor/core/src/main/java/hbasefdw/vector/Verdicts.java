package hbasefdw.vector;

import static hbasefdw.vector.InvalidPlanException.require;

import hbasefdw.plan.UidVerdicts;
import hbasefdw.plan.UidVerdicts.Verdict;
import java.util.Arrays;

/** What a condition on one of OpenTSDB's names gives for each uid. */
public final class Verdicts {
  /** With their top bits flipped, so that they sort as unsigned numbers. */
  private final long[] bounds;

  private final Verdict[] verdicts;

  public Verdicts(UidVerdicts message) {
    bounds = message.getBoundsList().stream().mapToLong(uid -> uid ^ Long.MIN_VALUE).toArray();
    verdicts = message.getVerdictsList().toArray(new Verdict[0]);
    require(verdicts.length == bounds.length + 1, "the verdicts do not match their bounds");
  }

  public Verdict of(long uid) {
    int found = Arrays.binarySearch(bounds, uid ^ Long.MIN_VALUE);
    return verdicts[found >= 0 ? found + 1 : -found - 1];
  }
}
