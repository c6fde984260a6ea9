package io.gannet.shard.execution;

import io.gannet.common.UniqueQuery;
import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.ConstantScoreScorerSupplier;
import org.apache.lucene.search.ConstantScoreWeight;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.Weight;

/** A filter whose documents one search has worked out for itself. It is never cached. */
final class DocSetQuery extends UniqueQuery {
  private final String description;
  private final Source source;

  /** The documents of one segment. */
  interface Source {
    DocIdSetIterator iterator(LeafReaderContext leaf) throws IOException;
  }

  DocSetQuery(String description, Source source) {
    this.description = description;
    this.source = source;
  }

  /** The shard's documents from {@code from} to just before {@code to}. */
  static Query range(int from, int to) {
    return new DocSetQuery(
        "documents " + from + " to " + to,
        leaf -> {
          int start = Math.max(0, from - leaf.docBase);
          int end = Math.min(leaf.reader().maxDoc(), to - leaf.docBase);
          return start < end ? DocIdSetIterator.range(start, end) : DocIdSetIterator.empty();
        });
  }

  @Override
  public Weight createWeight(IndexSearcher searcher, ScoreMode mode, float boost) {
    return new ConstantScoreWeight(this, boost) {
      @Override
      public ScorerSupplier scorerSupplier(LeafReaderContext leaf) throws IOException {
        return ConstantScoreScorerSupplier.fromIterator(
            source.iterator(leaf), score(), mode, leaf.reader().maxDoc());
      }

      @Override
      public boolean isCacheable(LeafReaderContext leaf) {
        return false;
      }
    };
  }

  @Override
  public String toString(String field) {
    return description;
  }
}
