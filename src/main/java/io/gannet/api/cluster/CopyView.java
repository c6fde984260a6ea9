package io.gannet.api.cluster;

import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.JsonOut;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A shard copy as Elasticsearch's APIs show one: a relocation is a single entry, and a missing copy
 * has an entry too.
 *
 * @param copy for an unassigned entry, the offline copy that it waits for, if any
 * @param node null if unassigned
 * @param destination where it is relocating to
 */
public record CopyView(
    ShardRouting shard,
    boolean primary,
    @Nullable Copy copy,
    @Nullable NodeInfo node,
    @Nullable NodeInfo destination) {

  /** The entries of all of an index's shards. */
  public static List<CopyView> of(ClusterState state, IndexMetadata index) {
    return state.shards(index.name()).stream()
        .flatMap(shard -> of(state, index, shard).stream())
        .toList();
  }

  /** The entries of one shard, primary first. */
  public static List<CopyView> of(ClusterState state, IndexMetadata index, ShardRouting shard) {
    List<CopyView> views = new ArrayList<>();
    for (Copy copy : shard.copies()) {
      if (!copy.isOffline() && copy.replaces() == null) {
        views.add(of(state, shard, copy));
      }
    }
    Iterator<Copy> offline =
        shard.copies().stream()
            .filter(Copy::isOffline)
            .sorted(Comparator.comparing(copy -> !shard.inSync().contains(copy.id())))
            .iterator();
    boolean lacksPrimary = shard.primaryId() == null;
    while (lacksPrimary || views.size() <= index.settings().numberOfReplicas()) {
      Copy awaited = offline.hasNext() ? offline.next() : null;
      views.add(new CopyView(shard, lacksPrimary, awaited, null, null));
      lacksPrimary = false;
    }
    views.sort(Comparator.comparing(view -> !view.primary()));
    return views;
  }

  public static CopyView of(ClusterState state, ShardRouting shard, Copy copy) {
    Copy target = shard.replacementOf(copy);
    NodeInfo destination = target == null ? null : state.node(target.nodeId());
    return new CopyView(shard, shard.isPrimary(copy), copy, state.node(copy.nodeId()), destination);
  }

  public String state() {
    if (copy == null || node == null) {
      return "UNASSIGNED";
    }
    return destination != null && copy.isStarted() ? "RELOCATING" : copy.state().name();
  }

  public Copy.@Nullable Outage outage() {
    return copy == null ? null : copy.outage();
  }

  /** Why it is not started, or null if it is. */
  public @Nullable String unassignedReason() {
    Copy.Outage outage = outage();
    if (outage != null) {
      return outage.failures() > 0 ? "ALLOCATION_FAILED" : "NODE_LEFT";
    }
    return node != null ? null : shard.isNew() ? "INDEX_CREATED" : "REPLICA_ADDED";
  }

  public void write(JsonOut out) {
    out.object().field("state", state()).field("primary", primary);
    out.name("node").value(node == null ? null : node.id());
    out.name("relocating_node").value(destination == null ? null : destination.id());
    out.field("shard", shard.id().shard()).field("index", shard.id().index());
    if (copy != null && node != null) {
      out.object("allocation_id").field("id", copy.id()).end();
    }
    out.end();
  }
}
