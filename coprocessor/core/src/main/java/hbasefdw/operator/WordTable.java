package hbasefdw.operator;

import static hbasefdw.vector.Values.NO_GROUP;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Numbers distinct words: in an array with a place for every word if that is small enough, or else
 * by open addressing, with the whole word in its slot.
 *
 * <p>A batch is first looked up in a loop with no branch, whose cache misses overlap. If that
 * leaves any row without a group, a second loop goes over the slots, now in the cache.
 */
final class WordTable {
  /** Holds the number of any group that a page's budget can pay for. */
  private static final int GROUP_BITS = 24;

  static final int MAX_BITS = Long.SIZE - GROUP_BITS;

  private static final int GROUP_MASK = (1 << GROUP_BITS) - 1;
  private static final int SMALL_ARRAY = 1024;

  /** Clearing so many places of an array costs about what hashing one row does. */
  private static final int PLACES_PER_ROW = 256;

  private final PageBudget budget;

  /** Random, so that no stored data is always slow. */
  private final long multiplier = ThreadLocalRandom.current().nextLong() | 1;

  // At most one of these is in use. Both hold a group's number plus one, or 0.
  private int[] array;
  private long[] slots;

  private long[] groupWords = new long[0];
  private int size;
  private int bits;
  private long rowsSeen;

  /** What the budget has been charged for the array or the slots. */
  private long chargedBytes;

  WordTable(PageBudget budget) {
    this.budget = budget;
  }

  int size() {
    return size;
  }

  /** Returns the word of each group. If the caller changes them, it must call {@link #setBits}. */
  long[] words() {
    return groupWords;
  }

  void setBits(int wordBits) {
    bits = wordBits;
    array = null;
    slots = null;
  }

  /** Returns true if that gave every row its group; otherwise they need {@link #addEach}. */
  boolean findEach(long[] words, int[] rows, int from, int to, int[] groups) {
    rowsSeen += to - from;
    if (array != null) {
      return findInArray(words, rows, from, to, groups);
    }
    return slots != null && findInFirstSlots(words, rows, from, to, groups);
  }

  private boolean findInArray(long[] words, int[] rows, int from, int to, int[] groups) {
    int[] places = array;
    int allBits = 0;
    for (int i = from; i < to; i++) {
      int group = places[(int) words[i]] - 1;
      groups[rows[i]] = group;
      allBits |= group;
    }
    return allBits >= 0;
  }

  private boolean findInFirstSlots(long[] words, int[] rows, int from, int to, int[] groups) {
    long[] table = slots;
    int mask = table.length - 1;
    int allBits = 0;
    for (int i = from; i < to; i++) {
      long entry = table[hash(words[i]) & mask];
      int unlessSame = (int) (-((entry >>> GROUP_BITS) ^ words[i]) >> 63);
      int group = groupIn(entry) | unlessSame;
      groups[rows[i]] = group;
      allBits |= group;
    }
    return allBits >= 0;
  }

  /** Does what {@link GroupTable#assign} does, for rows that {@link #findEach} has just seen. */
  int addEach(long[] words, int[] rows, int from, int to, int[] groups, int bytesPerGroup) {
    boolean wasSpent = budget.isSpent();
    int most = size + to - from;
    boolean isCrowded = array == null && (slots == null || 3L * most > 2L * slots.length);
    boolean endsPage = isCrowded && hadBetterEndThanGrow(most);
    if (isCrowded && !endsPage) {
      rebuild(most, bytesPerGroup);
      findEach(words, rows, from, to, groups);
    }
    if (most > groupWords.length) {
      groupWords =
          Arrays.copyOf(
              groupWords, Math.max(most, budget.grownCapacity(groupWords.length, bytesPerGroup)));
    }
    int before = size;
    int limit = wasSpent ? Integer.MAX_VALUE : size + budget.entriesLeft(bytesPerGroup);
    int end =
        array != null
            ? addToArray(words, rows, from, to, groups, limit)
            : addToSlots(words, rows, from, to, groups, limit);
    budget.spendBytes((long) (size - before) * bytesPerGroup);
    if (endsPage) {
      budget.spendBytes(Math.max(budget.bytesLeft(), 0));
    }
    return end;
  }

