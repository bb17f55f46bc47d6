package hbasefdw.source;

import hbasefdw.page.ScannerReason;
import java.io.IOException;

/** The file reader cannot promise the scanner's answer. The message is the detail for EXPLAIN. */
final class ScannerNeededException extends IOException {
  private static final long serialVersionUID = 1L;

  final ScannerReason reason;

  ScannerNeededException(ScannerReason reason) {
    this(reason, "");
  }

  ScannerNeededException(ScannerReason reason, String detail) {
    super(detail);
    this.reason = reason;
  }
}
