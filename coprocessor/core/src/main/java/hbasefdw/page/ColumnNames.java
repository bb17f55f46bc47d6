package hbasefdw.page;

import hbasefdw.plan.Codec;
import hbasefdw.plan.Column;
import hbasefdw.plan.Mapping;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;

/** Names a column by all that its values depend on, and by nothing else in its plan. */
final class ColumnNames {
  private ColumnNames() {}

  static String of(Mapping mapping, int index) {
    Column.Builder column = mapping.getColumns(index).toBuilder();
    Mapping.Builder alone = Mapping.newBuilder();
    if (column.hasCell()) {
      alone.addCells(mapping.getCells(column.getCell()));
      column.setCell(0);
    } else if (column.hasKeyPiece()) {
      alone.addAllRowKey(mapping.getRowKeyList());
    }
    Codec.Builder codec = column.getCodec().toBuilder();
    if (codec.hasTimeZone()) {
      alone.addTimeZones(mapping.getTimeZones(codec.getTimeZone()));
      codec.setTimeZone(0);
    }
    if (codec.hasCharset()) {
      alone.addCharsets(mapping.getCharsets(codec.getCharset()));
      codec.setCharset(0);
    }
    return digest(alone.addColumns(column.setCodec(codec)).build().toByteArray());
  }

  /** Users share the cache, so none must be able to make up another's name. */
  private static String digest(byte[] bytes) {
    try {
      return Base64.getEncoder().encodeToString(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }
}
