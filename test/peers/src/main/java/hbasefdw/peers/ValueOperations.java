package hbasefdw.peers;

import java.math.BigDecimal;
import org.apache.hadoop.hbase.util.Bytes;

/** {@link Bytes}, on values in the text form of their Java type. */
@SuppressWarnings("ArrayRecordComponent") // These records are never compared.
final class ValueOperations {
  private record Text(String type, String value) {}

  private record Encoded(String type, byte[] value) {}

  private ValueOperations() {}

  static void register(JsonLines lines) {
    lines.query("to_bytes", Text.class, text -> toBytes(text.type(), text.value()));
    lines.query("from_bytes", Encoded.class, bytes -> fromBytes(bytes.type(), bytes.value()));
  }

  private static byte[] toBytes(String type, String value) {
    return switch (type) {
      case "short" -> Bytes.toBytes(Short.parseShort(value));
      case "int" -> Bytes.toBytes(Integer.parseInt(value));
      case "long" -> Bytes.toBytes(Long.parseLong(value));
      case "float" -> Bytes.toBytes(Float.parseFloat(value));
      case "double" -> Bytes.toBytes(Double.parseDouble(value));
      case "boolean" -> Bytes.toBytes(Boolean.parseBoolean(value));
      case "BigDecimal" -> Bytes.toBytes(new BigDecimal(value));
      case "String" -> Bytes.toBytes(value);
      default -> throw new IllegalArgumentException("Bytes has no encoding for " + type);
    };
  }

  private static String fromBytes(String type, byte[] value) {
    return switch (type) {
      case "short" -> String.valueOf(Bytes.toShort(value));
      case "int" -> String.valueOf(Bytes.toInt(value));
      case "long" -> String.valueOf(Bytes.toLong(value));
      case "float" -> String.valueOf(Bytes.toFloat(value));
      case "double" -> String.valueOf(Bytes.toDouble(value));
      case "boolean" -> String.valueOf(Bytes.toBoolean(value));
      case "BigDecimal" -> Bytes.toBigDecimal(value).toPlainString();
      case "String" -> Bytes.toString(value);
      default -> throw new IllegalArgumentException("Bytes has no encoding for " + type);
    };
  }
}
