package io.gannet.aggregation.bucket;

import io.gannet.aggregation.core.AggregationContext;
import io.gannet.aggregation.core.SidePass;
import io.gannet.aggregation.core.ValueSource;
import java.io.IOException;
import java.util.List;
import org.apache.lucene.search.Query;

/** The documents of each value among the matches of some other query than the search's. */
record Census(Groups groups, long documents) {
  static Census of(AggregationContext context, ValueSource source, Query query) throws IOException {
    return of(context, List.of(source), query);
  }

  static Census of(AggregationContext context, List<ValueSource> sources, Query query)
      throws IOException {
    Groups groups = context.beyondMatches(() -> new Groups(context, sources, 1, true));
    return new Census(groups, new SidePass(groups::add, groups::addWhole).run(context, query));
  }

  int count(long value) {
    int bucket = groups.index().find(0, value);
    return bucket < 0 ? 0 : groups.index().count(bucket);
  }
}
