package hbasefdw.testing;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Local files, without Hadoop's checksum files and the chmod process it would start for each. */
public final class QuickFileSystem extends RawLocalFileSystem {
  /** Goes back to Hadoop's own. */
  public static void turnOff(Configuration settings) {
    settings.setClass("fs.file.impl", LocalFileSystem.class, FileSystem.class);
  }

  @Override
  public void setPermission(Path path, FsPermission permission) {}
}
