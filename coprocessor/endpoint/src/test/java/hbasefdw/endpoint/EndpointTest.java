package hbasefdw.endpoint;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hbasefdw.plan.Page;
import hbasefdw.plan.PageRequest;
import hbasefdw.plan.ProtocolVersion;
import hbasefdw.testing.Grid;
import hbasefdw.testing.LocalRegion;
import hbasefdw.testing.Query;
import java.io.IOException;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.apache.hadoop.hbase.client.RowTooBigException;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The replies that carry no rows. */
class EndpointTest {
  private LocalRegion local;

  @BeforeEach
  void open() throws IOException {
    local = new LocalRegion(Grid.table().setValue(HConstants.TABLE_MAX_ROWSIZE_KEY, "1000"));
  }

  @AfterEach
  void close() throws IOException {
    local.close();
  }

  @Test
  void aProbeGetsTheJarsVersion() throws IOException {
    Page page = probe(ProtocolVersion.PROTOCOL_VERSION_CURRENT_VALUE);
    assertEquals(Page.Status.OK, page.getStatus());
    assertFalse(page.getJarVersion().isEmpty());
  }

  @Test
  void anotherProtocolIsUnsupported() throws IOException {
    Page page = probe(1000);
    assertEquals(Page.Status.UNSUPPORTED, page.getStatus());
    assertEquals(Page.Mismatch.OTHER_PROTOCOL, page.getMismatch());
    assertEquals(
        Page.Status.UNSUPPORTED, Query.call(local.region(), Bytes.toBytes("garbage")).getStatus());
  }

  @Test
  void aBugIsAFailedPage() throws IOException {
    // With no hooks to run, nothing may be read.
    Grid.load(local, 1).region().setCoprocessorHost(null);
    Page page = Grid.query().firstPage(local.region());
    assertEquals(Page.Status.FAILED, page.getStatus());
    assertTrue(page.getMessage().contains("NullPointerException"), page.getMessage());
    assertFalse(page.hasRows());
  }

  @Test
  void anUnknownFamilyIsHBasesError() {
    Query query = Grid.query().family(Bytes.toBytes("unknown"));
    assertThrows(NoSuchColumnFamilyException.class, () -> query.firstPage(local.region()));
  }

  @Test
  void aRowTooBigForTheScannerIsHBasesError() throws IOException {
    local.region().put(Grid.put(0, new String(new char[2000])));
    Query query = Grid.query().fileReader(false);
    assertThrows(RowTooBigException.class, () -> query.firstPage(local.region()));
  }

  @Test
  void aClosedRegionIsHBasesError() throws IOException {
    local.region().close();
    assertThrows(NotServingRegionException.class, () -> Grid.query().firstPage(local.region()));
  }

  private Page probe(int version) throws IOException {
    return Query.call(
        local.region(), PageRequest.newBuilder().setProtocolVersion(version).build().toByteArray());
  }
}
