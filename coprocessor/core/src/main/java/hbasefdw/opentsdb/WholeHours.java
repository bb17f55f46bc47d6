package hbasefdw.opentsdb;

import hbasefdw.codec.Columns;
import hbasefdw.expression.Evaluator;
import hbasefdw.expression.ExpressionCompiler;
import hbasefdw.plan.Accumulator;
import hbasefdw.plan.CellAddress.Part;
import hbasefdw.plan.Expression;
import hbasefdw.plan.Function;
import hbasefdw.plan.Mapping;
import hbasefdw.plan.Plan;
import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Batch;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Times;
import hbasefdw.vector.Values;
import hbasefdw.vector.Zone;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Tells the hours in which all points of a series pass or fail together and fall into one group, so
 * that an aggregate can take their totals.
 *
 * <p>A step is a function of the time that only rises or only falls. If it is the same at both ends
 * of an hour, it is the same throughout. So is anything that is made of such steps and of uids.
 */
public final class WholeHours {
  private static final long MILLIS_BEFORE_2000 = Times.EPOCH_MICROS / 1000;
  private static final int LAST_OFFSET = Points.HOUR_MILLIS - 1;

  private static final Set<Accumulator.Kind> TAKING_RUNS =
      EnumSet.of(
          Accumulator.Kind.COUNT,
          Accumulator.Kind.FLOAT_SUM,
          Accumulator.Kind.FLOAT_MOMENTS,
          Accumulator.Kind.MIN,
          Accumulator.Kind.MAX);

  /** With constants for their other arguments, they keep or reverse the order of a step. */
  private static final Set<Function> ORDERLY =
      EnumSet.of(
          Function.LESS,
          Function.LESS_OR_EQUAL,
          Function.GREATER,
          Function.GREATER_OR_EQUAL,
          Function.TO_TIMESTAMP,
          Function.FLOOR);

  /** Likewise, if the step is a number and comes first. */
  private static final Set<Function> ARITHMETIC =
      EnumSet.of(
          Function.ADD,
          Function.SUBTRACT,
          Function.MULTIPLY,
          Function.DIVIDE,
          Function.FLOOR_DIVIDE,
          Function.CAST);

  private static final Set<Kind> NUMBERS = EnumSet.of(Kind.INT8, Kind.FLOAT8, Kind.NUMERIC);

  private final Mapping mapping;
  private final List<Expression> steps = new ArrayList<>();
  private final List<Values> results = new ArrayList<>();
  private final List<Zone> zones = new ArrayList<>();

  /** Its rows are the two ends of an hour. */
  private final Batch ends;

  private final ByteBuffer times = ByteBuffer.allocate(2 * Long.BYTES);
  private final Selection both;

  /** Null if the plan needs each point in any case. */
  private final Kernel evaluation;

  private long lastHour = -1;
  private boolean isLastWhole;

  /** The plan has been compiled already, and so is valid. */
  public WholeHours(Plan plan) {
    mapping = plan.getMapping();
    ends = new Batch(2, mapping.getCellsCount());
    both = ends.newSelection();
    boolean isFit =
        plan.hasAggregate()
            && plan.getConditionsList().stream().allMatch(this::collectSteps)
            && plan.getAggregate().getKeysList().stream().allMatch(this::collectSteps)
            && plan.getAggregate().getAccumulatorsList().stream().allMatch(this::takesRuns);
    evaluation = isFit ? compile(plan) : null;
  }

  public static boolean needsExtremes(Plan plan) {
    return plan.getAggregate().getAccumulatorsList().stream()
        .map(Accumulator::getKind)
        .anyMatch(kind -> kind == Accumulator.Kind.MIN || kind == Accumulator.Kind.MAX);
  }

  /** The hour is in milliseconds. */
  public boolean isWhole(long hour) {
    if (evaluation != null && hour != lastHour) {
      lastHour = hour;
      isLastWhole = evaluate(hour);
    }
    return isLastWhole;
  }

