package io.gannet.api.index;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.api.cluster.Admin;
import io.gannet.api.cluster.Metrics;
import io.gannet.cluster.state.Block;
import io.gannet.cluster.state.ClusterSettings;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Command;
import io.gannet.cluster.state.Command.IndexRef;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexOptions;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.JsonOut;
import io.gannet.common.Wildcards;
import io.gannet.security.Privilege;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** An index's life: create, get, exists, block, close, open and delete. */
public record IndexApi(Admin admin) {
  private static final List<String> FEATURES = List.of("aliases", "mappings", "settings");

  public List<Operation> operations() {
    return List.of(
        admin
            .changing("indices.create", Privilege.MANAGE, (request, _) -> create(request))
            .at("PUT", "/{index}")
            .taking("wait_for_active_shards")
            .withBody(),
        admin
            .reading("indices.get", Privilege.VIEW, IndexApi::get)
            .at("GET", "/{index}")
            .taking(IndexOptions.PARAMETERS)
            .taking("features", "flat_settings", "include_defaults"),
        admin
            .reading("indices.exists", Privilege.VIEW, IndexApi::exists)
            .at("HEAD", "/{index}")
            .taking(IndexOptions.PARAMETERS)
            .taking("flat_settings", "include_defaults"),
        change("indices.delete", this::delete).at("DELETE", "/{index}"),
        change("indices.close", (request, state) -> setClosed(request, state, true))
            .at("POST", "/{index}/_close")
            .taking("wait_for_active_shards"),
        change("indices.open", (request, state) -> setClosed(request, state, false))
            .at("POST", "/{index}/_open")
            .taking("wait_for_active_shards"),
        change("indices.add_block", (request, state) -> setBlock(request, state, true))
            .at("PUT", "/{index}/_block/{block}"),
        change("indices.remove_block", (request, state) -> setBlock(request, state, false))
            .at("DELETE", "/{index}/_block/{block}"));
  }

  private Operation change(String name, Admin.Handler handler) {
    return admin.changing(name, Privilege.MANAGE, handler).taking(IndexOptions.PARAMETERS);
  }

  private CompletableFuture<Response> create(Request request) {
    String name = request.parameters().requiredString("index");
    JsonNode body = request.json().isMissingNode() ? Json.object() : request.json();
    AliasFilters.checkAll(body.path("aliases"));
    return Creation.run(admin, request, Command.CreateIndex.of(name, body), List.of(name))
        .thenApply(done -> Response.ok(out -> done.write(out.object()).field("index", name).end()));
  }

  private static CompletableFuture<Response> get(Request request, ClusterState state) {
    List<String> features = Metrics.chosen(request.parameters().commaList("features"), FEATURES);
    return IndexView.each(
        request.resolve(state, IndexOptions.OPEN),
        (out, index) -> {
          for (String feature : FEATURES) {
            switch (features.contains(feature) ? feature : "") {
              case "aliases" -> IndexView.writeAliases(out, index, request);
              case "mappings" -> IndexView.writeMappings(out, index);
              case "settings" -> IndexView.writeSettings(out, index, request);
              default -> out.object(feature).end();
            }
          }
        });
  }

  private static CompletableFuture<Response> exists(Request request, ClusterState state) {
    request.resolve(state, IndexOptions.OPEN);
    return Response.exists(true).now();
  }

  private CompletableFuture<Response> delete(Request request, ClusterState state) {
    List<IndexMetadata> indices = named(request, state, IndexOptions.VISIBLE.withoutAliases());
    return admin.acknowledge(request, new Command.DeleteIndices(IndexRef.of(indices)));
  }

  private CompletableFuture<Response> setClosed(
      Request request, ClusterState state, boolean close) {
    List<IndexMetadata> indices =
        named(request, state, close ? IndexOptions.OPEN : IndexOptions.VISIBLE);
    List<String> names = indices.stream().map(IndexMetadata::name).toList();
    // Closing is how one sets aside an index whose shards are lost, so it waits only if asked to.
    boolean waits = !close || request.parameters().has("wait_for_active_shards");
    Command command = new Command.SetClosed(IndexRef.of(indices), close);
    return Creation.run(admin, request, command, waits ? names : List.of())
        .thenApply(
            done ->
                Response.ok(
                    out -> {
                      done.write(out.object());
                      if (close) {
                        out.object("indices");
                        names.forEach(name -> out.object(name).field("closed", true).end());
                        out.end();
                      }
                      out.end();
                    }));
  }

  private CompletableFuture<Response> setBlock(Request request, ClusterState state, boolean on) {
    Block block = request.parameters().choice("block", Block.WRITE);
    List<IndexMetadata> indices = named(request, state, IndexOptions.OPEN);
    JsonNode changes = Json.object().put(block.setting().name(), on ? "true" : null);
    Command command = new Command.UpdateIndexSettings(IndexRef.of(indices), changes, false, false);
    return Creation.run(admin, request, command, List.of())
        .thenApply(done -> Response.ok(out -> writeBlocked(done.write(out.object()), indices, on)));
  }

  private static void writeBlocked(JsonOut out, List<IndexMetadata> indices, boolean on) {
    out.array("indices");
    for (IndexMetadata index : indices) {
      out.object().field("name", index.name()).field(on ? "blocked" : "unblocked", true).end();
    }
    out.end().end();
  }

  /**
   * The targets of an operation that is too drastic for a pattern, unless the cluster allows it.
   */
  private static List<IndexMetadata> named(
      Request request, ClusterState state, IndexOptions options) {
    List<String> names = request.indices();
    if (names.isEmpty()) {
      throw GannetException.validation("index / indices is missing");
    }
    if (state.settings().get(ClusterSettings.DESTRUCTIVE_REQUIRES_NAME)
        && names.stream().anyMatch(name -> name.equals("_all") || Wildcards.isPattern(name))) {
      throw GannetException.illegalArgument(
          "Wildcard expressions or all indices are not allowed;"
              + " see [action.destructive_requires_name]");
    }
    return request.resolve(state, options);
  }
}
