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

  public void spendRow(long bytes) {
    bytesLeft -= bytes;
    rowsLeft--;
  }

  /** Spends the bytes, and returns whether they were the last. */
  boolean isSpentBy(long bytes) {
    boolean wasSpent = isSpent();
    spendBytes(bytes);
    return !wasSpent && isSpent();
  }

  /** Returns how many entries it takes to spend the bytes, and at least one. */
  int entriesLeft(int bytesPerEntry) {
    return (int) (Math.max(bytesLeft - 1, 0) / bytesPerEntry) + 1;
  }

  /** Doubles an array's capacity, but not far beyond the entries that the budget can pay for. */
  int grownCapacity(int capacity, int bytesPerEntry) {
    int doubling = Math.max(capacity, 16);
    return capacity + Math.min(doubling, Math.max(entriesLeft(bytesPerEntry), doubling / 8));
  }
}
