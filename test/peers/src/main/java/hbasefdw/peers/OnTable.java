package hbasefdw.peers;

import org.apache.hadoop.hbase.TableName;

/** The arguments of an operation that needs only a table. */
record OnTable(String table) {
  TableName name() {
    return TableName.valueOf(table);
  }
}
