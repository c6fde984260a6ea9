package io.gannet.search.node;

import io.gannet.cluster.Cluster;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexSettings;
import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.common.Pool;
import io.gannet.common.ShardId;
import io.gannet.query.QueryLimits;
import io.gannet.search.fanout.ShardFailure;
import io.gannet.search.node.Protocol.DfsReply;
import io.gannet.search.node.Protocol.DfsRequest;
import io.gannet.search.node.Protocol.FetchReply;
import io.gannet.search.node.Protocol.FetchRequest;
import io.gannet.search.node.Protocol.Fetched;
import io.gannet.search.node.Protocol.QueryReply;
import io.gannet.search.node.Protocol.QueryRequest;
import io.gannet.search.node.Protocol.ShardHits;
import io.gannet.search.node.ReaderHolds.Held;
import io.gannet.shard.SearchSource;
import io.gannet.shard.execution.QueryResult;
import io.gannet.shard.execution.ScrollBuffer;
import io.gannet.shard.execution.SearchCaches;
import io.gannet.shard.execution.ShardRequest;
import io.gannet.shard.execution.SpareCores;
import io.gannet.shard.execution.Statistics;
import io.gannet.shard.store.CheckpointId;
import io.gannet.shard.store.Shards;
import io.gannet.task.Task;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Answers the phases of searches for the shard copies on this node, on the search pool. */
public final class NodeSearch implements SpareCores {
  public static final String CONTEXT_MISSING = "search_context_missing_exception";

  private static final System.Logger LOG = System.getLogger(NodeSearch.class.getName());

  private final String nodeId;
  private final Cluster cluster;
  private final Shards shards;
  private final ReaderHolds holds;
  private final SearchCaches caches;
  private final RequestCache results;
  private final Pool pool;
  private final int cores = Runtime.getRuntime().availableProcessors();
  private final AtomicInteger workers = new AtomicInteger();

  public NodeSearch(
      String nodeId,
      Cluster cluster,
      Shards shards,
      ReaderHolds holds,
      SearchCaches caches,
      RequestCache results,
      Pool pool) {
    this.nodeId = nodeId;
    this.cluster = cluster;
    this.shards = shards;
    this.holds = holds;
    this.caches = caches;
    this.results = results;
    this.pool = pool;
  }

  public static GannetException contextMissing(String id) {
    return new GannetException(404, CONTEXT_MISSING, "No search context found for id [" + id + "]");
  }

  public CompletableFuture<DfsReply> dfs(DfsRequest request, Task task) {
    return pool.submit(() -> gatherStatistics(request, task));
  }

  public CompletableFuture<QueryReply> query(QueryRequest request, Task task) {
    long receivedNanos = task.clock().nanos();
    return pool.submit(() -> new NodeQuery(this, request, receivedNanos, task).run())
        .thenCompose(Function.identity());
  }

  /** A fetch ends work that was already admitted, so a full queue does not refuse it. */
  public CompletableFuture<FetchReply> fetch(FetchRequest request, Task task) {
    return Futures.call(pool, () -> fetchAndRelease(request, task));
  }

  public CompletableFuture<Void> release(String searchId) {
    holds.releaseSoon(searchId);
    return Futures.done();
  }

  private DfsReply gatherStatistics(DfsRequest request, Task task) {
    SearchSource source = request.job().source();
    List<Statistics> gathered = new ArrayList<>(request.shards().size());
    List<ShardFailure> failures = new ArrayList<>();
    for (ShardTarget target : request.shards()) {
      task.check();
      try (OpenShard shard = open(request.job(), source, target, ShardRequest.NO_BUDGET, task)) {
        gathered.add(shard.statistics());
      } catch (IOException | RuntimeException failure) {
        failures.add(failure(target, explain(target, failure)));
      }
    }
    return new DfsReply(Statistics.merge(gathered), failures);
  }

