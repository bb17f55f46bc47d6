package hbasefdw.expression;

import hbasefdw.codec.NumberCasts;
import hbasefdw.codec.TypeModifier;
import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Types;
import hbasefdw.vector.Values;

/** CAST: a conversion to the result's kind, then its type modifier. */
final class Casts {
  private Casts() {}

  static Kernel kernel(CallSite site) {
    if (Types.isInteger(site.kindOf(0)) && site.kind == Kind.NUMERIC && !site.type.hasPrecision()) {
      return integersToNumerics(site);
    }
    return site.batch.inOrder(
        conversion(site), TypeModifier.kernel(site.batch, site.type, site.result, true));
  }

  private static BulkKernel integersToNumerics(CallSite site) {
    long[] source = site.input(0, LongValues.class).values;
    DecimalValues target = (DecimalValues) site.result;
    return new BulkKernel() {
      @Override
      public void apply(Selection selection) {
        System.arraycopy(source, 0, target.unscaled, 0, selection.end());
        target.setScales(selection, 0);
      }

      @Override
      public boolean tryAll(Selection selection) {
        apply(selection);
        return true;
      }
    };
  }

  private static Kernel conversion(CallSite site) {
    Kind from = site.kindOf(0);
    Kind to = site.kind;
    Values source = site.argument(0).result;
    if (Types.widensTo(from, to)
        || (from == Kind.BOOLEAN && to == Kind.INT4)
        || (from == Kind.TEXT && to == Kind.CHAR)) {
      return selection -> site.result.copyEach(selection, source);
    } else if (from == Kind.INT4 && to == Kind.BOOLEAN) {
      return integersToBooleans(site, (LongValues) source, (LongValues) site.result);
    } else if (from == Kind.CHAR && to == Kind.TEXT) {
      return trimBlanks(site, (BytesValues) source, (BytesValues) site.result);
    } else if (Types.isDateOrTimestamp(from) && Types.isDateOrTimestamp(to)) {
      return TimeCasts.kernel(site);
    } else if (Types.isText(to)) {
      return TextCasts.print(site);
    } else if (Types.isText(from) && Types.isNumber(to)) {
      return TextCasts.parse(site);
    }
    site.require(Types.isNumber(from) && Types.isNumber(to));
    return NumberCasts.kernel(site.batch, from, source, to, site.result);
  }

  private static Kernel integersToBooleans(CallSite site, LongValues source, LongValues target) {
    return site.batch.eachRow(
        row -> {
          target.values[row] = source.values[row] == 0 ? 0 : 1;
          return true;
        });
  }

  private static Kernel trimBlanks(CallSite site, BytesValues source, BytesValues target) {
    return site.batch.eachRow(
        row -> {
          target.set(row, source.arrays[row], source.offsets[row], source.trimmedLength(row));
          return true;
        });
  }
}
