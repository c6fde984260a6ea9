package io.gannet.api.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexOptions;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Options;
import io.gannet.common.Pool;
import io.gannet.mapping.MetaFields;
import io.gannet.security.Privilege;
import io.gannet.task.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * {@code _field_caps} and the mappings of single fields. Both are answered from the metadata.
 *
 * @param search answers {@code _search}, which finds the indices that a filter matches
 */
public record FieldsApi(Supplier<ClusterState> state, Pool pool, Operation.Handler search) {

  public List<Operation> operations() {
    return List.of(
        Operation.of(
                "indices.get_field_mapping",
                Privilege.VIEW,
                request -> pool.submit(() -> fieldMappings(request)))
            .at("GET", "/_mapping/field/{fields}", "/{index}/_mapping/field/{fields}")
            .taking(IndexOptions.PARAMETERS)
            .taking("include_defaults", "local"),
        Operation.of("field_caps", Privilege.READ, this::capabilities)
            .at("GET,POST", "/_field_caps", "/{index}/_field_caps")
            .taking(IndexOptions.PARAMETERS)
            .taking("fields", "include_unmapped", "filters", "types")
            .withBody());
  }

  private Response fieldMappings(Request request) {
    List<String> patterns = request.parameters().commaList("fields");
    boolean defaults = request.parameters().bool("include_defaults", false);
    ObjectNode answer = Json.object();
    for (IndexMetadata index : request.resolve(state.get(), IndexOptions.OPEN)) {
      ObjectNode mappings = answer.putObject(index.name()).putObject("mappings");
      for (String pattern : patterns) {
        for (String name : index.mapping().fieldsMatching(pattern)) {
          ObjectNode definition = index.mapping().definitionOf(name, defaults);
          if (definition != null) {
            mappings
                .putObject(name)
                .put("full_name", name)
                .putObject("mapping")
                .set(name.substring(name.lastIndexOf('.') + 1), definition);
          }
        }
      }
    }
    return Response.ok(answer);
  }

  private CompletableFuture<Response> capabilities(Request request) {
    Options parameters = request.parameters();
    Options body = Options.of(request.json(), "field_caps_request", "x_content_parse_exception");
    List<String> patterns = new ArrayList<>(parameters.commaList("fields"));
    patterns.addAll(body.commaList("fields"));
    JsonNode filter = body.node("index_filter");
    body.finish();
    if (patterns.isEmpty()) {
      throw GannetException.validation("no fields specified");
    }
    FieldCapabilities capabilities =
        new FieldCapabilities(
            patterns,
            parameters.commaList("filters"),
            parameters.commaList("types"),
            parameters.bool("include_unmapped", false));
    List<IndexMetadata> all = request.resolve(state.get(), IndexOptions.SEARCH);
    CompletableFuture<List<IndexMetadata>> chosen =
        filter == null || all.isEmpty()
            ? CompletableFuture.completedFuture(all)
            : matching(all, filter, request.task());
    return chosen.thenCompose(indices -> pool.submit(() -> Response.ok(capabilities.of(indices))));
  }

  /** One search that stops at each shard's first match, and counts those by index. */
  private CompletableFuture<List<IndexMetadata>> matching(
      List<IndexMetadata> indices, JsonNode filter, Task task) {
    ObjectNode parameters =
        Json.object()
            .put("index", String.join(",", indices.stream().map(IndexMetadata::name).toList()))
            .put("allow_partial_search_results", "false");
    ObjectNode body = Json.object().put("size", 0).put("terminate_after", 1).set("query", filter);
    body.putObject("aggs")
        .putObject("indices")
        .putObject("terms")
        .put("field", MetaFields.INDEX)
        .put("size", indices.size());
    return search
        .handle(new Request(Options.of(parameters, "search"), Json.bytes(body), task))
        .thenApply(
            response -> {
              Set<String> names =
                  Set.copyOf(
                      Json.parse(response.body())
                          .at("/aggregations/indices/buckets")
                          .findValuesAsText("key"));
              return indices.stream().filter(index -> names.contains(index.name())).toList();
            });
  }
}
