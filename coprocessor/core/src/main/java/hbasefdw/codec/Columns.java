package hbasefdw.codec;

import static hbasefdw.vector.InvalidPlanException.require;
import static hbasefdw.vector.InvalidPlanException.requireIndex;

import hbasefdw.plan.Codec;
import hbasefdw.plan.Column;
import hbasefdw.plan.Mapping;
import hbasefdw.plan.Type;
import hbasefdw.vector.Batch;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.InvalidPlanException;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.RawColumn;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Types;
import hbasefdw.vector.Values;
import hbasefdw.vector.Zone;
import java.util.ArrayList;
import java.util.List;

/**
 * The mapping's columns. Each is decoded once, just before the first step of the plan that names
 * it, and so only for the rows that get that far.
 */
public final class Columns {
  private static final class Entry {
    final int index;
    final RawColumn source;
    final ColumnSite site;
    final Kernel reader;
    final boolean isKeyPiece;
    boolean isScheduled;

    Entry(int index, RawColumn source, ColumnSite site, Kernel reader, boolean isKeyPiece) {
      this.index = index;
      this.source = source;
      this.site = site;
      this.reader = reader;
      this.isKeyPiece = isKeyPiece;
    }
  }

  private final Batch batch;
  private final RowKeySplitter splitter;
  private final List<Zone> zones = new ArrayList<>();
  private final List<CharsetTable> charsets = new ArrayList<>();
  private final List<Entry> entries = new ArrayList<>();
  private final List<Kernel> pending = new ArrayList<>();
  private boolean keysAreSplit;

  /** Null while batches have only raw rows. */
  private ColumnSupply supply;

  public Columns(Batch batch, Mapping mapping) {
    this.batch = batch;
    splitter = new RowKeySplitter(batch, mapping.getRowKeyList());
    mapping.getTimeZonesList().forEach(zone -> zones.add(new Zone(zone)));
    mapping.getCharsetsList().forEach(charset -> charsets.add(CharsetTable.of(charset)));
    for (Column column : mapping.getColumnsList()) {
      RawColumn source = source(column);
      ColumnSite site = site(column);
      Kernel reader = reader(column, source, site);
      entries.add(new Entry(entries.size(), source, site, reader, column.hasKeyPiece()));
    }
  }

  private RawColumn source(Column column) {
    switch (column.getSourceCase()) {
      case CELL:
        return batch.cells[requireIndex(column.getCell(), batch.cells.length, "cell")];
      case KEY_PIECE:
        return splitter.piece(column.getKeyPiece());
      case WHOLE_KEY:
        return batch.keys;
      default:
        throw new InvalidPlanException("a column's source is unknown");
    }
  }

  private ColumnSite site(Column column) {
    Codec codec = column.getCodec();
    return new ColumnSite(
        batch,
        Types.validated(column.getType()),
        codec,
        codec.hasTimeZone()
            ? zones.get(requireIndex(codec.getTimeZone(), zones.size(), "time zone"))
            : Zone.UTC,
        codec.hasCharset()
            ? charsets.get(requireIndex(codec.getCharset(), charsets.size(), "charset"))
            : null);
  }

  private Kernel reader(Column column, RawColumn source, ColumnSite site) {
    if (!column.hasElement()) {
      return new ColumnReader(column, source, site);
    }
    SingleCellElement element = new SingleCellElement(batch, source, column.getElement());
    return batch.inOrder(element, new ColumnReader(column, element.bytes, site));
  }

  /** Returns where a column's values will be, and has the next {@link #takeDecoders} fill it. */
  public Values use(int index, Type.Kind kind) {
    Entry entry = entries.get(requireIndex(index, entries.size(), "column"));
    require(entry.site.type.getKind() == kind, "a column is used as another type than its own");
    schedule(entry);
    return entry.site.target;
  }

  public void useAll() {
    entries.forEach(this::schedule);
  }

  /** Returns a kernel that decodes the columns first used since the last call. */
  public Kernel takeDecoders() {
    Kernel decoders = batch.inOrder(pending);
    pending.clear();
    return decoders;
  }

  /** Returns the indexes of the columns that some step decodes. */
  public int[] used() {
    return entries.stream().filter(entry -> entry.isScheduled).mapToInt(e -> e.index).toArray();
  }

  /** Says where the values of the batches that follow come from. Null means their raw rows. */
  public void supplyFrom(ColumnSupply supply) {
    this.supply = supply;
  }

  /** Decodes one column by itself, outside any plan's steps. It narrows the selection. */
  public Values decode(int index, Selection selection) {
    Entry entry = entries.get(index);
    if (entry.isKeyPiece) {
      split(selection);
      batch.dropHandedBack(selection);
    }
    fill(entry, selection);
    return entry.site.target;
  }

  private void split(Selection selection) {
    if (supply == null || supply.hasRawRows()) {
      splitter.apply(selection);
    }
  }

  private void fill(Entry entry, Selection selection) {
    Values target = entry.site.target;
    if (supply == null || supply.hasRawRows()) {
      if (target instanceof BytesValues) {
        ((BytesValues) target).setDictionary(null, 0);
      }
      entry.reader.apply(selection);
    }
    if (supply != null) {
      supply.complete(entry.index, entry.source, target, selection);
    }
  }

  private void schedule(Entry entry) {
    if (entry.isKeyPiece && !keysAreSplit) {
      keysAreSplit = true;
      pending.add(this::split);
    }
    if (!entry.isScheduled) {
      entry.isScheduled = true;
      pending.add(selection -> fill(entry, selection));
    }
  }
}
