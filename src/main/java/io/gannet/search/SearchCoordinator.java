package io.gannet.search;

import io.gannet.cluster.Cluster;
import io.gannet.cluster.state.ClusterSettings;
import io.gannet.common.Futures;
import io.gannet.common.Pool;
import io.gannet.query.Lookup;
import io.gannet.replication.ShardClient;
import io.gannet.search.SearchRequest.Watcher;
import io.gannet.search.node.Protocol;
import io.gannet.search.node.Protocol.Window;
import io.gannet.search.node.SearchJob;
import io.gannet.shard.SearchSource;
import io.gannet.task.Task;
import io.gannet.task.Tasks;
import io.gannet.transport.Transport;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Runs searches over the cluster on behalf of this node's clients. */
public final class SearchCoordinator {
  private static final Duration RELEASE_TIMEOUT = Duration.ofSeconds(10);

  private final Cluster cluster;
  private final Transport transport;
  private final ShardClient client;
  private final Pool pool;
  private final Tasks tasks;
  private final Planner planner;

  /** Starts anywhere, so that the ids of different nodes and runs do not meet. */
  private final AtomicLong lastSearchId = new AtomicLong(ThreadLocalRandom.current().nextLong());

  public SearchCoordinator(
      Cluster cluster, Transport transport, ShardClient client, Pool pool, Tasks tasks) {
    this.cluster = cluster;
    this.transport = transport;
    this.client = client;
    this.pool = pool;
    this.tasks = tasks;
    planner = new Planner(cluster, transport.localNodeId());
  }

  /** Searches the newest checkpoints of the request's shards. */
  public CompletableFuture<SearchResult> search(SearchRequest request, Task task) {
    SearchSource source = request.source();
    String id = nextId();
    return planner
        .plan(request.scope(), new TimeLimit(source.timeoutMillis(), task).forPreparing(), task)
        .thenCompose(plan -> search(id, SearchJob.Kind.LIVE, plan, request, task));
  }

  /** Searches the shards of a plan, whatever the request's scope. */
  public CompletableFuture<SearchResult> search(
      String id, SearchJob.Kind kind, Plan plan, SearchRequest request, Task task) {
    SearchSource source = request.source();
    Plan fitted = plan.fit(request, false, cluster.state(), task);
    Window window = new Window(source.query().from(), source.query().size());
    return lookUp(source, plan, task)
        .thenCompose(
            lookups -> {
              Watcher watcher = request.watcher();
              long now = watcher == null ? task.clock().epochMillis() : watcher.nowMillis();
              SearchJob job = SearchJob.of(id, kind, source, now, lookups);
              return run(job, fitted, request.options(), window, watcher, task);
            })
        .thenCompose(
            result ->
                GroupSearches.expand(
                    result,
                    task,
                    group ->
                        search(
                            kind == SearchJob.Kind.LIVE ? nextId() : id,
                            kind,
                            plan,
                            new SearchRequest(request.scope(), group, request.options()),
                            task)));
  }

  public CompletableFuture<Plan> plan(Scope scope, Task task) {
    return planner.plan(scope, null, task);
  }

  /** The values that a body's queries and the plan's filters take from stored documents. */
  public CompletableFuture<Map<Lookup, List<Object>>> lookUp(
      SearchSource source, Plan plan, Task task) {
    Set<Lookup> lookups = new LinkedHashSet<>(source.query().lookups());
    lookups.addAll(plan.lookups());
    if (lookups.isEmpty()) {
      return CompletableFuture.completedFuture(Map.of());
    }
    Duration limit = new TimeLimit(source.timeoutMillis(), task).forPreparing();
    return Lookups.resolve(lookups, plan, cluster, planner.anyCopy(), client, pool, limit, task);
  }

  /** Runs the phases of a search for which everything has been resolved. */
  public CompletableFuture<SearchResult> run(
      SearchJob job,
      Plan plan,
      SearchOptions options,
      Window window,
      @Nullable Watcher watcher,
      Task task) {
    boolean allowPartial =
        options.allowPartial() != null
            ? options.allowPartial()
            : cluster.state().settings().get(ClusterSettings.ALLOW_PARTIAL_RESULTS);
    SearchRun run =
        new SearchRun(transport, pool, job, plan, options, allowPartial, window, watcher, task);
    return Futures.attempt(() -> run.start(job))
        .whenComplete((_, _) -> run.holding().forEach(nodeId -> release(nodeId, job.id())));
  }

  private String nextId() {
    return Long.toHexString(lastSearchId.incrementAndGet());
  }

  private void release(String nodeId, String searchId) {
    Task task = tasks.unlisted(Protocol.RELEASE.name(), RELEASE_TIMEOUT);
    var _ = transport.call(nodeId, Protocol.RELEASE, searchId, task);
  }

  /**
   * Renders a result, on the search pool if its aggregations could take long. A result that was
   * ready before its caller asked arrives on the caller's thread, which may be an event loop.
   */
  public <T> CompletableFuture<T> render(SearchResult result, Callable<T> rendering) {
    return (result.aggregations() == null || pool.isCurrentThread())
        ? Futures.call(Runnable::run, rendering)
        : Futures.call(pool, rendering);
  }
}
