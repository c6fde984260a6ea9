package io.gannet.query;

import java.io.IOException;
import java.util.List;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.TermStates;
import org.apache.lucene.search.CollectionStatistics;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.TermStatistics;
import org.apache.lucene.search.Weight;
import org.apache.lucene.search.similarities.Similarity;
import org.apache.lucene.search.similarities.Similarity.SimScorer;
import org.apache.lucene.util.SmallFloat;

/**
 * What a word of {@code combined_fields} would score if the other fields were empty. The shares of
 * all fields add up to no less than the real score, and unlike it they have a best score for each
 * block of documents.
 */
final class FieldShare extends AnnotatedQuery {
  private final List<WeightedField> fields;
  private final Term term;
  private final float weight;

  FieldShare(List<WeightedField> fields, Term term, float weight) {
    super(new TermQuery(term));
    this.fields = fields;
    this.term = term;
    this.weight = weight;
  }

  @Override
  public Weight createWeight(IndexSearcher searcher, ScoreMode mode, float boost)
      throws IOException {
    TermStates states = TermLookup.states(searcher, term);
    IndexSearcher weigher = new IndexSearcher(searcher.getTopReaderContext());
    if (states.docFreq() > 0) {
      SimScorer share = share(asOneField(searcher, boost));
      weigher.setSimilarity(
          new Similarity() {
            @Override
            public SimScorer scorer(float unused, CollectionStatistics all, TermStatistics... own) {
              return share;
            }
          });
    }
    return new TermQuery(term, states).createWeight(weigher, mode, 1);
  }

  private SimScorer asOneField(IndexSearcher searcher, float boost) throws IOException {
    long docs = 0;
    long tokens = 0;
    long docFreq = 0;
    for (WeightedField field : fields) {
      CollectionStatistics all = searcher.collectionStatistics(field.type().name());
      if (all != null) {
        docs = Math.max(docs, all.docCount());
        tokens += (long) (field.boost() * (double) all.sumTotalTermFreq());
      }
      docFreq =
          Math.max(
              docFreq, BlendedQuery.docFreq(searcher, new Term(field.type().name(), term.bytes())));
    }
    return searcher
        .getSimilarity()
        .scorer(
            boost,
            new CollectionStatistics("", docs, docs, tokens, docs),
            new TermStatistics(term.bytes(), docFreq, docFreq));
  }

  private SimScorer share(SimScorer whole) {
    return new SimScorer() {
      @Override
      public float score(float frequency, long norm) {
        // A field without norms has the norm 1, whatever its weight.
        long weighted =
            weight == 1 || norm == 1
                ? norm
                : SmallFloat.intToByte4(Math.round(weight * SmallFloat.byte4ToInt((byte) norm)));
        return whole.score(weight * frequency, weighted);
      }
    };
  }
}
