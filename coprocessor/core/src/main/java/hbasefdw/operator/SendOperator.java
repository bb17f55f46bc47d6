package hbasefdw.operator;

import static hbasefdw.vector.InvalidPlanException.require;

import hbasefdw.vector.Batch;
import hbasefdw.vector.Fields;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.Selection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Sends each row with a given probability: 1 for SendRows, and any for Sample. */
final class SendOperator implements Operator {
  private final double probability;
  private final RowsWriter output;
  private final PageBudget budget;

  SendOperator(double probability, RowsWriter output, PageBudget budget) {
    require(probability >= 0 && probability <= 1, "a sample's probability is not from 0 to 1");
    this.probability = probability;
    this.output = output;
    this.budget = budget;
  }

  @Override
  public List<Kernel> preparation() {
    return Collections.emptyList();
  }

  @Override
  public int consume(int[] rows, int from, int to) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    for (int i = from; i < to; i++) {
      if (probability == 1 || random.nextDouble() < probability) {
        output.add(rows[i], false);
        if (budget.isSpent()) {
          return i + 1;
        }
      }
    }
    return to;
  }

  @Override
  public void handBackSendable(Batch batch, Selection passed) {
    batch.handBackAll(passed);
  }

  @Override
  public void finish(Fields page) {}
}
