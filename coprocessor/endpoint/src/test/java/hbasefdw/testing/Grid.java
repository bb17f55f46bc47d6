package hbasefdw.testing;

import java.io.IOException;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** Plain data for the tests that are not about the data: numbered rows of two cells. */
public final class Grid {
  private Grid() {}

  public static byte[] family() {
    return Bytes.toBytes("d");
  }

  public static byte[] column() {
    return Bytes.toBytes("a");
  }

  public static byte[] key(int row) {
    return Bytes.toBytes(String.format("row%05d", row));
  }

  public static ColumnFamilyDescriptorBuilder settings() {
    return ColumnFamilyDescriptorBuilder.newBuilder(family()).setBlocksize(1024);
  }

  public static TableDescriptorBuilder table() {
    return LocalRegion.table(settings().build());
  }

  public static Put put(int row, String value) {
    return new Put(key(row))
        .addColumn(family(), column(), Bytes.toBytes(value + row))
        .addColumn(family(), Bytes.toBytes("b"), Bytes.toBytes(row));
  }

  /** Writes the rows from 0 up to {@code rows} into one file. */
  public static LocalRegion load(LocalRegion local, int rows) throws IOException {
    for (int row = 0; row < rows; row++) {
      local.region().put(put(row, "value"));
    }
    local.region().flush(true);
    return local;
  }

  public static Query query() {
    return new Query().family(family()).cell(family(), column());
  }
}
