package hbasefdw.operator;

import static hbasefdw.vector.Values.NO_GROUP;

import hbasefdw.expression.Evaluator;
import hbasefdw.vector.Values;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/**
 * Numbers the distinct images of the keys, by open addressing.
 *
 * <p>A batch is looked up in passes (hash, probe, verify), each a short loop whose cache misses
 * overlap. Only rows of a new group, or with a colliding hash, then go one at a time.
 */
final class KeyImages {
  /** The table is at least a third full, once it has grown. */
  static final int SLOT_BYTES_PER_GROUP = 3 * Long.BYTES;

  private static final int INITIAL_SLOTS = 1024;
  private static final long EMPTY = 0;

  private final Values[] batchKeys;
  private final Values[] groupKeys;
  private long[] hashes;

  /** Random, so that no stored data is always slow. */
  private final long seed = ThreadLocalRandom.current().nextLong();

  /** Each holds 32 bits of a hash, above the group's number plus one. */
  private long[] slots = new long[INITIAL_SLOTS];

  private int size;

  KeyImages(List<Evaluator> keys, int batchCapacity) {
    batchKeys = keys.stream().map(key -> key.result).toArray(Values[]::new);
    groupKeys = keys.stream().map(key -> Values.of(key.kind, 0)).toArray(Values[]::new);
    hashes = new long[batchCapacity];
  }

  int size() {
    return size;
  }

  int bytesPerGroup() {
    int bytes = SLOT_BYTES_PER_GROUP;
    for (Values key : groupKeys) {
      bytes += key.bytesPerValue();
    }
    return bytes;
  }

  void resize(int capacity) {
    for (Values key : groupKeys) {
      key.resize(capacity);
    }
  }

  /** Finds the groups of {@code rows[from..to)}. Those left at NO_GROUP need {@link #find}. */
  void findEach(int[] rows, int from, int to, int[] groups) {
    for (Values key : batchKeys) {
      key.lookUp(rows, from, to);
    }
    hashEach(batchKeys, rows, from, to);
    probeEach(rows, from, to, groups);
    for (int key = 0; key < batchKeys.length; key++) {
      batchKeys[key].verifyEach(rows, from, to, groupKeys[key], groups);
    }
  }

  private void hashEach(Values[] keys, int[] rows, int from, int to) {
    Arrays.fill(hashes, rows[from], rows[to - 1] + 1, seed);
    for (Values key : keys) {
      key.hashEach(rows, from, to, hashes);
    }
  }

  private void probeEach(int[] rows, int from, int to, int[] groups) {
    int mask = slots.length - 1;
    for (int i = from; i < to; i++) {
      int tag = tag(rows[i]);
      int slot = tag & mask;
      while (tagIn(slots[slot]) != tag && slots[slot] != EMPTY) {
        slot = (slot + 1) & mask;
      }
      groups[rows[i]] = groupIn(slots[slot]);
    }
  }

  /** Returns the group of a row that {@link #findEach} has seen, or NO_GROUP if it is new. */
  int find(int row) {
    int tag = tag(row);
    int mask = slots.length - 1;
    for (int slot = tag & mask; slots[slot] != EMPTY; slot = (slot + 1) & mask) {
      if (tagIn(slots[slot]) == tag && hasKeys(groupIn(slots[slot]), row)) {
        return groupIn(slots[slot]);
      }
    }
    return NO_GROUP;
  }

  /** Makes a row's keys the next group, and returns the memory that their strings took. */
  long add(int row) {
    long keptBytes = 0;
    for (int key = 0; key < batchKeys.length; key++) {
      keptBytes += groupKeys[key].keep(size, batchKeys[key], row);
    }
    enter(row);
    return keptBytes;
  }

  /** Gives the next group a slot, by the hash of a row. */
  private void enter(int row) {
    size++;
    if (3L * size > 2L * slots.length) {
      long[] old = slots;
      slots = new long[2 * old.length];
      for (long entry : old) {
        if (entry != EMPTY) {
          place(entry);
        }
      }
    }
    place(((long) tag(row) << 32) | size);
  }

  /** Starts with the groups of these keys, which are distinct and never change. */
  void load(Values[] keys, int count) {
    resize(count);
    for (int key = 0; key < keys.length; key++) {
      for (int group = 0; group < count; group++) {
        groupKeys[key].copy(group, keys[key], group);
      }
    }
    if (count > 0) {
      int batchCapacity = hashes.length;
      hashes = new long[count];
      hashEach(groupKeys, IntStream.range(0, count).toArray(), 0, count);
      IntStream.range(0, count).forEach(this::enter);
      hashes = new long[batchCapacity];
    }
  }

  Values[] keys() {
    return groupKeys;
  }

  private void place(long entry) {
    int mask = slots.length - 1;
    int slot = tagIn(entry) & mask;
    while (slots[slot] != EMPTY) {
      slot = (slot + 1) & mask;
    }
    slots[slot] = entry;
  }

  private boolean hasKeys(int group, int row) {
    for (int key = 0; key < batchKeys.length; key++) {
      if (!batchKeys[key].sameImage(row, groupKeys[key], group)) {
        return false;
      }
    }
    return true;
  }

  private int tag(int row) {
    return (int) ((hashes[row] * 0xd6e8feb86659fd93L) >>> 32);
  }

  private static int tagIn(long entry) {
    return (int) (entry >>> 32);
  }

  /** Gives NO_GROUP for an empty slot. */
  private static int groupIn(long entry) {
    return (int) entry - 1;
  }
}
