package io.gannet.api.cluster;

import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.common.JsonOut;
import io.gannet.search.ClusterCaches;
import io.gannet.security.Privilege;
import io.gannet.shard.execution.CacheUse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** {@code _nodes/stats}. */
public record NodeStatsApi(NodesApi selector, NodeUsage usage, ClusterCaches caches) {
  private static final List<String> STATS = List.of("indices", "os", "process", "jvm", "fs");

  public List<Operation> operations() {
    return List.of(
        Operation.of("nodes.stats", Privilege.MONITOR_CLUSTER, this::stats)
            .at("GET", "/_nodes/stats", "/_nodes/stats/{metric}")
            .at("GET", "/_nodes/{node_id}/stats", "/_nodes/{node_id}/stats/{metric}"));
  }

  private CompletableFuture<Response> stats(Request request) {
    List<String> metrics = Metrics.chosen(request.parameters().commaList("metric"), STATS);
    List<NodeInfo> nodes = selector.select(request.parameters().commaList("node_id"));
    long now = request.task().clock().epochMillis();
    return usage
        .of(nodes, request.task())
        .thenCombine(
            caches.visit(
                nodes.stream().map(NodeInfo::id).toList(),
                ClusterCaches.Clear.NOTHING,
                request.task()),
            (samples, figures) ->
                Response.ok(out -> writeStats(out, nodes, samples, figures, metrics, now)));
  }

  private void writeStats(
      JsonOut out,
      List<NodeInfo> nodes,
      Map<String, NodeUsage.Sample> samples,
      Map<String, ClusterCaches.Figures> figures,
      List<String> metrics,
      long now) {
    selector.begin(
        out, nodes.size(), (int) samples.keySet().stream().filter(figures::containsKey).count());
    for (NodeInfo node : nodes) {
      NodeUsage.Sample sample = samples.get(node.id());
      ClusterCaches.Figures cached = figures.get(node.id());
      if (sample != null && cached != null) {
        NodesApi.writeIdentity(out.object(node.id()).field("timestamp", now), node);
        for (String metric : metrics) {
          out.object(metric);
          (metric.equals("indices") ? writeCaches(out, cached) : writeMetric(out, metric, sample))
              .end();
        }
        out.end();
      }
    }
    out.end().end();
  }

  private static JsonOut writeCaches(JsonOut out, ClusterCaches.Figures figures) {
    for (String cache : ClusterCaches.METRICS) {
      CacheUse sum = figures.of(cache).values().stream().reduce(CacheUse.NONE, CacheUse::plus);
      ClusterCaches.write(out.object(cache), cache, sum).end();
    }
    return out;
  }

  private static JsonOut writeMetric(JsonOut out, String metric, NodeUsage.Sample sample) {
    switch (metric) {
      case "os" -> {
        out.object("cpu").field("percent", sample.cpuPercent());
        out.object("load_average").field("1m", sample.loadAverage()).end().end();
        out.object("mem").field("total_in_bytes", sample.memoryTotalBytes());
        out.field("used_in_bytes", sample.memoryUsedBytes());
        out.field("used_percent", sample.memoryPercent());
      }
      case "process" -> out.object("cpu").field("total_in_millis", sample.processCpuMillis());
      case "jvm" -> {
        out.field("uptime_in_millis", sample.uptimeMillis()).object("mem");
        out.field("heap_used_in_bytes", sample.heapUsedBytes());
        out.field("heap_used_percent", sample.heapPercent());
        out.field("heap_max_in_bytes", sample.heapMaxBytes());
      }
      default -> {
        out.object("total").field("total_in_bytes", sample.disk().totalBytes());
        out.field("available_in_bytes", sample.disk().freeBytes());
      }
    }
    return out.end();
  }
}
