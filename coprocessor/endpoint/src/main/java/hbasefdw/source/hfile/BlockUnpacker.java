package hbasefdw.source.hfile;

import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.io.ByteBuffInputStream;
import org.apache.hadoop.hbase.io.compress.CanReinit;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.crypto.Encryption;
import org.apache.hadoop.hbase.io.hfile.HFileBlock;
import org.apache.hadoop.hbase.io.hfile.HFileContext;
import org.apache.hadoop.hbase.nio.ByteBuff;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.compress.BlockDecompressorStream;
import org.apache.hadoop.io.compress.Decompressor;

/**
 * Decompresses a block straight into an array, with the server's own codec. HBase makes a buffer of
 * 256 KB for each block and copies the outcome a kilobyte at a time, which costs more than the fast
 * codecs do themselves.
 */
final class BlockUnpacker {
  private BlockUnpacker() {}

  /** Every codec for these two algorithms writes the format of Hadoop's block streams. */
  static boolean knows(HFileContext file) {
    return file.getEncryptionContext() == Encryption.Context.NONE
        && (file.getCompression() == Compression.Algorithm.SNAPPY
            || file.getCompression() == Compression.Algorithm.LZ4);
  }

  /** Puts the contents where they would be behind the header. */
  static void unpack(HFileBlock packed, Configuration family, byte[] target) throws IOException {
    Compression.Algorithm algorithm = packed.getHFileContext().getCompression();
    ByteBuff contents = packed.getBufferWithoutHeader();
    Decompressor decompressor = algorithm.getDecompressor();
    try {
      if (decompressor instanceof CanReinit) {
        ((CanReinit) decompressor).reinit(family);
      }
      try (InputStream stream =
          new BlockDecompressorStream(
              new ByteBuffInputStream(contents), decompressor, contents.remaining())) {
        IOUtils.readFully(
            stream, target, packed.headerSize(), packed.getUncompressedSizeWithoutHeader());
      }
    } finally {
      algorithm.returnDecompressor(decompressor);
    }
  }
}
