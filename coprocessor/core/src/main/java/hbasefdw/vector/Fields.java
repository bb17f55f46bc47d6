package hbasefdw.vector;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.MessageLite;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A protobuf message, written straight from arrays. Builders would copy each number into a growing
 * list and then walk that twice, which costs more than grouping the rows did.
 */
public final class Fields {
  private static final int MAX_VARINT_BYTES = 10;

  private ByteString bytes = ByteString.EMPTY;

  public ByteString toByteString() {
    return bytes;
  }

  /** Serializes a message as if it had these fields too. */
  public byte[] appendTo(MessageLite message) {
    byte[] own = message.toByteArray();
    return bytes.isEmpty() ? own : UnsafeByteOperations.unsafeWrap(own).concat(bytes).toByteArray();
  }

  public Fields addNumber(int field, int value) {
    return addHeader(field, WireFormat.WIRETYPE_VARINT, value);
  }

  /** Adds a field of bytes, or a message. */
  public Fields add(int field, ByteString content) {
    addHeader(field, WireFormat.WIRETYPE_LENGTH_DELIMITED, content.size());
    bytes = bytes.concat(content);
    return this;
  }

  /** Adds a field of bytes, or a packed one, unless it is empty. The array must not change. */
  Fields add(int field, byte[] content, int length) {
    return length == 0 ? this : add(field, UnsafeByteOperations.unsafeWrap(content, 0, length));
  }

  /** Adds a repeated sint64 if {@code signed}, or else a repeated uint64. */
  public Fields addPacked(int field, long[] values, int count, boolean signed) {
    long allBits = 0;
    for (int i = 0; i < count; i++) {
      allBits |= encode(values[i], signed);
    }
    byte[] packed = new byte[count * CodedOutputStream.computeUInt64SizeNoTag(allBits)];
    int end = 0;
    for (int i = 0; i < count; i++) {
      end = put(encode(values[i], signed), packed, end);
    }
    return add(field, packed, end);
  }

  /** Adds a repeated sint32 if {@code signed}, or else a repeated uint32 of numbers from zero. */
  Fields addPacked(int field, int[] values, int count, boolean signed) {
    long allBits = 0;
    for (int i = 0; i < count; i++) {
      allBits |= encode(values[i], signed);
    }
    byte[] packed = new byte[count * CodedOutputStream.computeUInt64SizeNoTag(allBits)];
    int end = 0;
    for (int i = 0; i < count; i++) {
      end = put(encode(values[i], signed), packed, end);
    }
    return add(field, packed, end);
  }

  Fields addPacked(int field, double[] values, int count) {
    ByteBuffer packed = ByteBuffer.allocate(count * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    packed.asDoubleBuffer().put(values, 0, count);
    return add(field, packed.array(), packed.capacity());
  }

  private Fields addHeader(int field, int wireType, int number) {
    byte[] header = new byte[2 * MAX_VARINT_BYTES];
    int end = put(number, header, put(((long) field << 3) | wireType, header, 0));
    bytes = bytes.concat(UnsafeByteOperations.unsafeWrap(header, 0, end));
    return this;
  }

  private static long encode(long value, boolean signed) {
    return signed ? CodedOutputStream.encodeZigZag64(value) : value;
  }

  /** Writes a varint, and returns the position after it. */
  private static int put(long value, byte[] output, int start) {
    int position = start;
    long rest = value;
    while (rest >>> 7 != 0) {
      output[position++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    output[position] = (byte) rest;
    return position + 1;
  }
}