  /** Whether the slots can take these groups, and twice as many would leave little for more. */
  private boolean hadBetterEndThanGrow(int most) {
    return slots != null
        && slots.length > 2 * SMALL_ARRAY
        && 8L * most <= 7L * slots.length
        && budget.bytesLeft() < 3L * slots.length * Long.BYTES / 2;
  }

  private int addToArray(long[] words, int[] rows, int from, int to, int[] groups, int limit) {
    int[] places = array;
    int count = size;
    int i = from;
    for (; i < to && count < limit; i++) {
      int place = (int) words[i];
      int isNew = (places[place] - 1) >>> 31;
      groupWords[count] = place;
      count += isNew;
      places[place] |= count & -isNew;
      groups[rows[i]] = places[place] - 1;
    }
    size = count;
    return i;
  }

  private int addToSlots(long[] words, int[] rows, int from, int to, int[] groups, int limit) {
    int i = from;
    for (; i < to && size < limit; i++) {
      if (groups[rows[i]] == NO_GROUP) {
        int slot = slotOf(words[i]);
        if (slots[slot] == 0) {
          groupWords[size++] = words[i];
          slots[slot] = (words[i] << GROUP_BITS) | size;
        }
        groups[rows[i]] = groupIn(slots[slot]);
      }
    }
    return i;
  }

  /** Makes room for at least so many groups, and pays for it. */
  private void rebuild(int most, int bytesPerGroup) {
    budget.spendBytes(-chargedBytes);
    long places = 1L << bits;
    long slotCount = slotsWanted(most, bytesPerGroup);
    long arrayBytes = places * Integer.BYTES;
    boolean suitsArray =
        places <= SMALL_ARRAY
            || arrayBytes <= slotCount * Long.BYTES
            || (places <= rowsSeen * PLACES_PER_ROW && arrayBytes <= budget.bytesLeft() / 3);
    slots = suitsArray ? null : new long[(int) slotCount];
    array = suitsArray ? new int[(int) places] : null;
    for (int group = 0; group < size; group++) {
      if (suitsArray) {
        array[(int) groupWords[group]] = group + 1;
      } else {
        slots[slotOf(groupWords[group])] = (groupWords[group] << GROUP_BITS) | (group + 1);
      }
    }
    // What one batch needs is free, or a small budget would be spent before its first group.
    long bytes = suitsArray ? arrayBytes : slotCount * Long.BYTES;
    chargedBytes = Math.max(0, bytes - 2L * SMALL_ARRAY * Long.BYTES);
    budget.spendBytes(chargedBytes);
  }

  /** Looks ahead as far as the budget allows, since moving every group is slow. */
  private long slotsWanted(int most, int bytesPerGroup) {
    long slotCount = 2 * Long.highestOneBit(most + most / 2);
    long affordable = (budget.bytesLeft() + (long) size * bytesPerGroup) / bytesPerGroup;
    long quadrupled = 4 * slotCount;
    boolean paysOff = quadrupled / 3 + quadrupled * Long.BYTES / bytesPerGroup <= affordable;
    return size >= SMALL_ARRAY && paysOff ? quadrupled : slotCount;
  }

  /** Returns the slot that has the word, or the empty one where it belongs. */
  private int slotOf(long word) {
    int mask = slots.length - 1;
    int slot = hash(word) & mask;
    while (slots[slot] != 0 && slots[slot] >>> GROUP_BITS != word) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private int hash(long word) {
    long mixed = word * multiplier;
    return (int) (((mixed ^ (mixed >>> 32)) * 0x9e3779b97f4a7c15L) >>> 32);
  }

  /** Gives NO_GROUP for an empty slot. */
  private static int groupIn(long entry) {
    return ((int) entry & GROUP_MASK) - 1;
  }
}
