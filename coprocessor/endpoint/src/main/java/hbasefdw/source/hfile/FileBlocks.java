package hbasefdw.source.hfile;

import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.BlockCacheKey;
import org.apache.hadoop.hbase.io.hfile.BlockType;
import org.apache.hadoop.hbase.io.hfile.BlockType.BlockCategory;
import org.apache.hadoop.hbase.io.hfile.BlockWithScanInfo;
import org.apache.hadoop.hbase.io.hfile.Cacheable;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileBlock;
import org.apache.hadoop.hbase.nio.ByteBuff;
import org.apache.hadoop.hbase.regionserver.KeyValueScanner;
import org.apache.hadoop.hbase.regionserver.StoreFileReader;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The data blocks of one store file, going forward. They come from HBase's own reader, so its
 * checksums, decompression, decryption and block cache apply. No block stays pinned: one in shared
 * memory is copied. Snappy and LZ4 blocks that are not to be cached go through {@link
 * BlockUnpacker}. After a split, a daughter's file has all of the parent's blocks.
 */
public final class FileBlocks {
  public static final long NOT_BULK_LOADED = Long.MIN_VALUE;

  private static final int UNKNOWN_SIZE = -1;

  /**
   * After each run of so many blocks it looks whether the next is cached. If not, it reads on
   * through a stream, which is several times faster than positional reads but has to be opened.
   */
  private static final int BLOCKS_PER_LOOK = 8;

  private final PinnedStore store;
  private final StoreFileReader pinned;
  private final HFile.Reader file;
  private final boolean cacheBlocks;
  private final long bulkLoadSequence;

  /** Whether blocks that the cache lacks would neither go there nor need HBase to unpack them. */
  private final boolean mayUnpack;

  private HFile.Reader stream;
  private boolean streams;
  private int blocksSinceSeek;

  private byte[] copy = new byte[0];
  private byte[] data;
  private int start;
  private int end;

  /** Of the current block, in the file; negative before the first. */
  private long offset = -1;

  private long nextOffset;
  private int nextSize = UNKNOWN_SIZE;

  /** The index's row for the block after the current one, if known. */
  private byte[] nextBlockRow;

  FileBlocks(PinnedStore store, StoreFileReader reader, boolean cacheBlocks) throws IOException {
    this.store = store;
    this.pinned = reader;
    this.file = reader.getHFileReader();
    this.cacheBlocks = cacheBlocks;
    boolean caches =
        cacheBlocks && store.store().getCacheConfig().shouldCacheBlockOnRead(BlockCategory.DATA);
    this.mayUnpack = !caches && BlockUnpacker.knows(file.getFileContext());
    this.bulkLoadSequence =
        reader.isBulkLoaded() && !PrivateApi.keepsSequences(reader)
            ? reader.getSequenceID()
            : NOT_BULK_LOADED;
    this.nextOffset = file.getTrailer().getFirstDataBlockOffset();
  }

  public DataBlockEncoding encoding() {
    return file.getDataBlockEncoding();
  }

  public boolean hasTags() {
    return file.getFileContext().isIncludesTags();
  }

  public boolean hasCompressedTags() {
    return hasTags() && file.getFileContext().isCompressTags();
  }

  public boolean hasSequences() {
    return file.getFileContext().isIncludesMvcc();
  }

  /** The sequence number that stands in for that of every cell, or {@link #NOT_BULK_LOADED}. */
  public long bulkLoadSequence() {
    return bulkLoadSequence;
  }

