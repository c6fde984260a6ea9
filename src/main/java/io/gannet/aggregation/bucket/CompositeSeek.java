package io.gannet.aggregation.bucket;

import io.gannet.aggregation.core.AggregationContext;
import io.gannet.aggregation.core.SidePass;
import io.gannet.query.Scopes;
import java.io.IOException;
import java.util.List;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;

/**
 * Finds a composite's page among the documents whose first value closely follows the cursor, which
 * the index lists. So paging through all buckets reads each document about once, not once a page.
 */
record CompositeSeek(Composite composite, AggregationContext context) {
  private static final int WIDENING = 8;

  /** Finding a document by its value costs about as much as reading so many matches. */
  private static final int COST_OF_A_FIND = 3;

  /** Null if reading every match is as quick. */
  Composite.@Nullable Found page(Query matches) throws IOException {
    List<Ranks> ranks = composite.open(context);
    Ranks first = ranks.getFirst();
    double span = span(first);
    if (!first.isOrdered() || first.isComputed() || span < COST_OF_A_FIND) {
      return null;
    }
    double expected = context.expectedMatches();
    double possible = ranks.stream().mapToDouble(CompositeSeek::span).reduce(1, (a, b) -> a * b);
    double wanted = composite.size() + 3 * Math.sqrt(composite.size());
    double widest = span * expected / COST_OF_A_FIND / context.queries().reader().maxDoc();
    CompositeAggregator.skipToCursor(composite, first, context);
    long from = first.min();
    long last = first.max();
    for (double width = Math.ceil(span * wanted / Math.min(expected, possible));
        from <= last && Math.min(width, span(first)) <= widest;
        width *= WIDENING) {
      long to = width >= span(first) ? last : Math.clamp((long) (from + width), from, last);
      Query near = first.holding(from, to);
      if (near == null) {
        break;
      }
      List<Ranks> narrowed = composite.open(context);
      narrowed.getFirst().limit(from, to);
      var aggregator = new CompositeAggregator(composite, context, narrowed, 1);
      new SidePass(aggregator::collect, _ -> false).run(context, Scopes.filtered(matches, near));
      if (to == last || aggregator.hasFullPage()) {
        return (Composite.Found) aggregator.build(new int[] {0})[0];
      }
    }
    return null;
  }

  private static double span(Ranks ranks) {
    return Math.max(1, (double) ranks.max() - (double) ranks.min() + 1);
  }
}
