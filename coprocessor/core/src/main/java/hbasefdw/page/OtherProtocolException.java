package hbasefdw.page;

import hbasefdw.plan.PageRequest;
import hbasefdw.plan.ProtocolVersion;

/** The request is of another protocol version. Its sender can still attach and replace the jar. */
public final class OtherProtocolException extends PlanException {
  private static final long serialVersionUID = 1L;

  public final boolean comparesJar;

  OtherProtocolException(PageRequest request) {
    super(
        "the request has protocol version "
            + Integer.toUnsignedString(request.getProtocolVersion())
            + ", and this jar has version "
            + ProtocolVersion.PROTOCOL_VERSION_CURRENT_VALUE,
        null);
    comparesJar = request.getCompareJar();
  }
}
