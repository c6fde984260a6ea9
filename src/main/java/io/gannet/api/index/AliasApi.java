package io.gannet.api.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.api.cluster.Admin;
import io.gannet.cluster.state.Alias;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexOptions;
import io.gannet.cluster.state.IndexResolver;
import io.gannet.common.Json;
import io.gannet.common.Options;
import io.gannet.security.Privilege;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** {@code _alias} and {@code _aliases}. */
public record AliasApi(Admin admin) {
  private static final String[] NAMED = {"/{index}/_alias/{name}", "/{index}/_aliases/{name}"};

  public List<Operation> operations() {
    return List.of(
        admin
            .reading(
                "indices.get_alias", Privilege.VIEW, (request, state) -> get(request, state).now())
            .at("GET", "/_alias", "/_aliases", "/_alias/{name}")
            .at("GET", "/{index}/_alias", "/{index}/_alias/{name}")
            .taking(IndexOptions.PARAMETERS),
        admin
            .reading("indices.exists_alias", Privilege.VIEW, AliasApi::exists)
            .at("HEAD", "/_alias/{name}", "/{index}/_alias/{name}")
            .taking(IndexOptions.PARAMETERS),
        admin
            .changing("indices.put_alias", Privilege.MANAGE, this::put)
            .at("PUT,POST", NAMED)
            .withBody(),
        admin.changing("indices.delete_alias", Privilege.MANAGE, this::delete).at("DELETE", NAMED),
        admin
            .changing("indices.update_aliases", Privilege.MANAGE, this::update)
            .at("POST", "/_aliases")
            .withBody());
  }

  private static Response get(Request request, ClusterState state) {
    List<String> names = request.parameters().commaList("name");
    AliasPatterns patterns = new AliasPatterns(names);
    ObjectNode byIndex = Json.object();
    Set<String> found = new HashSet<>();
    for (IndexMetadata index : request.resolve(state, IndexOptions.ALL)) {
      ObjectNode aliases = Json.object();
      for (Alias alias : IndexResolver.aliases(index, request.task().access()).values()) {
        if (patterns.matches(alias.name())) {
          aliases.set(alias.name(), alias.toJson());
          found.add(alias.name());
        }
      }
      if (names.isEmpty() || !aliases.isEmpty()) {
        byIndex.putObject(index.name()).set("aliases", aliases);
      }
    }
    List<String> missing = patterns.missingFrom(found);
    if (missing.isEmpty()) {
      return Response.ok(byIndex);
    }
    String error = (missing.size() == 1 ? "alias [" : "aliases [") + String.join(",", missing);
    ObjectNode answer = Json.object().put("error", error + "] missing").put("status", 404);
    return Response.json(404, Json.bytes(answer.setAll(byIndex)));
  }

  private static CompletableFuture<Response> exists(Request request, ClusterState state) {
    Response found = get(request, state);
    return Response.exists(found.status() == 200 && !Json.parse(found.body()).isEmpty()).now();
  }

  private CompletableFuture<Response> put(Request request, ClusterState state) {
    JsonNode json = request.json();
    Options body = Options.of(json, "alias");
    AliasActions actions = new AliasActions(state, request.task().access());
    actions.add(
        request.indices(), List.of(request.parameters().requiredString("name")), json, body);
    body.finish();
    return admin.acknowledge(request, actions.toCommand());
  }

  private CompletableFuture<Response> delete(Request request, ClusterState state) {
    AliasActions actions = new AliasActions(state, request.task().access());
    actions.remove(request.indices(), request.parameters().commaList("name"), false);
    return admin.acknowledge(request, actions.toCommand());
  }

  private CompletableFuture<Response> update(Request request, ClusterState state) {
    Options body = Options.of(request.json(), "aliases");
    AliasActions actions = new AliasActions(state, request.task().access());
    body.list("actions").forEach(actions::read);
    body.finish();
    return admin.acknowledge(request, actions.toCommand());
  }
}
