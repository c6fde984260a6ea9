package io.gannet.replication;

import static io.gannet.replication.World.MILLI;

import io.gannet.cluster.allocation.Allocator;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Command;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.cluster.state.StateMachine;
import io.gannet.common.Json;
import io.gannet.common.ShardId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A cluster under a storm of faults, then left to heal. Consensus is a single authority that runs
 * the real state machine and allocator, and that a node may be slow to hear or unable to reach.
 */
final class Simulation {
  private static final String INDEX = "sim";
  private static final long STORM = 12_000 * MILLI;
  private static final int SECONDS_TO_HEAL = 120;

  final World world;
  final PlantedBug bug;
  final double lossRate;
  final double diskFaultRate;
  final List<SimulatedNode> nodes = new ArrayList<>();

  private final Set<String> cuts = new HashSet<>();
  private final Set<String> troubled = new HashSet<>();
  private ClusterState state = ClusterState.EMPTY;
  private long nextPlan = Long.MAX_VALUE;
  private int incarnations;
  private boolean mayLoseDisk;

  Simulation(long seed, PlantedBug bug) {
    this.bug = bug;
    world = new World(seed);
    lossRate = world.pick(List.of(0.0, 0.002, 0.02));
    diskFaultRate = world.pick(List.of(0.0, 0.0, 0.003));
    // One lost disk must cost nothing. Together with a failure of the other copy, it might.
    mayLoseDisk = diskFaultRate == 0;
  }

  /** Forms the cluster and creates the index. */
  void boot() {
    commit(new Command.Bootstrap("simulation"));
    for (int i = 3 + world.random.nextInt(2); i > 0; i--) {
      nodes.add(start("n" + i, "n" + i, new TreeMap<>()));
    }
    world.runFor(100 * MILLI);
    String settings =
        "{\"settings\":{\"number_of_shards\":2,\"number_of_replicas\":%d,\"refresh_interval\":\"%s\"}}"
            .formatted(1 + world.random.nextInt(2), world.pick(List.of("1s", "200ms", "-1")));
    commit(new Command.CreateIndex(INDEX, "uuid", Json.parse(settings), false));
    supervise();
    heal();
  }

  /** Runs the whole story, and gives what went wrong. */
  List<String> run() {
    boot();
    Workload workload = new Workload(this);
    world.stormy = true;
    workload.start();
    for (long end = world.now() + STORM; world.now() < end; ) {
      world.runFor(world.random.nextLong(1500 * MILLI));
      injectFault();
    }
    world.stormy = false;
    world.runFor(6000 * MILLI);
    if (heal()) {
      workload.verify();
    }
    return world.violations;
  }

  /** Waits until every shard has all its copies, and nothing is moving. */
  boolean heal() {
    for (int tenth = 0; tenth < 10 * SECONDS_TO_HEAL && !isGreen(); tenth++) {
      world.runFor(100 * MILLI);
    }
    world.check(isGreen(), "never healed: " + shards());
    return isGreen();
  }

  private boolean isGreen() {
    int copies = 1 + state.requireIndex(INDEX).settings().numberOfReplicas();
    return nodes.stream().allMatch(node -> node.state().version() == state.version())
        && shards().stream()
            .allMatch(
                shard ->
                    shard.startedCopies().size() == copies
                        && shard.copies().size() == copies
                        && shard.successorId() == null);
  }

  List<ShardRouting> shards() {
    return state.shards(INDEX);
  }

  SimulatedNode node(String id) {
    return nodes.stream().filter(node -> node.info.id().equals(id)).findFirst().orElse(null);
  }

  boolean reaches(SimulatedNode from, SimulatedNode to) {
    return cuts.isEmpty() || !cuts.contains(from.info.name() + ">" + to.info.name());
  }

  boolean reachesLeader(SimulatedNode node) {
    return cuts.isEmpty() || !cuts.contains(node.info.name() + ">leader");
  }

  ClusterState commit(Command command) {
    if (command instanceof Command.FailCopy failure) {
      world.check(!failure.reason().matches(".*(java.lang|Corrupt).*"), "broke: " + failure);
    }
    long millis = world.now() / MILLI;
    ClusterState next = Allocator.plan(StateMachine.apply(state, command, millis), millis);
    nextPlan = Allocator.nextDeadline(next, millis);
    if (next.version() != state.version()) {
      world.note(command.toString());
      state = next;
      nodes.forEach(this::inform);
    }
    return state;
  }

  private void inform(SimulatedNode node) {
    ClusterState current = state;
    if (reachesLeader(node) && node.state().version() < current.version()) {
      node.after(world.delay(), () -> node.learn(current));
    }
  }

