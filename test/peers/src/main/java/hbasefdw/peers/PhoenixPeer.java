package hbasefdw.peers;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Objects;

/** Apache Phoenix's JDBC client, for the benchmark. Its one argument is the JDBC URL. */
public final class PhoenixPeer {
  private static final int BATCH_ROWS = 2000;

  private record Sql(String sql) {}

  private record Copy(String sourceUrl, String select, String upsert) {}

  private final Connection phoenix;

  private PhoenixPeer(Connection phoenix) {
    this.phoenix = phoenix;
  }

  public static void main(String[] args) throws IOException, SQLException {
    try (Connection connection = DriverManager.getConnection(args[0])) {
      var peer = new PhoenixPeer(connection);
      var lines = new JsonLines();
      lines.command("execute", Sql.class, peer::execute);
      lines.command("copy", Copy.class, peer::copy);
      lines.query("query", Sql.class, peer::query);
      lines.serve();
    }
  }

  private void execute(Sql command) throws SQLException {
    try (Statement statement = phoenix.createStatement()) {
      statement.execute(command.sql());
    }
  }

  private void copy(Copy copy) throws SQLException {
    try (Connection source = DriverManager.getConnection(copy.sourceUrl());
        Statement select = source.createStatement();
        PreparedStatement upsert = phoenix.prepareStatement(copy.upsert())) {
      source.setAutoCommit(false); // Otherwise the driver fetches every row at once.
      select.setFetchSize(BATCH_ROWS);
      ResultSet rows = select.executeQuery(copy.select());
      int columns = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        for (int column = 1; column <= columns; column++) {
          upsert.setObject(column, rows.getObject(column));
        }
        upsert.executeUpdate();
        if (rows.getRow() % BATCH_ROWS == 0) {
          phoenix.commit();
        }
      }
      phoenix.commit();
    }
  }

  private TimedAnswer query(Sql query) throws SQLException {
    long start = System.nanoTime();
    List<List<String>> rows = new ArrayList<>();
    try (Statement statement = phoenix.createStatement();
        ResultSet result = statement.executeQuery(query.sql())) {
      int columns = result.getMetaData().getColumnCount();
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int column = 1; column <= columns; column++) {
          row.add(asText(result.getObject(column)));
        }
        rows.add(row);
      }
    }
    return TimedAnswer.since(start, rows);
  }

  private static String asText(Object value) {
    if (value instanceof Date time) {
      @SuppressWarnings("JavaUtilDate") // java.sql.Date refuses toInstant().
      long millis = time.getTime();
      return Instant.ofEpochMilli(millis).toString();
    }
    return Objects.toString(value, null);
  }
}