  /** Holds the current block's header, and its contents from {@link #start} to {@link #end}. */
  public byte[] data() {
    return data;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  /** Skips ahead to the block in which a row would start. Returns whether the block changed. */
  public boolean seek(byte[] row) throws IOException {
    return (nextBlockRow == null || Bytes.compareTo(row, nextBlockRow) > 0)
        && seek(PrivateCellUtil.createFirstOnRow(row));
  }

  /** The same for any key. */
  public boolean seek(Cell key) throws IOException {
    if (isAtLastBlock()) {
      return false;
    }
    BlockWithScanInfo found = PrivateApi.findDataBlock(file, key, cacheBlocks);
    if (found == null) {
      return offset < 0 && next();
    }
    HFileBlock block = found.getHFileBlock();
    try {
      long foundOffset = PrivateApi.offset(block);
      boolean ahead = foundOffset > offset;
      if (ahead) {
        enter(block, foundOffset, /* isPacked= */ false);
        blocksSinceSeek = 0;
        streams = false;
      }
      Cell nextKey = found.getNextIndexedKey();
      if (foundOffset == offset && nextKey != KeyValueScanner.NO_NEXT_INDEXED_KEY) {
        nextBlockRow = CellUtil.cloneRow(nextKey);
      }
      return ahead;
    } finally {
      block.release();
    }
  }

  /** Moves to the next data block, if there is one. Index and Bloom blocks lie in between. */
  public boolean next() throws IOException {
    while (nextOffset <= file.getTrailer().getLastDataBlockOffset()) {
      if (nextSize > file.length() - nextOffset) {
        throw new CorruptBlockException(file.getPath(), nextOffset, nextSize);
      }
      if (++blocksSinceSeek % BLOCKS_PER_LOOK == 0) {
        streams = !isCached(nextOffset) && openStream();
      }
      boolean isPacked = streams && mayUnpack;
      HFileBlock block = isPacked ? PrivateApi.readPacked(stream, nextOffset, nextSize) : read();
      try {
        if (block.getBlockType().isData()) {
          enter(block, nextOffset, isPacked);
          return true;
        }
        pass(block, nextOffset);
      } finally {
        block.release();
      }
    }
    return false;
  }

  private HFileBlock read() throws IOException {
    return (streams ? stream : file)
        .readBlock(
            nextOffset,
            nextSize,
            cacheBlocks,
            /* pread= */ !streams,
            /* isCompaction= */ false,
            /* updateCacheMetrics= */ true,
            /* expectedBlockType= */ null,
            encoding());
  }

  private boolean openStream() throws IOException {
    if (stream == null) {
      stream = store.openStream(pinned);
    }
    return stream != null;
  }

  private boolean isCached(long blockOffset) {
    BlockCacheKey key = new BlockCacheKey(file.getName(), blockOffset);
    Optional<Cacheable> block =
        store
            .store()
            .getCacheConfig()
            .getBlockCache()
            .map(
                cache ->
                    cache.getBlock(
                        key,
                        /* caching= */ false,
                        /* repeat= */ true,
                        /* updateCacheMetrics= */ false));
    block.ifPresent(Cacheable::release);
    return block.isPresent();
  }

  private boolean isAtLastBlock() {
    return offset == file.getTrailer().getLastDataBlockOffset();
  }

  private void enter(HFileBlock block, long blockOffset, boolean isPacked) throws IOException {
    ByteBuff buffer = block.getBufferReadOnly();
    int size = block.getUncompressedSizeWithoutHeader();
    if (size < 0 || size > file.getTrailer().getTotalUncompressedBytes()) {
      throw new CorruptBlockException(file.getPath(), blockOffset, size);
    }
    int length = block.headerSize() + size;
    int base = 0;
    if (isPacked) {
      data = copyOfLength(length);
      BlockUnpacker.unpack(block, store.store().getReadOnlyConfiguration(), data);
    } else if (block.isSharedMem() || !buffer.hasArray()) {
      data = copyOfLength(length);
      buffer.get(0, data, 0, length);
    } else {
      data = buffer.array();
      base = buffer.arrayOffset();
    }
    start = base + block.headerSize();
    end = base + length;
    // The decoders rely on this, since some of HBase's functions on arrays check no bounds.
    if (end > data.length || !hasEncodingOfFile(block)) {
      throw new IOException("unfamiliar block at offset " + blockOffset + " of " + file.getPath());
    }
    offset = blockOffset;
    nextBlockRow = null;
    pass(block, blockOffset);
  }

  private boolean hasEncodingOfFile(HFileBlock block) {
    return block.getBlockType() == BlockType.DATA
        ? encoding() == DataBlockEncoding.NONE
        : encoding() != DataBlockEncoding.NONE && Bytes.toShort(data, start) == encoding().getId();
  }

  private void pass(HFileBlock block, long blockOffset) throws IOException {
    nextOffset = blockOffset + block.getOnDiskSizeWithHeader();
    nextSize = PrivateApi.nextBlockSize(block);
  }

  private byte[] copyOfLength(int length) {
    if (copy.length < length) {
      copy = new byte[length + length / 8];
    }
    return copy;
  }
}
