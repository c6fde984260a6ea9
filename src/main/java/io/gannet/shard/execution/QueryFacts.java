package io.gannet.shard.execution;

import io.gannet.mapping.Bounds;
import io.gannet.mapping.BoundsQuery;
import io.gannet.query.BlendedQuery;
import io.gannet.query.NestedJoinQuery;
import io.gannet.query.ScoringQuery;
import java.io.IOException;
import java.util.Collection;
import org.apache.lucene.codecs.BlockTermState;
import org.apache.lucene.index.FieldInfo;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.TermState;
import org.apache.lucene.index.TermStates;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.ConstantScoreQuery;
import org.apache.lucene.search.DisjunctionMaxQuery;
import org.apache.lucene.search.FieldExistsQuery;
import org.apache.lucene.search.IndexOrDocValuesQuery;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.PointInSetQuery;
import org.apache.lucene.search.PointRangeQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.TermStatistics;
import org.apache.lucene.util.IOSupplier;
import org.jspecify.annotations.Nullable;

/** What the shape of a rewritten Lucene query proves without running it. */
final class QueryFacts {
  /** Scoring this many costs less than a second pass over the postings. */
  static final int FEW_MATCHES = 512;

  private QueryFacts() {}

  /** A lower bound of the live matches, from term frequencies. */
  static long fewestMatches(ShardSearcher shard, Query query) throws IOException {
    return Math.max(0, fewestWithDeleted(shard, query) - shard.getIndexReader().numDeletedDocs());
  }

  private static long fewestWithDeleted(ShardSearcher shard, Query query) throws IOException {
    return switch (unwrap(query)) {
      case TermQuery term -> docFreq(shard, term);
      case BlendedQuery blended -> fewestOfAny(shard, blended.alternatives());
      case MatchAllDocsQuery _ -> shard.getIndexReader().maxDoc();
      case DisjunctionMaxQuery any -> fewestOfAny(shard, any.getDisjuncts());
      case BooleanQuery bool when isDisjunction(bool) ->
          fewestOfAny(shard, bool.getClauses(BooleanClause.Occur.SHOULD));
      default -> 0;
    };
  }

  /** A fuzzy term comes with its states, though with a frequency that is not its own. */
  private static int docFreq(ShardSearcher shard, TermQuery query) throws IOException {
    TermStates known = query.getTermStates();
    if (known == null) {
      return shard.states(query.getTerm()).docFreq();
    }
    int sum = 0;
    for (LeafReaderContext leaf : shard.getLeafContexts()) {
      IOSupplier<TermState> state = known.get(leaf);
      sum += state != null && state.get() instanceof BlockTermState found ? found.docFreq : 0;
    }
    return sum;
  }

  private static long fewestOfAny(ShardSearcher shard, Collection<Query> clauses)
      throws IOException {
    long fewest = 0;
    for (Query clause : clauses) {
      fewest = Math.max(fewest, fewestWithDeleted(shard, clause));
    }
    return fewest;
  }

  /** An upper bound of the matches, from term frequencies. */
  static long mostMatches(ShardSearcher shard, Query query) throws IOException {
    long most = shard.getIndexReader().maxDoc();
    switch (unwrap(query)) {
      case TermQuery term -> most = docFreq(shard, term);
      case BlendedQuery blended -> most = Math.min(most, mostOfAny(shard, blended.alternatives()));
      case DisjunctionMaxQuery any -> most = Math.min(most, mostOfAny(shard, any.getDisjuncts()));
      case BooleanQuery bool when isDisjunction(bool) ->
          most = Math.min(most, mostOfAny(shard, bool.getClauses(BooleanClause.Occur.SHOULD)));
      case BooleanQuery bool -> {
        for (Query clause : bool.getClauses(BooleanClause.Occur.MUST)) {
          most = Math.min(most, mostMatches(shard, clause));
        }
      }
      default -> {}
    }
    return most;
  }

  static long mostOfAny(ShardSearcher shard, Collection<Query> clauses) throws IOException {
    long sum = 0;
    for (Query clause : clauses) {
      sum += mostMatches(shard, clause);
    }
    return sum;
  }

  /**
   * Whether to count in a pass of its own. That pays when the query is made of terms, whose
   * postings combine as bit sets several times faster than they score, and has matches enough to
   * skip.
   */
  static boolean isWorthCountingFirst(ShardSearcher shard, Query query) throws IOException {
    return unwrap(query) instanceof TermQuery || likelyMatches(shard, query) > FEW_MATCHES;
  }

  /** As if terms were independent; NaN unless the query is made of terms alone. */
  private static double likelyMatches(ShardSearcher shard, Query query) throws IOException {
    return switch (unwrap(query)) {
      case TermQuery term -> docFreq(shard, term);
      case BlendedQuery blended -> likelyOfAny(shard, blended.alternatives());
      case DisjunctionMaxQuery any -> likelyOfAny(shard, any.getDisjuncts());
      case BooleanQuery bool -> {
        double docs = shard.getIndexReader().maxDoc();
        double inAll = docs;
        double inAny = 0;
        for (BooleanClause clause : bool.clauses()) {
          double matches = likelyMatches(shard, clause.query());
          inAll *= clause.isRequired() ? matches / docs : 1;
          inAny += matches;
        }
        yield required(bool) > 0 && !Double.isNaN(inAny) ? inAll : inAny;
      }
      default -> Double.NaN;
    };
  }

