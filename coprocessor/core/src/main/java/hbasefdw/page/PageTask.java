package hbasefdw.page;

import static hbasefdw.page.Requests.capped;
import static hbasefdw.vector.InvalidPlanException.require;

import hbasefdw.codec.RowKeyTemplate;
import hbasefdw.opentsdb.SeriesFilter;
import hbasefdw.operator.PageBudget;
import hbasefdw.operator.Pipeline;
import hbasefdw.plan.Budget;
import hbasefdw.plan.Page;
import hbasefdw.plan.PageRequest;
import hbasefdw.plan.Plan;
import hbasefdw.plan.SendRows;
import hbasefdw.plan.Series;
import hbasefdw.vector.InvalidPlanException;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntUnaryOperator;

/**
 * One request for a page: what to read, and the operators that turn the rows into the reply.
 *
 * <p>The caller feeds it batches until it is full, the time is up or the ranges end, and then calls
 * {@link #finish} once. It keeps nothing of a batch after {@link #accept}. Not thread-safe.
 */
public final class PageTask {
  private static final int MAX_MILLISECONDS = 10_000;
  private static final int MAX_BYTES = 32 << 20;
  private static final int MAX_ROWS = 1 << 20;
  private static final int MAX_CUTS = 255;

  private static final Plan PROBE_PLAN =
      Plan.newBuilder().setSendRows(SendRows.getDefaultInstance()).build();

  private final List<KeyRange> ranges;
  private final CellScope scope;
  private final CellPosition resumeAfter;
  private final boolean reversed;
  private final boolean allowsFileReader;
  private final boolean allowsColumnCache;
  private final boolean comparesJar;
  private final boolean wantsStatistics;
  private final long millisWaited;
  private final IndexTask indexTask;
  private final Plan plan;
  private final int budgetMillis;
  private final int cutsWanted;
  private final Pipeline pipeline;

  /** Null unless the layout is OpenTSDB's. */
  private final SeriesFeed series;

  private final ExcludedKeys excluded;
  private final SettledKeys settled;

  /** Of the last batch's last row that passed, or null. */
  private byte[] passedKey;

  private PageTask(PageRequest request, IntUnaryOperator reserveBytes) {
    ranges = Requests.ranges(request.getRangesList());
    reversed = request.getReversed();
    allowsFileReader = request.getAllowFileReader();
    cutsWanted = capped(request.getCutsWanted(), MAX_CUTS);
    allowsColumnCache = request.getAllowColumnCache();
    comparesJar = request.getCompareJar();
    wantsStatistics = request.getWantsStatistics();
    millisWaited = Integer.toUnsignedLong(request.getMillisecondsWaited());
    boolean hasNoPlan = ranges.isEmpty() || cutsWanted > 0;
    Plan sent = hasNoPlan ? PROBE_PLAN : Requests.parsePlan(request.getPlan());
    indexTask =
        sent.hasIndexRequest()
            ? new IndexTask(Requests.parseIndexRequest(sent.getIndexRequest()))
            : null;
    plan = sent.hasIndexRequest() ? PROBE_PLAN : sent;
    scope = new CellScope(plan, request.getAuthorizationsList());
    boolean isSeries = plan.getMapping().hasSeries();
    require(
        !(reversed && (isSeries || scope.isCellsLayout())), "this layout cannot be read backwards");
    CellPosition position =
        request.hasResumeAfter() ? CellPosition.of(request.getResumeAfter()) : null;
    resumeAfter = scope.isCellsLayout() ? position : null;
    Budget asked = request.getBudget();
    budgetMillis = capped(asked.getMilliseconds(), MAX_MILLISECONDS);
    int bytes = hasNoPlan ? 0 : reserveBytes.applyAsInt(capped(asked.getBytes(), MAX_BYTES));
    PageBudget budget = new PageBudget(bytes, capped(asked.getRows(), MAX_ROWS));
    pipeline =
        new Pipeline(isSeries ? SeriesFilter.forPoints(plan) : plan, budget, RawBatch.CAPACITY);
    series =
        isSeries ? new SeriesFeed(plan, pipeline, budget, ranges.get(0).low(), position) : null;
    RowKeyTemplate template = new RowKeyTemplate(plan.getMapping().getRowKeyList());
    excluded = new ExcludedKeys(template, plan.getPieceRangesList());
    settled = new SettledKeys(template, plan);
  }

  /** Checks and compiles a serialized PageRequest, of which nothing is trusted. */
  public static PageTask parse(byte[] request) throws PlanException {
    return parse(request, IntUnaryOperator.identity());
  }

  /** The same, for a page of no more bytes than {@code reserveBytes} grants of those it wants. */
  public static PageTask parse(byte[] request, IntUnaryOperator reserveBytes) throws PlanException {
    try {
      return new PageTask(Requests.parseRequest(request), reserveBytes);
    } catch (InvalidPlanException e) {
      throw new PlanException(e.getMessage(), e);
    }
  }

