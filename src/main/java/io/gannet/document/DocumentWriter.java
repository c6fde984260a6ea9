package io.gannet.document;

import io.gannet.cluster.Cluster;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Command;
import io.gannet.cluster.state.DocumentTarget;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexResolver;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.common.Pool;
import io.gannet.common.ShardId;
import io.gannet.replication.ShardClient;
import io.gannet.replication.ShardCommand;
import io.gannet.replication.WriteOptions;
import io.gannet.replication.WriteReply;
import io.gannet.security.Access;
import io.gannet.security.Privilege;
import io.gannet.shard.store.Condition;
import io.gannet.shard.store.Write;
import io.gannet.shard.store.WriteResult;
import io.gannet.task.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.lucene.util.IntsRefBuilder;
import org.jspecify.annotations.Nullable;

/** Sends each write to its shard, creating missing indices. Shards work in parallel. */
public final class DocumentWriter {
  private final Cluster cluster;
  private final ShardClient shards;
  private final Pool pool;

  /**
   * A write to an index or alias.
   *
   * @param requireAlias refuse the write unless the name is an alias
   */
  public record Item(String index, Write write, boolean requireAlias) {}

  /**
   * What an item came to.
   *
   * @param index the concrete index, if the item got that far
   * @param copies how many copies the shard should have
   * @param copiesWritten how many of them have the write on disk
   */
  public record Written(String index, WriteResult result, int copies, int copiesWritten) {
    public static Written failed(String index, GannetException error) {
      return new Written(index, new WriteResult.Failed(error), 0, 0);
    }
  }

  /** What the slices of one request, written one after another, have met so far. */
  public static final class Slices {
    private final Set<ShardId> written = ConcurrentHashMap.newKeySet();

    /**
     * These get no later slice. It would wait out the timeout again, or overtake writes that the
     * client is about to send again.
     */
    private final Map<ShardId, GannetException> unavailable = new ConcurrentHashMap<>();

    private void note(ShardId shard, @Nullable GannetException failure) {
      if (failure == null) {
        written.add(shard);
      } else if (failure.status() == 429 || failure.status() >= 500) {
        unavailable.put(shard, failure);
      }
    }
  }

  public DocumentWriter(Cluster cluster, ShardClient shards, Pool pool) {
    this.cluster = cluster;
    this.shards = shards;
    this.pool = pool;
  }

  /** Answers in the order of the items. An item that fails, fails alone. */
  public CompletableFuture<List<Written>> write(List<Item> items, WriteOptions options, Task task) {
    return write(items, options, task, null);
  }

  /** Writes one slice of a request, or with no {@code slices} the whole of it. */
  public CompletableFuture<List<Written>> write(
      List<Item> items, WriteOptions options, Task task, @Nullable Slices slices) {
    Access access = task.identity().to(Privilege.WRITE);
    ClusterState state = cluster.state();
    Set<String> missing = new HashSet<>();
    String known = null;
    for (Item item : items) {
      if (!item.index().equals(known)) {
        if (exists(state, item.index())) {
          known = item.index();
        } else {
          missing.add(item.index());
        }
      }
    }
    if (missing.isEmpty()) {
      return new Batches(items, state, access, Map.of()).send(options, task, slices);
    }
    return task.within(
            Cluster.leaderWait(options.timeout()),
            brief ->
                cluster
                    .latest(brief)
                    .thenComposeAsync(latest -> createMissing(items, latest, brief), pool))
        .thenComposeAsync(
            refused ->
                new Batches(items, cluster.state(), access, refused).send(options, task, slices),
            pool);
  }

  /** Makes all that was written to these indices visible to searches. */
  public CompletableFuture<?> refresh(Set<String> indices, Task task) {
    ClusterState state = cluster.state();
    return refresh(
        indices.stream().flatMap(index -> state.shards(index).stream()).map(ShardRouting::id),
        WriteOptions.DEFAULT.timeout(),
        task);
  }

  /** Makes what the slices wrote visible to searches. The timeout is for a missing primary. */
  public CompletableFuture<?> refresh(Slices slices, Duration timeout, Task task) {
    return refresh(slices.written.stream(), timeout, task);
  }

  private CompletableFuture<?> refresh(Stream<ShardId> ids, Duration timeout, Task task) {
    return Futures.all(
        ids.map(shard -> shards.run(shard, new ShardCommand.Refresh(), timeout, task)).toList());
  }

  /** Completes with the reason for each name that could not be created. */
  private CompletableFuture<Map<String, GannetException>> createMissing(
      List<Item> items, ClusterState state, Task task) {
    Map<String, GannetException> refused = new ConcurrentHashMap<>();
    List<CompletableFuture<ClusterState>> creations =
        items.stream()
            .filter(DocumentWriter::createsItsIndex)
            .map(Item::index)
            .distinct()
            .filter(
                name -> !exists(state, name) && task.identity().to(Privilege.WRITE).permits(name))
            .map(
                name ->
                    Futures.attempt(() -> cluster.submit(Command.CreateIndex.auto(name), task))
                        .exceptionally(
                            failure -> {
                              refused.put(name, GannetException.of(failure));
                              return state;
                            }))
            .toList();
    return Futures.all(creations).thenApply(_ -> refused);
  }

