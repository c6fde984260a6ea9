package io.gannet.api.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.api.cluster.Admin;
import io.gannet.api.cluster.NewNames;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Command;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexResolver;
import io.gannet.cluster.state.StateMachine;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Options;
import io.gannet.replication.ShardClient;
import io.gannet.security.Access;
import io.gannet.security.Privilege;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** {@code _rollover}: gives an alias a new write index. */
public record RolloverApi(Admin admin, ShardClient shards) {

  public List<Operation> operations() {
    return List.of(
        admin
            .changing("indices.rollover", Privilege.MANAGE, this::rollOver)
            .at("POST", "/{index}/_rollover", "/{index}/_rollover/{new_index}")
            .taking("dry_run", "wait_for_active_shards")
            .withBody());
  }

  private CompletableFuture<Response> rollOver(Request request, ClusterState state) {
    Options body = Options.of(request.json(), "rollover");
    RolloverConditions conditions = new RolloverConditions(body.object("conditions"));
    Command.Rollover command = command(request.parameters(), body, state, request.task().access());
    body.finish();
    long now = request.task().clock().epochMillis();
    // The trial would tell whether a name that is not the caller's is taken.
    NewNames.check(command, request.task().identity());
    // A trial run reports a bad name or body now, and not on the day that a condition is met.
    StateMachine.apply(state, command, now);
    IndexMetadata old = state.requireIndex(command.from().name());
    boolean dryRun = request.parameters().bool("dry_run", false);
    return shards
        .stats(request.task())
        .thenCompose(
            stats -> {
              Map<String, Boolean> results =
                  conditions.evaluate(
                      now - old.creationMillis(), state, old.name(), new IndexSizes(stats));
              boolean rolls = !dryRun && conditions.areMet(results);
              CompletableFuture<Creation> outcome =
                  rolls
                      ? Creation.run(admin, request, command, List.of(command.to().name()))
                      : CompletableFuture.completedFuture(new Creation(false, false));
              return outcome.thenApply(done -> answer(done, command, rolls, dryRun, results));
            });
  }

  private static Command.Rollover command(
      Options parameters, Options body, ClusterState state, Access access) {
    String alias = parameters.requiredString("index");
    access.check(alias);
    if (!state.aliases().containsKey(alias)) {
      throw GannetException.illegalArgument("rollover target [" + alias + "] is not an alias");
    }
    IndexMetadata old = IndexResolver.writeIndex(state, alias);
    ObjectNode definition = Json.object();
    for (String part : List.of("settings", "mappings", "aliases")) {
      JsonNode value = body.node(part);
      if (value != null) {
        definition.set(part, value);
      }
    }
    AliasFilters.checkAll(definition.path("aliases"));
    String name = parameters.string("new_index");
    return new Command.Rollover(
        alias,
        Command.IndexRef.of(old),
        Command.CreateIndex.of(name == null ? nextName(old.name()) : name, definition));
  }

  private static String nextName(String name) {
    if (!name.matches(".*-[0-9]+")) {
      throw GannetException.illegalArgument(
          "index name [" + name + "] does not match pattern '^.*-\\d+$'");
    }
    int start = name.lastIndexOf('-') + 1;
    String number = new BigInteger(name.substring(start)).add(BigInteger.ONE).toString();
    return name.substring(0, start) + "0".repeat(Math.max(0, 6 - number.length())) + number;
  }

  private static Response answer(
      Creation done,
      Command.Rollover command,
      boolean rolled,
      boolean dryRun,
      Map<String, Boolean> results) {
    return Response.ok(
        out -> {
          done.write(out.object()).field("old_index", command.from().name());
          out.field("new_index", command.to().name()).field("rolled_over", rolled);
          out.field("dry_run", dryRun).field("lazy", false).name("conditions").any(results).end();
        });
  }
}
