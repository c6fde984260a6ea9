package io.gannet.api.security;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Entries.Kind;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Options;
import io.gannet.common.RandomIds;
import io.gannet.security.Identity;
import io.gannet.security.Passwords;
import io.gannet.security.Privilege;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Users under {@code _security}. */
public record UserApi(Accounts accounts) {
  private static final int SHORTEST_PASSWORD = 6;
  private static final String USER = "/_security/user/{name}";

  private static final Privilege MANAGE = Privilege.MANAGE_SECURITY;

  public List<Operation> operations() {
    return List.of(
        Operation.of("security.authenticate", Privilege.SIGNED_IN, this::whoAmI)
            .at("GET", "/_security/_authenticate"),
        accounts.operation("put_user", MANAGE, this::putUser).at("PUT,POST", USER).withBody(),
        accounts
            .operation(
                "get_user",
                MANAGE,
                (request, state) -> accounts.list(request, state, Kind.USER, UserApi::shownUser))
            .at("GET", "/_security/user", USER),
        accounts
            .operation(
                "delete_user",
                MANAGE,
                (request, state) -> accounts.delete(request, state, Kind.USER, Accounts.ADMIN))
            .at("DELETE", USER),
        accounts
            .operation("enable_user", MANAGE, (request, state) -> enable(request, state, true))
            .at("PUT,POST", USER + "/_enable"),
        accounts
            .operation("disable_user", MANAGE, (request, state) -> enable(request, state, false))
            .at("PUT,POST", USER + "/_disable"),
        accounts
            .operation("change_password", Privilege.SIGNED_IN, this::changePassword)
            .at("PUT,POST", "/_security/user/_password", USER + "/_password")
            .withBody());
  }

  private CompletableFuture<Response> whoAmI(Request request) {
    Identity caller = request.task().identity();
    ObjectNode user = accounts.find(accounts.state().entries(), Kind.USER, caller.user());
    ObjectNode shown =
        shownUser(caller.user(), user == null ? Json.object().put("enabled", true) : user);
    ObjectNode realm = Json.object().put("name", "native").put("type", "native");
    shown.setAll(Map.of("authentication_realm", realm, "lookup_realm", realm));
    return Response.ok(
            shown.put("authentication_type", caller.apiKey() == null ? "realm" : "api_key"))
        .now();
  }

  private CompletableFuture<Response> putUser(Request request, ClusterState state) {
    String name = Accounts.changeableName(request, Accounts.ADMIN);
    ObjectNode old = accounts.find(state.entries(), Kind.USER, name);
    Options body = Options.of(request.json(), "user");
    ObjectNode user =
        Json.object().put("uid", old == null ? RandomIds.next() : old.path("uid").asText());
    user.put(
        Accounts.HASH,
        old == null || body.has("password") ? hash(body) : old.path(Accounts.HASH).asText());
    user.put("full_name", body.string("full_name"))
        .put("email", body.string("email"))
        .put("enabled", body.bool("enabled", true));
    body.strings("roles").forEach(user.putArray("roles")::add);
    body.object("metadata");
    user.set("metadata", body.node("metadata"));
    if (!body.string("username", name).equals(name)) {
      throw GannetException.validation("[username] differs from the name in the path");
    }
    body.finish();
    return accounts.change(
        request,
        state,
        Kind.USER,
        name,
        user,
        () -> Response.ok(Json.object().put("created", old == null)));
  }

  private CompletableFuture<Response> enable(Request request, ClusterState state, boolean enabled) {
    String name = Accounts.changeableName(request, Accounts.ADMIN);
    return update(request, state, name, existingUser(state, name).put("enabled", enabled));
  }

  private CompletableFuture<Response> changePassword(Request request, ClusterState state) {
    Identity caller = request.task().identity();
    String name = request.parameters().string("name", caller.user());
    // A key that could change its user's password would be the user.
    if (!caller.holds(MANAGE) && (!name.equals(caller.user()) || caller.apiKey() != null)) {
      throw caller.to(MANAGE).refusal("the password of [" + name + "]");
    }
    Options body = Options.of(request.json(), "change_password");
    ObjectNode user = existingUser(state, name).put(Accounts.HASH, hash(body));
    body.finish();
    return update(request, state, name, user);
  }

  private CompletableFuture<Response> update(
      Request request, ClusterState state, String name, JsonNode user) {
    return accounts.change(request, state, Kind.USER, name, user, () -> Response.ok(Json.object()));
  }

  private ObjectNode existingUser(ClusterState state, String name) {
    ObjectNode user = accounts.find(state.entries(), Kind.USER, name);
    if (user == null) {
      throw GannetException.notFound("no such user [" + name + "]");
    }
    return user;
  }

  private static String hash(Options body) {
    String password = body.requiredString("password");
    if (password.length() < SHORTEST_PASSWORD) {
      throw GannetException.validation(
          "passwords must be at least [" + SHORTEST_PASSWORD + "] characters long");
    }
    return Passwords.hash(password);
  }

  private static ObjectNode shownUser(String name, ObjectNode user) {
    user.put("username", name).remove(List.of(Accounts.HASH, Accounts.SETUP_HASH, "uid"));
    user.withArrayProperty("roles");
    user.withObjectProperty("metadata");
    return user;
  }
}
