package hbasefdw.codec;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Batch;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Times;
import hbasefdw.vector.Types;
import hbasefdw.vector.Zone;

/** Turns counts of some unit since 1970 into the column's dates, times or timestamps, in place. */
final class EpochTimes {
  private EpochTimes() {}

  static void convert(ColumnSite site, long microsPerUnit) {
    Kind kind = site.type.getKind();
    site.require(Types.isDateOrTimestamp(kind) || kind == Kind.TIME);
    long[] values = ((LongValues) site.target).values;
    site.add(instants(site.batch, values, microsPerUnit));
    if (kind == Kind.DATE) {
      site.add(site.batch.eachRow(row -> toDate(site, values, row)));
    } else if (kind == Kind.TIME) {
      site.add(site.batch.eachRow(row -> toTime(values, row)));
    }
  }

  private static Kernel instants(Batch batch, long[] values, long microsPerUnit) {
    // Division rounds both inwards. The last years of timestamps overflow when counted from 1970.
    long first = (Times.FIRST_DAY * Times.MICROS_PER_DAY + Times.EPOCH_MICROS) / microsPerUnit;
    long last = Long.MAX_VALUE / microsPerUnit;
    return selection -> {
      for (int i = 0; i < selection.size; i++) {
        int row = selection.rows[i];
        if (values[row] < first || values[row] > last) {
          batch.handBack(row);
        }
        values[row] = values[row] * microsPerUnit - Times.EPOCH_MICROS;
      }
    };
  }

  private static boolean toDate(ColumnSite site, long[] values, int row) {
    long instant = values[row];
    long local = site.zone == Zone.UTC ? instant : site.zone.toLocal(instant);
    values[row] = Math.floorDiv(local, Times.MICROS_PER_DAY);
    return local != Zone.UNKNOWN
        && (!site.canonical
            || TimeText.toInstant(values[row] * Times.MICROS_PER_DAY, site.zone) == instant);
  }

  private static boolean toTime(long[] values, int row) {
    values[row] = Math.floorMod(values[row], Times.MICROS_PER_DAY);
    return true;
  }
}
