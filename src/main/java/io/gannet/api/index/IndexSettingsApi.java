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
import io.gannet.common.GannetException;
import io.gannet.security.Privilege;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** An index's {@code _settings}. */
public record IndexSettingsApi(Admin admin) {

  public List<Operation> operations() {
    return List.of(
        admin
            .reading("indices.get_settings", Privilege.VIEW, IndexSettingsApi::get)
            .at("GET", "/_settings", "/_settings/{name}")
            .at("GET", "/{index}/_settings", "/{index}/_settings/{name}")
            .taking(IndexOptions.PARAMETERS)
            .taking("flat_settings", "include_defaults"),
        admin
            .changing("indices.put_settings", Privilege.MANAGE, this::put)
            .at("PUT", "/_settings", "/{index}/_settings")
            .taking(IndexOptions.PARAMETERS)
            .taking("flat_settings", "preserve_existing", "reopen")
            .withBody());
  }

  private static CompletableFuture<Response> get(Request request, ClusterState state) {
    boolean defaults = request.parameters().bool("include_defaults", false);
    List<IndexMetadata> indices =
        request.resolve(state, IndexOptions.VISIBLE).stream()
            .filter(index -> defaults || !IndexView.settings(index, request).values().isEmpty())
            .toList();
    return IndexView.each(indices, (out, index) -> IndexView.writeSettings(out, index, request));
  }

  private CompletableFuture<Response> put(Request request, ClusterState state) {
    JsonNode body = request.json();
    JsonNode changes = body.size() == 1 && body.has("settings") ? body.path("settings") : body;
    if (changes.isEmpty()) {
      throw GannetException.validation("no settings to update");
    }
    List<IndexMetadata> indices = request.resolve(state, IndexOptions.VISIBLE.requiringIndices());
    return admin.acknowledge(
        request,
        new Command.UpdateIndexSettings(
            IndexRef.of(indices),
            changes,
            request.parameters().bool("preserve_existing", false),
            request.parameters().bool("reopen", false)));
  }
}
