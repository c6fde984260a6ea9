package io.gannet.api.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.cluster.state.ClusterSettings;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Command;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Options;
import io.gannet.common.Settings;
import io.gannet.security.Privilege;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** {@code _cluster/settings}. */
public record ClusterSettingsApi(Admin admin) {

  public List<Operation> operations() {
    return List.of(
        admin
            .reading("cluster.get_settings", Privilege.MONITOR_CLUSTER, ClusterSettingsApi::get)
            .at("GET", "/_cluster/settings")
            .taking("flat_settings", "include_defaults", "timeout"),
        admin
            .changing(
                "cluster.put_settings", Privilege.MANAGE_CLUSTER, (request, _) -> put(request))
            .at("PUT", "/_cluster/settings")
            .taking("flat_settings")
            .withBody());
  }

  private static CompletableFuture<Response> get(Request request, ClusterState state) {
    Settings persistent = state.settings().persistent();
    Settings transients = state.settings().transients();
    ObjectNode answer = render(request, persistent, transients);
    if (request.parameters().bool("include_defaults", false)) {
      Settings defaults =
          SettingsView.defaults(ClusterSettings.KNOWN, persistent.merge(transients));
      answer.set("defaults", SettingsView.of(request, defaults));
    }
    return Response.ok(answer).now();
  }

  private CompletableFuture<Response> put(Request request) {
    Options body = Options.of(request.json(), "cluster settings");
    Settings persistent = section(body, "persistent");
    Settings transients = section(body, "transient");
    body.finish();
    if (persistent.values().isEmpty() && transients.values().isEmpty()) {
      throw GannetException.validation("no settings to update");
    }
    // Merging into nothing drops the resets, which the answer leaves out.
    ObjectNode applied =
        render(request, Settings.EMPTY.merge(persistent), Settings.EMPTY.merge(transients));
    Command update =
        new Command.UpdateClusterSettings(persistent.toFlatJson(), transients.toFlatJson());
    return admin
        .commit(request, update)
        .thenCompose(state -> admin.spread(request, state))
        .thenApply(known -> Response.ok(applied.put("acknowledged", known)));
  }

  private static Settings section(Options body, String name) {
    JsonNode section = body.node(name);
    return section == null ? Settings.EMPTY : Settings.of(section);
  }

  private static ObjectNode render(Request request, Settings persistent, Settings transients) {
    ObjectNode answer = Json.object();
    answer.set("persistent", SettingsView.of(request, persistent));
    return answer.set("transient", SettingsView.of(request, transients));
  }
}
