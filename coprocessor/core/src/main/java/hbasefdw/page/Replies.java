package hbasefdw.page;

import com.google.protobuf.ByteString;
import hbasefdw.plan.Bound;
import hbasefdw.plan.Page;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ResourceBundle;

/** Writes all of a Page but its results. A reply that has none comes serialized. */
public final class Replies {
  private static final String JAR_VERSION =
      ResourceBundle.getBundle("hbasefdw.page.jar", Locale.ROOT).getString("version");

  private Replies() {}

  static Page.Builder begin(PageProgress progress) {
    Page.Builder page =
        reply(Page.Status.OK)
            .setRowsFromCache(progress.rowsFromCache)
            .setRowsFromFiles(progress.rowsFromFiles)
            .setRowsFromScanner(progress.rowsFromScanner)
            .setScannerReason(progress.scannerReason.message)
            .setScannerDetail(progress.scannerDetail);
    if (progress.resumeRow != null) {
      page.setResume(
          Bound.newBuilder()
              .setRow(ByteString.copyFrom(progress.resumeRow))
              .setInclusive(progress.resumeInclusive));
    }
    if (progress.resumeAfter != null) {
      page.setResumeAfter(progress.resumeAfter.toMessage());
    }
    return page;
  }

  public static byte[] probe(String newerJar, String remark) {
    return reply(Page.Status.OK).setMessage(remark).setNewerJar(newerJar).build().toByteArray();
  }

  public static byte[] statistics(Map<String, Long> statistics) {
    return reply(Page.Status.OK).putAllStatistics(statistics).build().toByteArray();
  }

  public static byte[] cuts(List<byte[]> cuts, int processors) {
    Page.Builder page = reply(Page.Status.OK).setProcessors(processors);
    cuts.forEach(cut -> page.addCuts(ByteString.copyFrom(cut)));
    return page.build().toByteArray();
  }

  /** Returns the reply to a request that this jar cannot or may not run. */
  public static byte[] unsupported(String message) {
    return reply(Page.Status.UNSUPPORTED).setMessage(message).build().toByteArray();
  }

  public static byte[] otherProtocol(String message, String newerJar) {
    return mismatch(Page.Mismatch.OTHER_PROTOCOL, message)
        .setNewerJar(newerJar)
        .build()
        .toByteArray();
  }

  public static byte[] otherHBase(String version) {
    return mismatch(Page.Mismatch.OTHER_HBASE, "the coprocessor does not support HBase " + version)
        .build()
        .toByteArray();
  }

  /** Returns the reply for a fault that a retry will not mend. */
  public static byte[] failed(String message) {
    return reply(Page.Status.FAILED).setMessage(message).build().toByteArray();
  }

  private static Page.Builder mismatch(Page.Mismatch mismatch, String message) {
    return reply(Page.Status.UNSUPPORTED).setMismatch(mismatch).setMessage(message);
  }

  private static Page.Builder reply(Page.Status status) {
    return Page.newBuilder().setStatus(status).setJarVersion(JAR_VERSION);
  }
}
