package io.gannet.query;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.CollectionStatistics;
import org.apache.lucene.search.CombinedFieldQuery;
import org.apache.lucene.search.DisjunctionMaxQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.QueryVisitor;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.TermStatistics;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Scores a word in several fields as if it were as common in each as where it is commonest. The
 * frequencies come from the searcher, so under dfs they are those of all shards.
 */
public final class BlendedQuery extends Query {
  private final Query query;
  private final List<Term> terms;
  private final List<Query> shares;

  private BlendedQuery(Query query, List<Term> terms, List<Query> shares) {
    this.query = query;
    this.terms = terms;
    this.shares = shares;
  }

  /** For {@code cross_fields}: the best field's score. The words are synonyms. */
  static Query bestField(List<WeightedField> fields, List<BytesRef> words, float tieBreaker) {
    List<Term> terms = new ArrayList<>();
    List<Query> queries = new ArrayList<>();
    for (WeightedField field : fields) {
      for (BytesRef word : words) {
        terms.add(new Term(field.type().name(), word));
        queries.add(field.boosted(new TermQuery(terms.getLast())));
      }
    }
    return new BlendedQuery(new DisjunctionMaxQuery(queries, tieBreaker), terms, List.of());
  }

  /** For {@code combined_fields}: one score over the fields' summed frequencies and lengths. */
  static Query combined(List<WeightedField> fields, List<BytesRef> words) {
    List<Query> synonyms = new ArrayList<>();
    for (BytesRef word : words) {
      List<Term> terms = new ArrayList<>();
      List<Query> shares = new ArrayList<>();
      var builder = new CombinedFieldQuery.Builder(word);
      for (WeightedField field : fields) {
        terms.add(new Term(field.type().name(), word));
        shares.add(new FieldShare(fields, terms.getLast(), field.boost()));
        builder.addField(field.type().name(), field.boost());
      }
      synonyms.add(new BlendedQuery(builder.build(), terms, shares));
    }
    return synonyms.size() == 1 ? synonyms.getFirst() : new DisjunctionMaxQuery(synonyms, 0);
  }

  /** For combined fields, simpler queries whose scores add up to at least this one's. */
  public List<Query> shares() {
    return shares;
  }

  /** It matches what any of these does. */
  public List<Query> alternatives() {
    return terms.stream().<Query>map(TermQuery::new).toList();
  }

  @Override
  public Weight createWeight(IndexSearcher searcher, ScoreMode mode, float boost)
      throws IOException {
    IndexSearcher weigher = mode.needsScores() ? blending(searcher) : searcher;
    return weigher.createWeight(weigher.rewrite(query), mode, boost);
  }

  static long docFreq(IndexSearcher searcher, Term term) throws IOException {
    // Statistics cannot say zero, and a term that is absent here may be common elsewhere.
    int here = Math.max(1, TermLookup.states(searcher, term).docFreq());
    return searcher.termStatistics(term, here, here).docFreq();
  }

  private IndexSearcher blending(IndexSearcher searcher) throws IOException {
    Map<Term, Long> own = new HashMap<>();
    long fewestTokens = Long.MAX_VALUE;
    for (Term term : terms) {
      if (TermLookup.states(searcher, term).docFreq() > 0) {
        fewestTokens =
            Math.min(fewestTokens, searcher.collectionStatistics(term.field()).sumTotalTermFreq());
      }
      own.put(term, docFreq(searcher, term));
    }
    // As in Elasticsearch, a word counts no more often than its smallest field has tokens.
    long ceiling = fewestTokens;
    TreeSet<Long> distinct = new TreeSet<>(own.values());
    IndexSearcher blending =
        new IndexSearcher(searcher.getTopReaderContext()) {
          @Override
          public TermStatistics termStatistics(Term term, int docFreq, long totalTermFreq)
              throws IOException {
            long blended = distinct.last();
            if (shares.isEmpty()) {
              // A nudge lets the field where the word is commonest win a tie.
              blended += distinct.tailSet(own.getOrDefault(term, blended), false).size();
              blended =
                  Math.min(
                      blended, Math.min(ceiling, collectionStatistics(term.field()).docCount()));
            }
            return new TermStatistics(term.bytes(), blended, blended);
          }

          @Override
          public CollectionStatistics collectionStatistics(String field) throws IOException {
            return searcher.collectionStatistics(field);
          }
        };
    blending.setSimilarity(searcher.getSimilarity());
    blending.setQueryCache(null);
    return blending;
  }

  @Override
  public void visit(QueryVisitor visitor) {
    for (Term term : terms) {
      if (visitor.acceptField(term.field())) {
        visitor.getSubVisitor(Occur.SHOULD, this).consumeTerms(this, term);
      }
    }
  }

  @Override
  public String toString(String field) {
    return "blended(" + query.toString(field) + ")";
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BlendedQuery that && query.equals(that.query);
  }

  @Override
  public int hashCode() {
    return 31 * classHash() + query.hashCode();
  }
}
