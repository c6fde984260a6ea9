package io.gannet.api.index;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.api.cluster.Admin;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Command;
import io.gannet.cluster.state.Command.IndexRef;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexOptions;
import io.gannet.cluster.state.IndexResolver;
import io.gannet.common.GannetException;
import io.gannet.security.Privilege;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** {@code _mapping}. */
public record MappingApi(Admin admin) {

  public List<Operation> operations() {
    return List.of(
        admin
            .reading("indices.get_mapping", Privilege.VIEW, MappingApi::get)
            .at("GET", "/_mapping", "/{index}/_mapping", "/_mappings", "/{index}/_mappings")
            .taking(IndexOptions.PARAMETERS),
        admin
            .changing("indices.put_mapping", Privilege.MANAGE, this::put)
            .at("PUT,POST", "/{index}/_mapping", "/{index}/_mappings")
            .taking(IndexOptions.PARAMETERS)
            .taking("write_index_only")
            .withBody());
  }

  private static CompletableFuture<Response> get(Request request, ClusterState state) {
    return IndexView.each(request.resolve(state, IndexOptions.OPEN), IndexView::writeMappings);
  }

  private CompletableFuture<Response> put(Request request, ClusterState state) {
    JsonNode mapping = request.json();
    if (!mapping.isObject()) {
      throw GannetException.validation("mapping source is missing");
    }
    List<String> names = request.indices();
    List<IndexMetadata> named = request.resolve(state, IndexOptions.VISIBLE.requiringIndices());
    List<IndexMetadata> indices =
        request.parameters().bool("write_index_only", false)
                && names.size() == 1
                && state.aliases().containsKey(names.getFirst())
            ? List.of(IndexResolver.writeIndex(state, names.getFirst()))
            : named;
    return admin.acknowledge(request, new Command.MergeMapping(IndexRef.of(indices), mapping));
  }
}
