package hbasefdw.page;

import static java.util.Objects.requireNonNull;

/** How far a page got, and where its rows came from. */
public final class PageProgress {
  final byte[] resumeRow;
  final boolean resumeInclusive;
  final CellPosition resumeAfter;
  public final long rowsFromCache;
  public final long rowsFromFiles;
  public final long rowsFromScanner;
  final ScannerReason scannerReason;
  final String scannerDetail;

  /**
   * {@code resumeRow} is where the next page starts, or null if every range is covered. {@code
   * resumeAfter} is null unless that row is partly covered.
   */
  public PageProgress(
      byte[] resumeRow,
      boolean resumeInclusive,
      CellPosition resumeAfter,
      long rowsFromCache,
      long rowsFromFiles,
      long rowsFromScanner,
      ScannerReason scannerReason,
      String scannerDetail) {
    this.resumeRow = resumeRow;
    this.resumeInclusive = resumeInclusive;
    this.resumeAfter = resumeAfter;
    this.rowsFromCache = rowsFromCache;
    this.rowsFromFiles = rowsFromFiles;
    this.rowsFromScanner = rowsFromScanner;
    this.scannerReason = requireNonNull(scannerReason, "scannerReason");
    this.scannerDetail = requireNonNull(scannerDetail, "scannerDetail");
  }
}
