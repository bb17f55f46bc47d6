package hbasefdw.expression;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.LongValues;

/** Where an integer is in a set that has 64 of them to a word. */
final class BitSets {
  private BitSets() {}

  static Kernel word(CallSite site) {
    long[] operands = site.longInput(0, Kind.INT8);
    long[] results = site.output(Kind.INT8, LongValues.class).values;
    return selection -> {
      for (int i = 0; i < selection.size; i++) {
        int row = selection.rows[i];
        results[row] = operands[row] >> 6;
      }
    };
  }

  static Kernel bit(CallSite site) {
    long[] operands = site.longInput(0, Kind.INT8);
    long[] results = site.output(Kind.INT8, LongValues.class).values;
    return selection -> {
      for (int i = 0; i < selection.size; i++) {
        int row = selection.rows[i];
        results[row] = 1L << (operands[row] & 63);
      }
    };
  }
}
