package io.gannet.node;

import io.gannet.api.Operation;
import io.gannet.api.search.CursorApi;
import io.gannet.api.search.ExplainApi;
import io.gannet.api.search.MultiSearchApi;
import io.gannet.api.search.SearchApi;
import io.gannet.api.search.SearchShardsApi;
import io.gannet.api.search.Searches;
import io.gannet.api.search.ValidateApi;
import io.gannet.api.task.TaskApi;
import io.gannet.cluster.Cluster;
import io.gannet.common.Pool;
import io.gannet.scroll.CursorHolder;
import io.gannet.scroll.CursorMap;
import io.gannet.scroll.Cursors;
import io.gannet.scroll.PointsInTime;
import io.gannet.scroll.Scrolls;
import io.gannet.search.SearchCoordinator;
import io.gannet.search.node.NodeSearch;
import io.gannet.search.node.ReaderHolds;
import io.gannet.search.node.RequestCache;
import io.gannet.shard.execution.FilterCache;
import io.gannet.shard.execution.SearchCaches;
import io.gannet.transport.Transport;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Joins the parts that search: the coordinator, this node's shards, and cursors. */
final class SearchWiring implements AutoCloseable {

  private final Vertx vertx;
  private final Transport transport;
  private final ReaderHolds holds;
  private final NodeSearch search;
  private final CursorHolder holder;
  private final Scrolls scrolls;
  private final Searches searches;
  private final SearchApi searchApi;
  private final RequestCache results;
  private final FilterCache filters;
  private final List<Operation> operations = new ArrayList<>();

  SearchWiring(Basics basics, ClusterWiring network, ShardWiring shards) {
    vertx = network.vertx();
    transport = network.transport();
    Cluster cluster = network.cluster();
    String nodeId = transport.localNodeId();
    Pool pool = basics.pools().search();

    holds = new ReaderHolds(basics.clock(), basics.budget(), basics.pools().background());
    SearchCaches caches = new SearchCaches(basics.budget());
    results = new RequestCache(basics.budget());
    filters = caches.filters();
    search = new NodeSearch(nodeId, cluster, shards.shards(), holds, caches, results, pool);

    CursorMap map = new CursorMap(network.maps(), basics.tasks());
    holder = new CursorHolder(nodeId, cluster, shards.shards(), holds, map, pool);

    SearchCoordinator coordinator =
        new SearchCoordinator(cluster, transport, shards.client(), pool, basics.tasks());
    Cursors cursors = new Cursors(cluster, transport, holder, map, basics.tasks());
    scrolls = new Scrolls(coordinator, cursors, cluster);

    searches = new Searches(cluster, coordinator, new PointsInTime(coordinator, cursors));
    searchApi = new SearchApi(searches, scrolls);
    operations.addAll(searchApi.operations());
    operations.addAll(new MultiSearchApi(searches, pool.threadCount()).operations());
    operations.addAll(new CursorApi(searches, scrolls).operations());
    operations.addAll(new ExplainApi(coordinator).operations());
    operations.addAll(new ValidateApi(searches, caches.columns(), pool).operations());
    operations.addAll(new SearchShardsApi(searches).operations());
    operations.addAll(new TaskApi(cluster, transport, basics.tasks()).operations());
  }

  RequestCache requestCache() {
    return results;
  }

  FilterCache filterCache() {
    return filters;
  }

  Searches searches() {
    return searches;
  }

  List<Operation> operations() {
    return operations;
  }

  Operation.Handler searchHandler() {
    return searchApi::search;
  }

  Scrolls scrolls() {
    return scrolls;
  }

  /** How many readers this node holds for searches under way and for cursors. */
  int heldReaders() {
    return holds.readerCount();
  }

  CompletableFuture<Void> start() {
    return Future.all(
            vertx.deployVerticle(new ShardExecutionVerticle(transport, search, holder)),
            vertx.deployVerticle(new FetchVerticle(transport, search)))
        .<Void>mapEmpty()
        .toCompletionStage()
        .toCompletableFuture();
  }

  @Override
  public void close() {
    holds.close();
  }
}
