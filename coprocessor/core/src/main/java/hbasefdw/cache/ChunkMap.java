package hbasefdw.cache;

import hbasefdw.cache.CacheMemory.Claim;
import hbasefdw.vector.Bytes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The cached chunks of one region and one set of its families. They are disjoint. Thread-safe. */
public final class ChunkMap {
  private static final class Slot {
    Chunk chunk;
    Claim keys;
    final Map<String, Claim> columns = new HashMap<>();
  }

  private final CacheMemory memory;
  private final NavigableMap<byte[], Slot> slots = new TreeMap<>(Bytes::compare);
  private boolean closed;

  public ChunkMap(CacheMemory memory) {
    this.memory = memory;
  }

  /** Returns the chunk whose range has the key, or null. */
  public Chunk at(byte[] key) {
    synchronized (memory) {
      Slot slot = slotAt(key);
      return slot == null ? null : slot.chunk;
    }
  }

  /** Whether a chunk's range ends just before the key. */
  public boolean endsAt(byte[] key) {
    synchronized (memory) {
      Map.Entry<byte[], Slot> before = slots.lowerEntry(key);
      byte[] stop = before == null ? null : before.getValue().chunk.stop;
      return stop != null && Bytes.compare(stop, key) == 0;
    }
  }

  /** Returns where the first chunk after the key starts, or null. */
  public byte[] nextStart(byte[] key) {
    synchronized (memory) {
      return slots.higherKey(key);
    }
  }

  /** Takes note that some columns of a chunk were read. */
  public void use(Chunk chunk, List<String> names, boolean isReuse) {
    synchronized (memory) {
      Slot slot = slotOf(chunk);
      if (slot != null) {
        // The keys come last, so that they outlast every column.
        names.stream().map(slot.columns::get).forEach(claim -> memory.use(claim, isReuse));
        memory.use(slot.keys, isReuse);
      }
    }
  }

  /**
   * Adds a chunk's columns to a cached one with the same rows, or else puts it in the place of
   * those that it overlaps. Returns false if there is no room.
   */
  public boolean keep(Chunk chunk) {
    synchronized (memory) {
      Slot same = slots.get(chunk.start);
      boolean hasSameRows = same != null && same.chunk.hasSameRows(chunk);
      return !closed && (hasSameRows ? extend(same, chunk) : replace(chunk));
    }
  }

  public void drop(Chunk chunk) {
    synchronized (memory) {
      Slot slot = slotOf(chunk);
      if (slot != null) {
        remove(slot);
      }
    }
  }

  /** Drops every chunk, and keeps no more. */
  public void close() {
    synchronized (memory) {
      closed = true;
      new ArrayList<>(slots.values()).forEach(this::remove);
    }
  }

  private boolean extend(Slot slot, Chunk chunk) {
    // Then making room for a column cannot evict the keys that it belongs to.
    memory.use(slot.keys, false);
    for (String name : chunk.columns.keySet()) {
      if (!slot.columns.containsKey(name)) {
        Claim claim = claimColumn(slot, name, chunk);
        if (!memory.admit(Collections.singleton(claim))) {
          return false;
        }
        slot.columns.put(name, claim);
        slot.chunk = slot.chunk.with(name, chunk);
      }
    }
    return true;
  }

  private boolean replace(Chunk chunk) {
    Slot slot = new Slot();
    slot.chunk = chunk;
    slot.keys = new Claim(chunk.sizeWithoutColumns(), () -> remove(slot));
    chunk.columns.keySet().forEach(name -> slot.columns.put(name, claimColumn(slot, name, chunk)));
    List<Claim> claims = new ArrayList<>(slot.columns.values());
    claims.add(slot.keys);
    overlapping(chunk).forEach(this::remove);
    if (!memory.admit(claims)) {
      return false;
    }
    slots.put(chunk.start, slot);
    return true;
  }

  private Claim claimColumn(Slot slot, String name, Chunk chunk) {
    return new Claim(
        chunk.column(name).size(),
        () -> {
          memory.release(slot.columns.remove(name));
          slot.chunk = slot.chunk.without(name);
        });
  }

  private List<Slot> overlapping(Chunk chunk) {
    Slot first = slotAt(chunk.start);
    NavigableMap<byte[], Slot> later =
        slots.tailMap(first == null ? chunk.start : first.chunk.start, true);
    return new ArrayList<>((chunk.stop == null ? later : later.headMap(chunk.stop)).values());
  }

  private void remove(Slot slot) {
    slots.remove(slot.chunk.start);
    slot.columns.values().forEach(memory::release);
    memory.release(slot.keys);
  }

  private Slot slotAt(byte[] key) {
    Map.Entry<byte[], Slot> floor = slots.floorEntry(key);
    byte[] stop = floor == null ? null : floor.getValue().chunk.stop;
    return floor == null || (stop != null && Bytes.compare(key, stop) >= 0)
        ? null
        : floor.getValue();
  }

  /** Returns null if the chunk has been evicted or replaced. */
  private Slot slotOf(Chunk chunk) {
    Slot slot = slots.get(chunk.start);
    return slot != null && slot.chunk.keys == chunk.keys ? slot : null;
  }
}
