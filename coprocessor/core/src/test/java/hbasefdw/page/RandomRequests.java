package hbasefdw.page;

import static hbasefdw.page.RandomExpressions.pick;

import com.google.protobuf.ByteString;
import hbasefdw.plan.Accumulator;
import hbasefdw.plan.Aggregate;
import hbasefdw.plan.Bound;
import hbasefdw.plan.CellAddress.Part;
import hbasefdw.plan.Charset;
import hbasefdw.plan.Column;
import hbasefdw.plan.Encoding;
import hbasefdw.plan.IndexRequest;
import hbasefdw.plan.KeyPiece;
import hbasefdw.plan.Mapping;
import hbasefdw.plan.PageRequest;
import hbasefdw.plan.PieceRanges;
import hbasefdw.plan.Plan;
import hbasefdw.plan.Sample;
import hbasefdw.plan.Separators;
import hbasefdw.plan.Series;
import hbasefdw.plan.SortKey;
import hbasefdw.plan.TimeZone;
import hbasefdw.plan.TopN;
import hbasefdw.plan.Type.Kind;
import java.util.Collections;
import java.util.Random;

/** Requests that are mostly valid, with every layout and operation. */
@SuppressWarnings("LiteEnumValueOf") // The tables name their types; nothing is stored.
final class RandomRequests {
  private static final TimeZone ZONE = Plans.zone("Europe/Berlin");
  private static final ByteString FAMILY = ByteString.copyFromUtf8("d");

  /** Accumulators, and what they take. */
  private static final String[] ACCUMULATORS = {
    "COUNT|MIN|MAX BOOLEAN|INT8|FLOAT8|NUMERIC|TEXT|CHAR|DATE|TIMESTAMP|INTERVAL",
    "EXACT_SUM|EXACT_SQUARES INT4|INT8|NUMERIC",
    "FLOAT_SUM|FLOAT_MOMENTS|FLOAT_REGRESSION FLOAT4|FLOAT8",
    "BIT_AND|BIT_OR|BIT_XOR INT2|INT8",
    "INTERVAL_SUM INTERVAL",
  };

  private final Random random;
  private final RandomColumns columns;
  private final Mapping.Builder mapping = Mapping.newBuilder().addFamilies(FAMILY);
  private final RandomExpressions leaves;

  RandomRequests(Random random) {
    this.random = random;
    columns = new RandomColumns(random);
    leaves = new RandomExpressions(random, Collections.emptyList());
  }

  /** Once for each instance. */
  PageRequest.Builder build() {
    mapping.setOnErrorValue(random.nextInt(3)).addTimeZones(ZONE);
    mapping.addCharsets(Charset.newBuilder().addAllSingleBytes(Collections.nCopies(128, 0xe9)));
    if (random.nextInt(5) == 0) {
      mapSeries();
    } else {
      mapKey();
      mapCells();
    }
    int bytes = columns.rarely() ? random.nextInt(2000) : Pages.UNLIMITED;
    int rows = columns.rarely() ? random.nextInt(10) : Pages.UNLIMITED;
    PageRequest.Builder request = Pages.request(plan(), bytes, rows).setAllowColumnCache(true);
    if (columns.rarely()) {
      request.setRanges(0, range());
      request.setResumeAfter(
          hbasefdw.plan.CellPosition.newBuilder()
              .setFamily(FAMILY)
              .setQualifier(bytes())
              .setVersions(random.nextInt(3)));
    }
    return request.setReversed(!mapping.hasSeries() && columns.rarely());
  }

  private ByteString bytes() {
    return ByteString.copyFrom(columns.randomBytes());
  }

  private hbasefdw.plan.KeyRange.Builder range() {
    ByteString low = bytes();
    return hbasefdw.plan.KeyRange.newBuilder()
        .setLow(Bound.newBuilder().setRow(low).setInclusive(random.nextBoolean()))
        .setHigh(Bound.newBuilder().setRow(low.concat(bytes())).setInclusive(random.nextBoolean()));
  }

  private Column.Builder plainColumn(Kind kind, Encoding encoding) {
    return Column.newBuilder().setType(Plans.type(kind)).setCodec(Plans.codec(encoding, kind));
  }

  private Column.Builder column() {
    if (random.nextInt(15) == 0) {
      return columns.randomColumn();
    }
    Kind kind = leaves.anyKind();
    Column.Builder text = plainColumn(kind, Encoding.ENCODING_TEXT);
    if (columns.rarely()) {
      return text.setCodec(text.getCodec().toBuilder().setEncoding(Encoding.ENCODING_HIVE));
    }
    if (kind == Kind.BOOLEAN || random.nextInt(3) > 0) {
      return text;
    }
    Encoding packed = Encoding.valueOf("ENCODING_" + pick(random, "BINARY|ORDERED|PHOENIX"));
    return plainColumn(kind, packed);
  }

  private void mapKey() {
    ByteString zero = ByteString.copyFrom(new byte[1]);
    for (int piece = 0; random.nextBoolean(); piece++) {
      KeyPiece.Builder framing = KeyPiece.newBuilder().setWidth(random.nextInt(4));
      if (columns.rarely()) {
        framing.setOrdered(true);
      } else if (columns.rarely()) {
        framing.setSeparators(Separators.newBuilder().setAfterValue(zero).setAfterNull(zero));
      }
      mapping.addRowKey(framing).addColumns(column().clearElement().setKeyPiece(piece));
      if (framing.hasWidth() && framing.getWidth() == 0) {
        mapping.addRowKey(KeyPiece.newBuilder().setLiteral(zero));
        piece++;
      }
    }
    if (columns.rarely()) {
      mapping.addColumns(column().setWholeKey(true));
    }
  }

