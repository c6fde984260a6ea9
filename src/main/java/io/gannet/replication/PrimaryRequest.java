package io.gannet.replication;

import io.gannet.cluster.Cluster;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Command;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.replication.Protocol.Batch;
import io.gannet.replication.WriteOptions.Refresh;
import io.gannet.replication.WriteOptions.Replication;
import io.gannet.shard.store.ShardStore.Outcome;
import io.gannet.shard.store.WriteResult;
import io.gannet.task.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One request of a coordinator to a primary: what it runs, and what its answer waits for. */
record PrimaryRequest(Primary primary, Task task) {
  /** How many records an asynchronous write may be ahead of the slowest in-sync copy. */
  private static final int ASYNC_LAG = 256;

  CompletableFuture<WriteReply> write(Batch batch) {
    Receipts.Run run = primary.receipts.admit(batch.id(), batch.resent());
    if (run.claim()) {
      execute(batch, run);
    }
    return run.results.thenCompose(
        results -> {
          // Whatever the results rest on, a conflict or a repeat too, is in the log by now.
          long record = primary.store.lastRecord();
          return primary.begin(() -> acknowledge(batch, results, record, run.receipt != null));
        });
  }

  private void execute(Batch batch, Receipts.Run run) {
    primary
        .host
        .writes()
        .submit(() -> apply(batch, run))
        .thenCompose(ready -> ready)
        .whenComplete(
            (_, failure) -> {
              if (failure != null) {
                run.results.completeExceptionally(failure);
              }
            });
  }

  private CompletableFuture<Void> apply(Batch batch, Receipts.Run run) {
    task.check();
    IndexMetadata index = index();
    Outcome outcome =
        primary.exclusive(
            () ->
                primary.store.write(
                    batch.id(),
                    batch.writes(),
                    index,
                    task::check,
                    receipt -> run.receipt = receipt));
    return switch (outcome) {
      case Outcome.Applied(var results) -> {
        run.results.complete(results);
        yield Futures.done();
      }
      case Outcome.NeedsMapping(var update) ->
          commitMapping(index, update).thenRun(() -> execute(batch, run));
    };
  }

  private IndexMetadata index() {
    ClusterState state = primary.host.cluster().state();
    IndexMetadata index = state.index(primary.shard);
    ShardRouting routing = state.shard(primary.shard);
    if (index == null || routing == null || routing.term() != primary.term) {
      throw primary.stopped();
    }
    return index;
  }

  /**
   * A refusal because another shard changed the mapping first is no failure: the batch is parsed
   * again, and then only the documents that do not fit are refused.
   */
  private CompletableFuture<?> commitMapping(IndexMetadata parsedWith, String update) {
    Cluster cluster = primary.host.cluster();
    return cluster
        .submit(
            new Command.PutMapping(parsedWith.name(), parsedWith.uuid(), Json.parse(update)), task)
        .exceptionallyCompose(
            refusal ->
                cluster
                    .latest(task)
                    .thenApply(
                        state -> {
                          if (index().mappingVersion() == parsedWith.mappingVersion()) {
                            throw GannetException.of(refusal);
                          }
                          return state;
                        }));
  }

  private CompletableFuture<WriteReply> acknowledge(
      Batch batch, List<WriteResult> results, long record, boolean logged) {
    primary.changed();
    boolean early = batch.replication() == Replication.ASYNC && batch.refresh() == Refresh.NONE;
    CompletableFuture<?> ready =
        primary.await(
            () ->
                primary.committed >= record
                    || (early && primary.tryAcknowledgeEarly(record, ASYNC_LAG)),
            task);
    if (!logged && !early) {
      // No replica has seen this batch, so nothing else proves that this is still the primary.
      ready = CompletableFuture.allOf(ready, primary.awaitLease(record, task));
    }
    if (batch.refresh() != Refresh.NONE) {
      boolean hurry = batch.refresh() == Refresh.IMMEDIATE;
      ready = CompletableFuture.allOf(ready, everywhere(primary.checkpoints.nextVisible(hurry)));
    }
    return ready.thenApply(
        _ -> new WriteReply(results, primary.copiesWanted(), early ? 1 : copiesReached()));
  }

  /** Completes with the number of copies that carried the command out. */
  CompletableFuture<Integer> run(ShardCommand command) {
    return switch (command) {
      case ShardCommand.Refresh _ -> refresh();
      case ShardCommand.Flush _ -> flush();
      case ShardCommand.ForceMerge merge ->
          merge(merge)
              .thenCompose(_ -> refresh())
              .thenCompose(
                  copies -> merge.flush() ? flush() : CompletableFuture.completedFuture(copies));
    };
  }

  /** The lease shows that no newer primary holds acknowledged writes that this one lacks. */
  private CompletableFuture<Integer> refresh() {
    return primary.begin(
        () ->
            CompletableFuture.allOf(
                    primary.awaitLease(0, task), everywhere(primary.checkpoints.nextVisible(true)))
                .thenApply(_ -> copiesReached()));
  }

  private CompletableFuture<Integer> flush() {
    return primary.begin(() -> everywhere(primary.checkpoints.next()).thenCompose(_ -> commit()));
  }

  private CompletableFuture<Integer> commit() {
    List<CompletableFuture<Boolean>> commits = new ArrayList<>();
    commits.add(primary.commit());
    for (Follower follower : primary.followers.all()) {
      if (follower.isRequired()) {
        commits.add(
            primary
                .call(follower.nodeId(), Protocol.COMMIT, follower.address)
                .handle((_, failure) -> failure == null));
      }
    }
    int wanted = primary.copiesWanted();
    return Futures.all(commits)
        .thenApply(done -> (int) Math.min(wanted, done.stream().filter(ok -> ok).count()));
  }

  /** The end of the term does not wait for a merge, but aborts it. */
  private CompletableFuture<Boolean> merge(ShardCommand.ForceMerge merge) {
    return primary.ask(
        () ->
            primary.merges.take(
                () ->
                    Futures.call(
                        primary.host.merges(),
                        () ->
                            primary.guarded(
                                () -> {
                                  task.check();
                                  primary.store.forceMerge(
                                      merge.maxSegments(), merge.onlyExpungeDeletes());
                                  return true;
                                }))));
  }

  private CompletableFuture<Boolean> everywhere(Checkpoints.Round round) {
    return primary.await(() -> round.result != null && primary.followers.have(round.result), task);
  }

  /** The target of a relocation is one copy too many to report. */
  private int copiesReached() {
    return Math.min(primary.copiesWanted(), 1 + primary.followers.required());
  }
}
