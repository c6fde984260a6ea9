package io.gannet.async;

import io.gannet.async.Runner.Look;
import io.gannet.cluster.Cluster;
import io.gannet.cluster.state.ClusterSettings;
import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.task.Task;
import io.gannet.transport.CallFailure;
import io.gannet.transport.Transport;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Submits, reads, extends and deletes async searches, wherever they run. */
public final class AsyncSearches {
  private static final Duration SHORTEST_KEEP_ALIVE = Duration.ofSeconds(1);
  private static final Duration PAUSE = Duration.ofMillis(100);

  /** How long a reader waits to learn whether a node that does not answer is dead. */
  private static final Duration VERDICT = Duration.ofSeconds(30);

  private final Cluster cluster;
  private final Transport transport;
  private final SearchStore store;
  private final Runner runner;

  /** A search as it is now. It has no id if nothing was stored. */
  public record Answer(
      @Nullable String id, long startMillis, long expiryMillis, Snapshot snapshot) {
    static Answer of(StoredSearch search, Snapshot snapshot) {
      return new Answer(
          search.id().encode(), search.startMillis(), search.expiryMillis(), snapshot);
    }
  }

  public AsyncSearches(Cluster cluster, Transport transport, SearchStore store, Runner runner) {
    this.cluster = cluster;
    this.transport = transport;
    this.store = store;
    this.runner = runner;
  }

  /** Starts a search, and stores it if it outlasts the view's patience or is to be kept anyway. */
  public CompletableFuture<Answer> submit(
      Submission submission, View view, Duration keepAlive, boolean keep, Task task) {
    RunningSearch search = runner.start(submission, checked(keepAlive), task);
    StoredSearch claim = search.claim;
    return search
        .await(search.result::isDone, bounded(view, task).patience(), task)
        .thenCompose(
            _ -> {
              task.check();
              boolean done = search.result.isDone();
              if (done && !keep) {
                Snapshot whole = search.ending(view.typedKeys(), task);
                return CompletableFuture.completedFuture(
                    new Answer(null, claim.startMillis(), claim.expiryMillis(), whole));
              }
              CompletableFuture<?> kept = runner.keep(search, submission);
              if (done) {
                return kept.thenCompose(_ -> observe(claim, view.waiting(VERDICT), task));
              }
              // The first shards' results are rendered while the request goes to disk.
              CompletableFuture<Answer> early =
                  CompletableFuture.anyOf(kept, search.firstShards)
                      .thenCompose(_ -> runner.glance(search, view, task))
                      .thenApply(snapshot -> Answer.of(claim, snapshot));
              return kept.thenCompose(_ -> early);
            })
        .whenComplete(
            (answer, _) -> {
              if (answer == null || answer.id() == null) {
                runner.retire(search);
              }
            });
  }

  /** Looks at a search, after making it last for {@code keepAlive} from now unless that is null. */
  public CompletableFuture<Answer> get(
      String id, View view, @Nullable Duration keepAlive, Task task) {
    return open(id, keepAlive == null ? null : checked(keepAlive), task)
        .thenCompose(search -> observe(search, bounded(view, task), task));
  }

  public CompletableFuture<?> delete(String id, Task task) {
    return open(id, null, task)
        .thenCompose(
            search -> {
              String document = search.id().document();
              // A node that misses the call finds the document gone within a second.
              return store
                  .delete(document)
                  .thenCompose(
                      _ ->
                          search.outcome() != null
                              ? CompletableFuture.completedFuture(false)
                              : Futures.attempt(
                                      () ->
                                          transport.call(
                                              search.node(),
                                              Runner.DROP,
                                              document,
                                              task.child(Duration.ofSeconds(1))))
                                  .exceptionally(_ -> false));
            });
  }

  /** Has a search taken over if its node is gone. */
  CompletableFuture<Boolean> rescue(String document, Task task) {
    return store
        .get(document)
        .thenCompose(
            found ->
                found
                    .filter(search -> search.awaits(search.run(), task.clock().epochMillis()))
                    .map(search -> observe(search, View.STATUS, task).thenApply(_ -> true))
                    .orElseGet(() -> CompletableFuture.completedFuture(false)));
  }

