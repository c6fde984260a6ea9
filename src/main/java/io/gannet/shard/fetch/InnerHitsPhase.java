package io.gannet.shard.fetch;

import io.gannet.common.GannetException;
import io.gannet.common.JsonOut;
import io.gannet.common.Options;
import io.gannet.query.InnerHits;
import io.gannet.query.QueryParser;
import io.gannet.shard.execution.QueryPhase;
import io.gannet.shard.execution.QueryResult;
import io.gannet.shard.execution.QuerySpec;
import io.gannet.shard.execution.ShardSearcher;
import java.io.IOException;
import java.util.List;

/**
 * {@code inner_hits}: for each hit, a small search among its nested objects, children or parent.
 */
record InnerHitsPhase(List<Search> searches) implements FetchSubPhase {
  record Search(InnerHits hits, QuerySpec query, FetchSpec fetch) {
    static Search parse(InnerHits hits) {
      Options options = Options.of(hits.options(), "inner_hits");
      options.string("name");
      options.bool("ignore_unmapped", false);
      QueryParser queries = new QueryParser();
      FetchSpec fetch = FetchSpec.parse(options, queries).withInnerHits(hits.inner());
      Search search = new Search(hits, QuerySpec.parseInner(options, queries), fetch);
      options.finish();
      return search;
    }
  }

  static InnerHitsPhase parse(List<InnerHits> requests) {
    return new InnerHitsPhase(requests.stream().map(Search::parse).toList());
  }

  @Override
  public Step prepare(ShardSearcher shard) {
    int most = shard.context().limits().maxInnerResultWindow();
    for (Search search : searches) {
      if (search.query.window() > most) {
        throw GannetException.illegalArgument(
            ("Inner result window is too large, the inner hit definition's [%s]'s from + size must"
                    + " be less than or equal to: [%s] but was [%s]. This limit can be set by"
                    + " changing the [index.max_inner_result_window] index level setting.")
                .formatted(search.hits.name(), most, search.query.window()));
      }
    }
    return (hit, out) -> {
      out.object("inner_hits");
      for (Search search : searches) {
        write(out.object(search.hits.name()), shard, search, hit.doc());
        out.end();
      }
      out.end();
    };
  }

  private static void write(JsonOut out, ShardSearcher outer, Search search, int doc)
      throws IOException {
    QuerySpec spec = search.query;
    ShardSearcher inner = outer.inner(spec, search.hits.join(), doc);
    QueryResult result = QueryPhase.run(inner, FetchPhase.loader(inner));
    out.object("hits").object("total").field("value", result.total()).field("relation", "eq").end();
    out.name("max_score")
        .any(Float.isNaN(result.maxScore()) ? null : result.maxScore())
        .array("hits");
    FetchPhase.run(inner, search.fetch, result.hits().slice(spec.from(), spec.window()))
        .forEach(out::raw);
    out.end().end();
  }
}
