package io.gannet.api.shard;

import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.cluster.Cluster;
import io.gannet.cluster.state.Block;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexOptions;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.common.JsonOut;
import io.gannet.common.Options;
import io.gannet.common.ShardId;
import io.gannet.replication.ShardClient;
import io.gannet.replication.ShardCommand;
import io.gannet.security.Privilege;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** {@code _refresh}, {@code _flush} and {@code _forcemerge}. */
public record UpkeepApi(Cluster cluster, ShardClient client) {
  private static final Duration JOIN_PATIENCE = Duration.ofSeconds(30);

  private record Outcome(
      ShardId shard, int total, int successful, @Nullable GannetException failure) {}

  public List<Operation> operations() {
    return List.of(
        Operation.of("indices.refresh", Privilege.MANAGE, this::refresh)
            .at("GET,POST", "/_refresh", "/{index}/_refresh")
            .taking(IndexOptions.PARAMETERS),
        Operation.of("indices.flush", Privilege.MANAGE, this::flush)
            .at("GET,POST", "/_flush", "/{index}/_flush")
            .taking(IndexOptions.PARAMETERS)
            .taking("force", "wait_if_ongoing"),
        Operation.of("indices.forcemerge", Privilege.MANAGE, this::forceMerge)
            .at("POST", "/_forcemerge", "/{index}/_forcemerge")
            .taking(IndexOptions.PARAMETERS)
            .taking("max_num_segments", "only_expunge_deletes", "flush", "wait_for_completion")
            .within(Duration.ofDays(1)));
  }

  private CompletableFuture<Response> refresh(Request request) {
    return run(request, new ShardCommand.Refresh());
  }

  /** Every flush commits and waits its turn, which is all that either parameter can ask. */
  private CompletableFuture<Response> flush(Request request) {
    boolean waits = request.parameters().bool("wait_if_ongoing", true);
    if (request.parameters().bool("force", false) && !waits) {
      throw GannetException.validation("wait_if_ongoing must be true for a force flush");
    }
    return run(request, new ShardCommand.Flush());
  }

  private CompletableFuture<Response> forceMerge(Request request) {
    Options parameters = request.parameters();
    int maxSegments = parameters.integer("max_num_segments", -1);
    boolean onlyDeletes = parameters.bool("only_expunge_deletes", false);
    if (onlyDeletes && maxSegments != -1) {
      throw GannetException.validation(
          "cannot set only_expunge_deletes and max_num_segments at the same time, those two"
              + " parameters are mutually exclusive");
    } else if (maxSegments < 1 && maxSegments != -1) {
      throw GannetException.illegalArgument(
          "[max_num_segments] must be at least 1, but was [" + maxSegments + "]");
    } else if (!parameters.bool("wait_for_completion", true)) {
      throw GannetException.illegalArgument(
          "[wait_for_completion=false] is not supported for a force merge");
    }
    return run(
        request,
        new ShardCommand.ForceMerge(maxSegments, onlyDeletes, parameters.bool("flush", true)));
  }

  private CompletableFuture<Response> run(Request request, ShardCommand command) {
    ClusterState state = cluster.state();
    if (state.isBootstrapped()) {
      return run(request, command, state);
    }
    // A node that has not joined yet knows of no index, and must not say that there is none.
    return request
        .task()
        .within(JOIN_PATIENCE, cluster::latest)
        .thenCompose(joined -> run(request, command, joined));
  }

  private CompletableFuture<Response> run(
      Request request, ShardCommand command, ClusterState state) {
    List<IndexMetadata> indices = request.resolve(state, IndexOptions.SEARCH);
    if (!(command instanceof ShardCommand.Refresh)) {
      indices.forEach(index -> index.checkNotBlocked(Block.READ_ONLY, Block.METADATA));
    }
    List<CompletableFuture<Outcome>> outcomes = new ArrayList<>();
    for (IndexMetadata index : indices) {
      int total = index.wantedCopies();
      for (ShardRouting shard : state.shards(index.name())) {
        outcomes.add(
            start(shard, command, request)
                .handle(
                    (copies, failure) ->
                        failure == null
                            ? new Outcome(shard.id(), total, copies, null)
                            : new Outcome(shard.id(), total, 0, GannetException.of(failure))));
      }
    }
    return Futures.all(outcomes).thenApply(all -> Response.ok(out -> write(all, out)));
  }

  /** A primary that is starting is waited for; one that is missing may be so for long. */
  private CompletableFuture<Integer> start(
      ShardRouting shard, ShardCommand command, Request request) {
    return shard.primary() != null
        ? client.run(shard.id(), command, request.task())
        : CompletableFuture.failedFuture(
            new GannetException(
                503, "unavailable_shards_exception", shard.id() + " primary shard is not active"));
  }

  private static void write(List<Outcome> outcomes, JsonOut out) {
    List<Outcome> failed = outcomes.stream().filter(shard -> shard.failure != null).toList();
    out.object()
        .object("_shards")
        .field("total", outcomes.stream().mapToInt(Outcome::total).sum())
        .field("successful", outcomes.stream().mapToInt(Outcome::successful).sum())
        .field("failed", failed.stream().mapToInt(Outcome::total).sum());
    if (!failed.isEmpty()) {
      out.array("failures");
      for (Outcome outcome : failed) {
        out.object().field("shard", outcome.shard.shard()).field("index", outcome.shard.index());
        Objects.requireNonNull(outcome.failure).write(out.name("reason"));
        out.end();
      }
      out.end();
    }
    out.end().end();
  }
}
