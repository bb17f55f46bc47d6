package hbasefdw.source;

import static hbasefdw.testing.Query.bound;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hbasefdw.source.hfile.CorruptBlockException;
import hbasefdw.testing.Grid;
import hbasefdw.testing.LocalRegion;
import hbasefdw.testing.Query;
import hbasefdw.testing.QuickFileSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.hfile.BlockType;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A damaged block is reported, never skipped, and harms neither the server nor other rows. */
class CorruptFileTest {
  private static final int ROWS = 3000;

  /** Far enough for the file reader to have opened a stream. */
  private static final int DAMAGED_BLOCK = 100;

  private static final int SIZE_IN_HEADER = BlockType.MAGIC_LENGTH;

  @ParameterizedTest
  @EnumSource(names = {"NONE", "GZ", "SNAPPY"})
  void theScannerReportsDamagedContents(Compression.Algorithm algorithm) throws IOException {
    // When its own checksum fails, HBase reads again and trusts the file system's.
    try (LocalRegion local =
        damaged(algorithm, HConstants.HFILEBLOCK_HEADER_SIZE + 50, QuickFileSystem::turnOff)) {
      IOException expected =
          assertThrows(IOException.class, () -> Grid.query().askScanner(local.region()));
      IOException actual =
          assertThrows(IOException.class, () -> Grid.query().askEndpoint(local.region()));
      assertEquals(ChecksumException.class, expected.getCause().getClass());
      assertEquals(ChecksumException.class, actual.getCause().getClass());
      assertOnlyThatBlockIsLost(local);
    }
  }

  /** No checksum has covered a block's size by the time that HBase allocates so much. */
  @ParameterizedTest
  @EnumSource(names = {"NONE", "SNAPPY"})
  void aHugeSizeIsNotBelieved(Compression.Algorithm algorithm) throws IOException {
    try (LocalRegion local = damaged(algorithm, SIZE_IN_HEADER, settings -> {})) {
      IOException error =
          assertThrows(CorruptBlockException.class, () -> Grid.query().askEndpoint(local.region()));
      assertTrue(error.getMessage().contains(local.files().get(0).getPath().getName()));
      assertOnlyThatBlockIsLost(local);
    }
  }

  private static LocalRegion damaged(
      Compression.Algorithm algorithm, int offsetInBlock, Consumer<Configuration> settings)
      throws IOException {
    LocalRegion local =
        new LocalRegion(
            LocalRegion.table(Grid.settings().setCompressionType(algorithm).build()),
            null,
            settings);
    Path file = Paths.get(Grid.load(local, ROWS).files().get(0).getPath().toUri());
    byte[] bytes = Files.readAllBytes(file);
    int block = 0;
    for (int passed = 0; passed < DAMAGED_BLOCK || !isData(bytes, block); passed++) {
      block += HConstants.HFILEBLOCK_HEADER_SIZE + Bytes.toInt(bytes, block + SIZE_IN_HEADER);
    }
    bytes[block + offsetInBlock] ^= 0x70;
    Files.write(file, bytes);
    return local;
  }

  private static boolean isData(byte[] file, int block) throws IOException {
    return BlockType.parse(file, block, BlockType.MAGIC_LENGTH).isData();
  }

  private static void assertOnlyThatBlockIsLost(LocalRegion local) throws IOException {
    assertEquals(0, local.files().get(0).getRefCount(), "the file is still pinned");
    Query rest = Grid.query().range(bound(Grid.key(ROWS - 100), true), null);
    assertEquals(100, rest.askEndpoint(local.region()).rowsFromFiles());
  }
}
