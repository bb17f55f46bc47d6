package hbasefdw.codec;

import static hbasefdw.vector.InvalidPlanException.require;
import static hbasefdw.vector.InvalidPlanException.requireIndex;

import hbasefdw.plan.KeyPiece;
import hbasefdw.vector.Batch;
import hbasefdw.vector.Bytes;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.RawColumn;
import hbasefdw.vector.Selection;
import java.util.List;

/** Cuts row keys into the pieces of a template, and hands back those that do not fit it. */
final class RowKeySplitter implements Kernel {
  private static final int MAX_KEY_BYTES = Short.MAX_VALUE;

  /** Bounds the search for a delimiter, which tries it at every position. */
  private static final int MAX_DELIMITER_BYTES = 256;

  private static final int VARIABLE = 0;

  private final Batch batch;
  private final int[] widths;
  // For each piece, one of these two is null.
  private final byte[][] literals;
  private final RawColumn[] columns;

  RowKeySplitter(Batch batch, List<KeyPiece> template) {
    this.batch = batch;
    widths = new int[template.size()];
    literals = new byte[template.size()][];
    columns = new RawColumn[template.size()];
    for (int i = 0; i < template.size(); i++) {
      KeyPiece piece = template.get(i);
      require(piece.hasLiteral() || piece.hasWidth(), "a piece of the row key is unknown");
      widths[i] = piece.hasLiteral() ? piece.getLiteral().size() : piece.getWidth();
      require(widths[i] >= 0 && widths[i] <= MAX_KEY_BYTES, "a piece of the row key is too wide");
      if (i > 0 && widths[i - 1] == VARIABLE) {
        require(piece.hasLiteral(), "a variable piece of the row key has no delimiter");
        require(widths[i] <= MAX_DELIMITER_BYTES, "a delimiter in the row key is too long");
      }
      if (piece.hasLiteral()) {
        require(widths[i] > 0, "a literal in the row key is empty");
        literals[i] = piece.getLiteral().toByteArray();
      } else {
        columns[i] = new RawColumn();
        columns[i].pointAt(null, new int[batch.capacity], new int[batch.capacity]);
      }
    }
  }

  RawColumn piece(int index) {
    RawColumn column = columns[requireIndex(index, columns.length, "key piece")];
    require(column != null, "a column is mapped to a literal of the row key");
    return column;
  }

  @Override
  public void apply(Selection selection) {
    for (RawColumn column : columns) {
      if (column != null) {
        column.data = batch.keys.data;
      }
    }
    for (int i = 0; i < selection.size; i++) {
      if (!split(selection.rows[i])) {
        batch.handBack(selection.rows[i]);
      }
    }
  }

  private boolean split(int row) {
    int position = batch.keys.offsets[row];
    int end = position + batch.keys.lengths[row];
    for (int piece = 0; piece < widths.length; piece++) {
      int width = widths[piece] == VARIABLE ? variableWidth(piece, position, end) : widths[piece];
      if (width > end - position) {
        return false;
      }
      RawColumn column = columns[piece];
      if (column != null) {
        column.offsets[row] = position;
        column.lengths[row] = width;
      } else if (!isAt(literals[piece], position)) {
        return false;
      }
      position += width;
    }
    return position == end;
  }

  /** With no delimiter in the key this takes all the rest, so that the delimiter then fails. */
  private int variableWidth(int piece, int start, int end) {
    if (piece + 1 < literals.length) {
      byte[] delimiter = literals[piece + 1];
      for (int position = start; position <= end - delimiter.length; position++) {
        if (batch.keys.data[position] == delimiter[0] && isAt(delimiter, position)) {
          return position - start;
        }
      }
    }
    return end - start;
  }

  private boolean isAt(byte[] literal, int position) {
    return Bytes.compare(literal, 0, literal.length, batch.keys.data, position, literal.length)
        == 0;
  }
}
