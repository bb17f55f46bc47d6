package hbasefdw.operator;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.Decimals;
import hbasefdw.vector.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;

/** An exact sum for each group: 128 bits, plus a BigDecimal for whatever did not fit in them. */
final class DecimalSums {
  private final DecimalValues sums = (DecimalValues) Values.of(Kind.NUMERIC, 0);
  private final PageBudget budget;

  /** How many times 2^64 belongs to each sum, beyond its long. */
  private long[] carries = new long[0];

  private BigDecimal[] spills = new BigDecimal[0];

  DecimalSums(PageBudget budget) {
    this.budget = budget;
  }

  void add(int group, long unscaled, int scale) {
    if (scale == sums.scales[group]) {
      addAligned(group, unscaled);
    } else {
      alignAndAdd(group, unscaled, scale);
    }
  }

  private void addAligned(int group, long unscaled) {
    long before = sums.unscaled[group];
    long sum = before + unscaled;
    sums.unscaled[group] = sum;
    long overflows = ((before ^ sum) & (unscaled ^ sum)) >> 63;
    carries[group] += overflows & ((unscaled >> 63) | 1);
  }

  private void alignAndAdd(int group, long unscaled, int scale) {
    int zeros = sums.scales[group] - scale;
    if (zeros < 0) {
      long digits = Decimals.scaleUp(sums.unscaled[group], -zeros);
      if (digits == Decimals.OVERFLOW || carries[group] != 0) {
        add(group, take(group));
        digits = 0;
      }
      sums.set(group, digits, scale);
    }
    long aligned = Decimals.scaleUp(unscaled, Math.max(zeros, 0));
    if (aligned == Decimals.OVERFLOW) {
      add(group, BigDecimal.valueOf(unscaled, scale));
    } else {
      addAligned(group, aligned);
    }
  }

  /** Returns the 128 bits of a sum, and clears the upper half. */
  private BigDecimal take(int group) {
    BigInteger upper = BigInteger.valueOf(carries[group]).shiftLeft(Long.SIZE);
    carries[group] = 0;
    return sums.get(group).add(new BigDecimal(upper, sums.scales[group]));
  }

  void add(int group, BigDecimal value) {
    BigDecimal before = spills[group];
    spills[group] = before == null ? value : before.add(value);
    budget.spendBytes(DecimalValues.sizeOf(spills[group]) - DecimalValues.sizeOf(before));
  }

  int bytesPerGroup() {
    return sums.bytesPerValue() + Long.BYTES + Values.REFERENCE_BYTES;
  }

  void resize(int capacity) {
    sums.resize(capacity);
    carries = Arrays.copyOf(carries, capacity);
    spills = Arrays.copyOf(spills, capacity);
  }

  Values finish(int groupCount) {
    for (int group = 0; group < groupCount; group++) {
      if (spills[group] != null) {
        sums.set(group, spills[group].add(take(group)));
        spills[group] = null;
      } else if (carries[group] != 0) {
        sums.set(group, take(group));
      }
    }
    return sums;
  }
}
