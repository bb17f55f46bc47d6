package hbasefdw.source;

import hbasefdw.plan.Accumulator;
import hbasefdw.plan.Aggregate;
import hbasefdw.plan.Call;
import hbasefdw.plan.CellAddress;
import hbasefdw.plan.Codec;
import hbasefdw.plan.Column;
import hbasefdw.plan.Encoding;
import hbasefdw.plan.Expression;
import hbasefdw.plan.Function;
import hbasefdw.plan.Groups;
import hbasefdw.plan.Mapping;
import hbasefdw.plan.Page;
import hbasefdw.plan.Plan;
import hbasefdw.plan.SendRows;
import hbasefdw.plan.Type;
import hbasefdw.plan.Vector;
import hbasefdw.shaded.protobuf.ByteString;
import hbasefdw.testing.Query;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * One question about a table of (id, amount, label, fee), whose fee is in a family of its own. The
 * Endpoint answers it, and so does plain Java on the rows of HBase's scanner.
 */
final class Ledger {
  static final byte[] MAIN = Bytes.toBytes("d");
  static final byte[] SIDE = Bytes.toBytes("e");
  static final byte[] AMOUNT = Bytes.toBytes("amount");
  static final byte[] LABEL = Bytes.toBytes("label");
  static final byte[] FEE = Bytes.toBytes("fee");

  private static final int ID_COLUMN = 0;
  private static final int AMOUNT_COLUMN = 1;
  private static final int LABEL_COLUMN = 2;
  private static final int FEE_COLUMN = 3;

  /** What the pages add up to, and where their rows came from. */
  static final class Answer {
    final Map<String, Long> totals = new TreeMap<>();
    long rowsFromCache;
    long rowsRead;

    private void add(String name, long value) {
      totals.merge(name, value, Long::sum);
    }
  }

  final Query query = new Query().columnCache(true);

  /** If not null, only rows with a smaller amount pass. */
  Integer limit;

  boolean readsFees;
  boolean sendsRows;

  Answer askEndpoint(HRegion region) throws IOException {
    Answer answer = new Answer();
    for (Page page : query.pages(region, plan())) {
      if (page.getScannerReason() == Page.ScannerReason.UNREADABLE_BLOCK) {
        throw new AssertionError("the scanner covered up for " + page.getScannerDetail());
      }
      answer.rowsFromCache += page.getRowsFromCache();
      answer.rowsRead +=
          page.getRowsFromCache() + page.getRowsFromFiles() + page.getRowsFromScanner();
      addGroups(page.getGroups(), answer);
      List<byte[]> keys = Query.split(page.getRows().getKeys());
      List<List<byte[]>> cells = new ArrayList<>();
      page.getRows().getCellsList().forEach(column -> cells.add(Query.split(column)));
      for (int row = 0; row < keys.size(); row++) {
        byte[] fee = readsFees ? cells.get(2).get(row) : null;
        addRow(keys.get(row), cells.get(0).get(row), cells.get(1).get(row), fee, answer);
      }
    }
    return answer;
  }

  Answer askScanner(HRegion region) throws IOException {
    Answer answer = new Answer();
    Scan scan = new Scan().setCacheBlocks(false).addFamily(MAIN);
    for (Result row : query.scanRanges(region, readsFees ? scan.addFamily(SIDE) : scan)) {
      answer.rowsRead++;
      byte[] amount = row.getValue(MAIN, AMOUNT);
      addRow(row.getRow(), amount, row.getValue(MAIN, LABEL), row.getValue(SIDE, FEE), answer);
    }
    return answer;
  }

  private void addRow(byte[] key, byte[] amount, byte[] label, byte[] fee, Answer answer) {
    if (amount != null && amount.length != Integer.BYTES && (limit != null || !sendsRows)) {
      answer.add("undecodable " + Query.show(key), 1);
    } else if (limit != null && (amount == null || Bytes.toInt(amount) >= limit)) {
      return;
    } else if (sendsRows) {
      answer.add(Query.show(key) + Query.show(amount) + Query.show(label) + Query.show(fee), 1);
    } else {
      addGroup(label, new long[] {1, orZero(key), orZero(amount), orZero(fee)}, answer);
    }
  }

