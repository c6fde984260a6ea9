package io.gannet.async;

import io.gannet.async.StoredSearch.Outcome;
import io.gannet.cluster.Cluster;
import io.gannet.cluster.state.ClusterSettings;
import io.gannet.cluster.state.IndexResolver;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.common.Pool;
import io.gannet.common.RandomIds;
import io.gannet.search.Scope;
import io.gannet.search.SearchRequest;
import io.gannet.search.SearchResult;
import io.gannet.security.Access;
import io.gannet.security.Identity;
import io.gannet.security.Privilege;
import io.gannet.task.Task;
import io.gannet.task.Tasks;
import io.gannet.transport.Action;
import io.gannet.transport.Transport;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Runs this node's async searches, its own and those that it has taken over. A run goes on for as
 * long as the stored document says that it should.
 */
public final class Runner implements AutoCloseable {
  static final Action<Look, Sight> LOOK =
      new Action<>("indices:data/read/async_search[look]", Look.class, Sight.class);
  static final Action<String, Boolean> DROP =
      new Action<>("indices:data/read/async_search[drop]", String.class, Boolean.class);

  private static final Duration CHECK_PERIOD = Duration.ofSeconds(1);

  /** How long a search that is taken over waits for shards that were lost with its node. */
  private static final Duration RECOVERY = Duration.ofSeconds(30);

  /** A search that has seen this many nodes die may be what kills them. */
  private static final int MOST_RUNS = 3;

  record Look(String document, int run, View view) {}

  /** There is no snapshot if the node does not have that run. */
  record Sight(@Nullable Snapshot snapshot) {}

  /** Runs a search as the task's user. */
  public interface Searcher {
    CompletableFuture<SearchResult> search(SearchRequest request, Task task);
  }

  /** Finds what a user, or a user's key, may do now. It throws if that is nothing. */
  public interface Rights {
    Identity of(String user, String owner);
  }

  private final Cluster cluster;
  private final SearchStore store;
  private final Owners owners;
  private final Searcher searcher;
  private final Rights rights;
  private final Tasks tasks;
  private final Pool pool;
  private final Map<String, RunningSearch> running = new ConcurrentHashMap<>();
  private volatile boolean closed;

  public Runner(
      Cluster cluster,
      SearchStore store,
      Owners owners,
      Searcher searcher,
      Rights rights,
      Tasks tasks,
      Pool pool) {
    this.cluster = cluster;
    this.store = store;
    this.owners = owners;
    this.searcher = searcher;
    this.rights = rights;
    this.tasks = tasks;
    this.pool = pool;
  }

  public void serve(Transport transport) {
    transport.serve(
        LOOK,
        (look, task) -> {
          RunningSearch search = running.get(look.document);
          return search == null || search.claim.run() != look.run
              ? CompletableFuture.completedFuture(new Sight(null))
              : search.look(look.view, pool, task).thenApply(seen -> new Sight(seen.orElse(null)));
        });
    transport.serve(
        DROP,
        (document, _) -> {
          RunningSearch search = running.get(document);
          if (search != null) {
            retire(search);
          }
          return CompletableFuture.completedFuture(search != null);
        });
  }

  /** Starts a search that only its caller knows of, until it is {@linkplain #keep kept}. */
  RunningSearch start(Submission submission, Duration keepAlive, Task caller) {
    int most = cluster.state().settings().get(ClusterSettings.MAX_ASYNC_RUNNING);
    if (running.size() >= most) {
      throw GannetException.rejected(
          "this node runs [%s] async searches, the limit of [%s]"
              .formatted(most, ClusterSettings.MAX_ASYNC_RUNNING.name()));
    }
    Task task = newTask();
    Identity user = caller.identity();
    task.setIdentity(user);
    task.setOpaqueId(caller.opaqueId());
    String node = cluster.localNode().id();
    AsyncId id = new AsyncId(RandomIds.next(), node, task.id());
    StoredSearch claim =
        new StoredSearch(
            id, user.user(), user.owner(), now(), now() + keepAlive.toMillis(), node, 1, "", null);
    RunningSearch search = new RunningSearch(claim, submission, maxBuckets(), task);
    running.put(id.document(), search);
    search.start(request -> searcher.search(request, task));
    return search;
  }

  /** Stores the request, after which the search's id may be given out. */
  CompletableFuture<?> keep(RunningSearch search, Submission submission) {
    return Futures.call(
            pool,
            () -> {
              String text = submission.text();
              return reserve(text.length(), text.length())
                  .thenCompose(_ -> store.create(search.claim.holding(text, null)));
            })
        .thenCompose(created -> created)
        .thenRun(() -> follow(search));
  }

  /** The progress of a search whose outcome is not stored yet. */
  CompletableFuture<Snapshot> glance(RunningSearch search, View view, Task caller) {
    return Futures.call(pool, () -> search.partial(view, pool, caller)).thenCompose(seen -> seen);
  }

