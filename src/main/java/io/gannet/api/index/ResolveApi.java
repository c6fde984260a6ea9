package io.gannet.api.index;

import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.api.cluster.Admin;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexOptions;
import io.gannet.cluster.state.IndexResolver;
import io.gannet.common.GannetException;
import io.gannet.common.JsonOut;
import io.gannet.common.Wildcards;
import io.gannet.security.Privilege;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** What names stand for: {@code _resolve/index}, and {@code _data_stream}, which lists none. */
public record ResolveApi(Admin admin) {

  public List<Operation> operations() {
    return List.of(
        admin
            .reading("indices.resolve_index", Privilege.VIEW, ResolveApi::resolve)
            .at("GET,POST", "/_resolve/index/{index}")
            .taking(IndexOptions.PARAMETERS),
        Operation.of("indices.get_data_stream", Privilege.VIEW, ResolveApi::dataStreams)
            .at("GET", "/_data_stream", "/_data_stream/{index}")
            .taking("expand_wildcards", "include_defaults", "master_timeout", "verbose"),
        Operation.of("indices.create_data_stream", Privilege.MANAGE, ResolveApi::refuseDataStream)
            .at("PUT", "/_data_stream/{index}"));
  }

  private static CompletableFuture<Response> resolve(Request request, ClusterState state) {
    IndexOptions options = IndexOptions.OPEN.read(request.parameters());
    List<String> names = request.indices();
    // Resolving with aliases is what refuses a name that is neither.
    IndexResolver.indices(state, request.task().access(), names, options);
    List<IndexMetadata> indices =
        IndexResolver.indices(
            state, request.task().access(), names, options.lenient().withoutAliases());
    AliasPatterns patterns = new AliasPatterns(names);
    return Response.ok(
            out -> {
              out.object().array("indices");
              indices.forEach(index -> writeIndex(out, index));
              out.end().array("aliases");
              state
                  .aliases()
                  .forEach(
                      (name, holders) -> {
                        boolean hidden =
                            Objects.requireNonNull(holders.getFirst().aliases().get(name))
                                .isHidden();
                        if (patterns.matches(name)
                            && request.task().access().permits(name)
                            && (!hidden || options.hidden() || names.contains(name))) {
                          out.object().field("name", name).name("indices");
                          out.any(holders.stream().map(IndexMetadata::name).toList()).end();
                        }
                      });
              out.end().array("data_streams").end().end();
            })
        .now();
  }

  private static void writeIndex(JsonOut out, IndexMetadata index) {
    out.object().field("name", index.name());
    if (!index.aliases().isEmpty()) {
      out.name("aliases").any(index.aliases().keySet());
    }
    out.array("attributes");
    if (index.settings().hidden()) {
      out.value("hidden");
    }
    out.value(index.isClosed() ? "closed" : "open").end().end();
  }

  private static CompletableFuture<Response> dataStreams(Request request) {
    for (String name : request.indices()) {
      if (!Wildcards.isPattern(name) && !name.equals("_all")) {
        throw GannetException.indexNotFound(name);
      }
    }
    return Response.ok(out -> out.object().array("data_streams").end().end()).now();
  }

  private static CompletableFuture<Response> refuseDataStream(Request request) {
    return CompletableFuture.failedFuture(
        GannetException.illegalArgument(
            "data streams are not supported; for "
                + request.indices()
                + ", use an alias with [_rollover]"));
  }
}
