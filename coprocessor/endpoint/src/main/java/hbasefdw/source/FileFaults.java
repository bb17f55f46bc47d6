package hbasefdw.source;

import hbasefdw.page.LargeRowException;
import hbasefdw.page.ScannerReason;
import hbasefdw.source.hfile.CorruptBlockException;
import hbasefdw.source.hfile.PrivateApi;
import java.io.IOException;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.apache.hadoop.hbase.ipc.CallerDisconnectedException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whatever goes wrong in reading files without the scanner, the scanner gets the next try. */
final class FileFaults {
  private static final Logger LOG = LoggerFactory.getLogger(FileFaults.class);

  /** It must give nothing to the task, since its rows may be read again. */
  interface Reading<T> {
    T run() throws IOException;
  }

  private FileFaults() {}

  static <T> T leaveToScanner(RegionRead read, Reading<T> reading) throws IOException {
    try {
      return reading.run();
    } catch (ScannerNeededException
        | NotServingRegionException
        | CallerDisconnectedException
        | LargeRowException
        | CorruptBlockException e) {
      throw e;
    } catch (LinkageError e) {
      PrivateApi.reject(e);
      throw new ScannerNeededException(ScannerReason.HBASE_VERSION, e.toString());
    } catch (IOException | RuntimeException e) {
      LOG.warn("hbase_fdw could not read the files of {}; using the scanner", read.region, e);
      throw new ScannerNeededException(ScannerReason.UNREADABLE_BLOCK, e.getClass().getName());
    }
  }
}