  private static boolean exists(ClusterState state, String name) {
    return state.index(name) != null || state.aliases().containsKey(name);
  }

  /** A delete with an external version must leave its tombstone somewhere. */
  private static boolean createsItsIndex(Item item) {
    return !item.requireAlias()
        && (!(item.write() instanceof Write.Delete)
            || item.write().condition() instanceof Condition.External);
  }

  private record Batch(List<Write> writes, IntsRefBuilder positions) {}

  /** The items of one request, grouped by shard. */
  private final class Batches {
    private final ClusterState state;
    private final Access access;
    private final Map<String, GannetException> refused;
    private final Map<String, DocumentTarget> targets = new HashMap<>();
    private final Map<ShardId, Batch> byShard = new HashMap<>();
    private final Written[] results;

    Batches(
        List<Item> items, ClusterState state, Access access, Map<String, GannetException> refused) {
      this.access = access;
      this.state = state;
      this.refused = refused;
      results = new Written[items.size()];
      for (int position = 0; position < results.length; position++) {
        Item item = items.get(position);
        try {
          add(item, position);
        } catch (GannetException e) {
          results[position] = Written.failed(item.index(), e);
        }
      }
    }

    private void add(Item item, int position) {
      if (item.requireAlias()
          && access.permits(item.index())
          && !state.aliases().containsKey(item.index())) {
        throw new GannetException(
            404,
            "index_not_found_exception",
            "no such index [%s] and [require_alias] request flag is [true] and [%s] is not an alias"
                .formatted(item.index(), item.index()));
      }
      DocumentTarget target = targets.get(item.index());
      if (target == null) {
        target = resolve(item.index());
        targets.put(item.index(), target);
      }
      Write write = item.write();
      String routing = Routing.of(target, write.id(), write.routing());
      IndexMetadata index = target.index();
      Batch batch =
          byShard.computeIfAbsent(
              index.shardId(index.shardFor(write.id(), routing)),
              _ -> new Batch(new ArrayList<>(), new IntsRefBuilder()));
      batch.writes().add(routing == null ? write : routed(write, routing));
      batch.positions().append(position);
    }

    private DocumentTarget resolve(String name) {
      DocumentTarget target = IndexResolver.forWrite(state, access, name);
      if (target == null) {
        throw refused.getOrDefault(name, GannetException.indexNotFound(name));
      }

      return target;
    }

    CompletableFuture<List<Written>> send(
        WriteOptions options, Task task, @Nullable Slices slices) {
      CompletableFuture<?>[] replies = new CompletableFuture<?>[byShard.size()];
      int sent = 0;
      for (Map.Entry<ShardId, Batch> entry : byShard.entrySet()) {
        ShardId shard = entry.getKey();
        Batch batch = entry.getValue();
        GannetException earlier = slices == null ? null : slices.unavailable.get(shard);
        CompletableFuture<WriteReply> answer =
            earlier == null
                ? Futures.attempt(() -> shards.write(shard, batch.writes(), options, task))
                : CompletableFuture.failedFuture(earlier);
        replies[sent++] =
            answer.handle((reply, failure) -> record(shard, batch, reply, failure, slices));
      }
      return CompletableFuture.allOf(replies).thenApply(_ -> Arrays.asList(results));
    }

    private Batch record(
        ShardId shard,
        Batch batch,
        WriteReply reply,
        @Nullable Throwable failure,
        @Nullable Slices slices) {
      GannetException error = failure == null ? null : GannetException.of(failure);
      if (slices != null) {
        slices.note(shard, error);
      }
      Written failed = error == null ? null : Written.failed(shard.index(), error);
      for (int i = 0; i < batch.writes().size(); i++) {
        results[batch.positions().intAt(i)] =
            failed != null
                ? failed
                : new Written(
                    shard.index(), reply.results().get(i), reply.total(), reply.successful());
      }
      return batch;
    }
  }

  private static Write routed(Write write, String routing) {
    return switch (write) {
      case Write.Index index ->
          new Write.Index(
              index.id(), routing, index.source(), index.condition(), index.generatedId());
      case Write.Delete delete -> new Write.Delete(delete.id(), routing, delete.condition());
      case Write.Update update ->
          new Write.Update(
              update.id(),
              routing,
              update.doc(),
              update.upsert(),
              update.detectNoop(),
              update.returnSource(),
              update.condition());
      case Write.Scripted scripted ->
          new Write.Scripted(
              scripted.id(),
              routing,
              scripted.script(),
              scripted.upsert(),
              scripted.scriptedUpsert(),
              scripted.returnSource(),
              scripted.condition());
    };
  }
}
