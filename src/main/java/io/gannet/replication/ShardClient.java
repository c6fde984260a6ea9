package io.gannet.replication;

import io.gannet.cluster.Cluster;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.GannetException;
import io.gannet.common.ShardId;
import io.gannet.shard.store.ShardStore.BatchId;
import io.gannet.shard.store.Write;
import io.gannet.task.Task;
import io.gannet.transport.Transport;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** How a coordinator reaches the copies of a shard, wherever they are. */
public final class ShardClient {
  private static final Duration GET_PATIENCE = Duration.ofSeconds(5);
  private static final Duration GET_PAUSE = Duration.ofMillis(20);

  private final Transport transport;
  private final Cluster cluster;
  private final BatchNumbers numbers = new BatchNumbers();

  public ShardClient(Transport transport, Cluster cluster) {
    this.transport = transport;
    this.cluster = cluster;
  }

  /**
   * Runs writes in order on the shard's primary, waiting out a failover. However often the batch is
   * sent, it takes effect once. After a failure of status 500 or above it may have done so.
   */
  public CompletableFuture<WriteReply> write(
      ShardId shard, List<Write> writes, WriteOptions options, Task task) {
    String self = transport.localNodeId();
    // Retries keep this session, so a batch from before an eviction is refused ever after.
    BatchId id = numbers.open(shard, self, cluster.state().session(self));
    AtomicBoolean sent = new AtomicBoolean();
    PrimaryCall<WriteReply> call =
        new PrimaryCall<>(
            cluster,
            shard,
            options.activeCopies(),
            options.timeout(),
            task,
            (nodeId, term, stateVersion) ->
                transport.call(
                    nodeId,
                    Protocol.WRITE,
                    new Protocol.Batch(
                        shard,
                        term,
                        stateVersion,
                        id,
                        sent.getAndSet(true),
                        writes,
                        options.refresh(),
                        options.replication()),
                    task));
    return call.start().whenComplete((_, _) -> numbers.close(shard, id));
  }

  /**
   * Reads from the copies on one node, and answers in order. It waits out a change of primary, but
   * tries no other node.
   */
  public CompletableFuture<List<GetResult>> get(String nodeId, List<Get> gets, Task task) {
    return get(nodeId, gets, task, task.clock().nanos() + GET_PATIENCE.toNanos());
  }

  private CompletableFuture<List<GetResult>> get(
      String nodeId, List<Get> gets, Task task, long giveUpAt) {
    return transport
        .call(nodeId, Protocol.GET, new Protocol.Gets(gets), task)
        .thenCompose(
            reply -> {
              if (!isBetweenTerms(nodeId, gets, reply.results())
                  || task.clock().nanos() > giveUpAt) {
                return CompletableFuture.completedFuture(reply.results());
              }
              return task.clock()
                  .after(GET_PAUSE)
                  .thenCompose(_ -> get(nodeId, gets, task, giveUpAt));
            });
  }

  /** While a primary is being replaced, every copy refuses, so another would do no better. */
  private boolean isBetweenTerms(String nodeId, List<Get> gets, List<GetResult> results) {
    for (int i = 0; i < results.size(); i++) {
      GannetException error = results.get(i).error();
      if (error != null && Protocol.isPassing(error)) {
        ShardRouting routing = cluster.state().shard(gets.get(i).shard());
        Copy copy = routing == null ? null : routing.copyOn(nodeId);
        if (copy != null && copy.isStarted() && cluster.inContact()) {
          return true;
        }
      }
    }
    return false;
  }

  /** Has the primary carry out a command, and completes with the number of copies it reached. */
  public CompletableFuture<Integer> run(ShardId shard, ShardCommand command, Task task) {
    return run(shard, command, WriteOptions.DEFAULT.timeout(), task);
  }

  /** The same, waiting at most so long for there to be a primary. */
  public CompletableFuture<Integer> run(
      ShardId shard, ShardCommand command, Duration timeout, Task task) {
    return new PrimaryCall<>(
            cluster,
            shard,
            1,
            timeout,
            task,
            (nodeId, term, _) ->
                transport.call(
                    nodeId, Protocol.UPKEEP, new Protocol.Upkeep(shard, term, command), task))
        .start();
  }

  /** The open copies on each data node, by its id, less the nodes that do not answer. */
  public CompletableFuture<Map<String, List<CopyStats>>> stats(Task task) {
    List<String> nodeIds =
        cluster.state().nodes().values().stream()
            .filter(NodeInfo::holdsData)
            .map(NodeInfo::id)
            .toList();
    return transport
        .askEach(nodeIds, Protocol.STATS, new Protocol.StatsRequest(), task)
        .thenApply(
            replies -> {
              Map<String, List<CopyStats>> copies = new HashMap<>();
              replies.forEach((id, reply) -> copies.put(id, reply.copies()));
              return copies;
            });
  }
}
