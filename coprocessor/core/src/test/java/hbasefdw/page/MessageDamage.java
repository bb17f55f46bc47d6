package hbasefdw.page;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Changes one field of a serialized message, at any depth, and mends the lengths around it. Most
 * changes of a byte would only be refused by protobuf.
 */
final class MessageDamage {
  private static final long[] NUMBERS = {
    0,
    1,
    2,
    3,
    4,
    5,
    8,
    9,
    18,
    64,
    1000,
    1 << 20,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    -1,
    -2,
    1L << 32,
    Long.MAX_VALUE,
    Long.MIN_VALUE
  };
  private static final int MAX_FIELD_NUMBER = 16;
  private static final int MAX_REPEATED_BYTES = 1 << 16;

  private final Random random;

  MessageDamage(Random random) {
    this.random = random;
  }

  ByteString apply(ByteString message) throws IOException {
    List<ByteString> fields = split(message);
    if (fields.isEmpty()) {
      return message.isEmpty() ? number(1 + random.nextInt(MAX_FIELD_NUMBER)) : changeByte(message);
    }
    int index = random.nextInt(fields.size());
    fields.set(index, changeField(fields.get(index)));
    return ByteString.copyFrom(fields);
  }

  private ByteString changeField(ByteString field) throws IOException {
    CodedInputStream input = field.newCodedInput();
    int tag = input.readTag();
    switch (random.nextInt(24)) {
      case 0:
        return ByteString.EMPTY;
      case 1:
        int copies =
            2 + (random.nextInt(MAX_REPEATED_BYTES / field.size() + 1) >> random.nextInt(16));
        return ByteString.copyFrom(Collections.nCopies(copies, field));
      case 2:
        return changeByte(field);
      case 3:
      case 4:
        return field.concat(number(1 + random.nextInt(MAX_FIELD_NUMBER)));
      default:
        if (WireFormat.getTagWireType(tag) != WireFormat.WIRETYPE_LENGTH_DELIMITED) {
          return number(WireFormat.getTagFieldNumber(tag));
        }
        ByteString.Output bytes = ByteString.newOutput();
        CodedOutputStream output = CodedOutputStream.newInstance(bytes);
        output.writeBytes(WireFormat.getTagFieldNumber(tag), apply(input.readBytes()));
        output.flush();
        return bytes.toByteString();
    }
  }

  private ByteString number(int fieldNumber) throws IOException {
    long number =
        random.nextBoolean() ? random.nextInt(60) : NUMBERS[random.nextInt(NUMBERS.length)];
    byte[] field = new byte[CodedOutputStream.computeInt64Size(fieldNumber, number)];
    CodedOutputStream.newInstance(field).writeInt64(fieldNumber, number);
    return ByteString.copyFrom(field);
  }

  private ByteString changeByte(ByteString original) {
    byte[] bytes = original.toByteArray();
    bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
    return ByteString.copyFrom(bytes);
  }

  /** Returns no field if the bytes are not a message. */
  private static List<ByteString> split(ByteString message) {
    List<ByteString> fields = new ArrayList<>();
    CodedInputStream input = message.newCodedInput();
    try {
      for (int start = 0; !input.isAtEnd(); start = input.getTotalBytesRead()) {
        input.skipField(input.readTag());
        fields.add(message.substring(start, input.getTotalBytesRead()));
      }
    } catch (IOException notAMessage) {
      fields.clear();
    }
    return fields;
  }
}
