package io.gannet.cluster.allocation;

import static org.assertj.core.api.Assertions.assertThat;

import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Command;
import io.gannet.cluster.state.Command.IndexRef;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.cluster.state.Role;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.cluster.state.StateFormat;
import io.gannet.cluster.state.StateMachine;
import io.gannet.common.Json;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A cluster with no processes: a state, a clock, and primaries that report what they would. */
public final class ModelCluster {
  private final Map<String, NodeInfo> lastRuns = new HashMap<>();
  private final Set<String> copyIds = new HashSet<>();
  private ClusterState state = ClusterState.EMPTY;
  private long nowMillis = 1_000_000;

  public ModelCluster(int nodes) {
    submit(new Command.Bootstrap("model"));
    for (int i = 0; i < nodes; i++) {
      join("n" + i, "n" + i, "");
    }
  }

  public ClusterState state() {
    return state;
  }

  /** Commits a round as the leader does, by way of the stored form. */
  public void submit(Command... commands) {
    ClusterState next = state;
    for (Command command : commands) {
      next = StateMachine.apply(next, command, nowMillis);
    }
    next = Allocator.plan(next, nowMillis);
    state = Objects.requireNonNull(StateFormat.apply(state, StateFormat.delta(state, next)));
    shards().forEach(shard -> shard.copies().forEach(copy -> copyIds.add(copy.id())));
  }

  public void create(String name, String body) {
    submit(new Command.CreateIndex(name, name + "-uuid", Json.parse(body), false));
  }

  public void create(String name, int shards, int replicas) {
    create(
        name,
        "{\"settings\":{\"number_of_shards\":%d,\"number_of_replicas\":%d}}"
            .formatted(shards, replicas));
  }

  void setIndex(String name, String key, Object value) {
    List<IndexRef> index = List.of(IndexRef.of(state.requireIndex(name)));
    submit(
        new Command.UpdateIndexSettings(
            index, Json.object().put(key, value.toString()), false, false));
  }

  void setCluster(String key, Object value) {
    submit(
        new Command.UpdateClusterSettings(Json.object().put(key, value.toString()), Json.object()));
  }

  void join(String id, String name, String zone) {
    Map<String, String> attributes = zone.isEmpty() ? Map.of() : Map.of("zone", zone);
    join(new NodeInfo(id, 1, name, Set.of(Role.values()), attributes, name, 9300, 9200));
  }

  void join(NodeInfo node) {
    lastRuns.put(node.id(), node);
    submit(new Command.Join(node));
  }

  /** The node joins as a new process, whether or not its absence was noticed. */
  void restart(String id) {
    NodeInfo old = lastRun(id);
    join(
        new NodeInfo(
            id,
            old.incarnation() + 1,
            old.name(),
            old.roles(),
            old.attributes(),
            old.host(),
            9300,
            9200));
  }

  void leave(String id) {
    submit(new Command.Leave(id, lastRun(id).incarnation()));
  }

  NodeInfo lastRun(String id) {
    return Objects.requireNonNull(lastRuns.get(id));
  }

  void pass(long millis) {
    nowMillis += millis;
    submit(new Command.Reroute());
  }

  long nowMillis() {
    return nowMillis;
  }

  List<Command> reports() {
    return Recoveries.reports(shards());
  }

  /** Lets every recovery and swap succeed until the allocator has no more to do. */
  public ModelCluster settle() {
    for (int round = 0; !reports().isEmpty(); round++) {
      assertThat(round).as("rounds to settle").isLessThan(2000);
      submit(reports().toArray(Command[]::new));
    }
    return this;
  }

  List<ShardRouting> shards() {
    return state.indices().stream().flatMap(index -> state.shards(index.name()).stream()).toList();
  }

  /** How many copies there have ever been. Each one after the first is a transfer of data. */
  int copiesEverMade() {
    return copyIds.size();
  }

  /** The started copies on each live data node, by node id. */
  Map<String, Long> copiesByNode() {
    return countByNode(Copy::isStarted);
  }

  Map<String, Long> primariesByNode() {
    Set<Copy> primaries = new HashSet<>();
    shards().forEach(shard -> primaries.add(shard.primary()));
    return countByNode(primaries::contains);
  }

  private Map<String, Long> countByNode(Predicate<Copy> counts) {
    Map<String, Long> byNode = new TreeMap<>();
    state.nodes().values().stream()
        .filter(NodeInfo::holdsData)
        .forEach(node -> byNode.put(node.id(), 0L));
    for (ShardRouting shard : shards()) {
      shard.copies().stream()
          .filter(counts)
          .forEach(copy -> byNode.merge(copy.nodeId(), 1L, Long::sum));
    }
    return byNode;
  }
}
