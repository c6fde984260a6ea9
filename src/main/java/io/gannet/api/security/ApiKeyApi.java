package io.gannet.api.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Entries.Kind;
import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Options;
import io.gannet.common.RandomIds;
import io.gannet.common.Wildcards;
import io.gannet.security.Identity;
import io.gannet.security.Passwords;
import io.gannet.security.Privilege;
import io.gannet.security.Role;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;

/** API keys. Users manage their own; {@code manage_security} manages everyone's. */
public record ApiKeyApi(Accounts accounts) {
  private static final String PATH = "/_security/api_key";

  /** So that one user cannot use up the cluster's allowance. */
  private static final int MOST_PER_USER = 1_000;

  /** Every node keeps every key in memory, and making one takes no privilege. */
  private static final int MOST_BYTES_PER_USER = 1 << 20;

  public List<Operation> operations() {
    return List.of(
        accounts
            .operation("create_api_key", Privilege.SIGNED_IN, this::create)
            .at("PUT,POST", PATH)
            .withBody(),
        accounts
            .operation("get_api_key", Privilege.SIGNED_IN, this::list)
            .at("GET", PATH)
            .taking("id", "name", "username", "owner"),
        accounts
            .operation("invalidate_api_key", Privilege.SIGNED_IN, this::invalidate)
            .at("DELETE", PATH)
            .withBody());
  }

  private CompletableFuture<Response> create(Request request, ClusterState state) {
    Identity caller = request.task().identity();
    ObjectNode user = accounts.find(state.entries(), Kind.USER, caller.user());
    if (user == null || caller.apiKey() != null) {
      throw new GannetException(
          403,
          "security_exception",
          "only a user who signed in with a password can create an API key");
    }
    SortedMap<String, ObjectNode> own =
        select(request, state, Options.of(Json.object().put("owner", true), "api_key"));
    if (own.size() >= MOST_PER_USER
        || Json.bytes(own).length + request.body().length > MOST_BYTES_PER_USER) {
      throw GannetException.illegalArgument(
          "a user may have at most " + MOST_PER_USER + " API keys, of 1mb together");
    }
    Options body = Options.of(request.json(), "api_key");
    long now = request.task().clock().epochMillis();
    ObjectNode answer =
        Json.object().put("id", RandomIds.next()).put("name", body.requiredString("name"));
    Duration lifetime = body.duration("expiration");
    if (lifetime != null && !lifetime.isNegative()) {
      answer.put("expiration", now + lifetime.toMillis());
    }
    ObjectNode key =
        answer
            .deepCopy()
            .put("creation", now)
            .put("username", caller.user())
            .set("uid", user.get("uid"));
    for (String part : List.of("role_descriptors", "metadata")) {
      body.object(part);
      key.set(part, body.has(part) ? body.required(part) : Json.object());
    }
    body.finish();
    Role.parse(key.path("role_descriptors"));
    String id = answer.path("id").asText();
    String secret = RandomIds.next();
    answer
        .put("api_key", secret)
        .put("encoded", Base64.getEncoder().encodeToString((id + ":" + secret).getBytes(UTF_8)));
    return accounts.change(
        request,
        state,
        Kind.API_KEY,
        id,
        key.put(Accounts.HASH, Passwords.hash(secret)),
        () -> Response.ok(answer));
  }

  private CompletableFuture<Response> list(Request request, ClusterState state) {
    SortedMap<String, ObjectNode> keys = select(request, state, request.parameters());
    keys.values()
        .forEach(
            key ->
                key.put("type", "rest")
                    .put("invalidated", false)
                    .put("realm", "native")
                    .remove(List.of(Accounts.HASH, "uid")));
    return Response.json(200, Json.bytes(Map.of("api_keys", keys.values()))).now();
  }

  /** An invalidated key is forgotten. */
  private CompletableFuture<Response> invalidate(Request request, ClusterState state) {
    Options body = Options.of(request.json(), "invalidate_api_key");
    if (!body.has("id")
        && body.strings("ids").isEmpty()
        && !body.has("name")
        && !body.has("username")
        && !body.bool("owner", false)) {
      throw GannetException.validation(
          "one of [ids], [name], [username] and [owner] must be given");
    }
    SortedMap<String, ObjectNode> keys = select(request, state, body);
    body.finish();
    ObjectNode answer =
        Json.object().put("error_count", 0).set("previously_invalidated_api_keys", Json.array());
    keys.keySet().forEach(answer.putArray("invalidated_api_keys")::add);
    return Futures.all(
            keys.keySet().stream()
                .map(
                    id ->
                        accounts.change(
                            request, state, Kind.API_KEY, id, null, Response::acknowledged))
                .toList())
        .thenApply(_ -> Response.ok(answer));
  }

  private SortedMap<String, ObjectNode> select(
      Request request, ClusterState state, Options filter) {
    Identity caller = request.task().identity();
    boolean manages = caller.holds(Privilege.MANAGE_SECURITY);
    boolean ownOnly = filter.bool("owner", false) || !manages;
    List<String> ids = filter.has("id") ? filter.strings("id") : filter.strings("ids");
    String name = filter.string("name", "*");
    String username = filter.string("username");
    SortedMap<String, ObjectNode> keys = accounts.all(state.entries(), Kind.API_KEY);
    keys.values()
        .removeIf(
            key -> {
              String id = key.path("id").asText();
              String user = key.path("username").asText();
              return (ownOnly && !user.equals(caller.user()))
                  || (!manages && caller.apiKey() != null && !id.equals(caller.apiKey()))
                  || (!ids.isEmpty() && !ids.contains(id))
                  || (username != null && !username.equals(user))
                  || !Wildcards.matches(name, key.path("name").asText());
            });
    return keys;
  }
}
