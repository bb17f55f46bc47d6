package hbasefdw.page;

/** Why rows came from the scanner and not from the files. See Page.ScannerReason in plan.proto. */
public enum ScannerReason {
  NONE,
  NOT_ALLOWED,
  SECURITY,
  UNKNOWN_OBSERVER,
  FAMILY_SETTING,
  BLOCK_ENCODING,
  IRREGULAR_ROWS,
  HBASE_VERSION,
  UNREADABLE_BLOCK,
  REVERSED
}
