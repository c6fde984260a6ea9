package io.gannet.shard.execution;

import io.gannet.query.BlendedQuery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.DisjunctionMaxQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.SynonymQuery;
import org.apache.lucene.search.TermQuery;
import org.jspecify.annotations.Nullable;

/**
 * A simpler query that runs ahead of the real one and points out the documents worth scoring. It
 * adds up the scoring words in one flat disjunction, which Lucene prunes a block at a time. Filters
 * and clauses of constant score are then checked only for the few documents that could be hits.
 */
final class Scout {
  /** A flat sum may round differently. */
  private static final float ROUNDING = 0.99999f;

  private final ShardSearcher shard;
  private final List<Query> words = new ArrayList<>();

  /** The most that clauses of constant score can add. */
  private float constants;

  private boolean rounds;

  private Scout(ShardSearcher shard) {
    this.shard = shard;
  }

  /** Null unless every match has some word, in a shape that Lucene would score one by one. */
  static @Nullable Scout of(ShardSearcher shard, Query query) throws IOException {
    if (!isPrunedPoorly(query) || !needsAWord(query)) {
      return null;
    }
    Scout scout = new Scout(shard);
    if (!scout.flatten(query, 1)
        || scout.words.stream().allMatch(Scout::isPhrase)
        || scout.words.size() > IndexSearcher.getMaxClauseCount()) {
      return null;
    }
    scout.rounds =
        scout.constants > 0
            || scout.words.size() > 1
            || !(scout.words.getFirst() instanceof TermQuery);
    return scout;
  }

  Query query() {
    if (words.size() == 1) {
      return words.getFirst();
    }
    BooleanQuery.Builder any = new BooleanQuery.Builder();
    words.forEach(word -> any.add(word, Occur.SHOULD));
    return any.build();
  }

  /** The least that the scout gives a document whose real score is this much. */
  float leastFor(float score) {
    return rounds ? score * ROUNDING - constants : score;
  }

  private static boolean isPrunedPoorly(Query query) {
    return switch (query) {
      case BoostQuery boosted -> isPrunedPoorly(boosted.getQuery());
      case BlendedQuery blended -> !blended.shares().isEmpty();
      case DisjunctionMaxQuery best -> best.getTieBreakerMultiplier() > 0;
      case BooleanQuery bool when QueryFacts.isDisjunction(bool) ->
          bool.getClauses(Occur.SHOULD).stream()
              .anyMatch(clause -> isPrunedPoorly(clause) || isBestOfSums(clause));
      // The best documents nearly always have enough of the words, unless most are asked for.
      case BooleanQuery bool when bool.getClauses(Occur.SHOULD).size() == bool.clauses().size() ->
          2 * bool.getMinimumNumberShouldMatch() <= bool.clauses().size();
      case BooleanQuery bool -> !needsSeveralWords(bool);
      default -> false;
    };
  }

  /** Beside other clauses, Lucene scores such a query one document at a time. */
  private static boolean isBestOfSums(Query query) {
    return query instanceof DisjunctionMaxQuery best
        && best.getDisjuncts().stream().anyMatch(BooleanQuery.class::isInstance);
  }

  /** A sum of words that must all be there would point out far too many documents. */
  private static boolean needsSeveralWords(BooleanQuery bool) {
    return bool.getClauses(Occur.MUST).stream()
            .filter(clause -> !(QueryFacts.unwrap(clause) instanceof BooleanQuery))
            .filter(Scout::needsAWord)
            .count()
        > 1;
  }

  /** The scout would never come by a match that has none. */
  private static boolean needsAWord(Query query) {
    return switch (query) {
      case TermQuery _, SynonymQuery _, PhraseQuery _ -> true;
      case BlendedQuery blended -> !blended.shares().isEmpty();
      case BoostQuery boosted -> needsAWord(boosted.getQuery());
      case DisjunctionMaxQuery best -> eachNeedsAWord(best.getDisjuncts());
      case BooleanQuery bool ->
          bool.getClauses(Occur.MUST).stream().anyMatch(Scout::needsAWord)
              || (needsAShould(bool) && eachNeedsAWord(bool.getClauses(Occur.SHOULD)));
      default -> false;
    };
  }

  private static boolean eachNeedsAWord(Collection<Query> queries) {
    return !queries.isEmpty() && queries.stream().allMatch(Scout::needsAWord);
  }

  private static boolean needsAShould(BooleanQuery bool) {
    return bool.getMinimumNumberShouldMatch() > 0
        || bool.clauses().stream().noneMatch(BooleanClause::isRequired);
  }

  /** Takes parts whose sum is at least the score of each match; false if there are none such. */
  private boolean flatten(Query query, float boost) throws IOException {
    return switch (query) {
      case BoostQuery boosted -> flatten(boosted.getQuery(), boost * boosted.getBoost());
      case TermQuery _, SynonymQuery _, PhraseQuery _ -> add(List.of(query), boost);
      case BlendedQuery blended -> add(blended.shares(), boost);
      case DisjunctionMaxQuery best when best.getTieBreakerMultiplier() > 0 ->
          flattenAll(best.getDisjuncts(), boost);
      case DisjunctionMaxQuery best -> isMadeOfTerms(best) && add(List.of(best), boost);
      case BooleanQuery bool when needsSeveralWords(bool) ->
          isMadeOfTerms(bool) && add(List.of(bool), boost);
      case BooleanQuery bool ->
          bool.getClauses(Occur.MUST).stream().noneMatch(Scout::isPhrase)
              && flattenAll(scoringParts(bool), boost);
      default -> {
        constants += boost * QueryFacts.constantScore(shard, query);
        yield !Float.isNaN(constants);
      }
    };
  }

  /** A phrase that decides what matches is too dear to check both for the count and the scout. */
  private static boolean isPhrase(Query query) {
    return QueryFacts.unwrap(query) instanceof PhraseQuery;
  }

  private static List<Query> scoringParts(BooleanQuery bool) {
    List<BooleanClause> scoring = bool.clauses().stream().filter(BooleanClause::isScoring).toList();
    List<Query> parts = new ArrayList<>();
    for (BooleanClause clause : scoring) {
      if (scoring.size() > 1 && isBestOfSums(clause.query())) {
        parts.addAll(((DisjunctionMaxQuery) clause.query()).getDisjuncts());
      } else {
        parts.add(clause.query());
      }
    }
    return parts;
  }

  private boolean flattenAll(Collection<Query> queries, float boost) throws IOException {
    for (Query query : queries) {
      if (!flatten(query, boost)) {
        return false;
      }
    }
    return true;
  }

  private boolean add(List<Query> some, float boost) {
    some.forEach(query -> words.add(boost == 1 ? query : new BoostQuery(query, boost)));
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