  private void addCell(hbasefdw.plan.CellAddress.Builder cell, Column.Builder column) {
    mapping.addColumns(column.setCell(mapping.getCellsCount())).addCells(cell);
  }

  private void mapCells() {
    if (columns.rarely()) {
      mapping.setCellVersions(1 + random.nextInt(3));
      for (Part part : new Part[] {Part.VALUE, Part.TIMESTAMP, Part.FAMILY, Part.QUALIFIER}) {
        addCell(hbasefdw.plan.CellAddress.newBuilder().setPart(part), column());
      }
      return;
    }
    for (int cell = random.nextInt(16); cell > 0; cell--) {
      addCell(
          hbasefdw.plan.CellAddress.newBuilder()
              .setFamily(FAMILY)
              .setQualifier(ByteString.copyFromUtf8("c" + cell))
              .setPart(random.nextInt(50) == 0 ? Part.MAP : Part.VALUE),
          column());
    }
  }

  private void mapSeries() {
    Series.Builder series =
        Series.newBuilder()
            .setSaltWidth(random.nextInt(2))
            .setMetricWidth(1)
            .setTagkWidth(1)
            .setTagvWidth(1)
            .setDuplicatesValue(random.nextInt(4))
            .setAnnotations(columns.rarely())
            .addTags(Series.Tag.newBuilder().setName(FAMILY).setUid(1));
    for (int kind = columns.rarely() ? 3 : 0; kind > 0; kind--) {
      series.addNamed(leaves.verdicts());
    }
    mapping.setSeries(series);
    for (String each :
        "METRIC INT8,TAG INT8,TAGS BYTEA,POINT_TIME TIMESTAMPTZ,POINT_VALUE FLOAT8,POINT_INTEGER INT8"
            .split(",", -1)) {
      String[] partAndKind = each.split(" ", -1);
      addCell(
          hbasefdw.plan.CellAddress.newBuilder()
              .setPart(Part.valueOf(partAndKind[0]))
              .setQualifier(partAndKind[0].equals("TAG") ? FAMILY : ByteString.EMPTY),
          plainColumn(Kind.valueOf(partAndKind[1]), Encoding.ENCODING_BINARY));
    }
  }

  private Plan.Builder plan() {
    Plan.Builder plan = Plans.table().setMapping(mapping).addTimeZones(ZONE);
    RandomExpressions expressions = new RandomExpressions(random, mapping.getColumnsList());
    while (random.nextInt(3) == 0) {
      plan.addConditions(expressions.of(Kind.BOOLEAN, depth()));
    }
    for (int piece = random.nextBoolean() ? mapping.getRowKeyCount() : 0; piece > 0; piece--) {
      PieceRanges.Builder ranges = PieceRanges.newBuilder();
      plan.addPieceRanges(random.nextBoolean() ? ranges.addRanges(range()) : ranges);
    }
    if (columns.rarely()) {
      plan.setCellRanges(hbasefdw.plan.CellRanges.newBuilder().addQualifiers(range()));
    }
    switch (pick(random, "groups|groups|groups|groups|top|top|rows|rows|sample|index")) {
      case "groups":
        return plan.setAggregate(aggregate(expressions));
      case "top":
        return plan.setTopN(topN(expressions));
      case "sample":
        return plan.setSample(Sample.newBuilder().setProbability(random.nextInt(3) / 2.0));
      case "index":
        return plan.setIndexRequest(
            IndexRequest.newBuilder().setStepValue(random.nextInt(11)).build().toByteString());
      default:
        return plan;
    }
  }

  private int depth() {
    return random.nextInt(columns.rarely() ? 7 : 3);
  }

  private Aggregate.Builder aggregate(RandomExpressions expressions) {
    Aggregate.Builder aggregate = Aggregate.newBuilder();
    while (random.nextInt(3) > 0) {
      aggregate.addKeys(expressions.of(expressions.anyKind(), depth()));
    }
    while (random.nextInt(3) > 0) {
      String[] signature = ACCUMULATORS[random.nextInt(ACCUMULATORS.length)].split(" ", -1);
      Accumulator.Kind function = Accumulator.Kind.valueOf(pick(random, signature[0]));
      Kind kind = Kind.valueOf(pick(random, signature[1]));
      Accumulator.Builder accumulator = Plans.accumulator(function, expressions.of(kind, depth()));
      if (function == Accumulator.Kind.FLOAT_REGRESSION) {
        accumulator.setSecondArgument(expressions.of(kind, depth()));
      }
      if (columns.rarely()) {
        accumulator.setFilter(expressions.of(Kind.BOOLEAN, depth()));
      }
      aggregate.addAccumulators(accumulator);
    }
    return aggregate;
  }

  private TopN.Builder topN(RandomExpressions expressions) {
    TopN.Builder top = TopN.newBuilder().setLimit((int) expressions.number(Integer.SIZE));
    do {
      top.addKeys(
          SortKey.newBuilder()
              .setExpression(expressions.of(expressions.anyKind(), depth()))
              .setDescending(random.nextBoolean())
              .setNullsFirst(random.nextBoolean()));
    } while (random.nextBoolean());
    return top;
  }
}
