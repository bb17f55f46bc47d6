package hbasefdw.page;

import static hbasefdw.vector.InvalidPlanException.require;

import hbasefdw.codec.RowKeyTemplate;
import hbasefdw.plan.PieceRanges;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Works out, from a key outside the plan's piece ranges, how far on no key can be inside them. */
final class ExcludedKeys {
  /** Each beginning of a delimited value has to be looked up, so a longer one is only passed by. */
  private static final int MAX_SEARCHED_BYTES = 256;

  private final RowKeyTemplate template;

  /** Empty, or one for each piece; null where any bytes will do. */
  private final List<RangeSet> allowed = new ArrayList<>();

  ExcludedKeys(RowKeyTemplate template, List<PieceRanges> pieces) {
    require(
        pieces.isEmpty() || pieces.size() == template.size(),
        "the piece ranges do not match the row key");
    this.template = template;
    for (PieceRanges piece : pieces) {
      List<KeyRange> ranges = Requests.ranges(piece.getRangesList());
      allowed.add(ranges.isEmpty() ? null : new RangeSet(ranges));
    }
  }

  boolean canHaveGaps() {
    return !allowed.isEmpty();
  }

  /** Returns null if the key is inside the ranges, or if no gap can be told from it. */
  Gap gapFrom(byte[] key, boolean reversed) {
    RowKeyTemplate.Split split = canHaveGaps() ? template.split(key) : null;
    for (int piece = 0; split != null && piece < allowed.size(); piece++) {
      if (allowed.get(piece) != null && !split.lacks(piece)) {
        Part part = new Part(key, split, piece);
        if (!part.values.contains(part.value)) {
          return new Gap(reversed ? part.boundaryBelow() : part.boundaryAbove(), false);
        }
      }
    }
    return null;
  }

  /**
   * One piece of one key. Keys with the same prefix sort as this piece does, but for one case: "a"
   * is less than "a1", yet "a|" may be greater than "a1|".
   */
  private final class Part {
    final RangeSet values;
    final byte[] value;
    private final byte[] key;
    private final byte[] prefix;
    private final int piece;

    Part(byte[] key, RowKeyTemplate.Split split, int piece) {
      this.key = key;
      this.piece = piece;
      values = allowed.get(piece);
      prefix = split.before(piece);
      value = split.part(piece);
    }

    byte[] boundaryAbove() {
      byte[] start = values.ceiling(value);
      byte[] boundary = start == null ? Keys.afterAllWith(prefix) : keyAt(start);
      if (!template.isTerminated(piece)) {
        return boundary;
      }
      byte[] afterValue = Keys.afterAllWith(firstKeyWith(value));
      if (value.length > MAX_SEARCHED_BYTES) {
        return afterValue;
      }
      for (byte[] first : firstKeysOfAllowedBeginnings(value)) {
        if (Keys.isLess(key, first)) {
          boundary = Keys.least(boundary, first);
        }
      }
      return Keys.greatest(boundary, afterValue);
    }

    byte[] boundaryBelow() {
      byte[] stop = values.stopBelow(value);
      byte[] boundary = keyAt(stop);
      if (!template.isTerminated(piece)) {
        return boundary;
      }
      if (stop.length > MAX_SEARCHED_BYTES || Keys.startsWith(values.ceiling(value), value)) {
        // Phoenix may have dropped this key's separator.
        return Keys.least(key, firstKeyWith(value));
      }
      for (byte[] first : firstKeysOfAllowedBeginnings(stop)) {
        if (Keys.isLess(first, key)) {
          boundary = Keys.greatest(boundary, Keys.afterAllWith(first));
        }
      }
      return boundary;
    }

    /** A bound longer than the piece lies just after all keys that have its first bytes. */
    private byte[] keyAt(byte[] bound) {
      int width = template.widthAtStartOf(piece, bound);
      return bound.length <= width
          ? Keys.join(prefix, bound)
          : Keys.afterAllWith(Keys.join(prefix, Arrays.copyOf(bound, width)));
    }

    private byte[] firstKeyWith(byte[] delimited) {
      return Keys.join(Keys.join(prefix, delimited), template.terminator(piece, delimited));
    }

    private List<byte[]> firstKeysOfAllowedBeginnings(byte[] whole) {
      List<byte[]> keys = new ArrayList<>();
      for (int length = 0; length < whole.length; length++) {
        byte[] beginning = Arrays.copyOf(whole, length);
        if (values.contains(beginning)) {
          keys.add(firstKeyWith(beginning));
        }
      }
      return keys;
    }
  }
}
