package hbasefdw.page;

import hbasefdw.plan.Page;

/** Why rows came from the scanner and not from the files. See Page.ScannerReason in plan.proto. */
public enum ScannerReason {
  NONE(Page.ScannerReason.SCANNER_REASON_NONE),
  NOT_ALLOWED(Page.ScannerReason.NOT_ALLOWED),
  SECURITY(Page.ScannerReason.SECURITY),
  UNKNOWN_OBSERVER(Page.ScannerReason.UNKNOWN_OBSERVER),
  FAMILY_SETTING(Page.ScannerReason.FAMILY_SETTING),
  BLOCK_ENCODING(Page.ScannerReason.BLOCK_ENCODING),
  IRREGULAR_ROWS(Page.ScannerReason.IRREGULAR_ROWS),
  HBASE_VERSION(Page.ScannerReason.HBASE_VERSION),
  UNREADABLE_BLOCK(Page.ScannerReason.UNREADABLE_BLOCK),
  REVERSED(Page.ScannerReason.REVERSED),
  SWITCHED_OFF(Page.ScannerReason.SWITCHED_OFF);

  final Page.ScannerReason message;

  ScannerReason(Page.ScannerReason message) {
    this.message = message;
  }
}
