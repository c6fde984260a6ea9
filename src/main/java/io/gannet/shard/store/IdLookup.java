package io.gannet.shard.store;

import io.gannet.mapping.MetaFields;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Finds documents by id in one reader, for one thread at a time. It is costly to make: reuse it.
 */
final class IdLookup {
  static final int ABSENT = -1;

  /** A batch of so many ids is seldom the last, so each of its misses stands for several. */
  private static final int LOADING_IDS = 100;

  private static final int LOADING_WEIGHT = 8;

  private final Segment[] segments;
  private final DocumentLoader loader;

  IdLookup(IndexReader reader, IdFilters filters) throws IOException {
    List<Segment> found = new ArrayList<>();
    for (LeafReaderContext leaf : reader.leaves()) {
      Terms ids = leaf.reader().terms(MetaFields.ID);
      if (ids != null) {
        found.add(new Segment(leaf, ids, filters.of(leaf.reader())));
      }
    }
    // The largest segment is the likeliest to end the search.
    found.sort(Comparator.comparingInt(segment -> -segment.leaf.reader().numDocs()));
    segments = found.toArray(Segment[]::new);
    loader = new DocumentLoader(reader);
  }

  /**
   * The number of the live document with each id, or {@link #ABSENT}, as for a null. One filter at
   * a time is asked about all, while it is in the processor's cache.
   */
  int[] findAll(List<@Nullable String> ids) throws IOException {
    int[] docs = new int[ids.size()];
    Arrays.fill(docs, ABSENT);
    var terms = new BytesRef[docs.length];
    long[] hashes = new long[docs.length];
    int[] sought = new int[docs.length];
    int count = 0;
    for (int i = 0; i < docs.length && segments.length > 0; i++) {
      String id = ids.get(i);
      if (id != null) {
        terms[i] = MetaFields.idTerm(id);
        hashes[i] = IdFilters.hash(terms[i]);
        sought[count++] = i;
      }
    }
    int weight = count < LOADING_IDS ? 1 : LOADING_WEIGHT;
    int[] passed = new int[count];
    for (Segment segment : segments) {
      int passedCount = 0;
      for (int i = 0; i < count; i++) {
        passed[passedCount] = sought[i];
        passedCount += segment.filter.mayContain(hashes[sought[i]]) ? 1 : 0;
      }
      for (int i = 0; i < passedCount; i++) {
        int at = passed[i];
        // The filter may have been built by one of these misses.
        if (docs[at] == ABSENT && segment.filter.mayContain(hashes[at])) {
          docs[at] = segment.find(terms[at], weight);
        }
      }
    }
    return docs;
  }

  DocumentLoader loader() {
    return loader;
  }

  private static final class Segment {
    private final LeafReaderContext leaf;
    private final Terms ids;
    private final IdFilters.Filter filter;
    private final @Nullable Bits live;
    private @Nullable TermsEnum terms;
    private @Nullable PostingsEnum postings;

    Segment(LeafReaderContext leaf, Terms ids, IdFilters.Filter filter) {
      this.leaf = leaf;
      this.ids = ids;
      this.filter = filter;
      live = leaf.reader().getLiveDocs();
    }

    int find(BytesRef id, int weightOfMiss) throws IOException {
      if (terms == null) {
        terms = ids.iterator();
      }
      if (!terms.seekExact(id)) {
        filter.noteMisses(ids, weightOfMiss);
        return ABSENT;
      }
      postings = terms.postings(postings, PostingsEnum.NONE);
      // Nested documents share their root's id and come before it.
      int last = ABSENT;
      for (int doc; (doc = postings.nextDoc()) != DocIdSetIterator.NO_MORE_DOCS; ) {
        if (live == null || live.get(doc)) {
          last = leaf.docBase + doc;
        }
      }
      return last;
    }
  }
}