  private boolean evaluate(long hour) {
    long first = 1000 * (hour - MILLIS_BEFORE_2000);
    if (!zones.stream().allMatch(zone -> zone.isSteady(first, first + 1000L * LAST_OFFSET))) {
      return false;
    }
    times.putLong(0, hour).putLong(Long.BYTES, hour + LAST_OFFSET);
    ends.reset();
    both.selectFirst(2);
    evaluation.apply(both);
    return both.size == 2
        && results.stream()
            .allMatch(step -> !step.nulls[0] && !step.nulls[1] && step.compare(0, step, 1) == 0);
  }

  private Kernel compile(Plan plan) {
    plan.getTimeZonesList().forEach(zone -> zones.add(new Zone(zone)));
    for (int cell = 0; cell < ends.cells.length; cell++) {
      int[] lengths = {Long.BYTES, Long.BYTES};
      ends.cells[cell].pointAt(times.array(), new int[] {0, Long.BYTES}, lengths);
    }
    Columns columns = new Columns(ends, mapping);
    ExpressionCompiler compiler = new ExpressionCompiler(ends, columns, plan.getTimeZonesList());
    List<Kernel> kernels = new ArrayList<>();
    for (Expression step : steps) {
      Evaluator evaluator = compiler.compile(step);
      results.add(evaluator.result);
      kernels.add(columns.takeDecoders());
      kernels.add(evaluator::evaluate);
    }
    return ends.inOrder(kernels);
  }

  private boolean takesRuns(Accumulator accumulator) {
    Expression argument = accumulator.getArgument();
    boolean isOfValue =
        partOf(argument) == Part.POINT_VALUE && argument.getType().getKind() == Kind.FLOAT8;
    return TAKING_RUNS.contains(accumulator.getKind())
        && (isOfValue || !accumulator.hasArgument())
        && !accumulator.hasSecondArgument()
        && collectSteps(accumulator.getFilter());
  }

  /** Returns false if the expression depends on a point in any other way than through steps. */
  private boolean collectSteps(Expression expression) {
    if (isStep(expression)) {
      return steps.add(expression);
    }
    if (expression.hasColumn()) {
      return SeriesKeys.isInKey(partOf(expression));
    }
    return expression.getCall().getArgumentsList().stream().allMatch(this::collectSteps);
  }

  private boolean isStep(Expression expression) {
    List<Expression> arguments = expression.getCall().getArgumentsList();
    if (arguments.stream().filter(argument -> !argument.hasConstant()).count() != 1) {
      return partOf(expression) == Part.POINT_TIME;
    }
    int at = 0;
    while (arguments.get(at).hasConstant()) {
      at++;
    }
    return keepsOrder(expression, at) && isStep(arguments.get(at));
  }

  /** A zone is known to be steady only in the hour itself, so it must apply to the point's time. */
  private boolean keepsOrder(Expression call, int at) {
    Function function = call.getCall().getFunction();
    Expression input = call.getCall().getArguments(at);
    Kind kind = input.getType().getKind();
    boolean isTime = partOf(input) == Part.POINT_TIME;
    if (ARITHMETIC.contains(function) && NUMBERS.contains(kind)) {
      return at == 0 && NUMBERS.contains(call.getType().getKind());
    }
    switch (function) {
      case CAST:
      case AT_TIME_ZONE:
        return isTime;
      case DATE_TRUNC:
        return at == 1 && (isTime || kind == Kind.TIMESTAMP);
      case DATE_BIN:
        return at == 1;
      case EXTRACT:
        Expression unit = call.getCall().getArguments(0);
        return isTime && unit.getConstant().getStrings().getData().toStringUtf8().equals("epoch");
      default:
        return ORDERLY.contains(function);
    }
  }

  /** Returns null unless the expression is a column. */
  private Part partOf(Expression expression) {
    boolean isCell = expression.hasColumn() && mapping.getColumns(expression.getColumn()).hasCell();
    return isCell
        ? mapping.getCells(mapping.getColumns(expression.getColumn()).getCell()).getPart()
        : null;
  }
}
