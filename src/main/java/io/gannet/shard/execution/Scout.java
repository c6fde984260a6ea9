package io.gannet.shard.execution;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.DisjunctionMaxQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.SynonymQuery;
import org.apache.lucene.search.TermQuery;
import org.jspecify.annotations.Nullable;

/**
 * A simpler query that runs ahead of a filtered one and points out the documents worth scoring. It
 * has the same scoring clauses as one flat disjunction, which Lucene prunes a block at a time, and
 * no filters, which are then checked only for the few documents that could be hits.
 *
 * @param slack multiplies a score to beat; below one, since a flat sum may round differently
 */
record Scout(Query query, float slack) {
  private static final float ROUNDING = 0.99999f;

  /**
   * Null unless the query is a {@code bool} or {@code dis_max} of terms that Lucene would score one
   * by one.
   */
  static @Nullable Scout of(Query query) {
    if (query instanceof DisjunctionMaxQuery best
        && best.getTieBreakerMultiplier() > 0
        && isMadeOfTerms(best)) {
      return ofSum(best.getDisjuncts(), ROUNDING);
    }
    if (!(query instanceof BooleanQuery bool)) {
      return null;
    }
    int musts = bool.getClauses(BooleanClause.Occur.MUST).size();
    int shoulds = bool.getClauses(BooleanClause.Occur.SHOULD).size();
    if (musts > 1 || musts + shoulds == 0 || shoulds == bool.clauses().size()) {
      return null;
    }
    List<Query> scoring = new ArrayList<>();
    for (BooleanClause clause : bool.clauses()) {
      if (clause.isScoring()) {
        if (!isMadeOfTerms(clause.query())) {
          return null;
        }
        scoring.add(clause.query());
      }
    }
    // A match of the filters alone scores nothing, and the scout would never come by it.
    if (musts == 0
        && bool.getMinimumNumberShouldMatch() == 0
        && !bool.getClauses(BooleanClause.Occur.FILTER).isEmpty()) {
      return null;
    }
    return ofSum(scoring, scoring.size() == 1 ? 1 : ROUNDING);
  }

  private static Scout ofSum(Collection<Query> scoring, float slack) {
    BooleanQuery.Builder any = new BooleanQuery.Builder();
    for (Query query : scoring) {
      if (query instanceof BooleanQuery bool && QueryFacts.isDisjunction(bool)) {
        bool.clauses().forEach(any::add);
      } else if (scoring.size() == 1) {
        return new Scout(query, slack);
      } else {
        any.add(query, BooleanClause.Occur.SHOULD);
      }
    }
    return new Scout(any.build(), slack);
  }

  private static boolean isMadeOfTerms(Query query) {
    return switch (query) {
      case TermQuery _, SynonymQuery _ -> true;
      case BoostQuery boosted -> isMadeOfTerms(boosted.getQuery());
      case DisjunctionMaxQuery any -> any.getDisjuncts().stream().allMatch(Scout::isMadeOfTerms);
      case BooleanQuery bool ->
          bool.clauses().stream().allMatch(clause -> isMadeOfTerms(clause.query()));
      default -> false;
    };
  }
}
