package io.gannet.shard.execution;

import io.gannet.query.BlendedQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.DisjunctionMaxQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.SynonymQuery;
import org.apache.lucene.search.TermQuery;
import org.jspecify.annotations.Nullable;

/**
 * A simpler query that runs ahead of the real one and points out the documents worth scoring. It
 * adds up the scoring clauses in one flat disjunction, which Lucene prunes a block at a time, and
 * has no filters, which are then checked only for the few documents that could be hits.
 *
 * @param slack multiplies a score to beat; below one, since a flat sum may round differently
 */
record Scout(Query query, float slack) {
  private static final float ROUNDING = 0.99999f;

  /** Null unless the query is made of terms, in a shape that Lucene would score one by one. */
  static @Nullable Scout of(Query query) {
    List<Query> terms = new ArrayList<>();
    if (!isPrunedPoorly(query)
        || !flatten(query, 1, terms)
        || terms.isEmpty()
        || terms.size() > IndexSearcher.getMaxClauseCount()) {
      return null;
    }
    if (terms.size() == 1) {
      return new Scout(terms.getFirst(), terms.getFirst() instanceof TermQuery ? 1 : ROUNDING);
    }
    BooleanQuery.Builder any = new BooleanQuery.Builder();
    terms.forEach(term -> any.add(term, Occur.SHOULD));
    return new Scout(any.build(), ROUNDING);
  }

  private static boolean isPrunedPoorly(Query query) {
    return switch (query) {
      case BoostQuery boosted -> isPrunedPoorly(boosted.getQuery());
      case BlendedQuery blended -> !blended.shares().isEmpty();
      case DisjunctionMaxQuery best -> best.getTieBreakerMultiplier() > 0;
      case BooleanQuery bool when QueryFacts.isDisjunction(bool) ->
          bool.clauses().stream().anyMatch(clause -> isPrunedPoorly(clause.query()));
      // The best documents nearly always have enough of the words, unless most are asked for.
      case BooleanQuery bool when bool.getClauses(Occur.SHOULD).size() == bool.clauses().size() ->
          2 * bool.getMinimumNumberShouldMatch() <= bool.clauses().size();
      case BooleanQuery bool ->
          bool.getClauses(Occur.MUST).size() <= 1
              && bool.getClauses(Occur.SHOULD).size() < bool.clauses().size();
      default -> false;
    };
  }

  /** Adds queries whose sum is at least the score of each match; false if there are none such. */
  private static boolean flatten(Query query, float boost, List<Query> terms) {
    Predicate<Query> flattens = inner -> flatten(inner, boost, terms);
    return switch (query) {
      case BoostQuery boosted -> flatten(boosted.getQuery(), boost * boosted.getBoost(), terms);
      case TermQuery _, SynonymQuery _ -> add(List.of(query), boost, terms);
      case BlendedQuery blended -> add(blended.shares(), boost, terms);
      case DisjunctionMaxQuery best when best.getTieBreakerMultiplier() > 0 ->
          best.getDisjuncts().stream().allMatch(flattens);
      case DisjunctionMaxQuery best -> isMadeOfTerms(best) && add(List.of(best), boost, terms);
      // A match of the filters alone scores nothing, and the scout would never come by it.
      case BooleanQuery bool when matchesWithoutScoring(bool) -> false;
      // A sum of words that must all be there would point out far too many documents.
      case BooleanQuery bool when bool.getClauses(Occur.MUST).size() > 1 ->
          isMadeOfTerms(bool) && add(List.of(bool), boost, terms);
      case BooleanQuery bool ->
          bool.clauses().stream()
              .filter(BooleanClause::isScoring)
              .map(BooleanClause::query)
              .allMatch(flattens);
      default -> false;
    };
  }

  private static boolean matchesWithoutScoring(BooleanQuery bool) {
    return bool.getClauses(Occur.MUST).isEmpty()
        && bool.getMinimumNumberShouldMatch() == 0
        && !bool.getClauses(Occur.FILTER).isEmpty();
  }

  private static boolean add(List<Query> some, float boost, List<Query> terms) {
    some.forEach(query -> terms.add(boost == 1 ? query : new BoostQuery(query, boost)));
    return !some.isEmpty();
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
