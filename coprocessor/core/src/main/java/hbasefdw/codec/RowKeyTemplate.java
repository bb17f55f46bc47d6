package hbasefdw.codec;

import static hbasefdw.vector.InvalidPlanException.require;

import hbasefdw.plan.KeyPiece;
import hbasefdw.vector.Bytes;
import java.util.List;

/** The pieces of a row key, and where they lie in a given key. */
public final class RowKeyTemplate {
  /** The width of a piece that ends at a delimiter, or with the key. */
  public static final int VARIABLE = 0;

  private static final int MAX_KEY_BYTES = Short.MAX_VALUE;

  /** Bounds the search for a delimiter, which tries it at every position. */
  private static final int MAX_DELIMITER_BYTES = 256;

  private final int[] widths;

  /** Null for the place of a column. */
  private final byte[][] literals;

  public RowKeyTemplate(List<KeyPiece> pieces) {
    widths = new int[pieces.size()];
    literals = new byte[pieces.size()][];
    for (int i = 0; i < pieces.size(); i++) {
      KeyPiece piece = pieces.get(i);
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
      }
    }
  }

  public int size() {
    return widths.length;
  }

  public int width(int piece) {
    return widths[piece];
  }

  public boolean isLiteral(int piece) {
    return literals[piece] != null;
  }

  /** Whether the piece ends where the next one, a literal, first occurs. */
  public boolean isDelimited(int piece) {
    return widths[piece] == VARIABLE && piece + 1 < widths.length;
  }

  /** Returns where each piece starts and then where the last ends, or null if it does not fit. */
  public int[] split(byte[] key) {
    int[] starts = new int[widths.length + 1];
    return split(key, 0, key.length, starts) ? starts : null;
  }

  boolean split(byte[] data, int start, int end, int[] starts) {
    int position = start;
    for (int piece = 0; piece < widths.length; piece++) {
      starts[piece] = position;
      int width =
          widths[piece] == VARIABLE ? variableWidth(piece, data, position, end) : widths[piece];
      if (width > end - position || (isLiteral(piece) && !isAt(literals[piece], data, position))) {
        return false;
      }
      position += width;
    }
    starts[widths.length] = position;
    return position == end;
  }

  /** With no delimiter in the key this takes all the rest, so that the delimiter then fails. */
  private int variableWidth(int piece, byte[] data, int start, int end) {
    if (isDelimited(piece)) {
      byte[] delimiter = literals[piece + 1];
      for (int position = start; position <= end - delimiter.length; position++) {
        if (data[position] == delimiter[0] && isAt(delimiter, data, position)) {
          return position - start;
        }
      }
    }
    return end - start;
  }

  private static boolean isAt(byte[] literal, byte[] data, int position) {
    return Bytes.compare(literal, 0, literal.length, data, position, literal.length) == 0;
  }
}
