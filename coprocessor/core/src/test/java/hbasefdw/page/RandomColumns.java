package hbasefdw.page;

import com.google.protobuf.ByteString;
import hbasefdw.plan.Codec;
import hbasefdw.plan.Codec.Form;
import hbasefdw.plan.Column;
import hbasefdw.plan.Encoding;
import hbasefdw.plan.Label;
import hbasefdw.plan.TimeField;
import hbasefdw.plan.Type;
import hbasefdw.plan.Type.Kind;
import java.util.Random;

/** Columns of any type and codec, valid or not, and bytes for them. */
final class RandomColumns {
  /** Tags, terminators, and the characters of numbers and times. */
  private static final byte[] COMMON_BYTES =
      Literals.hex("0000ffff01030508141516182229" + "2b30313437386680c1c7fa202d2e3a3d5054");

  private final Random random;

  RandomColumns(Random random) {
    this.random = random;
  }

  boolean rarely() {
    return random.nextInt(8) == 0;
  }

  byte[] randomBytes() {
    byte[] bytes = new byte[random.nextInt(rarely() ? 30 : 6)];
    random.nextBytes(bytes);
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = rarely() ? bytes[i] : COMMON_BYTES[random.nextInt(COMMON_BYTES.length)];
    }
    return bytes;
  }

  private Codec.Builder randomCodec() {
    Codec.Builder codec =
        Codec.newBuilder()
            .setEncodingValue(random.nextInt(Encoding.values().length))
            .setFormValue(
                random.nextInt(3) == 0 ? Form.TEXT_VALUE : random.nextInt(Form.values().length))
            .setMicrosPerUnit(rarely() ? random.nextInt() >> random.nextInt(Integer.SIZE) : 0)
            .setWidth(rarely() ? random.nextInt(6) - 1 : 0)
            .setDescending(rarely())
            .setNonNegative(rarely())
            .setEmptyIsNull(rarely())
            .setReversed(rarely())
            .setFromMax(rarely())
            .setCanonical(rarely())
            .setAsciiOnly(rarely());
    while (rarely()) {
      codec.addLayout(TimeField.newBuilder().setUnitValue(random.nextInt(10)));
      codec.addLabels(Label.newBuilder().setText(ByteString.copyFrom(randomBytes())));
    }
    if (rarely()) {
      codec.setCharset(rarely() ? -1 : 0).setTimeZone(rarely() ? 1 : 0);
    }
    return codec;
  }

  Column.Builder randomColumn() {
    Type.Builder type = Type.newBuilder().setKindValue(1 + random.nextInt(Kind.OPAQUE_VALUE));
    if (rarely()) {
      type.setPrecision(random.nextInt(7)).setScale(rarely() ? random.nextInt(2000) - 1000 : 0);
    }
    Column.Builder column = Column.newBuilder().setCell(0).setType(type).setCodec(randomCodec());
    if (rarely()) {
      column.setIfMissing(ByteString.copyFrom(randomBytes()));
    }
    return rarely() ? column.setElement(random.nextInt(4) - 1) : column;
  }
}
