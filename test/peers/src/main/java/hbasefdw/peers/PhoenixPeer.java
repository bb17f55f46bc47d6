package hbasefdw.peers;

import java.io.IOException;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Apache Phoenix's JDBC client, for tests and the benchmark. Its one argument is the JDBC URL. */
public final class PhoenixPeer {
  private static final int BATCH_ROWS = 2000;

  private record Sql(String sql) {}

  private record Sessions(String sql, int count) {}

  private record Copy(String sourceUrl, String select, String update) {}

  private record Prepared(String sql, List<String> types, List<List<Object>> rows) {}

  private record Lookup(String sql, List<String> types, List<Object> values) {}

  private interface Printer {
    Object print(Object value) throws SQLException;
  }

  private final Connection phoenix;
  private final Map<String, PreparedStatement> lookups = new HashMap<>();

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
      lines.query("look_up", Lookup.class, peer::lookUp);
      lines.query("run", Prepared.class, peer::run);
      lines.command("keep_querying", Sessions.class, sessions -> keepQuerying(args[0], sessions));
      lines.serve();
    }
  }

  /** They go on until this process ends, which a failure of any brings about. */
  private static void keepQuerying(String url, Sessions sessions) {
    for (int i = 0; i < sessions.count(); i++) {
      Runnable session =
          () -> {
            try (Connection connection = DriverManager.getConnection(url)) {
              while (!connection.isClosed()) {
                new PhoenixPeer(connection).query(new Sql(sessions.sql()));
              }
            } catch (SQLException e) {
              System.err.println(e);
              Runtime.getRuntime().halt(1);
            }
          };
      new Thread(session).start();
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
        PreparedStatement update = phoenix.prepareStatement(copy.update())) {
      source.setAutoCommit(false); // Otherwise the driver fetches every row at once.
      select.setFetchSize(BATCH_ROWS);
      ResultSet rows = select.executeQuery(copy.select());
      int columns = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        for (int column = 1; column <= columns; column++) {
          // A key of type DATE is equal to no TIMESTAMP parameter.
          Object value = rows.getObject(column);
          update.setObject(column, value instanceof Timestamp at ? new Date(at.getTime()) : value);
        }
        update.executeUpdate();
        if (rows.getRow() % BATCH_ROWS == 0) {
          phoenix.commit();
        }
      }
      phoenix.commit();
    }
  }

  private TimedAnswer query(Sql query) throws SQLException {
    long start = System.nanoTime();
    try (Statement statement = phoenix.createStatement()) {
      return TimedAnswer.since(start, read(statement.executeQuery(query.sql()), value -> value));
    }
  }

  /** Prepares each statement only once. */
  private TimedAnswer lookUp(Lookup lookup) throws SQLException {
    PreparedStatement statement = lookups.get(lookup.sql());
    if (statement == null) {
      statement = phoenix.prepareStatement(lookup.sql());
      lookups.put(lookup.sql(), statement);
    }
    bind(statement, lookup.types(), lookup.values());
    long start = System.nanoTime();
    return TimedAnswer.since(start, read(statement.executeQuery(), value -> value));
  }

  private void bind(PreparedStatement statement, List<String> types, List<Object> values)
      throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, PhoenixValues.parse(phoenix, types.get(i), values.get(i)));
    }
  }

  /** Runs the statement once for each row of parameters, commits, and returns all the results. */
  private List<List<Object>> run(Prepared prepared) throws SQLException {
    List<List<Object>> results = new ArrayList<>();
    try (PreparedStatement statement = phoenix.prepareStatement(prepared.sql())) {
      for (List<Object> row : prepared.rows()) {
        bind(statement, prepared.types(), row);
        if (statement.execute()) {
          results.addAll(read(statement.getResultSet(), PhoenixValues::print));
        }
      }
    }
    phoenix.commit();
    return results;
  }

  private static List<List<Object>> read(ResultSet result, Printer printer) throws SQLException {
    List<List<Object>> rows = new ArrayList<>();
    try (result) {
      int columns = result.getMetaData().getColumnCount();
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int column = 1; column <= columns; column++) {
          row.add(printer.print(result.getObject(column)));
        }
        rows.add(row);
      }
    }
    return rows;
  }
}
