package io.gannet.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.common.Account;
import io.gannet.common.Futures;
import io.gannet.common.Scratch;
import io.gannet.shard.SearchSource;
import io.gannet.shard.execution.Collapse;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.lucene.util.BytesRef;

/**
 * Fills the {@code inner_hits} of a collapsed search. A group spans shards, so each is a search.
 */
final class GroupSearches {
  private GroupSearches() {}

  /** For each hit of the page, the results of its group's searches by name. */
  static CompletableFuture<SearchResult> expand(
      SearchResult result,
      Account account,
      Function<SearchSource, CompletableFuture<SearchResult>> search) {
    Collapse collapse = result.source().query().collapse();
    if (collapse == null || collapse.innerHits().isEmpty()) {
      return CompletableFuture.completedFuture(result);
    }
    List<Map<String, SearchResult>> groups = new ArrayList<>();
    CompletableFuture<Void> done = Futures.done();
    for (BytesRef hit : result.page().hits()) {
      JsonNode value;
      try (Scratch scratch = new Scratch(account)) {
        value = scratch.parseDocument(hit).path("fields").path(collapse.field()).path(0);
      }
      Map<String, SearchResult> group = new LinkedHashMap<>();
      groups.add(group);
      for (Map.Entry<String, ObjectNode> inner : collapse.innerHits().entrySet()) {
        SearchSource source = within(result.source().json(), inner.getValue(), collapse, value);
        done =
            done.thenCompose(_ -> search.apply(source))
                .thenAccept(found -> group.put(inner.getKey(), found));
      }
    }
    return done.thenApply(_ -> result.withGroups(groups));
  }

  private static SearchSource within(
      JsonNode outer, ObjectNode inner, Collapse collapse, JsonNode value) {
    ObjectNode body = inner.deepCopy().put("track_total_hits", true);
    ObjectNode bool = body.putObject("query").putObject("bool");
    if (outer.hasNonNull("query")) {
      bool.set("must", outer.get("query"));
    }
    if (value.isMissingNode()) {
      bool.putObject("must_not").putObject("exists").put("field", collapse.field());
    } else {
      bool.putObject("filter").putObject("term").set(collapse.field(), value);
    }
    for (String shared : List.of("post_filter", "indices_boost", "timeout")) {
      if (outer.hasNonNull(shared)) {
        body.set(shared, outer.get(shared));
      }
    }
    return SearchSource.parse(body);
  }
}
