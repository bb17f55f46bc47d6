package hbasefdw.indexing;

import java.io.IOException;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Anything but an IOException that escapes an observer's hook aborts the region server. */
final class Hooks {
  interface Body {
    void run() throws IOException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(Hooks.class);

  private Hooks() {}

  /** A failure fails the operation that the hook is in. */
  static void guarded(Body body) throws IOException {
    try {
      body.run();
    } catch (RuntimeException | Error e) {
      throw new DoNotRetryIOException("hbase_fdw failed in a hook", e);
    }
  }

  /** A failure is only logged. */
  static void quietly(Body body) {
    try {
      body.run();
    } catch (IOException | RuntimeException | Error e) {
      LOG.error("hbase_fdw failed in a hook", e);
    }
  }
}
