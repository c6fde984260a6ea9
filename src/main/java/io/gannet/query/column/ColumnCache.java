package io.gannet.query.column;

import io.gannet.common.MemoryBudget;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.MetaFields;
import java.io.IOException;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;
import org.apache.lucene.util.IOSupplier;
import org.apache.lucene.util.StringHelper;
import org.jspecify.annotations.Nullable;

/**
 * A node's decoded index data. It takes at most half of the memory budget, and an entry leaves with
 * the segment or reader that it was read from. When full, it gives up only entries that have long
 * gone unused, so that scanning more than fits does not flush everything on each pass.
 */
public final class ColumnCache {
  private static final int GLOBAL_ORDINALS = -1;
  private static final int TERM_COUNTS = -2;
  private static final int NESTED_DOCUMENTS = -3;
  private static final int TERM_HASHES = -9;
  private static final int TRIE = -4;
  private static final int ENTRY_BYTES = 128;

  private final MemoryBudget budget;
  private final long limit;
  private final Map<IndexReader.CacheKey, Map<Key, Entry>> owners = new ConcurrentHashMap<>();
  private final Object[] buildLocks = Stream.generate(Object::new).limit(64).toArray();
  private long bytes;
  private long entries;
  private long nextSweep;

  /** The cache's sense of time. */
  private volatile long misses;

  /** {@code part} is a page, a term or one of the constants. */
  private record Key(String field, Object part) {}

  private static final class Entry {
    /** Null for a page that has been asked for but not yet found worth decoding. */
    final @Nullable Object value;

    final long bytes;
    long lastUsed;

    Entry(@Nullable Object value, long bytes, long lastUsed) {
      this.value = value;
      this.bytes = bytes;
      this.lastUsed = lastUsed;
    }
  }

  public ColumnCache(MemoryBudget budget) {
    this.budget = budget;
    this.limit = budget.limit() / 2;
    budget.reclaimFrom(this::giveBack);
  }

  /** A page of a field's numeric or sorted doc values; empty if the segment has none. */
  public Column column(LeafReader segment, FieldType field, int page) throws IOException {
    return load(
        ownerOf(segment, field),
        new Key(field.name(), page),
        Column.class,
        () -> ColumnDecoder.decode(segment, field, page, null, 0),
        Column::bytes);
  }

  /** A page that holds at least the first {@code count} of the given documents. */
  public Column column(LeafReader segment, FieldType field, int page, int[] docs, int count)
      throws IOException {
    Column whole = ifWantedAgain(segment, field, page);
    return whole != null ? whole : ColumnDecoder.decode(segment, field, page, docs, count);
  }

  public ColumnCursor cursor(LeafReader segment, FieldType field) {
    return new ColumnCursor(this, segment, field);
  }

  @Nullable Column ifDecoded(LeafReader segment, FieldType field, int page) {
    Entry entry = find(ownerOf(segment, field), new Key(field.name(), page));
    return entry == null ? null : (Column) entry.value;
  }

  /** The whole page, which is decoded only once it is wanted again and there is room to keep it. */
  @Nullable Column ifWantedAgain(LeafReader segment, FieldType field, int page) throws IOException {
    return isWorthDecoding(
            ownerOf(segment, field), new Key(field.name(), page), 12L * Column.PAGE_SIZE)
        ? column(segment, field, page)
        : null;
  }

  /** The term that {@code index} is on, if it is common, wanted again, and there is room. */
  public @Nullable Occurrences occurrences(LeafReader segment, Term term, TermsEnum index)
      throws IOException {
    int maxDoc = segment.maxDoc();
    if (!Occurrences.suits(index, maxDoc)) {
      return null;
    }
    IndexReader.CacheHelper owner = segment.getCoreCacheHelper();
    Key key = new Key(term.field(), term.bytes());
    long size = Occurrences.bytes(index, maxDoc);
    return isWorthDecoding(owner, key, size)
        ? load(owner, key, Occurrences.class, () -> new Occurrences(index, maxDoc), _ -> size)
        : null;
  }

  /** The terms of a text or keyword field, if they are wanted again and there is room. */
  public @Nullable TermTrie trie(LeafReader segment, String field) throws IOException {
    Terms terms = Terms.getTerms(segment, field);
    IndexReader.CacheHelper owner = segment.getCoreCacheHelper();
    Key key = new Key(field, TRIE);
    long size = TermTrie.likelyBytes(terms);
    return size >= 0 && isWorthDecoding(owner, key, size)
        ? load(owner, key, TermTrie.class, () -> new TermTrie(terms), TermTrie::bytes)
        : null;
  }

  /** True for what is decoded already, or has been asked for before and would fit. */
  private boolean isWorthDecoding(IndexReader.@Nullable CacheHelper owner, Key key, long size) {
    Entry entry = find(owner, key);
    if (entry == null) {
      keep(owner, key, null, 0);
    }
    return entry != null && (entry.value != null || makeRoom(size));
  }

  public GlobalOrdinals globalOrdinals(IndexReader reader, FieldType field) throws IOException {
    // After a refresh all searches want them at once: one builds them while the others wait.
    synchronized (
        buildLocks[Math.floorMod(Objects.hash(reader, field.name()), buildLocks.length)]) {
      return load(
          field.isPlainLuceneField() ? reader.getReaderCacheHelper() : null,
          new Key(field.name(), GLOBAL_ORDINALS),
          GlobalOrdinals.class,
          () -> new GlobalOrdinals(reader, field),
          GlobalOrdinals::bytes);
    }
  }

