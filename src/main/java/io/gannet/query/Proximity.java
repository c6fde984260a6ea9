package io.gannet.query;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.lucene.index.Term;
import org.apache.lucene.queries.intervals.IntervalQuery;
import org.apache.lucene.queries.intervals.Intervals;
import org.apache.lucene.queries.intervals.IntervalsSource;
import org.apache.lucene.queries.spans.SpanNearQuery;
import org.apache.lucene.queries.spans.SpanTermQuery;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.QueryVisitor;
import org.jspecify.annotations.Nullable;

/**
 * Plain terms that must occur near each other: what most phrases, spans and intervals come to. Such
 * a query is scored as Lucene would, but in one loop over arrays of positions.
 *
 * @param offsets for a phrase, each term's place in it
 * @param maxGaps otherwise, how many other positions a match may take in
 */
@SuppressWarnings("ArrayRecordComponent")
public record Proximity(Kind kind, List<Term> terms, int[] offsets, int maxGaps) {
  /** What counts as a match, and for how much. */
  public enum Kind {
    PHRASE,
    ORDERED_SPANS,
    ORDERED_INTERVALS,
    UNORDERED_INTERVALS
  }

  /** The least distance from a term's position to the next term's, in a match. */
  public long nearest(int term) {
    return switch (kind) {
      case PHRASE -> offsets[term + 1] - offsets[term];
      case ORDERED_SPANS, ORDERED_INTERVALS -> 1;
      case UNORDERED_INTERVALS -> -furthest(term);
    };
  }

  public long furthest(int term) {
    return switch (kind) {
      case PHRASE -> nearest(term);
      case ORDERED_SPANS, ORDERED_INTERVALS -> maxGaps + 1L;
      case UNORDERED_INTERVALS -> maxGaps + (terms.size() - 1L);
    };
  }

  /** Null if a rewritten query is anything else. */
  public static @Nullable Proximity of(Query query) {
    return switch (query) {
      case PhraseQuery phrase when phrase.getSlop() == 0 && phrase.getTerms().length > 1 ->
          new Proximity(Kind.PHRASE, List.of(phrase.getTerms()), phrase.getPositions(), 0);
      case SpanNearQuery near
          when near.isInOrder()
              && Arrays.stream(near.getClauses()).allMatch(SpanTermQuery.class::isInstance) ->
          new Proximity(
              Kind.ORDERED_SPANS,
              Arrays.stream(near.getClauses()).map(c -> ((SpanTermQuery) c).getTerm()).toList(),
              new int[0],
              near.getSlop());
      case OfIntervals intervals -> intervals.proximity;
      default -> null;
    };
  }

  /**
   * Lucene's intervals do not show their parts, so this compares them with what their terms alone
   * would make, and marks the query if they are the same.
   */
  static Query intervals(String field, IntervalsSource source, boolean ordered, int maxGaps) {
    Query plain = new IntervalQuery(field, source);
    Set<Term> terms = new LinkedHashSet<>();
    plain.visit(
        new QueryVisitor() {
          @Override
          public void consumeTerms(Query of, Term... some) {
            terms.addAll(List.of(some));
          }
        });
    if (terms.size() < 2) {
      return plain;
    }
    var parts = terms.stream().map(t -> Intervals.term(t.bytes())).toArray(IntervalsSource[]::new);
    IntervalsSource joined = ordered ? Intervals.ordered(parts) : Intervals.unordered(parts);
    if (!source.equals(maxGaps < 0 ? joined : Intervals.maxgaps(maxGaps, joined))) {
      return plain;
    }
    Kind kind = ordered ? Kind.ORDERED_INTERVALS : Kind.UNORDERED_INTERVALS;
    int limit = maxGaps < 0 ? Integer.MAX_VALUE : maxGaps;
    return new OfIntervals(plain, new Proximity(kind, List.copyOf(terms), new int[0], limit));
  }

  private static final class OfIntervals extends AnnotatedQuery {
    final Proximity proximity;

    OfIntervals(Query plain, Proximity proximity) {
      super(plain);
      this.proximity = proximity;
    }
  }
}
