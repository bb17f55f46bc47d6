package hbasefdw.page;

import com.google.protobuf.ByteString;
import hbasefdw.plan.IndexReply;
import hbasefdw.plan.IndexRequest;
import hbasefdw.plan.IndexState;

/** One step for an index, and its reply as that grows. See index.proto. Not thread-safe. */
public final class IndexTask {
  /** In the order of their numbers. The plan's own enums cannot leave this module. */
  public enum Step {
    LIST,
    LOOK_UP,
    MARK_READY,
    CHECK_REGION,
    BEGIN,
    FILL,
    FIND_MISSING,
    FIND_SPARE,
    RETIRE_SPARE
  }

  public enum State {
    READY(IndexState.INDEX_READY),
    BUILDING(IndexState.INDEX_BUILDING),
    STALE(IndexState.INDEX_STALE),
    HIDDEN(IndexState.INDEX_HIDDEN),
    DROPPED(IndexState.INDEX_DROPPED);

    private final IndexState message;

    State(IndexState message) {
      this.message = message;
    }
  }

  private static final int FULL_BYTES = 1 << 20;
  private static final int KEY_OVERHEAD = 32;

  private final IndexRequest request;
  private final IndexReply.Builder reply = IndexReply.newBuilder().setState(IndexState.INDEX_READY);
  private long bytes;

  IndexTask(IndexRequest request) {
    this.request = request;
  }

  public Step step() {
    return Step.values()[request.getStepValue() - 1];
  }

  /** Whether it reads no rows. */
  public boolean isBrief() {
    return step() == Step.LIST || step() == Step.CHECK_REGION;
  }

  public long indexId() {
    return request.getIndexId();
  }

  public long buildId() {
    return request.getBuildId();
  }

  public void setState(State state) {
    reply.setState(state.message);
  }

  public void setGraceMillis(int millis) {
    reply.setGraceMilliseconds(millis);
  }

  public void addDefinition(byte[] definition) {
    reply.addDefinitions(ByteString.copyFrom(definition));
  }

  public void addRowKey(byte[] key) {
    reply.addRowKeys(ByteString.copyFrom(key));
    bytes += key.length + KEY_OVERHEAD;
  }

  public boolean isFull() {
    return bytes >= FULL_BYTES;
  }

  ByteString finish() {
    return reply.build().toByteString();
  }
}
