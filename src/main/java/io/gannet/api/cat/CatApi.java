package io.gannet.api.cat;

import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.api.cluster.Admin;
import io.gannet.api.cluster.NodeUsage;
import io.gannet.api.index.IndexSizes;
import io.gannet.api.index.SegmentsApi;
import io.gannet.api.task.ClusterTasks;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexOptions;
import io.gannet.replication.ShardClient;
import io.gannet.search.SearchCoordinator;
import io.gannet.security.Privilege;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** The list of tables. Each gets its rows from the state, and some also from the nodes. */
public record CatApi(
    Admin admin,
    ShardClient shards,
    NodeUsage usage,
    ClusterTasks tasks,
    SegmentsApi segments,
    SearchCoordinator coordinator) {
  private interface Gathered<T> {
    Response render(Request request, ClusterState state, T gathered);
  }

  public List<Operation> operations() {
    List<Operation> tables = new ArrayList<>();
    tables.add(
        sized("indices", CatIndices::render)
            .at("GET", "/_cat/indices/{index}")
            .taking("health", "pri", "expand_wildcards", "include_unloaded_segments"));
    tables.add(sized("shards", CatShards::render).at("GET", "/_cat/shards/{index}"));
    tables.add(
        Operation.of("cat.count", Privilege.READ, request -> CatCluster.count(request, coordinator))
            .at("GET,POST", "/_cat/count", "/_cat/count/{index}")
            .taking(Table.PARAMETERS)
            .taking("local", "master_timeout"));
    tables.add(sized("allocation", CatAllocation::render));
    tables.add(
        table("recovery", this::recovery)
            .at("GET", "/_cat/recovery/{index}")
            .taking("active_only"));
    tables.add(table("nodes", this::nodes).taking("full_id", "include_unloaded_segments"));
    tables.add(plain("nodeattrs", CatNodes::attributes));
    tables.add(plain("master", (request, _) -> CatNodes.master(request, admin.cluster().leader())));
    tables.add(
        plain("health", (request, state) -> CatCluster.health(request, state, admin.clusterName()))
            .taking("ts"));
    tables.add(
        plain("aliases", CatNames::aliases)
            .at("GET", "/_cat/aliases/{name}")
            .taking("expand_wildcards"));
    tables.add(plain("templates", CatNames::templates).at("GET", "/_cat/templates/{name}"));
    tables.add(
        table("segments", this::segments)
            .at("GET", "/_cat/segments/{index}")
            .taking(IndexOptions.PARAMETERS));
    tables.add(
        table("thread_pool", this::threadPools)
            .at("GET", "/_cat/thread_pool/{thread_pool_patterns}"));
    // Like _tasks, it needs no leader.
    tables.add(
        Operation.of("cat.tasks", Privilege.MONITOR_CLUSTER, this::tasks)
            .at("GET", "/_cat/tasks")
            .taking(Table.PARAMETERS)
            .taking("detailed", "nodes", "actions", "parent_task_id", "timeout"));
    List<Operation> all = new ArrayList<>(tables);
    all.add(
        Operation.of("cat.help", Privilege.MONITOR_CLUSTER, _ -> help(tables)).at("GET", "/_cat"));
    return all;
  }

  private static CompletableFuture<Response> help(List<Operation> tables) {
    String paths =
        tables.stream()
            .flatMap(table -> table.routes().stream())
            .map(Operation.Route::path)
            .distinct()
            .sorted()
            .collect(Collectors.joining("\n", "=^.^=\n", "\n"));
    return Response.text(paths).now();
  }

  private CompletableFuture<Response> nodes(Request request, ClusterState state) {
    return admin.then(
        usage.of(state.nodes().values(), request.task()),
        samples -> CatNodes.render(request, state, admin.cluster().leader(), samples));
  }

  private CompletableFuture<Response> recovery(Request request, ClusterState state) {
    return admin.then(
        shards.stats(request.task()), stats -> CatRecovery.render(request, state, stats));
  }

  private CompletableFuture<Response> tasks(Request request) {
    return admin.then(tasks.list(request), answers -> CatTasks.render(request, answers));
  }

  private CompletableFuture<Response> segments(Request request, ClusterState state) {
    List<IndexMetadata> indices = request.resolve(state, IndexOptions.SEARCH);
    return admin.then(
        segments.gather(state, indices, request.task()),
        answers -> CatSegments.render(request, state, answers));
  }

  private CompletableFuture<Response> threadPools(Request request, ClusterState state) {
    return admin.then(
        usage.of(state.nodes().values(), request.task()),
        samples -> CatThreadPools.render(request, state, samples));
  }

  private Operation sized(String name, Gathered<IndexSizes> table) {
    return table(
        name,
        (request, state) ->
            admin.then(
                shards.stats(request.task()),
                stats -> table.render(request, state, new IndexSizes(stats))));
  }

  private Operation plain(String name, BiFunction<Request, ClusterState, Response> table) {
    return table(name, (request, state) -> table.apply(request, state).now());
  }

  private Operation table(String name, Admin.Handler handler) {
    return admin
        .reading("cat." + name, Privilege.MONITOR_CLUSTER, handler)
        .at("GET", "/_cat/" + name)
        .taking(Table.PARAMETERS);
  }
}
