package hbasefdw.operator;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.Decimals;
import hbasefdw.vector.Values;
import java.math.BigDecimal;
import java.util.Arrays;

/** An exact sum for each group: a long, plus a BigDecimal for whatever did not fit in it. */
final class DecimalSums {
  private final DecimalValues sums = (DecimalValues) Values.of(Kind.NUMERIC, 0);
  private final PageBudget budget;
  private BigDecimal[] spills = new BigDecimal[0];

  DecimalSums(PageBudget budget) {
    this.budget = budget;
  }

  void add(int group, long unscaled, int scale) {
    long sum = Decimals.add(sums.unscaled[group], unscaled);
    if (scale == sums.scales[group] && sum != Decimals.OVERFLOW) {
      sums.unscaled[group] = sum;
    } else {
      alignAndAdd(group, unscaled, scale);
    }
  }

  private void alignAndAdd(int group, long unscaled, int scale) {
    int common = Math.max(scale, sums.scales[group]);
    long sum =
        Decimals.add(
            Decimals.scaleUp(sums.unscaled[group], common - sums.scales[group]),
            Decimals.scaleUp(unscaled, common - scale));
    if (sum != Decimals.OVERFLOW) {
      sums.set(group, sum, common);
    } else {
      add(group, sums.get(group));
      sums.set(group, unscaled, scale);
    }
  }

  void add(int group, BigDecimal value) {
    BigDecimal before = spills[group];
    spills[group] = before == null ? value : before.add(value);
    budget.spendBytes(DecimalValues.sizeOf(spills[group]) - DecimalValues.sizeOf(before));
  }

  int bytesPerGroup() {
    return sums.bytesPerValue() + Values.REFERENCE_BYTES;
  }

  void resize(int capacity) {
    sums.resize(capacity);
    spills = Arrays.copyOf(spills, capacity);
  }

  Values finish(int groupCount) {
    for (int group = 0; group < groupCount; group++) {
      if (spills[group] != null) {
        sums.set(group, spills[group].add(sums.get(group)));
        spills[group] = null;
      }
    }
    return sums;
  }
}
