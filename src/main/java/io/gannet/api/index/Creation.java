package io.gannet.api.index;

import io.gannet.api.Request;
import io.gannet.api.cluster.Admin;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Command;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexSettings;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.JsonOut;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a change after which shards must be ready for writes.
 *
 * @param acknowledged every node knows of the change
 * @param shardsAcknowledged {@code wait_for_active_shards} was met in time
 */
record Creation(boolean acknowledged, boolean shardsAcknowledged) {

  /** Commits, waits for the indices' shards, and then for every node to know of them. */
  static CompletableFuture<Creation> run(
      Admin admin, Request request, Command command, List<String> indices) {
    String text = request.parameters().string("wait_for_active_shards", "index-setting");
    Integer copies = text.equals("index-setting") ? null : IndexSettings.activeCopies(text);
    return admin
        .commit(request, command)
        .thenCompose(_ -> admin.awaitOrTimeOut(request, state -> isReady(state, indices, copies)))
        .thenCompose(
            state ->
                admin
                    .spread(request, state)
                    .thenApply(known -> new Creation(known, isReady(state, indices, copies))));
  }

  JsonOut write(JsonOut out) {
    return out.field("acknowledged", acknowledged).field("shards_acknowledged", shardsAcknowledged);
  }

  /** An index that was deleted meanwhile has nothing left to wait for. */
  private static boolean isReady(ClusterState state, List<String> names, @Nullable Integer copies) {
    for (String name : names) {
      IndexMetadata index = state.index(name);
      if (index == null) {
        continue;
      }
      int wanted = copies == null ? index.settings().waitForActiveShards() : copies;
      int needed = wanted == IndexSettings.ALL_COPIES ? index.wantedCopies() : wanted;
      for (ShardRouting shard : state.shards(name)) {
        if (needed > 0 && (!shard.hasStartedPrimary() || shard.startedCopies().size() < needed)) {
          return false;
        }
      }
    }
    return true;
  }
}
