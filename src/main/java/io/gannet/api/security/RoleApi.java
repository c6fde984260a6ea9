package io.gannet.api.security;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Entries.Kind;
import io.gannet.common.Json;
import io.gannet.security.Privilege;
import io.gannet.security.Role;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Roles under {@code _security}. */
public record RoleApi(Accounts accounts) {
  private static final String PATH = "/_security/role/{name}";
  private static final Privilege MANAGE = Privilege.MANAGE_SECURITY;

  public List<Operation> operations() {
    return List.of(
        accounts.operation("put_role", MANAGE, this::put).at("PUT,POST", PATH).withBody(),
        accounts.operation("get_role", MANAGE, this::get).at("GET", "/_security/role", PATH),
        accounts.operation("delete_role", MANAGE, this::delete).at("DELETE", PATH));
  }

  private CompletableFuture<Response> put(Request request, ClusterState state) {
    String name = Accounts.changeableName(request, Accounts.SUPERUSER);
    JsonNode role = request.json().isMissingNode() ? Json.object() : request.json();
    Role.parse(List.of(role));
    ObjectNode answer = Json.object();
    answer.putObject("role").put("created", !state.entries().of(Kind.ROLE).containsKey(name));
    return accounts.change(request, state, Kind.ROLE, name, role, () -> Response.ok(answer));
  }

  private CompletableFuture<Response> get(Request request, ClusterState state) {
    return accounts.list(request, state, Kind.ROLE, (_, role) -> shown(role));
  }

  private CompletableFuture<Response> delete(Request request, ClusterState state) {
    return accounts.delete(request, state, Kind.ROLE, Accounts.SUPERUSER);
  }

  private static ObjectNode shown(ObjectNode role) {
    List.of("cluster", "indices", "applications", "run_as")
        .forEach(name -> role.putIfAbsent(name, Json.array()));
    role.withObjectProperty("metadata");
    return role;
  }
}
