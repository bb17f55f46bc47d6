package hbasefdw.observer;

import java.io.IOException;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Anything but an IOException that escapes an observer's hook aborts the region server. */
public final class Hooks {
  /** The work of a hook. */
  public interface Body {
    void run() throws IOException;
  }

  /** The same, with a result. */
  public interface Source<T> {
    T get() throws IOException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(Hooks.class);

  private Hooks() {}

  /** A failure fails the operation that the hook is in. */
  public static void guarded(Body body) throws IOException {
    guardedValue(
        () -> {
          body.run();
          return null;
        });
  }

  public static <T> T guardedValue(Source<T> source) throws IOException {
    try {
      return source.get();
    } catch (RuntimeException | Error e) {
      throw new DoNotRetryIOException("hbase_fdw failed in a hook", e);
    }
  }

  /** A failure is only logged. */
  public static void quietly(Body body) {
    try {
      body.run();
    } catch (IOException | RuntimeException | Error e) {
      LOG.error("hbase_fdw failed in a hook", e);
    }
  }
}
