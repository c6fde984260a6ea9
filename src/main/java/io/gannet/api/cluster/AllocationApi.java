package io.gannet.api.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.cluster.allocation.Explanation;
import io.gannet.cluster.allocation.Waits;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Command;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.GannetException;
import io.gannet.common.JsonOut;
import io.gannet.common.Options;
import io.gannet.security.Privilege;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** {@code _cluster/allocation/explain}, and {@code _cluster/reroute} as the last resort. */
public record AllocationApi(Admin admin) {
  private static final List<String> TARGET = List.of("index", "shard", "primary", "current_node");

  public List<Operation> operations() {
    return List.of(
        admin
            .reading(
                "cluster.allocation_explain", Privilege.MONITOR_CLUSTER, AllocationApi::explain)
            .at("GET,POST", "/_cluster/allocation/explain")
            .taking(TARGET)
            .withBody(),
        admin
            .changing("cluster.reroute", Privilege.MANAGE_CLUSTER, this::reroute)
            .at("POST", "/_cluster/reroute")
            // Failed copies are retried without being asked, so there is nothing for this to add.
            .taking("retry_failed")
            .withBody());
  }

  private CompletableFuture<Response> reroute(Request request, ClusterState state) {
    Options body = Options.of(request.json(), "reroute");
    List<JsonNode> commands = body.list("commands");
    body.finish();
    if (commands.size() > 1) {
      throw GannetException.illegalArgument("[commands] takes one command at a time");
    }
    return admin.acknowledge(
        request, commands.isEmpty() ? new Command.Reroute() : force(commands.getFirst(), state));
  }

  private static Command force(JsonNode json, ClusterState state) {
    Options commands = Options.of(json, "commands");
    boolean empty = commands.has("allocate_empty_primary");
    Options command = commands.object(empty ? "allocate_empty_primary" : "allocate_stale_primary");
    commands.finish();
    ShardRouting shard = shard(state, command);
    String name = command.requiredString("node");
    if (!command.bool("accept_data_loss", false)) {
      throw command.error("can lose acknowledged writes; confirm with [accept_data_loss]");
    }
    command.finish();
    NodeInfo node =
        state.nodes().values().stream()
            .filter(each -> isCalled(each, name))
            .findAny()
            .orElseThrow(() -> command.error("there is no node [" + name + "]"));
    return new Command.ForcePrimary(shard.id(), node.id(), empty);
  }

  private static CompletableFuture<Response> explain(Request request, ClusterState state) {
    Options body = Options.of(request.json(), "explain");
    Options target = TARGET.stream().anyMatch(body::has) ? body : request.parameters();
    CopyView view =
        TARGET.stream().anyMatch(target::has) ? named(state, target) : unassigned(state);
    body.finish();
    long now = request.task().clock().epochMillis();
    Explanation explanation = Explanation.of(state, view.shard(), view.primary(), view.copy(), now);
    return Response.ok(
            out -> {
              out.object().field("index", view.shard().id().index());
              out.field("shard", view.shard().id().shard()).field("primary", view.primary());
              out.field("current_state", view.state().toLowerCase(Locale.ROOT));
              NodeInfo node = view.node();
              if (node == null) {
                writeUnassigned(out, state, view, explanation, now);
              } else {
                writeAssigned(out, node, explanation);
              }
              out.array("node_allocation_decisions");
              explanation.nodes().forEach(verdict -> writeVerdict(out, verdict));
              out.end().end();
            })
        .now();
  }

  private static void writeUnassigned(
      JsonOut out, ClusterState state, CopyView view, Explanation explanation, long now) {
    IndexMetadata index = state.requireIndex(view.shard().id().index());
    Copy copy = view.copy();
    Copy.Outage outage = view.outage();
    long since = outage == null ? index.creationMillis() : outage.sinceMillis();
    out.object("unassigned_info").field("reason", view.unassignedReason());
    out.field("at", Instant.ofEpochMilli(since).toString());
    out.field("details", outage == null ? null : outage.reason()).end();
    out.field("can_allocate", label(explanation.decision()));
    out.field("allocate_explanation", advice(explanation.decision()));
    if (copy != null && Waits.isDelayed(state, index, copy, now)) {
      out.field("configured_delay_in_millis", index.settings().nodeLeftDelayMillis());
      out.field("remaining_delay_in_millis", Waits.endMillis(state, index, copy) - now);
    }
  }

