package hbasefdw.expression;

import hbasefdw.plan.Type.Kind;
import hbasefdw.plan.UidVerdicts.Verdict;
import hbasefdw.vector.Batch;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Verdicts;

/** A condition on one of OpenTSDB's names, which the wrapper has worked out for every uid. */
final class UidVerdict extends Evaluator {
  private final Batch batch;
  private final Evaluator operand;
  private final long[] uids;
  private final Verdicts verdicts;
  private final Verdict ifMissing;

  UidVerdict(CallSite site) {
    super(site.kind, site.result);
    site.require(site.kind == Kind.BOOLEAN && site.arity() == 1);
    batch = site.batch;
    operand = site.argument(0);
    uids = site.longInput(0, Kind.INT8);
    verdicts = new Verdicts(site.call.getVerdicts());
    ifMissing = site.call.getVerdicts().getIfMissing();
  }

  @Override
  public void evaluate(Selection selection) {
    operand.evaluate(selection);
    long[] results = ((LongValues) result).values;
    // The points of a series come together.
    long lastUid = 0;
    Verdict ofLast = verdicts.of(lastUid);
    for (int i = 0; i < selection.size; i++) {
      int row = selection.rows[i];
      if (uids[row] != lastUid) {
        lastUid = uids[row];
        ofLast = verdicts.of(lastUid);
      }
      Verdict verdict = operand.result.nulls[row] ? ifMissing : ofLast;
      results[row] = verdict == Verdict.HOLDS ? 1 : 0;
      result.nulls[row] = verdict == Verdict.UNKNOWN;
      if (verdict == Verdict.HAND_BACK || verdict == Verdict.UNRECOGNIZED) {
        batch.handBack(row);
      }
    }
  }
}
