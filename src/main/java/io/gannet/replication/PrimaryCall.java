package io.gannet.replication;

import io.gannet.cluster.Cluster;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.common.ShardId;
import io.gannet.task.Task;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One request to a shard's primary, sent again until some primary answers or time runs out. */
final class PrimaryCall<R> {
  private static final long FIRST_PAUSE_MILLIS = 5;
  private static final long LONGEST_PAUSE_MILLIS = 50;

  /** Sends the request to the primary of one term. */
  @FunctionalInterface
  interface Attempt<R> {
    CompletableFuture<R> send(String nodeId, long term, long stateVersion);
  }

  private final Cluster cluster;
  private final ShardId shard;
  private final int activeCopies;
  private final Duration timeout;
  private final Task task;
  private final Attempt<R> attempt;
  private final long startNanos;
  private final CompletableFuture<R> result = new CompletableFuture<>();
  private long pauseMillis = FIRST_PAUSE_MILLIS;
  private @Nullable GannetException lastFailure;

  PrimaryCall(
      Cluster cluster,
      ShardId shard,
      int activeCopies,
      Duration timeout,
      Task task,
      Attempt<R> attempt) {
    this.cluster = cluster;
    this.shard = shard;
    this.activeCopies = activeCopies;
    this.timeout = timeout;
    this.task = task;
    this.attempt = attempt;
    startNanos = task.clock().nanos();
  }

  CompletableFuture<R> start() {
    send();
    return result;
  }

  private void send() {
    ClusterState state = cluster.state();
    IndexMetadata index = state.index(shard);
    ShardRouting routing = state.shard(shard);
    if (index == null || routing == null) {
      result.completeExceptionally(GannetException.indexNotFound(shard.index()));
      return;
    }
    Copy primary = routing.primary();
    int needed = copiesNeeded(index);
    if (primary == null || !primary.isStarted()) {
      awaitChange(state, "primary shard is not active");
    } else if (needed > 1 && routing.startedCopies().size() < needed) {
      awaitChange(
          state,
          "Not enough active copies to meet shard count of [%s] (have %s, needed %s)."
              .formatted(
                  needed == index.wantedCopies() ? "ALL" : needed,
                  routing.startedCopies().size(),
                  needed));
    } else {

      Futures.attempt(() -> attempt.send(primary.nodeId(), routing.term(), state.version()))
          .whenComplete(
              (reply, failure) -> {
                if (failure == null) {
                  result.complete(reply);
                } else {
                  failed(GannetException.of(failure));
                }
              });
    }
  }

  private int copiesNeeded(IndexMetadata index) {
    int count =
        activeCopies == WriteOptions.INDEX_DEFAULT
            ? index.settings().waitForActiveShards()
            : activeCopies;
    return count == WriteOptions.ALL_COPIES ? index.wantedCopies() : count;
  }

  private void failed(GannetException error) {
    boolean full = error.status() == 429;
    // After an attempt of unknown outcome, a 429 would wrongly tell the client that nothing ran.
    boolean retry = full ? lastFailure != null : Protocol.isPassing(error);
    if (!retry) {
      result.completeExceptionally(error);
      return;
    }
    lastFailure = error;
    if (remaining().isPositive() && task.failure() == null) {
      task.clock().schedule(Duration.ofMillis(pauseMillis), this::send);
      pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
    } else {
      giveUp("primary shard did not answer");
    }
  }

  private void awaitChange(ClusterState seen, String obstacle) {
    task.within(remaining(), wait -> cluster.await(state -> state.version() > seen.version(), wait))
        .whenComplete(
            (_, failure) -> {
              if (failure == null) {
                send();
              } else {
                giveUp(obstacle);
              }
            });
  }

  private Duration remaining() {
    return timeout.minusNanos(task.clock().nanos() - startNanos);
  }

  private void giveUp(String obstacle) {
    String reason = shard + " " + obstacle + " Timeout: [" + timeout.toMillis() + "ms]";
    result.completeExceptionally(
        new GannetException(503, "unavailable_shards_exception", reason, lastFailure));
  }
}
