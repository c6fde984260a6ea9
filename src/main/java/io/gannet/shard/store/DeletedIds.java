package io.gannet.shard.store;

import io.gannet.analysis.inversion.SortedTerms;
import io.gannet.analysis.inversion.TermTable;
import io.gannet.common.UniqueQuery;
import io.gannet.mapping.MetaFields;
import java.io.IOException;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.ConstantScoreScorer;
import org.apache.lucene.search.ConstantScoreWeight;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.DocIdSetBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The documents that a batch replaces or deletes. Lucene puts the query to every segment at the
 * next flush, and an id is sought only in those whose filter passes it. Lucene keeps one of equal
 * queries, but each batch's must hold at its own point in time.
 */
final class DeletedIds extends UniqueQuery {
  private final SortedTerms ids;
  private final long[] hashes;
  private final IdFilters filters;

  DeletedIds(List<BytesRef> terms, IdFilters filters) {
    this.filters = filters;
    var table = new TermTable();
    terms.forEach(id -> table.add(id.bytes, id.offset, id.length));
    ids = table.sort();
    hashes = new long[ids.size()];
    var slice = new BytesRef();
    for (int i = 0; i < hashes.length; i++) {
      hashes[i] = IdFilters.hash(ids.get(i, slice));
    }
  }

  /** Lucene takes every query to be tiny. */
  long ramBytesUsed() {
    return ids.ramBytesUsed() + (long) Long.BYTES * hashes.length;
  }

  @Override
  public Weight createWeight(IndexSearcher searcher, ScoreMode mode, float boost) {
    return new ConstantScoreWeight(this, boost) {
      @Override
      public @Nullable ScorerSupplier scorerSupplier(LeafReaderContext leaf) throws IOException {
        DocIdSetBuilder docs = find(leaf);
        return docs == null
            ? null
            : new DefaultScorerSupplier(
                new ConstantScoreScorer(boost, mode, docs.build().iterator()));
      }

      @Override
      public boolean isCacheable(LeafReaderContext leaf) {
        return false;
      }
    };
  }

  private @Nullable DocIdSetBuilder find(LeafReaderContext leaf) throws IOException {
    Terms terms = Terms.getTerms(leaf.reader(), MetaFields.ID);
    IdFilters.Filter filter = filters.of(leaf.reader());
    var slice = new BytesRef();
    TermsEnum seeker = null;
    PostingsEnum postings = null;
    DocIdSetBuilder docs = null;
    for (int i = 0; i < hashes.length; i++) {
      if (!filter.mayContain(hashes[i])) {
        continue;
      }
      seeker = seeker == null ? terms.iterator() : seeker;
      if (seeker.seekExact(ids.get(i, slice))) {
        docs = docs == null ? new DocIdSetBuilder(leaf.reader().maxDoc()) : docs;
        postings = seeker.postings(postings, PostingsEnum.NONE);
        docs.add(postings);
      } else {
        filter.noteMisses(terms, 1);
      }
    }
    return docs;
  }

  @Override
  public String toString(String field) {
    return hashes.length + " deleted ids";
  }
}
