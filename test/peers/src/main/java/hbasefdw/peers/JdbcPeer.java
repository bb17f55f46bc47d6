package hbasefdw.peers;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** PostgreSQL's JDBC driver, as a BI tool uses it. Its one argument is the URL. */
public final class JdbcPeer {
  private record Table(String schema, String table) {}

  private record Query(String sql, List<Integer> values) {}

  private final Connection connection;

  private JdbcPeer(Connection connection) {
    this.connection = connection;
  }

  public static void main(String[] args) throws IOException, SQLException {
    try (Connection connection = DriverManager.getConnection(args[0]);
        Statement settings = connection.createStatement()) {
      settings.execute("SET hbase_fdw.pushdown = require");
      connection.setAutoCommit(false); // Otherwise the driver uses no cursor.
      var peer = new JdbcPeer(connection);
      var lines = new JsonLines();
      lines.query("columns", Table.class, peer::columns);
      lines.query("run_prepared", Query.class, peer::runPrepared);
      lines.query("stream", Query.class, peer::stream);
      lines.query("cancel", Query.class, peer::cancel);
      lines.serve();
    }
  }

  private List<Object> columns(Table table) throws SQLException {
    return column(connection.getMetaData().getColumns(null, table.schema(), table.table(), "%"), 4);
  }

  private List<Object> runPrepared(Query query) throws SQLException {
    List<Object> answers = new ArrayList<>();
    try (PreparedStatement statement = connection.prepareStatement(query.sql())) {
      for (int value : query.values()) {
        statement.setInt(1, value);
        answers.addAll(column(statement.executeQuery(), 1));
      }
    }
    return answers;
  }

  private List<Object> stream(Query query) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(7);
      return column(statement.executeQuery(query.sql()), 1);
    }
  }

  /** Returns the SQLSTATE, or null if the query ends by itself. */
  private String cancel(Query query) {
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(1);
      statement.execute(query.sql());
      return null;
    } catch (SQLException e) {
      return e.getSQLState();
    }
  }

  private static List<Object> column(ResultSet rows, int number) throws SQLException {
    List<Object> values = new ArrayList<>();
    try (rows) {
      while (rows.next()) {
        values.add(rows.getObject(number));
      }
    }
    return values;
  }
}