  /** Claims a search whose run has died, and runs it again. Of several nodes, one wins. */
  CompletableFuture<?> takeOver(StoredSearch orphan) {
    String document = orphan.id().document();
    StoredSearch claim = orphan.claimedBy(cluster.localNode().id());
    Submission submission = Submission.parse(orphan.request());
    RunningSearch search = new RunningSearch(claim, submission, maxBuckets(), newTask());
    // It is known here before the claim is, or a look in between would find it dead again.
    if (running.putIfAbsent(document, search) != null) {
      search.retire();
      return Futures.done();
    }
    return store
        .change(
            document,
            stored -> stored.awaits(orphan.run(), now()) ? stored.claimedBy(claim.node()) : stored)
        .whenComplete(
            (stored, _) -> {
              if (stored != null
                  && stored
                      .filter(
                          each ->
                              each.awaits(claim.run(), now()) && each.node().equals(claim.node()))
                      .isPresent()) {
                search.start(request -> rerun(claim, request, search.task));
                follow(search);
              } else {
                retire(search);
              }
            });
  }

  private CompletableFuture<SearchResult> rerun(
      StoredSearch claim, SearchRequest request, Task task) {
    if (claim.run() > MOST_RUNS) {
      throw new GannetException(
          503, "node_closed_exception", "the search lost its node " + MOST_RUNS + " times");
    }
    task.setIdentity(rights.of(claim.user(), claim.owner()));
    Scope scope = request.scope();
    Access access = task.identity().to(Privilege.READ);
    Task wait = task.child(RECOVERY);
    return cluster
        .await(
            state ->
                IndexResolver.forSearch(
                        state, access, scope.indices(), scope.indexOptions(), scope.routing())
                    .stream()
                    .flatMap(target -> target.shards().stream())
                    .allMatch(ShardRouting::hasStartedPrimary),
            wait)
        .handle((_, _) -> request)
        .thenCompose(_ -> searcher.search(request, task));
  }

  private void follow(RunningSearch search) {
    CompletableFuture<?> published = owners.publish(search.claim);
    search.task.onCancel(
        () -> {
          // A node that stops leaves its entries for the node that looks for orphans.
          if (!closed) {
            var _ = published.whenComplete((_, _) -> owners.withdraw(search.claim.id().document()));
          }
        });
    var _ =
        search
            .result
            .handleAsync((_, _) -> search.outcome(), pool)
            .thenCompose(outcome -> reserve(outcome).thenApply(_ -> outcome))
            .exceptionally(search::failed)
            .thenAccept(outcome -> reconcile(search, outcome, search.claim.expiryMillis()));
    tasks
        .clock()
        .schedule(CHECK_PERIOD, () -> reconcile(search, null, search.claim.expiryMillis()));
  }

  /**
   * Stores the outcome if there is one, and ends a run that the document no longer awaits because
   * it has finished, expired, been deleted or been taken over.
   */
  private void reconcile(RunningSearch search, @Nullable Outcome outcome, long knownExpiry) {
    if (search.isRetired()) {
      return;
    }
    int run = search.claim.run();
    var _ =
        store
            .change(
                search.claim.id().document(),
                stored ->
                    outcome != null && stored.awaits(run, now())
                        ? stored.holding("", outcome)
                        : stored)
            .whenComplete(
                (found, failure) -> {
                  StoredSearch stored =
                      failure == null ? found.orElse(null) : search.claim.expiring(knownExpiry);
                  if (outcome != null && stored != null && stored.run() == run) {
                    // Even if the index cannot take it now, lest the search seem to run for ever.
                    search.show(outcome);
                  }
                  if (stored != null && stored.awaits(run, now())) {
                    tasks
                        .clock()
                        .schedule(
                            CHECK_PERIOD, () -> reconcile(search, outcome, stored.expiryMillis()));
                  } else {
                    retire(search);
                  }
                });
  }

  private CompletableFuture<?> reserve(Outcome outcome) {
    BytesRef response = outcome.plain().response();
    return response == null ? Futures.done() : reserve(response.length, outcome.bytes());
  }

  private CompletableFuture<?> reserve(long size, long storedBytes) {
    long most = cluster.state().settings().get(ClusterSettings.MAX_ASYNC_RESPONSE);
    if (size > most) {
      throw GannetException.illegalArgument(
          "Can't store an async search response or request larger than [%d] bytes. This limit can be set by changing the [%s] setting."
              .formatted(most, ClusterSettings.MAX_ASYNC_RESPONSE.name()));
    }
    return store.reserve(storedBytes);
  }

  void retire(RunningSearch search) {
    running.remove(search.claim.id().document(), search);
    search.retire();
  }

  /** It has no rights until it is given its user's, and no deadline but its document's expiry. */
  private Task newTask() {
    if (closed) {
      throw GannetException.stopping();
    }
    Task task = tasks.start("async_search", Duration.ofDays(3_650));
    task.setAccess(Identity.NOBODY.to(Privilege.READ));
    return task;
  }

  private int maxBuckets() {
    return cluster.state().settings().get(ClusterSettings.MAX_BUCKETS);
  }

  private long now() {
    return tasks.clock().epochMillis();
  }

  /** Stops every run and stores nothing, so that other nodes take the searches over. */
  @Override
  public void close() {
    closed = true;
    running.values().forEach(this::retire);
  }
}
