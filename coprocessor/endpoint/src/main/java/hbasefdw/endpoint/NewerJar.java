package hbasefdw.endpoint;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.CoprocessorDescriptor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.util.CoprocessorClassLoader;
import org.apache.hadoop.io.MD5Hash;

/**
 * Tells whether the jar's file has been replaced. HBase goes on running its copy of the old one.
 */
final class NewerJar {
  private NewerJar() {}

  /** Returns the digest of the file that the table names, or "" if that is what runs. */
  static String digest(RegionCoprocessorEnvironment environment) throws IOException {
    if (!(NewerJar.class.getClassLoader() instanceof CoprocessorClassLoader)) {
      return "";
    }
    URL copy = NewerJar.class.getProtectionDomain().getCodeSource().getLocation();
    for (CoprocessorDescriptor named :
        environment.getRegion().getTableDescriptor().getCoprocessorDescriptors()) {
      if (named.getClassName().equals(HBaseFdwCoprocessor.class.getName())
          && named.getJarPath().isPresent()) {
        Path pattern = new Path(named.getJarPath().get());
        FileSystem files = pattern.getFileSystem(environment.getConfiguration());
        FileStatus[] found = files.globStatus(pattern);
        if (found != null && found.length == 1 && found[0].isFile()) {
          String digest = digest(files.open(found[0].getPath()));
          return digest.equals(digest(copy.openStream())) ? "" : digest;
        }
      }
    }
    return "";
  }

  private static String digest(InputStream file) throws IOException {
    try (InputStream bytes = file) {
      return MD5Hash.digest(bytes).toString();
    }
  }
}
