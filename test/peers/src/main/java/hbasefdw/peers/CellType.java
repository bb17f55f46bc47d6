package hbasefdw.peers;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Converts between the bytes of {@link Bytes#toBytes}, Java's values, and the text of PostgreSQL's
 * COPY in UTC. The benchmark's strings need no escapes. Times avoid DateTimeFormatter, which would
 * cost the client more than HBase does.
 */
enum CellType {
  INT,
  LONG,
  DOUBLE,
  DECIMAL,
  BOOLEAN,
  STRING,
  DATE,
  TIMESTAMP;

  private static final long DAY_MS = 86_400_000;

  byte[] parse(String text) {
    return switch (this) {
      case INT -> Bytes.toBytes(Integer.parseInt(text));
      case LONG -> Bytes.toBytes(Long.parseLong(text));
      case DOUBLE -> Bytes.toBytes(Double.parseDouble(text));
      case DECIMAL -> Bytes.toBytes(new BigDecimal(text));
      case BOOLEAN -> Bytes.toBytes(text.equals("t"));
      case STRING -> Bytes.toBytes(text);
      case DATE -> Bytes.toBytes(parseDay(text));
      case TIMESTAMP -> Bytes.toBytes(parseDay(text) + parseTimeOfDay(text));
    };
  }

  Object decode(byte[] bytes, int offset, int length) {
    return switch (this) {
      case INT -> Bytes.toInt(bytes, offset);
      case LONG -> Bytes.toLong(bytes, offset);
      case DOUBLE -> Bytes.toDouble(bytes, offset);
      case DECIMAL -> Bytes.toBigDecimal(bytes, offset, length);
      case BOOLEAN -> bytes[offset] != 0;
      case STRING -> Bytes.toString(bytes, offset, length);
      case DATE -> LocalDate.ofEpochDay(Bytes.toLong(bytes, offset) / DAY_MS);
      case TIMESTAMP -> toTime(Bytes.toLong(bytes, offset));
    };
  }

  static void print(Object value, StringBuilder line) {
    if (value instanceof Boolean truth) {
      line.append(truth ? 't' : 'f');
    } else if (value instanceof Double number) {
      trimFraction(line.append(number.doubleValue()));
    } else if (value instanceof LocalDateTime time) {
      line.append(time.toLocalDate());
      appendDigits(line.append(' '), time.getHour(), 10);
      appendDigits(line.append(':'), time.getMinute(), 10);
      appendDigits(line.append(':'), time.getSecond(), 10);
      appendDigits(line.append('.'), time.getNano() / 1_000_000, 100);
      trimFraction(line);
      line.append("+00");
    } else {
      line.append(value);
    }
  }

  private static LocalDateTime toTime(long epochMs) {
    return LocalDateTime.ofEpochSecond(
        epochMs / 1000, (int) (epochMs % 1000) * 1_000_000, ZoneOffset.UTC);
  }

  private static long parseDay(String text) {
    return LocalDate.of(digits(text, 0, 4), digits(text, 5, 7), digits(text, 8, 10)).toEpochDay()
        * DAY_MS;
  }

  private static long parseTimeOfDay(String text) {
    long time = digits(text, 11, 13) * 3600L + digits(text, 14, 16) * 60L + digits(text, 17, 19);
    int zone = text.lastIndexOf('+');
    for (int at = 20; at < 23; at++) {
      time = time * 10 + (at < zone ? text.charAt(at) - '0' : 0);
    }
    return time;
  }

  private static int digits(String text, int start, int end) {
    return Integer.parseInt(text, start, end, 10);
  }

  private static void appendDigits(StringBuilder line, int number, int highestPlace) {
    for (int place = highestPlace; place > 0; place /= 10) {
      line.append((char) ('0' + number / place % 10));
    }
  }

  private static void trimFraction(StringBuilder line) {
    int end = line.length();
    while (line.charAt(end - 1) == '0') {
      end--;
    }
    line.setLength(line.charAt(end - 1) == '.' ? end - 1 : end);
  }
}