  private static String advice(Explanation.Decision decision) {
    return switch (decision) {
      case YES -> "the copy can be allocated as soon as its primary has started";
      case THROTTLED -> "the copy waits for other recoveries to end, or to be tried again";
      case ALLOCATION_DELAYED -> "the copy waits for its node to return";
      case NO_VALID_SHARD_COPY ->
          "no working copy has every acknowledged write; bring back a node that had one, or accept"
              + " the loss with [allocate_stale_primary] or [allocate_empty_primary]";
      case NO -> "no node may take the copy; see each node's reason";
    };
  }

  private static void writeAssigned(JsonOut out, NodeInfo node, Explanation explanation) {
    out.object("current_node").field("id", node.id()).field("name", node.name());
    out.field("transport_address", node.transportAddress()).end();
    Explanation.Reason mustLeave = explanation.mustLeave();
    out.field("can_remain_on_current_node", mustLeave == null ? "yes" : "no");
    if (mustLeave != null) {
      writeReason(out.array("can_remain_decisions"), mustLeave, "NO").end();
      out.field("can_move_to_other_node", label(explanation.decision()));
    }
  }

  private static void writeVerdict(JsonOut out, Explanation.OnNode verdict) {
    NodeInfo node = verdict.node();
    out.object().field("node_id", node.id()).field("node_name", node.name());
    out.field("transport_address", node.transportAddress());
    out.name("node_attributes").any(node.attributes());
    out.field("node_decision", label(verdict.decision()));
    String decision = verdict.decision() == Explanation.Decision.NO ? "NO" : "THROTTLE";
    writeReason(out.array("deciders"), verdict.reason(), decision).end().end();
  }

  private static JsonOut writeReason(
      JsonOut out, Explanation.@Nullable Reason reason, String decision) {
    if (reason != null) {
      out.object().field("decider", reason.decider()).field("decision", decision);
      out.field("explanation", reason.explanation()).end();
    }
    return out;
  }

  /** Of several replicas, an unassigned one is the one worth explaining. */
  private static CopyView named(ClusterState state, Options target) {
    ShardRouting shard = shard(state, target);
    target.required("primary");
    boolean primary = target.bool("primary", true);
    String node = target.string("current_node");
    Predicate<CopyView> onNode =
        view -> view.node() != null && node != null && isCalled(view.node(), node);
    return CopyView.of(state, state.requireIndex(shard.id().index()), shard).reversed().stream()
        .filter(view -> view.primary() == primary && (node == null || onNode.test(view)))
        .findFirst()
        .orElseThrow(() -> GannetException.illegalArgument(shard.id() + " has no such copy"));
  }

  private static CopyView unassigned(ClusterState state) {
    return state.indices().stream()
        .flatMap(index -> CopyView.of(state, index).stream())
        .filter(view -> view.node() == null)
        .min((a, b) -> Boolean.compare(b.primary(), a.primary()))
        .orElseThrow(
            () ->
                GannetException.illegalArgument(
                    "There are no unassigned shards in this cluster. Specify an assigned shard in"
                        + " the request body to explain its allocation."));
  }

  private static ShardRouting shard(ClusterState state, Options target) {
    IndexMetadata index = state.requireIndex(target.requiredString("index"));
    target.required("shard");
    int number = target.integer("shard", 0);
    if (number < 0 || number >= index.numberOfShards()) {
      throw new GannetException(
          404, "shard_not_found_exception", "[" + index.name() + "] has no shard [" + number + "]");
    }
    return state.shards(index.name()).get(number);
  }

  private static boolean isCalled(NodeInfo node, String name) {
    return node.name().equals(name) || node.id().equals(name);
  }

  private static String label(Explanation.Decision decision) {
    return decision.name().toLowerCase(Locale.ROOT);
  }
}
