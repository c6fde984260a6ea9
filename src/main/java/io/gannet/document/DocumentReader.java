package io.gannet.document;

import io.gannet.cluster.Cluster;
import io.gannet.cluster.routing.Preference;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.DocumentTarget;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexResolver;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.common.MemoryBudget;
import io.gannet.common.ShardId;
import io.gannet.replication.Get;
import io.gannet.replication.GetResult;
import io.gannet.replication.ShardClient;
import io.gannet.replication.ShardCommand;
import io.gannet.security.Access;
import io.gannet.security.Privilege;
import io.gannet.shard.store.StoredDocument;
import io.gannet.task.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Gets documents with one message for each node, moving on to another copy when one fails. */
public final class DocumentReader {
  /** How long a get waits for a copy to start when none can answer, as during a restart. */
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final Cluster cluster;
  private final ShardClient shards;

  /** A document in an index or alias. */
  public record Item(String index, String id, @Nullable String routing) {}

  /**
   * How to read.
   *
   * @param realtime see every acknowledged write, rather than what searches see
   * @param refresh refresh the shards first
   */
  public record ReadOptions(@Nullable String preference, boolean realtime, boolean refresh) {}

  /** A document, an error, or neither if the document does not exist. */
  public record Found(
      @Nullable IndexMetadata index,
      @Nullable StoredDocument document,
      @Nullable GannetException error) {}

  public DocumentReader(Cluster cluster, ShardClient shards) {
    this.cluster = cluster;
    this.shards = shards;
  }

  /** Answers in the order of the items. An item that fails, fails alone. */
  public CompletableFuture<List<Found>> get(List<Item> items, ReadOptions options, Task task) {
    List<Lookup> lookups = new ArrayList<>(items.size());
    items.forEach(item -> lookups.add(new Lookup(item)));
    return attempt(lookups, options, task)
        .thenCompose(_ -> retryFailed(lookups, options, task))
        .thenApply(
            _ -> {
              List<Found> found = new ArrayList<>(lookups.size());
              lookups.forEach(
                  lookup -> found.add(new Found(lookup.index, lookup.document, lookup.error)));
              return found;
            });
  }

  /** This node's view may be behind, so a missing index or copy is confirmed with the leader. */
  private CompletableFuture<?> retryFailed(List<Lookup> lookups, ReadOptions options, Task task) {
    List<Lookup> failed = new ArrayList<>();
    for (Lookup lookup : lookups) {
      if (lookup.error != null && (lookup.error.status() == 404 || lookup.error.status() == 503)) {
        failed.add(lookup);
      }
    }
    if (failed.isEmpty()) {
      return Futures.done();
    }
    Task brief = task.child(PATIENCE);
    return cluster
        .latest(brief)
        .thenCompose(
            _ ->
                cluster
                    .await(
                        state -> failed.stream().allMatch(lookup -> lookup.hasCopy(state)), brief)
                    .exceptionally(_ -> cluster.state()))
        .whenComplete((_, _) -> brief.close())
        .thenCompose(_ -> attempt(failed, options, task).thenApply(_ -> true))
        .exceptionally(
            noLeader -> {
              // Without a leader, this node cannot know that an index is missing.
              failed.stream()
                  .filter(lookup -> lookup.index == null)
                  .forEach(lookup -> lookup.error = GannetException.of(noLeader));
              return false;
            });
  }

  private CompletableFuture<?> attempt(List<Lookup> lookups, ReadOptions options, Task task) {
    ClusterState state = cluster.state();
    Preference preference = Preference.of(options.preference(), state, cluster.localNode().id());
    for (Lookup lookup : lookups) {
      lookup.plan(state, task.identity().to(Privilege.READ), preference, options.realtime());
    }
    if (!options.refresh()) {
      return askNextCopies(lookups, task);
    }
    return Futures.all(
            lookups.stream()
                .flatMap(lookup -> lookup.shard().stream())
                .distinct()
                .map(shard -> shards.run(shard, new ShardCommand.Refresh(), task))
                .toList())
        .thenCompose(_ -> askNextCopies(lookups, task));
  }

  private CompletableFuture<Void> askNextCopies(List<Lookup> lookups, Task task) {
    Map<String, Call> byNode = new HashMap<>(4);
    for (Lookup lookup : lookups) {
      if (lookup.get != null && lookup.tried < lookup.nodes.size()) {
        Call call =
            byNode.computeIfAbsent(
                lookup.nodes.get(lookup.tried++),
                _ -> new Call(new ArrayList<>(), new ArrayList<>()));
        call.lookups().add(lookup);
        call.gets().add(lookup.get);
      }
    }
    CompletableFuture<?>[] replies = new CompletableFuture<?>[byNode.size()];
    int sent = 0;
    for (Map.Entry<String, Call> entry : byNode.entrySet()) {
      Call call = entry.getValue();

      replies[sent++] =
          shards
              .get(entry.getKey(), call.gets(), task)
              .handle(call::record)
              .thenCompose(
                  failed -> failed.isEmpty() ? Futures.done() : askNextCopies(failed, task));
    }
    return CompletableFuture.allOf(replies);
  }

  private record Call(List<Lookup> lookups, List<Get> gets) {
    /** Returns the lookups that this node could not answer, and another may. */
    List<Lookup> record(List<GetResult> results, @Nullable Throwable failure) {
      List<Lookup> failed = new ArrayList<>();
      for (int i = 0; i < lookups.size(); i++) {
        Lookup lookup = lookups.get(i);
        lookup.error = failure == null ? results.get(i).error() : GannetException.of(failure);
        if (lookup.error == null) {
          lookup.document = results.get(i).document();
        } else if (!MemoryBudget.neverFits(lookup.error)) {
          failed.add(lookup);
        }
      }
      return failed;
    }
  }

  /** One item on its way through the copies of its shard. */
  private static final class Lookup {
    final Item item;
    @Nullable IndexMetadata index;
    @Nullable Get get;
    List<String> nodes = List.of();
    int tried;
    @Nullable StoredDocument document;
    @Nullable GannetException error;

    Lookup(Item item) {
      this.item = item;
    }

    void plan(ClusterState state, Access access, Preference preference, boolean realtime) {
      tried = 0;
      get = null;
      try {
        DocumentTarget target = IndexResolver.forGet(state, access, item.index());
        index = target.index();

        int number = index.shardFor(item.id(), Routing.of(target, item.id(), item.routing()));
        ShardRouting shard = state.shards(index.name()).get(number);
        if (!preference.includes(number)) {
          throw GannetException.illegalArgument(
              "[preference] leaves out shard " + shard.id() + ", which holds [" + item.id() + "]");
        }
        get = new Get(shard.id(), item.id(), realtime);
        nodes = preference.nodesFor(shard);
        error = nodes.isEmpty() ? preference.unavailable(shard) : null;
      } catch (GannetException e) {
        get = null;
        error = e;
      }
    }

    List<ShardId> shard() {
      return get == null ? List.of() : List.of(get.shard());
    }

    /** True as well when there is no such shard to wait for. */
    boolean hasCopy(ClusterState state) {
      ShardRouting shard = get == null ? null : state.shard(get.shard());
      return shard == null || !shard.startedCopies().isEmpty();
    }
  }
}
