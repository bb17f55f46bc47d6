package hbasefdw.fuzzing;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ArbitrarySupplier;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.AroundTryHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;
import net.jqwik.api.lifecycle.TryExecutionResult;
import net.jqwik.api.lifecycle.TryExecutor;
import net.jqwik.api.lifecycle.TryLifecycleContext;

/**
 * Makes a property of one long, which seeds its input, into a fuzzer: a try fails if it takes too
 * much time or memory.
 *
 * <p>It makes the property's own tries, always the same. With {@code -Dfuzz.seconds=N} it makes new
 * ones for so long. {@code -Dfuzz.seed=S} repeats a run, by the seed in jqwik's report.
 */
public final class Fuzzing implements AroundPropertyHook, AroundTryHook {
  /** jqwik's own longs are mostly small, so they would repeat. */
  public static final class Seeds implements ArbitrarySupplier<Long> {
    @Override
    public Arbitrary<Long> get() {
      return Arbitraries.randomValue(Random::nextLong);
    }
  }

  private static final long SECONDS_TO_RUN = Long.getLong("fuzz.seconds", 0);
  private static final String SEED = System.getProperty("fuzz.seed", SECONDS_TO_RUN > 0 ? "" : "1");

  private static final long MAX_SECONDS_A_TRY = 10;

  /** Garbage counts too. */
  private static final long MAX_BYTES_A_TRY = 1L << 30;

  /** A try that never ends must not keep the test from failing. */
  private final ExecutorService worker =
      Executors.newSingleThreadExecutor(
          task -> {
            Thread thread = new Thread(task, "fuzzer");
            thread.setDaemon(true);
            return thread;
          });

  private long deadline;
  private long tries;

  @Override
  public PropertyExecutionResult aroundProperty(
      PropertyLifecycleContext context, PropertyExecutor property) throws Throwable {
    // A smaller seed is no smaller an input.
    context.attributes().setShrinking(ShrinkingMode.OFF);
    context.attributes().setSeed(SEED);
    if (SECONDS_TO_RUN == 0) {
      return property.execute();
    }
    context.attributes().setTries(Integer.MAX_VALUE);
    deadline = System.nanoTime() + SECONDS.toNanos(SECONDS_TO_RUN);
    tries = 0;
    PropertyExecutionResult result = property.execute();
    System.out.println(context.extendedLabel() + ": " + tries + " tries, " + result.status());
    return result;
  }

  @Override
  public TryExecutionResult aroundTry(
      TryLifecycleContext context, TryExecutor aTry, List<Object> parameters)
      throws InterruptedException {
    tries++;
    try {
      TryExecutionResult result =
          worker.submit(() -> withinMemory(aTry, parameters)).get(MAX_SECONDS_A_TRY, SECONDS);
      boolean isOver = SECONDS_TO_RUN > 0 && System.nanoTime() - deadline >= 0;
      return result.isSatisfied() ? TryExecutionResult.satisfied(isOver) : result;
    } catch (ExecutionException | TimeoutException e) {
      return TryExecutionResult.falsified(e);
    }
  }

  private static TryExecutionResult withinMemory(TryExecutor aTry, List<Object> parameters) {
    long before = allocatedBytes();
    TryExecutionResult result = aTry.execute(parameters);
    long bytes = allocatedBytes() - before;
    return bytes <= MAX_BYTES_A_TRY || !result.isSatisfied()
        ? result
        : TryExecutionResult.falsified(new AssertionError("it allocated " + bytes + " bytes"));
  }

  private static long allocatedBytes() {
    return ((ThreadMXBean) ManagementFactory.getThreadMXBean())
        .getThreadAllocatedBytes(Thread.currentThread().getId());
  }
}
