package io.gannet.api.security;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.api.cluster.Admin;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Command;
import io.gannet.cluster.state.Entries;
import io.gannet.cluster.state.Entries.Kind;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.security.Privilege;
import io.gannet.security.Role;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Users, roles and API keys as the cluster stores them, with the built-in user and role. */
public final class Accounts {
  static final String ADMIN = "admin";
  static final String SUPERUSER = "superuser";
  static final String HASH = "password_hash";

  /** The hash that {@code setup} had made when the administrator's password was last changed. */
  static final String SETUP_HASH = "setup_hash";

  private final Admin admin;
  private final String bootstrapHash;

  /** An empty hash means that there are no users. */
  public Accounts(Admin admin, String bootstrapHash) {
    this.admin = admin;
    this.bootstrapHash = bootstrapHash;
  }

  boolean enabled() {
    return !bootstrapHash.isEmpty();
  }

  ClusterState state() {
    return admin.cluster().state();
  }

  @Nullable ObjectNode find(Entries entries, Kind kind, String name) {
    String stored = entries.of(kind).get(name);
    ObjectNode found = stored == null ? null : (ObjectNode) Json.parse(stored);
    if (kind == Kind.USER && name.equals(ADMIN)) {
      return administrator(found);
    } else if (found != null) {
      return found;
    }
    return kind == Kind.ROLE && name.equals(SUPERUSER)
        ? (ObjectNode) Json.parse(Role.SUPERUSER_JSON)
        : null;
  }

  /**
   * A new hash from {@code setup} undoes a change of password, or a lost one could not be reset.
   */
  private ObjectNode administrator(@Nullable ObjectNode changed) {
    if (changed != null && changed.path(SETUP_HASH).asText().equals(bootstrapHash)) {
      return changed;
    }
    ObjectNode user = Json.object().put(HASH, bootstrapHash).put(SETUP_HASH, bootstrapHash);
    return user.put("uid", ADMIN).put("enabled", true).set("roles", Json.array().add(SUPERUSER));
  }

  SortedMap<String, ObjectNode> all(Entries entries, Kind kind) {
    Map<String, String> names = new TreeMap<>(Map.of(ADMIN, "", SUPERUSER, ""));
    names.putAll(entries.of(kind));
    SortedMap<String, ObjectNode> all = new TreeMap<>();
    names.keySet().forEach(name -> all.compute(name, (_, _) -> find(entries, kind, name)));
    return all;
  }

  /** Stores or removes an entry, and answers once every node goes by the change. */
  CompletableFuture<Response> change(
      Request request,
      ClusterState state,
      Kind kind,
      String name,
      @Nullable JsonNode value,
      Supplier<Response> answer) {
    Command command =
        new Command.PutEntry(
            kind,
            name,
            state.entries().of(kind).get(name),
            value == null ? null : Json.text(value));
    return admin.acknowledge(request, command).thenApply(_ -> answer.get());
  }

  /** A change always shows at once, so {@code refresh} has nothing left to ask for. */
  Operation operation(String name, Privilege privilege, Admin.Handler handler) {
    return admin
        .changing(
            "security." + name,
            privilege,
            (request, state) -> {
              if (!enabled()) {
                throw GannetException.illegalArgument(
                    "this node has no users; run [launcher/gannet setup] to set"
                        + " [security.bootstrap_password_hash]");
              }
              return handler.handle(request, state);
            })
        .taking("refresh");
  }

  /** The name in the path, if it may be given to a user or role. */
  static String changeableName(Request request, String reserved) {
    String name = request.parameters().requiredString("name");
    if (name.equals(reserved)) {
      throw GannetException.illegalArgument("[" + name + "] is reserved and cannot be changed");
    } else if (!name.matches("[\\p{Graph}&&[^:,_]][\\p{Print}&&[^:,]]{0,506}")) {
      throw GannetException.validation(
          "a name is up to 507 printable ASCII characters, without [:], [,] or a leading [_]");
    }
    return name;
  }

  CompletableFuture<Response> delete(
      Request request, ClusterState state, Kind kind, String reserved) {
    String name = changeableName(request, reserved);
    boolean found = state.entries().of(kind).containsKey(name);
    return change(
        request,
        state,
        kind,
        name,
        null,
        () -> Response.json(found ? 200 : 404, out -> out.object().field("found", found).end()));
  }

  CompletableFuture<Response> list(
      Request request,
      ClusterState state,
      Kind kind,
      BiFunction<String, ObjectNode, ObjectNode> show) {
    SortedMap<String, ObjectNode> found = all(state.entries(), kind);
    List<String> names = request.parameters().commaList("name");
    found.keySet().removeIf(name -> !names.isEmpty() && !names.contains(name));
    found.replaceAll(show);
    return Response.json(found.isEmpty() ? 404 : 200, Json.bytes(found)).now();
  }
}
