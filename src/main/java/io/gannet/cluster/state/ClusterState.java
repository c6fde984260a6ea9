package io.gannet.cluster.state;

import io.gannet.common.GannetException;
import io.gannet.common.ShardId;
import io.gannet.query.QueryLimits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the cluster agrees on. It is immutable, and the parts that a change leaves alone
 * keep their identity, so {@code ==} finds what changed.
 */
public final class ClusterState {
  public static final ClusterState EMPTY =
      new ClusterState(
          0,
          "_na_",
          Map.of(),
          ClusterSettings.DEFAULTS,
          Templates.NONE,
          Entries.NONE,
          Catalog.EMPTY,
          List.of());

  private final long version;
  private final String clusterUuid;
  private final Map<String, Member> members;
  private final ClusterSettings settings;
  private final Templates templates;
  private final Entries entries;
  private final Catalog catalog;

  /** The shards of each index, in the order of the catalog. */
  private final List<List<ShardRouting>> routing;

  private final Map<String, NodeInfo> nodes;
  private final boolean anyFlooded;

  private ClusterState(
      long version,
      String clusterUuid,
      Map<String, Member> members,
      ClusterSettings settings,
      Templates templates,
      Entries entries,
      Catalog catalog,
      List<List<ShardRouting>> routing) {
    this.version = version;
    this.clusterUuid = clusterUuid;
    this.members = members;
    this.settings = settings;
    this.templates = templates;
    this.entries = entries;
    this.catalog = catalog;
    this.routing = routing;
    Map<String, NodeInfo> present = new HashMap<>();
    boolean flooded = false;
    for (Member member : members.values()) {
      if (member.isPresent()) {
        present.put(member.node().id(), member.node());
        flooded |= member.flooded();
      }
    }
    this.nodes = Collections.unmodifiableMap(present);
    this.anyFlooded = flooded;
  }

  /** Rises with every change, though not always by one. */
  public long version() {
    return version;
  }

  /** {@code _na_} until the cluster has been bootstrapped. */
  public String clusterUuid() {
    return clusterUuid;
  }

  public boolean isBootstrapped() {
    return !clusterUuid.equals(EMPTY.clusterUuid);
  }

  /** The nodes that are in the cluster, by id. */
  public Map<String, NodeInfo> nodes() {
    return nodes;
  }

  public @Nullable NodeInfo node(String nodeId) {
    return nodes.get(nodeId);
  }

  /** The nodes in the cluster, and those that have left copies behind, by id. */
  public Map<String, Member> members() {
    return members;
  }

  /** The member that a copy is on, or that {@link #nodes} lists. */
  public Member member(String nodeId) {
    return Objects.requireNonNull(members.get(nodeId), nodeId);
  }

  /** Differs each time a node joins, after a restart or an eviction; -1 while it is out. */
  public long session(String nodeId) {
    return nodes.containsKey(nodeId) ? member(nodeId).session() : -1;
  }

  public ClusterSettings settings() {
    return settings;
  }

  public Entries entries() {
    return entries;
  }

  /** The sources of the stored scripts, by id. */
  public Map<String, String> scripts() {
    return entries.of(Entries.Kind.SCRIPT);
  }

  public Templates templates() {
    return templates;
  }

  /** In order of name. */
  public List<IndexMetadata> indices() {
    return catalog.indices;
  }

  /** The shards of each of the {@link #indices}, in the same order. */
  public List<List<ShardRouting>> routing() {
    return routing;
  }

  /** In order, the indices that were made or deleted, or whose metadata or shards have changed. */
  @SuppressWarnings("ReferenceEquality")
  public List<String> indicesChangedSince(ClusterState before) {
    List<String> changed = new ArrayList<>();
    String[] now = catalog.names;
    String[] then = before.catalog.names;
    for (int i = 0, j = 0; i < now.length || j < then.length; ) {
      int order =
          i == now.length
              ? 1
              : j == then.length ? -1 : now[i] == then[j] ? 0 : now[i].compareTo(then[j]);
      if (order != 0
          || indices().get(i) != before.indices().get(j)
          || routing.get(i) != before.routing.get(j)) {
        changed.add(order > 0 ? then[j] : now[i]);
      }
      i += order <= 0 ? 1 : 0;
      j += order >= 0 ? 1 : 0;
    }
    return changed;
  }

  /** The index of exactly this name. {@link IndexResolver} also knows aliases and patterns. */
  public @Nullable IndexMetadata index(String name) {
    int position = catalog.position(name);
    return position < 0 ? null : catalog.indices.get(position);
  }

  /** A shard's index; null if it was deleted, even if another has taken its name. */
  public @Nullable IndexMetadata index(ShardId shard) {
    IndexMetadata index = index(shard.index());
    return index != null && index.uuid().equals(shard.uuid()) ? index : null;
  }

  public QueryLimits queryLimits(IndexMetadata index) {
    return index
        .settings()
        .queryLimits()
        .allowingExpensive(settings().get(ClusterSettings.EXPENSIVE_QUERIES));
  }

  public IndexMetadata requireIndex(String name) {
    IndexMetadata index = index(name);
    if (index == null) {
      throw GannetException.indexNotFound(name);
    }
    return index;
  }

  /** Each alias's name with the indices that have it, both in order of name. */
  public SortedMap<String, List<IndexMetadata>> aliases() {
    return catalog.aliases();
  }