  /** Evicts and readmits nodes after an uneven wait, and plans again when a back-off ends. */
  private void supervise() {
    for (SimulatedNode node : nodes) {
      boolean answers = node.alive && !node.frozen && reachesLeader(node);
      boolean member = node.info.equals(state.node(node.info.id()));
      if (answers && !member) {
        commit(new Command.Join(node.info));
      } else if (member && world.chance(answers ? (world.stormy ? 0.002 : 0) : 0.15)) {
        commit(new Command.Leave(node.info.id(), node.info.incarnation()));
      }
      inform(node);
    }
    if (world.now() / MILLI >= nextPlan) {
      commit(new Command.Reroute());
    }
    world.after(100 * MILLI, this::supervise);
  }

  private SimulatedNode start(String id, String name, Map<ShardId, FakeStore.Files> disk) {
    Set<io.gannet.cluster.state.Role> roles = Set.of(io.gannet.cluster.state.Role.DATA);
    NodeInfo info = new NodeInfo(id, ++incarnations, name, roles, Map.of(), name, 1, 2);
    commit(new Command.Join(info));
    return new SimulatedNode(this, info, disk);
  }

  private void injectFault() {
    SimulatedNode node = world.pick(nodes);
    if (troubled.contains(node.info.name())) {
      return;
    }
    switch (world.random.nextInt(9)) {
      case 0, 1 -> crash(node);
      case 2 -> nodes.stream().filter(n -> !troubled.contains(n.info.name())).forEach(this::crash);
      case 3 -> freeze(node);
      case 4 -> isolate(node);
      case 5 -> cut(node, List.of(node.info.name() + ">" + world.pick(nodes).info.name()));
      case 6 -> cut(node, List.of(node.info.name() + ">leader"));
      case 7 -> stopGracefully(node);
      default -> drain(node);
    }
  }

  private void trouble(SimulatedNode node, String what, Runnable repair) {
    String name = node.info.name();
    world.note(what + " " + name);
    troubled.add(name);
    world.after(
        world.random.nextLong(world.chance(0.3) ? 300 : 4000) * MILLI,
        () -> {
          world.note("repair " + name);
          troubled.remove(name);
          repair.run();
        });
  }

  private void crash(SimulatedNode node) {
    node.alive = false;
    node.disk.values().forEach(files -> files.crash(world));
    trouble(node, "crash", () -> restart(node));
  }

  private void restart(SimulatedNode node) {
    NodeInfo old = node.info;
    boolean empty = mayLoseDisk && world.chance(0.2) && isExpendable(old.id());
    mayLoseDisk &= !empty;
    if (empty) {
      world.note("empty the disk of " + old.name());
      commit(new Command.Leave(old.id(), old.incarnation()));
    }
    String id = empty ? old.id() + "-new" : old.id();
    nodes.set(nodes.indexOf(node), start(id, old.name(), empty ? new TreeMap<>() : node.disk));
  }

  private boolean isExpendable(String nodeId) {
    for (ShardRouting shard : shards()) {
      Copy copy = shard.copyOn(nodeId);
      if (copy != null && shard.inSync().equals(Set.of(copy.id()))) {
        return false;
      }
    }
    return true;
  }

  void freeze(SimulatedNode node) {
    node.frozen = true;
    trouble(node, "freeze", node::thaw);
  }

  private void isolate(SimulatedNode node) {
    String name = node.info.name();
    List<String> links = new ArrayList<>(List.of(name + ">leader"));
    for (SimulatedNode other : nodes) {
      links.add(name + ">" + other.info.name());
      links.add(other.info.name() + ">" + name);
    }
    cut(node, links);
  }

  private void cut(SimulatedNode node, List<String> links) {
    cuts.addAll(links);
    trouble(node, "cut " + links + " at", () -> links.forEach(cuts::remove));
  }

  private void stopGracefully(SimulatedNode node) {
    world.note("stop " + node.info.name());
    troubled.add(node.info.name());
    HandOver.run(node.host, node.shards)
        .thenCompose(_ -> node.shards.stop())
        .whenComplete(
            (_, failure) -> {
              world.check(failure == null, "could not stop: " + failure);
              world.after(0, () -> crash(node));
            });
  }

  private void drain(SimulatedNode node) {
    exclude("\"" + node.info.name() + "\"");
    trouble(node, "drain", () -> exclude("null"));
  }

  private void exclude(String name) {
    commit(
        new Command.UpdateClusterSettings(
            Json.parse("{\"cluster.routing.allocation.exclude._name\":" + name + "}"),
            Json.object()));
  }
}
