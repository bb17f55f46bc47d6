package hbasefdw.page;

import java.util.List;

/** One request for a page: what to read, and the operator that turns the rows into the reply. */
public abstract class PageTask {
  public static PageTask parse(byte[] request) throws PlanException {
    throw new PlanException("this jar runs no plan", null);
  }

  public static byte[] probeReply() {
    throw new UnsupportedOperationException();
  }

  public static byte[] unsupported(String message) {
    throw new UnsupportedOperationException();
  }

  public static byte[] failed(String message) {
    throw new UnsupportedOperationException();
  }

  public abstract boolean isProbe();

  public abstract List<KeyRange> ranges();

  public abstract boolean reversed();

  public abstract boolean allowsFileReader();

  public abstract int budgetMillis();

  public abstract List<byte[]> families();

  public abstract List<CellAddress> cells();

  public abstract int accept(RawBatch batch);

  public abstract boolean isFull();

  public abstract int rowsWanted();

  public abstract byte[] finish(PageProgress progress);
}