  private static double likelyOfAny(ShardSearcher shard, Collection<Query> clauses)
      throws IOException {
    double sum = 0;
    for (Query clause : clauses) {
      sum += likelyMatches(shard, clause);
    }
    return sum;
  }

  /** A range of the field in which every match has a value, or null if there is none. */
  static @Nullable Bounds requiredRange(Query query, String field) {
    if (unwrap(query) instanceof BooleanQuery bool) {
      for (BooleanClause clause : bool.clauses()) {
        Bounds range = clause.isRequired() ? requiredRange(clause.query(), field) : null;
        if (range != null) {
          return range;
        }
      }
    }
    return unwrap(query) instanceof BoundsQuery range && range.field().equals(field)
        ? range.bounds()
        : null;
  }

  /** Whether several clauses narrow the matches, so that their own counts settle nothing. */
  static boolean isConjunction(Query query) {
    return unwrap(query) instanceof BooleanQuery bool
        && required(bool) > 0
        && bool.clauses().stream()
                .filter(c -> c.isProhibited() || c.isRequired())
                .filter(c -> !(c.query() instanceof MatchAllDocsQuery))
                .count()
            > 1;
  }

  /** The score that every match has, or NaN if they may differ. */
  static float constantScore(ShardSearcher shard, Query query) throws IOException {
    return constantScore(shard, query, 1);
  }

  private static float constantScore(ShardSearcher shard, Query query, float boost)
      throws IOException {
    return switch (query) {
      case BoostQuery boosted ->
          constantScore(shard, boosted.getQuery(), boost * boosted.getBoost());
      case MatchAllDocsQuery _,
          MatchNoDocsQuery _,
          ConstantScoreQuery _,
          BoundsQuery _,
          PointRangeQuery _,
          PointInSetQuery _,
          IndexOrDocValuesQuery _,
          FieldExistsQuery _ ->
          boost;
      case NestedJoinQuery join ->
          switch (join.combination()) {
            case None -> 0;
            case Total -> Float.NaN;
            case Avg, Max, Min -> constantScore(shard, join.getChildQuery(), boost);
          };
      case TermQuery term when term.getTermStates() == null -> termScore(shard, term, boost);
      case BooleanQuery bool when bool.getClauses(BooleanClause.Occur.SHOULD).isEmpty() -> {
        double sum = 0;
        for (Query clause : bool.getClauses(BooleanClause.Occur.MUST)) {
          sum += constantScore(shard, clause, boost);
        }
        yield (float) sum;
      }
      default -> isSetOfTerms(query) ? boost : Float.NaN;
    };
  }

  /** Prefixes, wildcards and sets of terms rewrite to classes that Lucene does not expose. */
  static boolean isSetOfTerms(Query query) {
    return query.getClass().getName().startsWith("org.apache.lucene.search.MultiTermQueryConstant");
  }

  /** A field with neither frequencies nor lengths, such as a keyword, scores every match alike. */
  private static float termScore(ShardSearcher shard, TermQuery query, float boost)
      throws IOException {
    Term term = query.getTerm();
    for (LeafReaderContext leaf : shard.getLeafContexts()) {
      FieldInfo field = leaf.reader().getFieldInfos().fieldInfo(term.field());
      if (field != null && (field.hasNorms() || field.getIndexOptions() != IndexOptions.DOCS)) {
        return Float.NaN;
      }
    }
    TermStates states = shard.states(term);
    if (states.docFreq() == 0) {
      return 0;
    }
    TermStatistics statistics =
        shard.termStatistics(term, states.docFreq(), states.totalTermFreq());
    return shard
        .getSimilarity()
        .scorer(boost, shard.collectionStatistics(term.field()), statistics)
        .score(1, 1);
  }

  static boolean isDisjunction(BooleanQuery bool) {
    return bool.getMinimumNumberShouldMatch() <= 1
        && bool.getClauses(BooleanClause.Occur.SHOULD).size() == bool.clauses().size();
  }

  private static int required(BooleanQuery bool) {
    return bool.getClauses(BooleanClause.Occur.MUST).size()
        + bool.getClauses(BooleanClause.Occur.FILTER).size();
  }

  /** Strips the wrappers that change only the score. */
  static Query unwrap(Query query) {
    return switch (query) {
      case BoostQuery boosted -> unwrap(boosted.getQuery());
      case ConstantScoreQuery constant -> unwrap(constant.getQuery());
      case ScoringQuery scoring when scoring.keepsAllMatches() -> unwrap(scoring.inner());
      default -> query;
    };
  }
}
