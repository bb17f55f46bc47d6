package hbasefdw.source;

import static org.junit.jupiter.api.Assertions.assertEquals;

import hbasefdw.testing.Grid;
import hbasefdw.testing.LocalRegion;
import hbasefdw.testing.Query;
import java.io.IOException;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;
import org.junit.jupiter.api.Test;

class TimeToLiveTest {
  @Test
  void cellsExpireInTheSameMillisecondAsForTheScanner() throws IOException {
    long now = System.currentTimeMillis();
    try (LocalRegion local =
        new LocalRegion(LocalRegion.table(Grid.settings().setTimeToLive(1000).build()))) {
      for (int row = 0; row < 3; row++) {
        long timestamp = now - 1_000_001 + row;
        local
            .region()
            .put(new Put(Grid.key(row)).addColumn(Grid.family(), Grid.column(), timestamp, null));
      }
      EnvironmentEdgeManager.injectEdge(() -> now);
      Query.Answer answer = Grid.query().askEndpoint(local.region());
      assertEquals(Grid.query().askScanner(local.region()), answer.rows);
      assertEquals(2, answer.rowsFromFiles());
    } finally {
      EnvironmentEdgeManager.reset();
    }
  }
}
