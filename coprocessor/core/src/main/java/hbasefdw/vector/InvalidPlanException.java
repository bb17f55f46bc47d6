package hbasefdw.vector;

/** Thrown while a request is compiled, never while rows are processed. */
public final class InvalidPlanException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public InvalidPlanException(String message) {
    super(message);
  }

  public InvalidPlanException(String message, Throwable cause) {
    super(message, cause);
  }

  public static void require(boolean condition, String problem) {
    if (!condition) {
      throw new InvalidPlanException(problem);
    }
  }

  /** Checks an index that came as an unsigned field, and so may look negative. */
  public static int requireIndex(int index, int size, String what) {
    if (index < 0 || index >= size) {
      throw new InvalidPlanException("there is no " + what + " " + Integer.toUnsignedString(index));
    }
    return index;
  }
}
