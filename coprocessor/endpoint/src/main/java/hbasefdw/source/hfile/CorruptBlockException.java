package hbasefdw.source.hfile;

import org.apache.hadoop.hbase.DoNotRetryIOException;

/** A block claims an impossible size. The scanner gets no try: it would allocate that much. */
public final class CorruptBlockException extends DoNotRetryIOException {
  private static final long serialVersionUID = 1L;

  CorruptBlockException(Object file, long offset, int size) {
    super(
        String.format(
            "store file %s is corrupt: the block at offset %d claims %d bytes, more than the file"
                + " has; check it with \"hbase hfile\"",
            file, offset, size));
  }
}
