package hbasefdw.source.hfile;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.BlockWithScanInfo;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileBlock;
import org.apache.hadoop.hbase.regionserver.StoreFileReader;
import org.apache.hadoop.hbase.regionserver.StoreFileScanner;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether HBase's private classes are the expected ones, and the methods that they hide. */
public final class PrivateApi {
  private static final Logger LOG = LoggerFactory.getLogger(PrivateApi.class);
  private static final AtomicReference<String> MISMATCH = new AtomicReference<>();

  private static Method scannerReader;
  private static Method keepsSequences;
  private static Method findDataBlock;
  private static Method blockOffset;
  private static Method nextBlockSize;
  private static Method readPacked;

  static {
    try {
      scannerReader = accessible(StoreFileScanner.class.getDeclaredMethod("getReader"));
      keepsSequences = accessible(StoreFileReader.class.getDeclaredMethod("isSkipResetSeqId"));
      blockOffset = accessible(HFileBlock.class.getDeclaredMethod("getOffset"));
      nextBlockSize = accessible(HFileBlock.class.getDeclaredMethod("getNextBlockOnDiskSize"));
      Class<?> disk = HFile.Reader.class.getMethod("getUncachedBlockReader").getReturnType();
      readPacked =
          accessible(
              disk.getMethod(
                  "readBlockData",
                  long.class,
                  long.class,
                  boolean.class,
                  boolean.class,
                  boolean.class));
      Class<?> index = HFile.Reader.class.getMethod("getDataBlockIndexReader").getReturnType();
      findDataBlock =
          accessible(
              index.getMethod(
                  "loadDataBlockWithScanInfo",
                  Cell.class,
                  HFileBlock.class,
                  boolean.class,
                  boolean.class,
                  boolean.class,
                  DataBlockEncoding.class,
                  HFile.CachingBlockReader.class));
    } catch (NoSuchMethodException | RuntimeException | LinkageError e) {
      reject(e);
    }
  }

  private PrivateApi() {}

  /** Returns what is not as expected, or null if nothing has been found to be. */
  public static String mismatch() {
    return MISMATCH.get();
  }

  /** Gives up on the private classes for as long as this jar is loaded. */
  public static void reject(Throwable cause) {
    if (MISMATCH.compareAndSet(null, cause.toString())) {
      LOG.warn("hbase_fdw cannot read files in this HBase, and will scan instead: {}", mismatch());
    }
  }

  static StoreFileReader reader(StoreFileScanner scanner) throws IOException {
    return (StoreFileReader) invoke(scannerReader, scanner);
  }

  /** Whether the cells of a bulk-loaded file keep their own sequence numbers. */
  static boolean keepsSequences(StoreFileReader reader) throws IOException {
    return (Boolean) invoke(keepsSequences, reader);
  }

  static long offset(HFileBlock block) throws IOException {
    return (Long) invoke(blockOffset, block);
  }

  /** With the header. It comes from that header, which no checksum has yet covered, or is -1. */
  static int nextBlockSize(HFileBlock block) throws IOException {
    return (Integer) invoke(nextBlockSize, block);
  }

  /**
   * Reads a block from a stream and checks it, but leaves it compressed. The caller releases it.
   */
  static HFileBlock readPacked(HFile.Reader stream, long offset, long size) throws IOException {
    Object disk = stream.getUncachedBlockReader();
    boolean positional = false;
    boolean updateMetrics = true;
    boolean intoHeap = true;
    return (HFileBlock) invoke(readPacked, disk, offset, size, positional, updateMetrics, intoHeap);
  }

  /** Returns null if the key comes before the file's first. The caller releases the block. */
  static BlockWithScanInfo findDataBlock(HFile.Reader file, Cell key, boolean cacheBlocks)
      throws IOException {
    return findDataBlock(file, key, cacheBlocks, file);
  }

  static BlockWithScanInfo findDataBlock(
      HFile.Reader file, Cell key, boolean cacheBlocks, HFile.CachingBlockReader blocks)
      throws IOException {
    Object index = file.getDataBlockIndexReader();
    DataBlockEncoding encoding = file.getDataBlockEncoding();
    return (BlockWithScanInfo)
        invoke(findDataBlock, index, key, null, cacheBlocks, true, false, encoding, blocks);
  }

  /** Only cuts need these, so the file reader does not depend on their being there. */
  static List<Cell> rootKeys(HFile.Reader file) throws IOException {
    Object index = file.getDataBlockIndexReader();
    try {
      Method rootKey = accessible(index.getClass().getMethod("getRootBlockKey", int.class));
      List<Cell> keys = new ArrayList<>();
      for (int i = 0; i < file.getTrailer().getDataIndexCount(); i++) {
        keys.add((Cell) invoke(rootKey, index, i));
      }
      return keys;
    } catch (NoSuchMethodException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private static Method accessible(Method method) {
    method.setAccessible(true);
    return method;
  }

  private static Object invoke(Method method, Object target, Object... arguments)
      throws IOException {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw new IOException(e.getCause());
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