  /** The one check of every call that names a search. */
  private CompletableFuture<StoredSearch> open(String id, @Nullable Duration keepAlive, Task task) {
    AsyncId named = AsyncId.decode(id);
    long now = task.clock().epochMillis();
    Predicate<StoredSearch> visible =
        search ->
            search.id().equals(named)
                && search.belongsTo(task.identity())
                && now < search.expiryMillis();
    return store
        .change(
            named.document(),
            search ->
                keepAlive != null && visible.test(search)
                    ? search.expiring(now + keepAlive.toMillis())
                    : search)
        .thenApply(found -> found.filter(visible).orElseThrow(() -> unknown(id)));
  }

  private CompletableFuture<Answer> observe(StoredSearch search, View view, Task task) {
    return observe(search, view, task.elapsedNanos() + view.patience().toNanos(), task);
  }

  /** Asks the search's node, and replaces that node if it has lost the search. */
  private CompletableFuture<Answer> observe(
      StoredSearch search, View view, long untilNanos, Task task) {
    if (search.outcome() != null) {
      return CompletableFuture.completedFuture(
          Answer.of(search, search.outcome().as(view.typedKeys())));
    }
    Duration left = Duration.ofNanos(untilNanos - task.elapsedNanos());
    Look look = new Look(search.id().document(), search.run(), view.waiting(left));
    return Futures.attempt(() -> transport.call(search.node(), Runner.LOOK, look, task))
        .handle(
            (sight, failure) -> {
              task.check();
              Snapshot snapshot = sight == null ? null : sight.snapshot();
              if (snapshot != null) {
                // The search may have expired or been extended during a wait.
                return (left.isPositive()
                        ? reload(search, task)
                        : CompletableFuture.completedFuture(search))
                    .thenApply(fresh -> Answer.of(fresh, snapshot));
              }
              if (failure != null && !CallFailure.isUnreachable(failure)) {
                throw GannetException.of(failure);
              } else if (task.elapsedNanos() - untilNanos > VERDICT.toNanos()) {
                throw CallFailure.neverSent(
                    search.node(), "it runs the search, and has not left the cluster");
              }
              boolean dead = failure == null || cluster.state().node(search.node()) == null;
              return reload(search, task)
                  .thenCompose(
                      fresh ->
                          fresh.outcome() != null || fresh.run() != search.run()
                              ? CompletableFuture.completedFuture(fresh)
                              : replace(fresh, dead, task))
                  .thenCompose(fresh -> observe(fresh, view, untilNanos, task));
            })
        .thenCompose(Function.identity());
  }

  /** Takes over from a dead node, or gives a silent one a moment, and reads the document again. */
  private CompletableFuture<StoredSearch> replace(StoredSearch search, boolean dead, Task task) {
    CompletableFuture<Boolean> pause = task.clock().after(PAUSE);
    return (dead ? runner.takeOver(search) : pause)
        .thenCompose(_ -> pause)
        .thenCompose(_ -> reload(search, task));
  }

  private CompletableFuture<StoredSearch> reload(StoredSearch search, Task task) {
    return store
        .get(search.id().document())
        .thenApply(
            found ->
                found
                    .filter(fresh -> task.clock().epochMillis() < fresh.expiryMillis())
                    .orElseThrow(() -> unknown(search.id().encode())));
  }

  /** A wait ends early enough for the request to be answered. */
  private static View bounded(View view, Task task) {
    Duration most = task.remaining().minus(VERDICT);
    return view.patience().compareTo(most) > 0 ? view.waiting(most) : view;
  }

  private Duration checked(Duration keepAlive) {
    Duration most = cluster.state().settings().get(ClusterSettings.MAX_ASYNC_KEEP_ALIVE);
    if (keepAlive.compareTo(SHORTEST_KEEP_ALIVE) < 0 || keepAlive.compareTo(most) > 0) {
      throw GannetException.validation(
          "[keep_alive] must be greater or equals than 1 second, and at most [%s], which is %ds"
              .formatted(ClusterSettings.MAX_ASYNC_KEEP_ALIVE.name(), most.toSeconds()));
    }
    return keepAlive;
  }

  private static GannetException unknown(String id) {
    return GannetException.notFound(id);
  }
}
