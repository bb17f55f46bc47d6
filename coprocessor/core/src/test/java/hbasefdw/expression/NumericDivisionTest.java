package hbasefdw.expression;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hbasefdw.vector.Decimals;
import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The floor of a quotient in longs, against the floor of the quotient that PostgreSQL rounds. */
class NumericDivisionTest {
  @Test
  void floorsInLongsOnlyWhereRoundingCannotMatter() {
    Random random = new Random(1);
    int unsure = 0;
    int cases = 20_000;
    for (int i = 0; i < cases; i++) {
      int divisorBits = 1 + random.nextInt(60);
      long divisor = (random.nextLong() >> (Long.SIZE - divisorBits)) | 1;
      long nearMultiple =
          divisor * (random.nextLong() >> (divisorBits + 1)) + random.nextInt(5) - 2;
      long dividend = i % 2 == 0 ? nearMultiple : nearMultiple >> 12;
      int scale = random.nextInt(8);
      long floor = NumericDivision.floorOfQuotient(dividend, divisor);
      if (floor == Decimals.OVERFLOW) {
        unsure++;
        continue;
      }
      assertEquals(
          NumericDivision.floorOfQuotient(
              BigDecimal.valueOf(dividend, scale), BigDecimal.valueOf(divisor, scale)),
          BigDecimal.valueOf(floor));
    }
    assertTrue(unsure > 0 && unsure < cases / 2, "unsure of " + unsure);
  }
}
