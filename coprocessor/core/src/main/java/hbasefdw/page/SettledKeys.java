package hbasefdw.page;

import hbasefdw.codec.RowKeyTemplate;
import hbasefdw.plan.Accumulator;
import hbasefdw.plan.Column;
import hbasefdw.plan.Expression;
import hbasefdw.plan.Mapping;
import hbasefdw.plan.OnError;
import hbasefdw.plan.Plan;

/**
 * Works out which keys can no longer change a plan's groups, once a row has passed.
 *
 * <p>The groups must count nothing, and must depend only on a prefix of the key, apart from the
 * minimum and maximum of the piece that follows it. So must every condition that can fail: the row
 * that passed then shows that no row with its prefix would raise an error.
 */
final class SettledKeys {
  private static final int NO_COLUMN = -1;
  private static final int NO_PREFIX = Integer.MAX_VALUE;
  private static final byte SECOND_SIGN = (byte) 0x80;

  private final RowKeyTemplate template;
  private final Mapping mapping;
  private final int prefixPieces;

  // Of the piece after the prefix.
  private final PartOrder order;
  private final boolean wantsLowestKey;
  private final boolean wantsHighestKey;

  /** The plan has been compiled, so it is valid. */
  SettledKeys(RowKeyTemplate template, Plan plan) {
    this.template = template;
    mapping = plan.getMapping();
    int column = lastOrderedArgument(plan);
    int piece = column == NO_COLUMN ? 0 : mapping.getColumns(column).getKeyPiece();
    if (piecesNeeded(plan, column) > piece) {
      column = NO_COLUMN;
    }
    prefixPieces = column == NO_COLUMN ? piecesNeeded(plan, NO_COLUMN) : piece;
    order = column == NO_COLUMN ? PartOrder.UNRELATED : orderOf(mapping.getColumns(column));
    boolean wantsMinimum = hasExtreme(plan, Accumulator.Kind.MIN, column);
    boolean wantsMaximum = hasExtreme(plan, Accumulator.Kind.MAX, column);
    wantsLowestKey = order.descends ? wantsMaximum : wantsMinimum;
    wantsHighestKey = order.descends ? wantsMinimum : wantsMaximum;
  }

  boolean canHaveGaps() {
    // Otherwise a skipped row that does not decode would have added a NULL, or been counted.
    return prefixPieces < template.size()
        && mapping.getOnError() == OnError.ON_ERROR_STOP
        && mapping.getCellVersions() == 0
        && !mapping.hasSeries();
  }

  /** Takes the key of a row that passed and is in a group. Returns null if it settles nothing. */
  Gap gapFrom(byte[] key, boolean reversed) {
    RowKeyTemplate.Split split = canHaveGaps() ? template.split(key) : null;
    if (split == null || split.lacks(prefixPieces)) {
      return null;
    }
    boolean endsInExtreme = reversed ? wantsLowestKey : wantsHighestKey;
    // A NULL is no extreme, whether it is this row's or that of the row at the far end.
    if (order.isNull(split.part(prefixPieces)) || (endsInExtreme && order.endsInNulls(reversed))) {
      return null;
    }
    byte[] prefix = split.before(prefixPieces);
    boolean otherSignFollows = order.signed && (key[prefix.length] < 0) == reversed;
    byte[] endOfPrefix = reversed ? prefix : Keys.afterAllWith(prefix);
    return new Gap(otherSignFollows ? Keys.join(prefix, SECOND_SIGN) : endOfPrefix, endsInExtreme);
  }

  /** Returns the latest column of the key that sorts by its bytes, and whose extreme is wanted. */
  private int lastOrderedArgument(Plan plan) {
    int last = NO_COLUMN;
    int lastPiece = -1;
    for (Accumulator accumulator : plan.getAggregate().getAccumulatorsList()) {
      if (isExtremeOfColumn(accumulator)) {
        Column column = mapping.getColumns(accumulator.getArgument().getColumn());
        if (orderOf(column).isRelated() && column.getKeyPiece() > lastPiece) {
          last = accumulator.getArgument().getColumn();
          lastPiece = column.getKeyPiece();
        }
      }
    }
    return last;
  }

  /** Returns how many leading pieces decide everything but the extremes of the given column. */
  private int piecesNeeded(Plan plan, int column) {
    int pieces = plan.hasAggregate() ? 0 : NO_PREFIX;
    for (Expression condition : plan.getConditionsList()) {
      pieces = Math.max(pieces, Failures.arePossible(condition) ? piecesNeeded(condition) : 0);
    }
    for (Expression key : plan.getAggregate().getKeysList()) {
      pieces = Math.max(pieces, piecesNeeded(key));
    }
    for (Accumulator accumulator : plan.getAggregate().getAccumulatorsList()) {
      if (!isExtreme(accumulator)) {
        return NO_PREFIX;
      }
      if (!isExtremeOf(accumulator, column)) {
        pieces = Math.max(pieces, piecesNeeded(accumulator.getArgument()));
        pieces = Math.max(pieces, piecesNeeded(accumulator.getFilter()));
      }
    }
    return pieces;
  }

  private int piecesNeeded(Expression expression) {
    if (expression.hasColumn()) {
      Column column = mapping.getColumns(expression.getColumn());
      int piece = column.getKeyPiece();
      return column.hasKeyPiece() ? piece + (template.isDelimited(piece) ? 2 : 1) : NO_PREFIX;
    }
    return expression.getCall().getArgumentsList().stream()
        .mapToInt(this::piecesNeeded)
        .max()
        .orElse(0);
  }

  private PartOrder orderOf(Column column) {
    return PartOrder.of(column, template);
  }

  private static boolean hasExtreme(Plan plan, Accumulator.Kind kind, int column) {
    return plan.getAggregate().getAccumulatorsList().stream()
        .anyMatch(accumulator -> accumulator.getKind() == kind && isExtremeOf(accumulator, column));
  }

  private static boolean isExtremeOf(Accumulator accumulator, int column) {
    return isExtremeOfColumn(accumulator) && accumulator.getArgument().getColumn() == column;
  }

  private static boolean isExtremeOfColumn(Accumulator accumulator) {
    return isExtreme(accumulator)
        && !accumulator.hasFilter()
        && accumulator.getArgument().hasColumn();
  }

  private static boolean isExtreme(Accumulator accumulator) {
    return accumulator.getKind() == Accumulator.Kind.MIN
        || accumulator.getKind() == Accumulator.Kind.MAX;
  }
}
