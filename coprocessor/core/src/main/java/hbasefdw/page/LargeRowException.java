package hbasefdw.page;

/** A row cannot be built in the memory that a page may take. The message is for the user. */
public final class LargeRowException extends RuntimeException {
  /** How the row can still be read. */
  public enum Remedy {
    RETRY,
    PLAIN_SCAN,
    NONE
  }

  private static final long serialVersionUID = 1L;

  public final Remedy remedy;

  public LargeRowException(String message, Remedy remedy) {
    super(message);
    this.remedy = remedy;
  }
}