  /** Whether the request only asks if the Endpoint is there. */
  public boolean isProbe() {
    return ranges.isEmpty() && cutsWanted == 0;
  }

  public boolean comparesJar() {
    return comparesJar;
  }

  public boolean wantsStatistics() {
    return wantsStatistics;
  }

  /** Returns for how long the server has been turning it away. */
  public long millisWaited() {
    return millisWaited;
  }

  /** If this is not null, it takes the place of the plan, and no batch is to be fed. */
  public IndexTask indexTask() {
    return indexTask;
  }

  /** If this is not 0, the request is only for {@link Replies#cuts}. */
  public int cutsWanted() {
    return cutsWanted;
  }

  /** Returns the ranges, ascending and disjoint whatever the direction. */
  public List<KeyRange> ranges() {
    return ranges;
  }

  public boolean reversed() {
    return reversed;
  }

  public boolean allowsFileReader() {
    return allowsFileReader;
  }

  /** Returns what runs the plan on cached chunks, or null if that is not to be done. */
  public ChunkUser newChunkUser() {
    boolean sendsAll = plan.hasSendRows() && plan.getConditionsCount() == 0;
    // Seeking past settled keys reads fewer rows than even the cache is worth.
    if (!allowsColumnCache
        || sendsAll
        || plan.hasSample()
        || plan.getMapping().hasAsOf()
        || settled.canHaveGaps()) {
      return null;
    }
    if (series == null) {
      return ChunkTask.of(plan, scope, pipeline);
    }
    Series layout = plan.getMapping().getSeries();
    return layout.getAnnotations() ? null : new SeriesChunks(layout);
  }

  /** Lets the task end the page within a batch, whose rows may have millions of points. */
  public void stopWhen(BooleanSupplier isOutOfTime) {
    if (series != null) {
      series.stopWhen(isOutOfTime);
    }
  }

  public boolean aggregates() {
    return plan.hasAggregate();
  }

  /** Whether most rows so far have needed only their values, and not their raw cells. */
  public boolean sendsFewRows() {
    return pipeline.sendsFewRows();
  }

  /** Returns the time budget, which the caller enforces between batches. */
  public int budgetMillis() {
    return budgetMillis;
  }

  public CellScope scope() {
    return scope;
  }

  /** Returns how much is already read of the row at which the first range starts, or null. */
  public CellPosition resumeAfter() {
    return resumeAfter;
  }

  /**
   * Consumes a batch's leading rows and returns how many: all, unless the page became full, and at
   * least one of its first batch, or else a point of it.
   */
  public int accept(RawBatch batch) {
    if (series != null) {
      return series.accept(batch);
    }
    int consumed = 0;
    passedKey = null;
    while (consumed < batch.size() && !isFull()) {
      int first = consumed;
      consumed += pipeline.process(batch.lendTo(pipeline.batch(), first));
      if (pipeline.lastPassed() != Pipeline.NO_ROW) {
        passedKey = batch.key(first + pipeline.lastPassed());
      }
    }
    return consumed;
  }

  /** Returns how many points it took of the first row that it did not consume, or null if none. */
  public CellPosition coveredOfRefused() {
    return series == null ? null : series.coveredOfRefused();
  }

  /** Whether a row of the last batch passed, and was neither handed back nor refused. */
  public boolean anyRowPassed() {
    return passedKey != null;
  }

  /** Whether this plan ever lets a reader seek. */
  public boolean canHaveGaps() {
    return excluded.canHaveGaps() || settled.canHaveGaps();
  }

  /** Returns the keys from this one on that cannot pass, or null. */
  public Gap excludedGap(byte[] key, boolean backwards) {
    return excluded.gapFrom(key, backwards);
  }

  /**
   * Returns the keys that cannot change the groups, given the last batch, or null. A plan that has
   * such gaps gives the same answer if a row is consumed twice, or out of order.
   */
  public Gap settledGap() {
    return anyRowPassed() ? settled.gapFrom(passedKey, reversed) : null;
  }

  public boolean isFull() {
    return series == null ? pipeline.isFull() : series.isFull();
  }

  /** Returns a good size for the next batch, from 1 to {@link RawBatch#CAPACITY}. */
  public int rowsWanted() {
    return pipeline.rowsWanted();
  }

  /** Returns the serialized Page. */
  public byte[] finish(PageProgress progress) {
    Page.Builder page = Replies.begin(progress);
    if (series != null) {
      series.finish(page);
    }
    return indexTask == null
        ? pipeline.finish(page)
        : page.setIndexReply(indexTask.finish()).build().toByteArray();
  }
}