  private FetchReply fetchAndRelease(FetchRequest request, Task task) {
    SearchJob job = request.job();
    try {
      SearchSource source = job.source();
      List<Fetched> fetched = new ArrayList<>(request.shards().size());
      List<ShardFailure> failures = new ArrayList<>();
      for (ShardHits winners : request.shards()) {
        task.check();
        try (OpenShard shard = open(job, source, winners.target(), ShardRequest.NO_BUDGET, task)) {
          long start = task.clock().nanos();
          List<BytesRef> json = shard.fetch(winners.hits(), this);
          fetched.add(new Fetched(winners.position(), json, task.clock().nanos() - start));
        } catch (IOException | RuntimeException failure) {
          failures.add(failure(winners.target(), explain(winners.target(), failure)));
        }
      }
      return new FetchReply(fetched, failures);
    } finally {
      if (job.kind() == SearchJob.Kind.LIVE) {
        holds.release(job.id());
      }
    }
  }

  OpenShard open(
      SearchJob job, SearchSource source, ShardTarget target, long budgetNanos, Task task) {
    Held held = acquire(job, target);
    try {

      return new OpenShard(
          held, job, source, target, budgetNanos, limits(target.shard()), caches, task);
    } catch (RuntimeException failure) {
      held.reader().close();
      throw failure;
    }
  }

  /**
   * Runs the query phase in one shard, or takes its result from the request cache.
   *
   * @param useCache null leaves it to the index's setting
   */
  QueryResult query(OpenShard shard, ShardId id, @Nullable Boolean useCache) throws IOException {
    boolean cached = useCache != null ? useCache : !shard.wantsHits() && cachesRequests(id);
    RequestCache.Question question = cached ? shard.question() : null;
    return question == null
        ? shard.query(this)
        : results.answer(shard.reader(), question, () -> shard.query(this));
  }

  private boolean cachesRequests(ShardId shard) {
    IndexMetadata index = cluster.state().index(shard);
    return index != null && index.settings().get(IndexSettings.REQUEST_CACHE);
  }

  /** A pinned reader is still there for a moment after its index is deleted. */
  private QueryLimits limits(ShardId shard) {
    IndexMetadata index = cluster.state().index(shard);
    return index == null ? QueryLimits.DEFAULT : cluster.state().queryLimits(index);
  }

  private Held acquire(SearchJob job, ShardTarget target) {
    CheckpointId checkpoint = target.checkpoint();
    if (checkpoint == null) {
      return new Held(shards.acquire(target.shard()), ScrollBuffer.NONE);
    }
    Held held = holds.acquire(job.id(), target.shard(), checkpoint);
    if (held != null) {
      return held;
    }
    if (job.kind() != SearchJob.Kind.LIVE) {
      throw contextMissing(job.id());
    }
    // The fetch has moved here from the copy that ran the query.
    return new Held(shards.acquire(target.shard(), checkpoint), ScrollBuffer.NONE);
  }

  GannetException explain(ShardTarget target, Throwable failure) {
    GannetException error = GannetException.of(failure);
    if (error.status() == 500) {
      LOG.log(Level.WARNING, "searching " + target.shard() + " failed", error);
      shards.suspect(target.shard());
    }
    return error;
  }

  ShardFailure failure(ShardTarget target, GannetException cause) {
    return new ShardFailure(target.position(), target.shard(), nodeId, cause);
  }

  String id() {
    return nodeId;
  }

  ReaderHolds holds() {
    return holds;
  }

  void workerStarted() {
    workers.incrementAndGet();
  }

  void workerEnded() {
    workers.decrementAndGet();
  }

  @Override
  public boolean lend(Runnable work) {
    return tryToRun(
        () -> {
          workerStarted();
          try {
            work.run();
          } finally {
            workerEnded();
          }
        });
  }

  @Override
  public boolean hasIdleCore() {
    return workers.get() + pool.queued() < cores;
  }

  /** False if the node is stopping. */
  boolean tryToRun(Runnable helper) {
    try {
      pool.execute(helper);
      return true;
    } catch (GannetException stopping) {
      return false;
    }
  }
}
