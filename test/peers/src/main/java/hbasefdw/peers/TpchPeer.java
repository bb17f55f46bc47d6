package hbasefdw.peers;

import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Generates TPC-H's LINEITEM for the benchmark, with a bar between the values of a line. */
public final class TpchPeer {
  private record Output(String file, double scale) {}

  private TpchPeer() {}

  public static void main(String[] args) throws IOException {
    var lines = new JsonLines();
    lines.command("write_lineitem", Output.class, TpchPeer::writeLineItem);
    lines.serve();
  }

  private static void writeLineItem(Output output) throws IOException {
    try (Writer file = Files.newBufferedWriter(Path.of(output.file()))) {
      for (LineItem item : new LineItemGenerator(output.scale(), 1, 1)) {
        String line = item.toLine();
        file.append(line, 0, line.lastIndexOf('|')).append('\n');
      }
    }
  }
}