  /** An index's shards by number; empty if there is no such index. */
  public List<ShardRouting> shards(String index) {
    int position = catalog.position(index);
    return position < 0 ? List.of() : routing.get(position);
  }

  public @Nullable ShardRouting shard(ShardId id) {
    List<ShardRouting> shards = shards(id.index());
    return id.shard() < shards.size() && shards.get(id.shard()).id().uuid().equals(id.uuid())
        ? shards.get(id.shard())
        : null;
  }

  /** The shards that have a copy on a node, in any state. This looks at every shard. */
  public List<ShardRouting> shardsOn(String nodeId) {
    List<ShardRouting> found = new ArrayList<>();
    for (List<ShardRouting> shards : routing) {
      for (ShardRouting shard : shards) {
        if (shard.copyOn(nodeId) != null) {
          found.add(shard);
        }
      }
    }
    return found;
  }

  /** After {@link Command.HandOver}: no primary that another node could take is left there. */
  public boolean handedOver(String nodeId) {
    for (ShardRouting shard : shardsOn(nodeId)) {
      Copy primary = shard.primary();
      if (primary != null && primary.nodeId().equals(nodeId) && shard.successorId() != null) {
        return false;
      }
    }
    return true;
  }

  /** Refuses a write to an index that is closed, blocked, or has a copy on a full disk. */
  public void checkWritable(IndexMetadata index) {
    index.checkOpen();
    index.checkNotBlocked(Block.READ_ONLY, Block.WRITE, Block.READ_ONLY_ALLOW_DELETE);
    if (anyFlooded) {
      for (ShardRouting shard : shards(index.name())) {
        for (Copy copy : shard.copies()) {
          if (!copy.isOffline() && member(copy.nodeId()).flooded()) {
            throw Block.READ_ONLY_ALLOW_DELETE.refusal(index.name());
          }
        }
      }
    }
  }

  /** Refuses a get or search on an index that is closed or blocked. */
  public void checkReadable(IndexMetadata index) {
    index.checkOpen();
    index.checkNotBlocked(Block.READ);
  }

  public ClusterState withMembers(Map<String, Member> changed) {
    return new ClusterState(
        version + 1,
        clusterUuid,
        Map.copyOf(changed),
        settings,
        templates,
        entries,
        catalog,
        routing);
  }

  /** Updates indices, or adds them with their shards unassigned. */
  public ClusterState withIndices(Collection<IndexMetadata> changed) {
    List<String> names = new ArrayList<>(Arrays.asList(catalog.names));
    List<IndexMetadata> indices = new ArrayList<>(catalog.indices);
    List<List<ShardRouting>> table = new ArrayList<>(routing);
    boolean aliased = false;
    for (IndexMetadata index : changed) {
      aliased |= !index.aliases().isEmpty();
      int position = Collections.binarySearch(names, index.name());
      if (position >= 0) {
        aliased |= !indices.set(position, index).aliases().isEmpty();
      } else {
        List<ShardRouting> shards = new ArrayList<>();
        for (int i = 0; i < index.numberOfShards(); i++) {
          shards.add(ShardRouting.unassigned(index.shardId(i)));
        }
        names.add(~position, index.name());
        indices.add(~position, index);
        table.add(~position, List.copyOf(shards));
      }
    }
    Catalog next = new Catalog(names, indices);
    if (!aliased) {
      next.keepAliasesOf(catalog);
    }
    return with(next, table);
  }

  public ClusterState withShards(Collection<ShardRouting> changed) {
    Map<String, List<ShardRouting>> edited = new HashMap<>();
    for (ShardRouting shard : changed) {
      edited
          .computeIfAbsent(shard.id().index(), index -> new ArrayList<>(shards(index)))
          .set(shard.id().shard(), shard);
    }
    List<List<ShardRouting>> table = new ArrayList<>(routing);
    edited.forEach((index, shards) -> table.set(catalog.position(index), List.copyOf(shards)));
    return with(catalog, table);
  }

  ClusterState withoutIndices(Collection<String> deleted) {
    List<String> names = new ArrayList<>(Arrays.asList(catalog.names));
    List<IndexMetadata> indices = new ArrayList<>(catalog.indices);
    List<List<ShardRouting>> table = new ArrayList<>(routing);
    for (String name : deleted) {
      int position = Collections.binarySearch(names, name);
      if (position >= 0) {
        names.remove(position);
        indices.remove(position);
        table.remove(position);
      }
    }
    return with(new Catalog(names, indices), table);
  }

  ClusterState withMember(Member member) {
    Map<String, Member> changed = new HashMap<>(members);
    changed.put(member.node().id(), member);
    return withMembers(changed);
  }

  ClusterState withSettings(ClusterSettings changed) {
    return new ClusterState(
        version + 1, clusterUuid, members, changed, templates, entries, catalog, routing);
  }

  ClusterState withTemplates(Templates changed) {
    return new ClusterState(
        version + 1, clusterUuid, members, settings, changed, entries, catalog, routing);
  }

  ClusterState withEntries(Entries changed) {
    return new ClusterState(
        version + 1, clusterUuid, members, settings, templates, changed, catalog, routing);
  }

  ClusterState at(long newVersion, String uuid) {
    return new ClusterState(
        newVersion, uuid, members, settings, templates, entries, catalog, routing);
  }

  private ClusterState with(Catalog indices, List<List<ShardRouting>> table) {
    return new ClusterState(
        version + 1,
        clusterUuid,
        members,
        settings,
        templates,
        entries,
        indices,
        Collections.unmodifiableList(table));
  }
}
