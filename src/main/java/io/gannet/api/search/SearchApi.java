package io.gannet.api.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.scroll.Scrolls;
import io.gannet.search.Scope;
import io.gannet.search.SearchOptions;
import io.gannet.search.SearchRequest;
import io.gannet.search.SearchResult.Style;
import io.gannet.security.Privilege;
import io.gannet.shard.SearchSource;
import io.gannet.task.Task;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** {@code _search} and {@code _count}. */
public record SearchApi(Searches searches, Scrolls scrolls) {

  public List<Operation> operations() {
    return List.of(
        Operation.of("search", Privilege.READ, this::search)
            .at("GET,POST", "/_search", "/{index}/_search")
            .taking(Scope.PARAMETERS)
            .taking(SearchOptions.PARAMETERS)
            .taking(SearchSource.PARAMETERS)
            .taking(Searches.STYLE_PARAMETERS)
            .taking("scroll")
            .withBody(),
        Operation.of("count", Privilege.READ, this::count)
            .at("GET,POST", "/_count", "/{index}/_count")
            .taking(Scope.PARAMETERS)
            .taking(SearchSource.QUERY_PARAMETERS)
            .taking("min_score", "terminate_after")
            .withBody());
  }

  public CompletableFuture<Response> search(Request request) {
    Options parameters = request.parameters();
    Task task = request.task();
    Style style = searches.style(parameters);
    SearchRequest search =
        searches.request(
            Scope.EVERYWHERE.read(parameters),
            SearchSource.withParameters(request.json(), parameters),
            SearchOptions.DEFAULT.read(parameters),
            style);
    task.describe(search::describe);
    Duration keepAlive = parameters.duration("scroll");
    return keepAlive == null
        ? searches.run(search, style, task).thenApply(Searches::answer)
        : scrolls
            .open(search, keepAlive, task)
            .thenCompose(
                page ->
                    searches
                        .coordinator()
                        .render(page.result(), () -> CursorApi.answer(page, style, task)));
  }

  /** The body of a request that takes only a query, which may also come as {@code q}. */
  static ObjectNode queryOnly(Request request) {
    JsonNode given = request.json();
    for (Map.Entry<String, JsonNode> member : given.properties()) {
      if (!member.getKey().equals("query")) {
        throw GannetException.parsing("request does not support [" + member.getKey() + "]");
      }
    }
    return SearchSource.withParameters(given, request.parameters());
  }

  private CompletableFuture<Response> count(Request request) {
    ObjectNode body = queryOnly(request);
    SearchRequest search =
        new SearchRequest(
            Scope.EVERYWHERE.read(request.parameters()),
            searches.parse(body.put("size", 0).put("track_total_hits", true)),
            SearchOptions.DEFAULT);
    request.task().describe(search::describe);
    return searches
        .coordinator()
        .search(search, request.task())
        .thenApply(
            result ->
                Response.ok(
                    out -> {
                      result.writeTermination(out.object().field("count", result.totals().hits()));
                      result.shards().write(out);
                      out.end();
                    }));
  }
}