  /** The {@link #hash} of each of a field's terms, by global ordinal. */
  public long[] termHashes(IndexReader reader, FieldType field) throws IOException {
    return load(
        field.isPlainLuceneField() ? reader.getReaderCacheHelper() : null,
        new Key(field.name(), TERM_HASHES),
        long[].class,
        () -> {
          GlobalOrdinals ordinals = globalOrdinals(reader, field);
          long[] hashes = new long[ordinals.count()];
          for (LeafReaderContext leaf : reader.leaves()) {
            long[] own = segmentHashes(leaf.reader(), field);
            int[] global = ordinals.ofSegment(leaf.ord);
            for (int i = 0; i < own.length; i++) {
              hashes[global == null ? i : global[i]] = own[i];
            }
          }
          return hashes;
        },
        hashes -> 8L * hashes.length);
  }

  /** Kept too, so that after a refresh only the new segments' terms are read. */
  private long[] segmentHashes(LeafReader segment, FieldType field) throws IOException {
    return load(
        ownerOf(segment, field),
        new Key(field.name(), TERM_HASHES),
        long[].class,
        () -> {
          SortedSetDocValues values = field.ordinals(segment);
          long[] hashes = new long[Math.toIntExact(values.getValueCount())];
          TermsEnum each = values.termsEnum();
          for (int i = 0; i < hashes.length; i++) {
            hashes[i] = hash(each.next());
          }
          return hashes;
        },
        hashes -> 8L * hashes.length);
  }

  /** The same on every node. */
  public static long hash(BytesRef term) {
    return StringHelper.murmurhash3_x64_128(term.bytes, term.offset, term.length, 1)[0];
  }

  /** The document frequency of each of a field's terms in a segment, in their sorted order. */
  public int[] termCounts(LeafReader segment, String field, Terms terms) throws IOException {
    return load(
        segment.getCoreCacheHelper(),
        new Key(field, TERM_COUNTS),
        int[].class,
        () -> {
          int[] counts = new int[Math.toIntExact(terms.size())];
          TermsEnum each = terms.iterator();
          for (int i = 0; each.next() != null; i++) {
            counts[i] = each.docFreq();
          }
          return counts;
        },
        counts -> 4L * counts.length);
  }

  /** The Lucene documents of a nested path, or for the empty path those that are not nested. */
  public FixedBitSet nestedDocuments(LeafReader segment, String path) throws IOException {
    return load(
        segment.getCoreCacheHelper(),
        new Key(path, NESTED_DOCUMENTS),
        FixedBitSet.class,
        () -> {
          FixedBitSet bits = new FixedBitSet(segment.maxDoc());
          // Every nested object also has the empty term.
          PostingsEnum objects =
              segment.postings(new Term(MetaFields.NESTED_PATH, path), PostingsEnum.NONE);
          if (objects != null) {
            bits.or(objects);
          }
          if (path.isEmpty()) {
            bits.flip(0, bits.length());
          }
          return bits;
        },
        FixedBitSet::ramBytesUsed);
  }

  /** Values that the mapping makes up can change while the segment stays, so they have none. */
  private static IndexReader.@Nullable CacheHelper ownerOf(LeafReader segment, FieldType field) {
    return field.isPlainLuceneField() ? segment.getCoreCacheHelper() : null;
  }

  private <T> T load(
      IndexReader.@Nullable CacheHelper owner,
      Key key,
      Class<T> type,
      IOSupplier<T> reader,
      ToLongFunction<T> size)
      throws IOException {
    Entry entry = find(owner, key);
    if (entry != null && entry.value != null) {
      return type.cast(entry.value);
    }
    T value = reader.get();
    keep(owner, key, value, size.applyAsLong(value));
    return value;
  }

  private @Nullable Entry find(IndexReader.@Nullable CacheHelper owner, Key key) {
    Map<Key, Entry> owned = owner == null ? null : owners.get(owner.getKey());
    Entry entry = owned == null ? null : owned.get(key);
    if (entry != null && entry.lastUsed != misses) {
      entry.lastUsed = misses;
    }
    return entry;
  }

  private synchronized void keep(
      IndexReader.@Nullable CacheHelper owner, Key key, @Nullable Object value, long valueBytes) {
    long size = ENTRY_BYTES + valueBytes;
    if (owner == null || !makeRoom(size) || !budget.tryCharge(size)) {
      return;
    }
    Map<Key, Entry> owned = owners.get(owner.getKey());
    if (owned == null) {
      owned = new ConcurrentHashMap<>();
      owners.put(owner.getKey(), owned);
      owner.addClosedListener(this::drop);
    }
    bytes += size;
    entries++;
    Entry replaced = owned.put(key, new Entry(value, size, misses));
    if (replaced != null) {
      forget(replaced);
    }
  }

  private synchronized boolean makeRoom(long size) {
    long now = misses + 1;
    misses = now;
    if (bytes + size > limit && now >= nextSweep) {
      long stale = now - 2 * entries;
      nextSweep = now + entries / 8;
      for (Map<Key, Entry> owned : owners.values()) {
        for (Iterator<Entry> each = owned.values().iterator(); each.hasNext(); ) {
          Entry entry = each.next();
          if (entry.lastUsed < stale) {
            each.remove();
            forget(entry);
          }
        }
      }
    }
    return bytes + size <= limit;
  }

  /** Makes room for work that would otherwise be refused. */
  private synchronized void giveBack(long wanted) {
    long goal = bytes - wanted;
    for (Map<Key, Entry> owned : owners.values()) {
      for (Iterator<Entry> each = owned.values().iterator(); bytes > goal && each.hasNext(); ) {
        forget(each.next());
        each.remove();
      }
    }
  }

  private synchronized void drop(IndexReader.CacheKey owner) {
    Map<Key, Entry> owned = owners.remove(owner);
    if (owned != null) {
      owned.values().forEach(this::forget);
    }
  }

  private void forget(Entry entry) {
    bytes -= entry.bytes;
    entries--;
    budget.release(entry.bytes);
  }
}
