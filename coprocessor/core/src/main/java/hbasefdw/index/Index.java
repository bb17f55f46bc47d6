package hbasefdw.index;

import static hbasefdw.vector.InvalidPlanException.require;

import com.google.protobuf.InvalidProtocolBufferException;
import hbasefdw.plan.CellAddress;
import hbasefdw.plan.Column;
import hbasefdw.plan.IndexColumn;
import hbasefdw.plan.IndexDefinition;
import hbasefdw.plan.IndexFormat;
import hbasefdw.plan.Mapping;
import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.InvalidPlanException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The definition of an index. Immutable. */
public final class Index {
  /** A column that is read from a cell, and not from the key. */
  public static final class Cell {
    public final int column;
    public final byte[] family;
    public final byte[] qualifier;

    private Cell(int column, CellAddress address) {
      this.column = column;
      family = address.getFamily().toByteArray();
      qualifier = address.getQualifier().toByteArray();
    }
  }

  /** Region servers write that table with their own rights, so it must not be just any. */
  public static final Pattern TABLE_SUFFIX = Pattern.compile("\\.index\\.[A-Za-z0-9_-]+$");

  private static final int MAX_COLUMNS = 8;
  private static final Set<Kind> UNORDERED = EnumSet.of(Kind.INTERVAL, Kind.ENUM, Kind.OPAQUE);

  private final IndexDefinition definition;
  private final List<Cell> cells = new ArrayList<>();

  private Index(IndexDefinition definition) {
    this.definition = definition;
    require(
        definition.getFormat() == IndexFormat.INDEX_FORMAT_CURRENT_VALUE,
        "this jar does not know its format");
    require(TABLE_SUFFIX.matcher(definition.getTableSuffix()).matches(), "its table is misnamed");
    int count = definition.getColumnsCount();
    require(count > 0 && count <= MAX_COLUMNS, "it has too few or too many columns");
    for (int column = 0; column < count; column++) {
      Mapping mapping = definition.getColumns(column).getMapping();
      require(mapping.getColumnsCount() == 1, "a column has no mapping of its own");
      require(
          !UNORDERED.contains(mapping.getColumns(0).getType().getKind()), "a type has no order");
      if (mapping.getColumns(0).hasCell()) {
        require(
            mapping.getCellsCount() == 1 && mapping.getCells(0).getPart() == CellAddress.Part.VALUE,
            "a column is not a cell's value");
        cells.add(new Cell(column, mapping.getCells(0)));
      }
    }
    // So that a codec which this jar lacks is refused now.
    decode(Collections.singletonList(newRow(new byte[1])));
  }

  /** Throws an unchecked exception if this jar cannot keep the index. */
  public static Index parse(byte[] stored) {
    try {
      return new Index(IndexDefinition.parseFrom(stored));
    } catch (InvalidProtocolBufferException e) {
      throw new InvalidPlanException("its definition is malformed", e);
    }
  }

  public byte[] toBytes() {
    return definition.toByteArray();
  }

  public long id() {
    return definition.getId();
  }

  public String tableSuffix() {
    return definition.getTableSuffix();
  }

  public List<Cell> cells() {
    return cells;
  }

  /** Whether the entries for a new version of one cell depend on the row's other cells. */
  public boolean needsStoredCells() {
    return cells.size() > 1;
  }

  /** Whether a row that has none of the cells still has an entry. */
  public boolean coversEveryRow() {
    Column first = definition.getColumns(0).getMapping().getColumns(0);
    return !first.hasCell() || first.hasIfMissing();
  }

  public IndexedRow newRow(byte[] key) {
    return new IndexedRow(key, definition.getColumnsCount());
  }

  /** Makes the rows ready to give their entries. */
  public void decode(List<IndexedRow> rows) {
    int position = 0;
    for (IndexColumn column : definition.getColumnsList()) {
      List<Images> images = Images.of(column.getMapping(), rows, position++);
      for (int i = 0; i < rows.size(); i++) {
        rows.get(i).addImages(images.get(i));
      }
    }
  }
}
