package io.gannet.aggregation.core;

import io.gannet.mapping.FieldType;
import io.gannet.mapping.ValueFormat;
import io.gannet.query.column.Column;
import io.gannet.query.column.GlobalOrdinals;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.index.Terms;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermInSetQuery;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** The terms of a field, as their ordinals in the whole shard. */
final class TermValues implements ValueSource {
  /** With more than one document in this many deleted, counting the live ones is as quick. */
  private static final int MOST_DELETED = 3;

  private static final int MOST_TERMS_TO_LIST = 1 << 16;
  private static final int BYTES_PER_TERM = 48;

  private final AggregationContext context;
  private final FieldType field;
  private final PageColumns columns;
  private final Values values;
  private final Style style;
  private final List<LeafReaderContext> segments;
  private final @Nullable SortedSetDocValues[] dictionaries;

  private final GlobalOrdinals ordinals;
  private final @Nullable BytesRef missingTerm;
  private @Nullable Long missing;

  /** Where a missing term that no document has is slipped into the order. */
  private long inserted = Long.MAX_VALUE;

  TermValues(
      AggregationContext context,
      FieldType field,
      ValueFormat format,
      @Nullable BytesRef missingTerm)
      throws IOException {
    this.context = context;
    this.field = field;
    this.missingTerm = missingTerm;
    columns = new PageColumns(context, field);
    values = new Values(context);
    style = new Style(Style.Kind.BYTES, format);
    segments = context.queries().reader().leaves();
    dictionaries = new SortedSetDocValues[segments.size()];

    ordinals = context.columns().globalOrdinals(context.queries().reader(), field);
    if (missingTerm != null) {
      Long next = first(value -> key(value).compareTo(missingTerm) >= 0);
      long place = next == null ? ordinals.count() : next;
      inserted = next != null && key(place).equals(missingTerm) ? Long.MAX_VALUE : place;
      missing = place;
    }
  }

  @Override
  public Values read(Block block) throws IOException {
    int[] global = ordinals.ofSegment(block.page().segment().ord);
    if (missing != null) {
      return values.read(columns.of(block.page()), block, own -> valueOf(own, global), missing);
    }
    values.read(columns.of(block.page()), block, null, null);
    if (global != null) {
      long[] longs = values.longs();
      for (int i = 0, size = values.size(); i < size; i++) {
        longs[i] = global[(int) longs[i]];
      }
    }
    return values;
  }

  private long valueOf(long segmentOrdinal, int @Nullable [] global) {
    long ordinal = global == null ? segmentOrdinal : global[(int) segmentOrdinal];
    return ordinal >= inserted ? ordinal + 1 : ordinal;
  }

  @Override
  public boolean countAll(LeafReaderContext segment, Counts counts) throws IOException {
    Terms terms = postingsOf(segment);
    if (terms == null
        || segment.reader().numDeletedDocs() > segment.reader().maxDoc() / MOST_DELETED) {
      return false;
    }
    int[] global = ordinals.ofSegment(segment.ord);
    int[] frequencies = context.columns().termCounts(segment.reader(), field.name(), terms);
    for (int ordinal = 0; ordinal < frequencies.length; ordinal++) {
      counts.add(valueOf(ordinal, global), frequencies[ordinal]);
    }
    int without = segment.reader().maxDoc() - terms.getDocCount();
    if (missing != null && without > 0) {
      counts.add(missing, without);
    }
    if (segment.reader().hasDeletions()) {
      int[] deleted = new int[Block.ROWS];
      var live = new LiveDocuments(segment.reader());
      Block block = new Block();
      for (int number = 0;
          number <= (segment.reader().maxDoc() - 1) >> Column.PAGE_SHIFT;
          number++) {
        Page page = new Page(segment, number, null);
        for (int from = 0; from < page.size(); from += Block.ROWS) {
          int size =
              live.list(
                  page.firstDoc(), from, Math.min(page.size(), from + Block.ROWS), false, deleted);
          Values gone = read(block.of(page, deleted, size));
          for (int i = 0; i < gone.size(); i++) {
            counts.add(gone.longs()[i], -1);
          }
        }
      }
    }
    return true;
  }

  /** The postings stand in for the doc values only if they have the same terms. */
  private @Nullable Terms postingsOf(LeafReaderContext segment) throws IOException {
    Terms terms = field.isPlainLuceneField() ? segment.reader().terms(field.name()) : null;
    return terms != null && terms.size() == ordinals.countIn(segment.ord) ? terms : null;
  }

  @Override
  public @Nullable Query holding(long low, long high) throws IOException {
    if (missing != null || high - low >= MOST_TERMS_TO_LIST) {
      return null;
    }
    for (LeafReaderContext segment : segments) {
      if (ordinals.countIn(segment.ord) > 0 && postingsOf(segment) == null) {
        return null;
      }
    }
    List<BytesRef> terms = new ArrayList<>();
    for (long value = low; value <= high; value++) {
      terms.add(key(value));
      context.charge(2L * (BYTES_PER_TERM + terms.getLast().length));
    }
    return new TermInSetQuery(field.name(), terms);
  }

  @Override
  public boolean mayRepeatValues() {
    return false;
  }

  @Override
  public Style style() {
    return style;
  }

  @Override
  public long min() {
    return 0;
  }

  @Override
  public long max() {
    return inserted == Long.MAX_VALUE ? ordinals.count() - 1 : ordinals.count();
  }

  @Override
  public long[] hashes() throws IOException {
    if (inserted != Long.MAX_VALUE) {
      return ValueSource.super.hashes();
    }
    // A cache without room makes them anew for each search, and charges nothing.
    context.charge(8L * ordinals.count());
    return context.columns().termHashes(context.queries().reader(), field);
  }

  @Override
  public BytesRef key(long value) throws IOException {
    if (value == inserted && missingTerm != null) {
      return missingTerm;
    }
    int ordinal = (int) (value > inserted ? value - 1 : value);
    int segment = ordinals.segmentOf(ordinal);
    SortedSetDocValues dictionary = dictionaries[segment];
    if (dictionary == null) {
      dictionary = field.ordinals(segments.get(segment).reader());
      dictionaries[segment] = dictionary;
    }
    return BytesRef.deepCopyOf(dictionary.lookupOrd(ordinals.ordinalInSegment(ordinal)));
  }
}
