package io.gannet.query.column;

import io.gannet.mapping.Bounds;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.MetaFields;
import io.gannet.mapping.NumericFieldType;
import io.gannet.query.column.ReaderCache.FieldKey;
import java.io.IOException;
import java.util.Objects;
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
import org.apache.lucene.util.StringHelper;
import org.jspecify.annotations.Nullable;

/** A node's decoded index data: what is kept for a field, and how each kind is read. */
public final class ColumnCache {
  private enum Kind {
    GLOBAL_ORDINALS,
    SPAN,
    TERM_COUNTS,
    TERM_HASHES,
    TRIE,
    NESTED_DOCUMENTS
  }

  private final ReaderCache cache;
  private final Object[] buildLocks = Stream.generate(Object::new).limit(64).toArray();

  public ColumnCache(ReaderCache cache) {
    this.cache = cache;
  }

  /** A page of a field's numeric or sorted doc values; empty if the segment has none. */
  public Column column(LeafReader segment, FieldType field, int page) throws IOException {
    return cache.load(
        ownerOf(segment, field),
        new FieldKey(field.name(), page),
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
    return (Column) cache.ifDecoded(ownerOf(segment, field), new FieldKey(field.name(), page));
  }

  /** The whole page, which is decoded only once it is wanted again and there is room to keep it. */
  @Nullable Column ifWantedAgain(LeafReader segment, FieldType field, int page) throws IOException {
    return cache.ifWantedAgain(
        ownerOf(segment, field),
        new FieldKey(field.name(), page),
        Column.class,
        12L * Column.PAGE_SIZE,
        () -> ColumnDecoder.decode(segment, field, page, null, 0),
        Column::bytes);
  }

  /** The term that {@code index} is on, if it is common, wanted again, and there is room. */
  public @Nullable Occurrences occurrences(LeafReader segment, Term term, TermsEnum index)
      throws IOException {
    int maxDoc = segment.maxDoc();
    if (!Occurrences.suits(index, maxDoc)) {
      return null;
    }
    IndexReader.CacheHelper owner = segment.getCoreCacheHelper();
    FieldKey key = new FieldKey(term.field(), term.bytes());
    long size = Occurrences.bytes(index, maxDoc);
    return cache.ifWantedAgain(
        owner, key, Occurrences.class, size, () -> new Occurrences(index, maxDoc), _ -> size);
  }

  /** The terms of a text or keyword field, if they are wanted again and there is room. */
  public @Nullable TermTrie trie(LeafReader segment, String field) throws IOException {
    Terms terms = Terms.getTerms(segment, field);
    IndexReader.CacheHelper owner = segment.getCoreCacheHelper();
    FieldKey key = new FieldKey(field, Kind.TRIE);
    TermTrie trie =
        TermTrie.suits(terms)
            ? cache.ifWantedAgain(
                owner,
                key,
                TermTrie.class,
                TermTrie.mostBytes(terms),
                () -> new TermTrie(terms),
                TermTrie::bytes)
            : null;
    return trie == null || trie.isAbandoned() ? null : trie;
  }

  public GlobalOrdinals globalOrdinals(IndexReader reader, FieldType field) throws IOException {
    // After a refresh all searches want them at once: one builds them while the others wait.
    synchronized (
        buildLocks[Math.floorMod(Objects.hash(reader, field.name()), buildLocks.length)]) {
      return cache.load(
          field.isPlainLuceneField() ? reader.getReaderCacheHelper() : null,
          new FieldKey(field.name(), Kind.GLOBAL_ORDINALS),
          GlobalOrdinals.class,
          () -> new GlobalOrdinals(reader, field),
          GlobalOrdinals::bytes);
    }
  }

  /** Bounds of a field in all segments, so that skipping a shard visits none of them. */
  public Bounds span(IndexReader reader, NumericFieldType field) throws IOException {
    return cache.load(
        field.isPlainLuceneField() ? reader.getReaderCacheHelper() : null,
        new FieldKey(field.name(), Kind.SPAN),
        Bounds.class,
        () ->
            reader.leaves().stream()
                .map(leaf -> field.boundsIn(leaf.reader()))
                .reduce(Bounds.NONE, Bounds::span),
        _ -> 2L * Long.BYTES);
  }

  /** The {@link #hash} of each of a field's terms, by global ordinal. */
  public long[] termHashes(IndexReader reader, FieldType field) throws IOException {
    return cache.load(
        field.isPlainLuceneField() ? reader.getReaderCacheHelper() : null,
        new FieldKey(field.name(), Kind.TERM_HASHES),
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
    return cache.load(
        ownerOf(segment, field),
        new FieldKey(field.name(), Kind.TERM_HASHES),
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
    return cache.load(
        segment.getCoreCacheHelper(),
        new FieldKey(field, Kind.TERM_COUNTS),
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
    return cache.load(
        segment.getCoreCacheHelper(),
        new FieldKey(path, Kind.NESTED_DOCUMENTS),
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
}
