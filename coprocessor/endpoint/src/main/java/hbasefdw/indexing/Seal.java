package hbasefdw.indexing;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Properties;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.io.HFileLink;
import org.apache.hadoop.hbase.regionserver.StoreFileInfo;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.CommonFSUtils;
import org.apache.hadoop.hbase.util.MD5Hash;
import org.apache.hadoop.hbase.wal.WALSplitUtil;

/**
 * A file in a region's directory that says which indexes have seen all its writes.
 *
 * <p>HBase records a sequence number whenever a region opens or closes. The seal repeats it, so it
 * no longer matches once the region has been open without the observer. After a clean close it also
 * names the store files, which a restored snapshot replaces.
 */
final class Seal {
  /** Opening changes both: it archives the compacted files that a scanner held at the close. */
  static final class BeforeOpening {
    private final long sequence;
    private final String files;

    private BeforeOpening(long sequence, String files) {
      this.sequence = sequence;
      this.files = files;
    }
  }

  private static final String FILE_NAME = ".hbase_fdw.indexes";
  private static final String INDEXES = "indexes";
  private static final String SEQUENCE = "sequence";
  private static final String FILES = "files";
  private static final String STILL_OPEN = "open";
  private static final String PROPERTY_COUNT = "properties";

  private final Configuration settings;
  private final TableDescriptor table;
  private final String region;
  private final Path directory;
  private final FileSystem files;

  Seal(Configuration settings, TableDescriptor table, String encodedRegionName) throws IOException {
    this.settings = settings;
    this.table = table;
    region = encodedRegionName;
    Path root = CommonFSUtils.getRootDir(settings);
    directory = CommonFSUtils.getRegionDir(root, table.getTableName(), region);
    files = directory.getFileSystem(settings);
  }

  BeforeOpening beforeOpening() throws IOException {
    return new BeforeOpening(recordedSequence(), digest(storeFiles()));
  }

  private long recordedSequence() throws IOException {
    return WALSplitUtil.getMaxRegionSequenceId(
        CommonFSUtils.getWALFileSystem(settings),
        CommonFSUtils.getWALRegionDir(settings, table.getTableName(), region));
  }

  /** Returns those of the indexes that are whole, for a region that has just replayed its log. */
  Set<Long> whole(Set<Long> indexes, BeforeOpening before) throws IOException {
    Set<Long> whole = new HashSet<>(indexes);
    SortedSet<String> storeFiles = storeFiles();
    Properties seal = read();
    if (seal != null && !storeFiles.isEmpty()) {
      boolean crashed = STILL_OPEN.equals(seal.getProperty(FILES));
      boolean matches =
          crashed
              ? hasSequence(seal, before.sequence)
              : hasSequence(seal, recordedSequence())
                  && before.files.equals(seal.getProperty(FILES));
      whole.retainAll(matches ? indexesOf(seal) : Collections.emptySet());
      return whole;
    }
    // A region that comes of a split or a merge has only its parents' files.
    for (String parent : storeFiles.stream().map(this::parentOf).collect(Collectors.toSet())) {
      whole.retainAll(
          parent.isEmpty() ? Collections.emptySet() : new Seal(settings, table, parent).bequest());
    }
    return whole;
  }

  void write(Set<Long> indexes, boolean isClosed) throws IOException {
    Properties seal = new Properties();
    seal.setProperty(
        INDEXES, indexes.stream().map(String::valueOf).collect(Collectors.joining(" ")));
    seal.setProperty(SEQUENCE, String.valueOf(recordedSequence()));
    seal.setProperty(FILES, isClosed ? digest(storeFiles()) : STILL_OPEN);
    seal.setProperty(PROPERTY_COUNT, String.valueOf(seal.size() + 1));
    try (OutputStream file = files.create(new Path(directory, FILE_NAME), true)) {
      seal.store(file, null);
    }
  }

  private Set<Long> bequest() throws IOException {
    Properties seal = read();
    return seal != null
            && !STILL_OPEN.equals(seal.getProperty(FILES))
            && hasSequence(seal, recordedSequence())
        ? indexesOf(seal)
        : Collections.emptySet();
  }

  /** Returns null if there is no seal. */
  private Properties read() throws IOException {
    Properties seal = new Properties();
    try (InputStream file = files.open(new Path(directory, FILE_NAME))) {
      seal.load(file);
    } catch (FileNotFoundException e) {
      return null;
    }
    boolean isComplete = String.valueOf(seal.size()).equals(seal.getProperty(PROPERTY_COUNT));
    return isComplete ? seal : new Properties();
  }

  private static boolean hasSequence(Properties seal, long sequence) {
    return String.valueOf(sequence).equals(seal.getProperty(SEQUENCE));
  }

  private static Set<Long> indexesOf(Properties seal) {
    return Arrays.stream(seal.getProperty(INDEXES).split(" ", -1))
        .filter(id -> !id.isEmpty())
        .map(Long::valueOf)
        .collect(Collectors.toSet());
  }

  private SortedSet<String> storeFiles() throws IOException {
    SortedSet<String> names = new TreeSet<>();
    for (ColumnFamilyDescriptor family : table.getColumnFamilies()) {
      FileStatus[] found =
          CommonFSUtils.listStatus(files, new Path(directory, family.getNameAsString()));
      for (FileStatus file : found == null ? new FileStatus[0] : found) {
        if (file.isFile()) {
          names.add(file.getPath().getName());
        }
      }
    }
    return names;
  }

  private static String digest(SortedSet<String> names) {
    return MD5Hash.getMD5AsHex(Bytes.toBytes(String.join("/", names)));
  }

  /** Returns the region of this table that a store file only points into, or else "". */
  private String parentOf(String file) {
    if (StoreFileInfo.isReference(file)) {
      return file.substring(file.lastIndexOf('.') + 1);
    }
    return HFileLink.isHFileLink(file)
            && HFileLink.getReferencedTableName(file).equals(table.getTableName())
        ? HFileLink.getReferencedRegionName(file)
        : "";
  }
}
