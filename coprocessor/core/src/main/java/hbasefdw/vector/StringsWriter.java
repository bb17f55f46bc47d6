package hbasefdw.vector;

import com.google.protobuf.UnsafeByteOperations;
import hbasefdw.plan.Strings;
import java.util.Arrays;

/** Lays byte strings end to end, for a reply. */
public final class StringsWriter {
  private final Strings.Builder message = Strings.newBuilder();
  private byte[] data = new byte[0];
  private int used;

  /** Adds a slice, or a missing cell if the length is {@link RawColumn#MISSING}. */
  public void add(byte[] source, int offset, int length) {
    message.addLengths(length);
    if (length > 0) {
      if (length > data.length - used) {
        data = Arrays.copyOf(data, Math.max(Math.addExact(used, length), used + used / 2));
      }
      System.arraycopy(source, offset, data, used, length);
      used += length;
    }
  }

  /** Adds a whole array, or a missing cell for null. */
  public void add(byte[] source) {
    add(source, 0, source == null ? RawColumn.MISSING : source.length);
  }

  void addEmpty() {
    message.addLengths(0);
  }

  public Strings toMessage() {
    return message.setData(UnsafeByteOperations.unsafeWrap(data, 0, used)).build();
  }
}
