package hbasefdw.operator;

/** The bytes and rows that a page may hold, and how many of them it holds. */
public final class PageBudget {
  /** What a reply takes besides its rows and groups. */
  private static final int ENVELOPE_BYTES = 64;

  private long bytesLeft;
  private long rowsLeft;

  public PageBudget(int bytes, int rows) {
    bytesLeft = (long) bytes - ENVELOPE_BYTES;
    rowsLeft = rows;
  }

  public boolean isSpent() {
    return bytesLeft <= 0 || rowsLeft <= 0;
  }

  long bytesLeft() {
    return bytesLeft;
  }

  long rowsLeft() {
    return rowsLeft;
  }

  /** A negative amount gives bytes back. */
  void spendBytes(long bytes) {
    bytesLeft -= bytes;
  }

  void spendRow() {
    rowsLeft--;
  }

  /** Doubles an array's capacity, but not beyond the entries that the budget can still pay for. */
  int grownCapacity(int capacity, int bytesPerEntry) {
    long affordable = Math.max(bytesLeft, 0) / bytesPerEntry + 1;
    return capacity + (int) Math.min(Math.max(capacity, 16), affordable);
  }
}
