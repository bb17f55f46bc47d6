package hbasefdw.endpoint;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;

import hbasefdw.operator.PageBudget;
import hbasefdw.operator.Pipeline;
import hbasefdw.plan.Aggregate;
import hbasefdw.plan.Codec;
import hbasefdw.plan.Codec.Form;
import hbasefdw.plan.Column;
import hbasefdw.plan.Encoding;
import hbasefdw.plan.Expression;
import hbasefdw.plan.Mapping;
import hbasefdw.plan.Page;
import hbasefdw.plan.Plan;
import hbasefdw.plan.Type;
import hbasefdw.plan.Type.Kind;
import hbasefdw.plan.Vector;
import hbasefdw.shaded.protobuf.ByteString;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.util.Order;
import org.apache.hadoop.hbase.util.OrderedBytes;
import org.apache.hadoop.hbase.util.PositionedByteRange;
import org.apache.hadoop.hbase.util.SimplePositionedMutableByteRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Regions decode random values that HBase's own OrderedBytes wrote. */
class OrderedBytesTest {
  private static final int TRIES = 1000;

  private final Random random = new Random(1);

  private static Vector decode(
      Kind kind, Form form, Order order, Consumer<PositionedByteRange> writer) {
    PositionedByteRange bytes = new SimplePositionedMutableByteRange(100);
    writer.accept(bytes);
    Type type = Type.newBuilder().setKind(kind).build();
    Codec.Builder codec =
        Codec.newBuilder()
            .setEncoding(Encoding.ENCODING_ORDERED)
            .setForm(form)
            .setDescending(order == Order.DESCENDING);
    Plan plan =
        Plan.newBuilder()
            .setMapping(
                Mapping.newBuilder()
                    .addColumns(
                        Column.newBuilder().setType(type).setCodec(codec).setWholeKey(true)))
            .setAggregate(
                Aggregate.newBuilder().addKeys(Expression.newBuilder().setType(type).setColumn(0)))
            .build();
    Pipeline pipeline = new Pipeline(plan, new PageBudget(1 << 20, 1), 1);
    pipeline.batch().keys.pointAt(bytes.getBytes(), new int[] {0}, new int[] {bytes.getPosition()});
    pipeline.process(1);
    Page page = assertDoesNotThrow(() -> Page.parseFrom(pipeline.finish(Page.newBuilder())));
    assertEquals(1, page.getGroups().getCount(), "the row was handed back");
    return page.getGroups().getKeys(0);
  }

  @ParameterizedTest
  @EnumSource(Order.class)
  void integersAndFloats(Order order) {
    for (int i = 0; i < TRIES; i++) {
      long wide = random.nextLong() >> random.nextInt(Long.SIZE);
      assertEquals(
          wide,
          decode(Kind.INT8, Form.INT64, order, to -> OrderedBytes.encodeInt64(to, wide, order))
              .getIntegers(0));
      short narrow = (short) wide;
      assertEquals(
          narrow,
          decode(Kind.INT8, Form.INT16, order, to -> OrderedBytes.encodeInt16(to, narrow, order))
              .getIntegers(0));
      double precise = Double.longBitsToDouble(random.nextLong());
      assertEquals(
          precise,
          decode(
                  Kind.FLOAT8,
                  Form.FLOAT64,
                  order,
                  to -> OrderedBytes.encodeFloat64(to, precise, order))
              .getFloats(0));
      float real = Float.intBitsToFloat(random.nextInt());
      assertEquals(
          real,
          decode(
                  Kind.FLOAT4,
                  Form.FLOAT32,
                  order,
                  to -> OrderedBytes.encodeFloat32(to, real, order))
              .getFloats(0));
    }
  }

  @ParameterizedTest
  @EnumSource(Order.class)
  void numerics(Order order) {
    for (int i = 0; i < TRIES; i++) {
      BigDecimal magnitude =
          new BigDecimal(new BigInteger(random.nextInt(100), random), random.nextInt(100) - 50);
      BigDecimal value =
          (random.nextBoolean() ? magnitude : magnitude.negate()).stripTrailingZeros();
      Vector decoded =
          decode(
              Kind.NUMERIC,
              Form.DECIMAL,
              order,
              to -> OrderedBytes.encodeNumeric(to, value, order));
      byte[] wide = decoded.getStrings().getData().toByteArray();
      BigInteger digits =
          wide.length == 0 ? BigInteger.valueOf(decoded.getIntegers(0)) : new BigInteger(wide);
      assertEquals(
          value.setScale(Math.max(0, value.scale())), new BigDecimal(digits, decoded.getScales(0)));
    }
  }

  @ParameterizedTest
  @EnumSource(Order.class)
  void blobs(Order order) {
    for (int i = 0; i < TRIES; i++) {
      byte[] blob = new byte[random.nextInt(30)];
      random.nextBytes(blob);
      assertEquals(
          ByteString.copyFrom(blob),
          decode(Kind.BYTEA, Form.BYTES, order, to -> OrderedBytes.encodeBlobVar(to, blob, order))
              .getStrings()
              .getData());
    }
  }
}
