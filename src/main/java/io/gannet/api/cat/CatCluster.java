package io.gannet.api.cat;

import static io.gannet.api.cat.Column.number;
import static io.gannet.api.cat.Column.text;

import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.api.cluster.Health;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.common.Json;
import io.gannet.search.Scope;
import io.gannet.search.SearchCoordinator;
import io.gannet.search.SearchOptions;
import io.gannet.search.SearchRequest;
import io.gannet.shard.SearchSource;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;

/** The tables of one row: {@code _cat/health} and {@code _cat/count}. */
final class CatCluster {
  private CatCluster() {}

  static Response health(Request request, ClusterState state, String clusterName) {
    var nodes = state.nodes().values();
    List<Column<Health>> columns = timeColumns(request);
    if (!request.parameters().bool("ts", true)) {
      columns.replaceAll(Column::extra);
    }
    columns.addAll(
        List.<Column<Health>>of(
            text("cluster,cl", "cluster name", _ -> clusterName),
            text("status,st", "green, yellow or red", health -> health.status().label()),
            number("node.total,nt,nodeTotal", "nodes", _ -> nodes.size()),
            number(
                "node.data,nd,nodeData",
                "data nodes",
                _ -> nodes.stream().filter(NodeInfo::holdsData).count()),
            number("shards,sh,shards.total,shardsTotal", "started copies", Health::active),
            number(
                "pri,p,shards.primary,shardsPrimary", "started primaries", Health::activePrimaries),
            number(
                "relo,r,shards.relocating,shardsRelocating",
                "relocating copies",
                Health::relocating),
            number(
                "init,i,shards.initializing,shardsInitializing",
                "initializing copies",
                Health::initializing),
            number(
                "unassign,u,shards.unassigned,shardsUnassigned",
                "unassigned copies",
                Health::unassigned),
            number("unassign.pri,up", "unassigned primaries", Health::unassignedPrimaries),
            number(
                "active_shards_percent,asp,activeShardsPercent",
                "started share of the copies",
                health -> String.format(Locale.ROOT, "%.1f%%", health.activePercent()))));
    Health health = Health.of(state, state.indices(), request.task().clock().epochMillis());
    return new Table<>(columns).render(List.of(health), request.parameters());
  }

  /**
   * A search counts, since the shards' statistics know no alias filters and take in nested objects.
   */
  static CompletableFuture<Response> count(Request request, SearchCoordinator coordinator) {
    SearchSource counting =
        SearchSource.parse(Json.object().put("size", 0).put("track_total_hits", true));
    Scope scope = Scope.EVERYWHERE.read(request.parameters());
    List<Column<Long>> columns = timeColumns(request);
    columns.add(text("count,dc,docs.count,docsCount", "searchable documents", total -> total));
    return coordinator
        .search(new SearchRequest(scope, counting, SearchOptions.DEFAULT.strict()), request.task())
        .thenApply(
            result ->
                new Table<>(columns).render(List.of(result.totals().hits()), request.parameters()));
  }

  private static <R> List<Column<R>> timeColumns(Request request) {
    Instant now = Instant.ofEpochSecond(request.task().clock().epochMillis() / 1000);
    List<Column<R>> columns = new ArrayList<>();
    columns.add(text("epoch,t,time", "seconds since 1970", _ -> now.getEpochSecond()));
    columns.add(text("timestamp,ts,hms,hhmmss", "UTC time", _ -> now.toString().substring(11, 19)));
    return columns;
  }
}
