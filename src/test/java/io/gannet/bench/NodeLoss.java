package io.gannet.bench;

import io.gannet.cluster.allocation.Recoveries;
import io.gannet.cluster.raft.Charter;
import io.gannet.cluster.raft.Proposer;
import io.gannet.cluster.raft.Seat;
import io.gannet.cluster.raft.Voter;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Command;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.cluster.state.Role;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.cluster.state.StateFormat;
import io.gannet.common.Disk;
import io.gannet.common.Futures;
import io.gannet.common.Json;
import io.gannet.common.SystemClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.util.IOUtils;

/**
 * A real leader, with its state machine, allocator and Raft log on disk, of 50 nodes that exist
 * only as the commands they would send. A second state follows it through the encoded changes.
 */
final class NodeLoss {
  private static final int NODES = 50;
  private static final int SHARDS = 10_000;

  private static final Logger RAFT_LOG = Logger.getLogger("io.microraft");

  private final Voter voter;
  private final Proposer proposer;
  private final ExecutorService thread;
  private ClusterState follower = ClusterState.EMPTY;
  private long lastProposal;

  private NodeLoss(Voter voter, Proposer proposer, ExecutorService thread) {
    this.voter = voter;
    this.proposer = proposer;
    this.thread = thread;
  }

  static void print() throws IOException, InterruptedException {
    RAFT_LOG.setLevel(Level.SEVERE);
    System.out.printf(
        "| %d nodes, %,d shards with a replica | promoted | rebuilding | ms | change, kB |"
            + " whole state, kB |%n|---|---|---|---|---|---|%n",
        NODES, SHARDS);
    for (int indices : List.of(SHARDS, 20)) {
      Path folder = Files.createTempDirectory("gannet-growth");
      Path log = folder.resolve("raft");
      Seat seat = new Seat("leader", 1, "127.0.0.1:1");
      Voter.appoint(Disk.REAL, log, new Charter("model", seat, List.of(seat)), 0);
      try (ExecutorService raft = Executors.newSingleThreadExecutor();
          ExecutorService thread = Executors.newSingleThreadExecutor();
          SystemClock clock = new SystemClock();
          Voter voter = new Voter(Disk.REAL, log, clock, raft, (_, _) -> {}, () -> {})) {
        while (voter.leadingTerm() == 0) {
          Thread.sleep(10);
        }
        new NodeLoss(voter, new Proposer(voter, clock, thread), thread).measure(indices);
      }
      IOUtils.rm(folder);
    }
  }

  private void measure(int indices) {
    commit(Stream.of(new Command.Bootstrap("model")));
    commit(IntStream.range(0, NODES).mapToObj(NodeLoss::node).map(Command.Join::new));
    // Without the delay, the one change both promotes replicas and begins to replace copies.
    var definition =
        Json.parse(
            "{\"settings\":{\"number_of_shards\":%d,\"unassigned.node_left.delayed_timeout\":\"0s\"}}"
                .formatted(SHARDS / indices));
    commit(
        IntStream.range(0, indices)
            .mapToObj(i -> new Command.CreateIndex("index-" + i, "uuid-" + i, definition, false)));
    finishRecoveries();

    NodeInfo lost = node(7);
    long promoted = shards().filter(shard -> shard.primary().nodeId().equals(lost.id())).count();
    long start = System.nanoTime();
    long bytes = commit(Stream.of(new Command.Leave(lost.id(), lost.incarnation())));
    long nanos = System.nanoTime() - start;
    if (!shards().allMatch(ShardRouting::hasStartedPrimary)) {
      throw new IllegalStateException("a shard has no primary after the loss");
    }
    System.out.printf(
        "| in %,d indices | %d | %d | %.0f | %,d | %,d |%n",
        indices,
        promoted,
        reports().size(),
        nanos / 1e6,
        bytes / 1000,
        StateFormat.write(follower).length / 1000);
    finishRecoveries();
    if (!shards().allMatch(shard -> shard.startedCopies().size() == 2)) {
      throw new IllegalStateException("a shard did not get its replica back");
    }
  }

  private static NodeInfo node(int number) {
    String name = "n" + number;
    return new NodeInfo(name, 1, name, Set.of(Role.values()), Map.of(), name, 9300, 9200);
  }

  private Stream<ShardRouting> shards() {
    return follower.routing().stream().flatMap(List::stream);
  }

  private void finishRecoveries() {
    for (List<Command> reports = reports(); !reports.isEmpty(); reports = reports()) {
      commit(reports.stream());
    }
  }

  private List<Command> reports() {
    return Recoveries.reports(shards().toList());
  }

  /** Commits one round, brings the follower up to it, and returns the size of the change. */
  private long commit(Stream<? extends Command> commands) {
    Futures.call(
            thread,
            () ->
                commands
                    .map(each -> proposer.propose(new Proposer.Proposal(++lastProposal, each)))
                    .toList())
        .thenCompose(Futures::all)
        .join()
        .forEach(
            verdict -> {
              if (verdict.refusal() != null) {
                throw verdict.refusal();
              }
            });
    long bytes = 0;
    for (byte[] delta : voter.changesSince(follower.version()).deltas()) {
      follower = StateFormat.apply(follower, delta);
      bytes += delta.length;
    }
    return bytes;
  }
}
