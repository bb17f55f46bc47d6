package hbasefdw.peers;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.coprocessor.AggregationClient;
import org.apache.hadoop.hbase.client.coprocessor.LongColumnInterpreter;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;

/** HBase's own AggregationClient, for the benchmark. It cannot group. */
public final class AggregationPeer {
  private AggregationPeer() {}

  public static void main(String[] args) throws IOException {
    try (var client = new AggregationClient(HBaseConfiguration.create())) {
      var lines = new JsonLines();
      lines.query("count", OnTable.class, on -> count(client, on));
      lines.serve();
    }
  }

  private static TimedAnswer count(AggregationClient client, OnTable on) throws Throwable {
    long start = System.nanoTime();
    Scan scan = new Scan().setFilter(new FirstKeyOnlyFilter());
    long count = client.rowCount(on.name(), new LongColumnInterpreter(), scan);
    return TimedAnswer.since(start, List.of(List.of(count)));
  }
}