  private static int orZero(byte[] number) {
    return number == null ? 0 : Bytes.toInt(number);
  }

  private static void addGroups(Groups groups, Answer answer) {
    for (int group = 0; group < groups.getCount(); group++) {
      Vector labels = groups.getKeys(0);
      boolean isNull = !labels.getNulls().isEmpty() && labels.getNulls().byteAt(group) != 0;
      long[] totals = {groups.getStates(0).getCounts(group), 0, 0, 0};
      for (int i = 1; i < groups.getStatesCount(); i++) {
        totals[i] = groups.getStates(i).getValues(0).getIntegers(group);
      }
      addGroup(isNull ? null : Query.split(labels.getStrings()).get(group), totals, answer);
    }
  }

  private static void addGroup(byte[] label, long[] totals, Answer answer) {
    String[] names = {"rows ", "ids ", "amounts ", "fees "};
    for (int i = 0; i < names.length; i++) {
      answer.add(names[i] + Query.show(label), totals[i]);
    }
  }

  private Plan plan() {
    Plan.Builder plan = Plan.newBuilder().setMapping(mapping());
    if (limit != null) {
      Expression.Builder constant =
          typed(Type.Kind.INT4).setConstant(Vector.newBuilder().addIntegers(limit));
      plan.addConditions(
          typed(Type.Kind.BOOLEAN)
              .setCall(
                  Call.newBuilder()
                      .setFunction(Function.LESS)
                      .addArguments(typed(Type.Kind.INT4).setColumn(AMOUNT_COLUMN))
                      .addArguments(constant)));
    }
    if (sendsRows) {
      return plan.setSendRows(SendRows.getDefaultInstance()).build();
    }
    Aggregate.Builder groups =
        Aggregate.newBuilder()
            .addKeys(typed(Type.Kind.TEXT).setColumn(LABEL_COLUMN))
            .addAccumulators(Accumulator.newBuilder().setKind(Accumulator.Kind.COUNT))
            .addAccumulators(sum(ID_COLUMN))
            .addAccumulators(sum(AMOUNT_COLUMN));
    return plan.setAggregate(readsFees ? groups.addAccumulators(sum(FEE_COLUMN)) : groups).build();
  }

  private Mapping.Builder mapping() {
    Mapping.Builder mapping =
        Mapping.newBuilder()
            .addFamilies(ByteString.copyFrom(MAIN))
            .addCells(cell(MAIN, AMOUNT))
            .addCells(cell(MAIN, LABEL))
            .addColumns(column(Type.Kind.INT4, Codec.Form.INT32).setWholeKey(true))
            .addColumns(column(Type.Kind.INT4, Codec.Form.INT32).setCell(0))
            .addColumns(column(Type.Kind.TEXT, Codec.Form.TEXT).setCell(1));
    if (readsFees) {
      mapping
          .addFamilies(ByteString.copyFrom(SIDE))
          .addCells(cell(SIDE, FEE))
          .addColumns(column(Type.Kind.INT4, Codec.Form.INT32).setCell(2));
    }
    return mapping;
  }

  private static CellAddress.Builder cell(byte[] family, byte[] qualifier) {
    return CellAddress.newBuilder()
        .setFamily(ByteString.copyFrom(family))
        .setQualifier(ByteString.copyFrom(qualifier));
  }

  private static Column.Builder column(Type.Kind kind, Codec.Form form) {
    return Column.newBuilder()
        .setType(Type.newBuilder().setKind(kind))
        .setCodec(Codec.newBuilder().setEncoding(Encoding.ENCODING_BINARY).setForm(form));
  }

  private static Accumulator.Builder sum(int column) {
    return Accumulator.newBuilder()
        .setKind(Accumulator.Kind.EXACT_SUM)
        .setArgument(typed(Type.Kind.INT4).setColumn(column));
  }

  private static Expression.Builder typed(Type.Kind kind) {
    return Expression.newBuilder().setType(Type.newBuilder().setKind(kind));
  }
}
