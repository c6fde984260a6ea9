package io.gannet.api.search;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.common.GannetException;
import io.gannet.common.JsonOut;
import io.gannet.common.Options;
import io.gannet.search.Scope;
import io.gannet.search.SearchCoordinator;
import io.gannet.search.SearchOptions;
import io.gannet.search.SearchRequest;
import io.gannet.search.SearchResult;
import io.gannet.security.Privilege;
import io.gannet.shard.SearchSource;
import io.gannet.shard.fetch.SourceFilter;
import io.gannet.task.Task;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** {@code _explain}: a search for one id, whose hit explains the given query. */
public record ExplainApi(SearchCoordinator coordinator) {
  public List<Operation> operations() {
    return List.of(
        Operation.of("explain", Privilege.READ, this::explain)
            .at("GET,POST", "/{index}/_explain/{id}")
            .taking("routing", "preference", "stored_fields")
            .taking(SearchSource.QUERY_PARAMETERS)
            .taking(SourceFilter.PARAMETERS)
            .withBody());
  }

  private CompletableFuture<Response> explain(Request request) {
    Options parameters = request.parameters();
    ObjectNode body = SearchApi.queryOnly(request);
    if (!body.hasNonNull("query")) {
      throw GannetException.validation("query is missing");
    }
    String id = parameters.requiredString("id");
    boolean showsDocument = body.has("_source") || body.has("stored_fields");
    if (!showsDocument) {
      body.put("_source", false);
    }
    body.putObject("explain").set("query", body.get("query"));
    body.putObject("query").putObject("ids").putArray("values").add(id);
    SearchRequest search =
        new SearchRequest(
            Scope.EVERYWHERE.read(parameters), SearchSource.parse(body), SearchOptions.DEFAULT);
    String index = String.join(",", request.indices());
    return coordinator
        .search(search, request.task())
        .thenApply(result -> answer(result, index, id, showsDocument, request.task()));
  }

  private static Response answer(
      SearchResult result, String index, String id, boolean showsDocument, Task task) {
    JsonOut out = new JsonOut(1024, task, "a search response").object();
    if (result.page().hits().isEmpty()) {
      result.shards().check("query", false);
      out.field("_index", index).field("_id", id).field("matched", false);
      return Response.json(404, out.end().finish());
    }
    if (result.page().hits().size() > 1) {
      throw GannetException.illegalArgument(
          "several documents have the id [" + id + "]; name one index, or give a [routing]");
    }
    ObjectNode hit = (ObjectNode) task.parseDocument(result.page().hits().getFirst());
    out.field("_index", hit.path("_index").asText()).field("_id", id);
    out.field("matched", hit.path("matched").asBoolean())
        .name("explanation")
        .tree(hit.path("_explanation"));
    if (showsDocument) {
      out.name("get").tree(hit.retain("_routing", "_source", "fields").put("found", true));
    }
    return Response.json(200, out.end().finish());
  }
}
