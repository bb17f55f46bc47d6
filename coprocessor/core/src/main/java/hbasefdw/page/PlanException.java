package hbasefdw.page;

/** The request is not one that this jar can run. */
public class PlanException extends Exception {
  private static final long serialVersionUID = 1L;

  PlanException(String message, Throwable cause) {
    super(message, cause);
  }
}
