package hbasefdw.operator;

import hbasefdw.vector.Values;
import java.util.function.LongUnaryOperator;

/** One key's bits in a word that packs all the keys: a small number for each of its images. */
interface KeyField {
  int bits();

  /**
   * Sets the bits of each row's number in {@code words[from..to)}, from bit {@code shift} up.
   * Returns false, with the words spoilt, if the field must first be widened.
   */
  boolean pack(int[] rows, int from, int to, long[] words, int shift);

  /**
   * Makes a wider field, for {@code rows[from..to)} and for the numbers that groups have.
   *
   * @return null if the key's values are too many, too long or too far apart
   */
  KeyField widened(int[] rows, int from, int to, int[] numbers);

  /** Returns what turns the numbers of the field that this was widened from into its own. */
  LongUnaryOperator renumbering();

  /** Returns the values that some numbers stand for. */
  Values unpack(int[] numbers);

  /** Returns what a group's value takes once unpacked, which is no less than in the reply. */
  int bytesPerGroup();
}
