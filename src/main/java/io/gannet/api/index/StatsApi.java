package io.gannet.api.index;

import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.api.cluster.Admin;
import io.gannet.api.cluster.Health;
import io.gannet.api.cluster.Metrics;
import io.gannet.api.index.IndexSizes.Size;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexOptions;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.JsonOut;
import io.gannet.replication.ShardClient;
import io.gannet.search.ClusterCaches;
import io.gannet.security.Privilege;
import io.gannet.shard.execution.CacheUse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;

/** {@code _stats}: documents, bytes, segments and caches. */
public record StatsApi(Admin admin, ShardClient shards, ClusterCaches caches) {
  private static final List<String> METRICS =
      List.of("docs", "store", "segments", ClusterCaches.FILTERS, ClusterCaches.REQUESTS);

  /** Kinds of heap use that clients require, and that are not counted by segment. */
  private static final List<String> UNCOUNTED =
      List.of(
          "",
          "terms_",
          "stored_fields_",
          "term_vectors_",
          "norms_",
          "points_",
          "doc_values_",
          "index_writer_",
          "version_map_",
          "fixed_bit_set_");

  private enum Level {
    CLUSTER,
    INDICES,
    SHARDS
  }

  private record Report(
      ClusterState state,
      IndexSizes sizes,
      Map<String, ClusterCaches.Figures> caches,
      List<String> metrics,
      Level level) {
    void write(JsonOut out, List<IndexMetadata> indices, long now) {
      List<ShardRouting> all =
          indices.stream().flatMap(i -> state.shards(i.name()).stream()).toList();
      long started = all.stream().mapToLong(shard -> shard.startedCopies().size()).sum();
      Health health = Health.of(state, indices, now);
      int answered = sizes.total(all).copies();
      out.object().object("_shards");
      out.field("total", started + health.initializing() + health.unassigned());
      out.field("successful", answered).field("failed", started - answered).end();
      writeSums(out.object("_all"), all).end();
      if (level != Level.CLUSTER) {
        out.object("indices");
        indices.forEach(index -> writeIndex(out, index, now));
        out.end();
      }
      out.end();
    }

    void writeIndex(JsonOut out, IndexMetadata index, long now) {
      out.object(index.name()).field("uuid", index.uuid());
      out.field("health", Health.of(state, List.of(index), now).status().label());
      writeSums(out.field("status", "open"), state.shards(index.name()));
      if (level == Level.SHARDS) {
        out.object("shards");
        for (ShardRouting shard : state.shards(index.name())) {
          out.array(String.valueOf(shard.id().shard()));
          for (Copy copy : shard.startedCopies()) {
            if (sizes.of(shard, copy).silent() > 0) {
              continue;
            }
            out.object().object("routing").field("state", "STARTED");
            out.field("primary", shard.isPrimary(copy)).field("node", copy.nodeId()).end();
            writeSize(out, sizes.of(shard, copy), List.of(shard), (_, each) -> each.equals(copy))
                .end();
          }
          out.end();
        }
        out.end();
      }
      out.end();
    }

    JsonOut writeSums(JsonOut out, List<ShardRouting> shards) {
      writeSize(out.object("primaries"), sizes.primaries(shards), shards, ShardRouting::isPrimary)
          .end();
      return writeSize(out.object("total"), sizes.total(shards), shards, (_, _) -> true).end();
    }

    CacheUse cacheUse(
        String metric, List<ShardRouting> shards, BiPredicate<ShardRouting, Copy> counts) {
      CacheUse sum = CacheUse.NONE;
      for (ShardRouting shard : shards) {
        for (Copy copy : shard.startedCopies()) {
          ClusterCaches.Figures node = caches.get(copy.nodeId());
          if (node != null && counts.test(shard, copy)) {
            sum = sum.plus(node.of(metric).getOrDefault(shard.id(), CacheUse.NONE));
          }
        }
      }
      return sum;
    }

    JsonOut writeSize(
        JsonOut out, Size size, List<ShardRouting> shards, BiPredicate<ShardRouting, Copy> counts) {
      for (String metric : metrics) {
        out.object(metric);
        switch (metric) {
          case "docs" ->
              out.field("count", size.documents())
                  .field("deleted", size.deleted())
                  .field("total_size_in_bytes", size.bytes());
          case "store" ->
              out.field("size_in_bytes", size.bytes())
                  .field("total_data_set_size_in_bytes", size.bytes())
                  .field("reserved_in_bytes", 0);
          case ClusterCaches.FILTERS, ClusterCaches.REQUESTS ->
              ClusterCaches.write(out, metric, cacheUse(metric, shards, counts));
          default -> {
            out.field("count", size.segments()).object("file_sizes").end();
            UNCOUNTED.forEach(name -> out.field(name + "memory_in_bytes", 0));
            out.field("max_unsafe_auto_id_timestamp", -1);
          }
        }
        out.end();
      }
      return out;
    }
  }

  public List<Operation> operations() {
    return List.of(
        admin
            .reading("indices.stats", Privilege.VIEW, this::stats)
            .at("GET", "/_stats", "/_stats/{metric}", "/{index}/_stats", "/{index}/_stats/{metric}")
            .taking(IndexOptions.PARAMETERS)
            .taking("level"));
  }

  private CompletableFuture<Response> stats(Request request, ClusterState state) {
    List<String> metrics = Metrics.chosen(request.parameters().commaList("metric"), METRICS);
    Level level = request.parameters().choice("level", Level.INDICES);
    List<IndexMetadata> indices = request.resolve(state, IndexOptions.SEARCH);
    long now = request.task().clock().epochMillis();
    return admin.then(
        shards
            .stats(request.task())
            .thenCombine(
                caches.visit(state.nodes().keySet(), ClusterCaches.Clear.NOTHING, request.task()),
                (stats, figures) -> {
                  // A node counts only if it gave both of its answers.
                  stats.keySet().retainAll(figures.keySet());
                  figures.keySet().retainAll(stats.keySet());
                  return new Report(state, new IndexSizes(stats), figures, metrics, level);
                }),
        report -> Response.ok(out -> report.write(out, indices, now)));
  }
}
