package hbasefdw.peers;

import java.util.Locale;
import org.apache.hadoop.hbase.util.Bytes;

/** The columns of the benchmark's orders that are cells, in the order of the SQL table. */
@SuppressWarnings("ImmutableEnumChecker") // Nothing writes to a qualifier.
enum OrderColumn {
  CUSTOMER_ID(CellType.LONG),
  STATUS(CellType.STRING),
  COUNTRY(CellType.STRING),
  QUANTITY(CellType.INT),
  PRICE(CellType.DECIMAL),
  DISCOUNT(CellType.DOUBLE),
  IS_GIFT(CellType.BOOLEAN),
  SHIP_DATE(CellType.DATE),
  NOTE(CellType.STRING);

  final CellType type;
  final byte[] qualifier = Bytes.toBytes(name().toLowerCase(Locale.ROOT));

  OrderColumn(CellType type) {
    this.type = type;
  }
}
