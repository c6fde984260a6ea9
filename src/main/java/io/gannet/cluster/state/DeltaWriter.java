package io.gannet.cluster.state;

import io.gannet.common.Json;
import io.gannet.common.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.lucene.store.DataOutput;
import org.jspecify.annotations.Nullable;

/** Writes what differs between two states. {@link DeltaReader} mirrors it method by method. */
final class DeltaWriter {
  private interface Part<T> {
    void write(T value) throws IOException;
  }

  private final DataOutput out;

  DeltaWriter(DataOutput out) {
    this.out = out;
  }

  // Unchanged parts keep their identity, which is far cheaper to compare than their content.
  @SuppressWarnings("ReferenceEquality")
  void write(ClusterState before, ClusterState after) throws IOException {
    out.writeVLong(after.version());
    out.writeString(after.clusterUuid());
    if (flag(after.members() != before.members())) {
      list(new TreeMap<>(after.members()).values(), this::member);
    }
    if (flag(after.settings() != before.settings())) {
      settings(after.settings().persistent());
      settings(after.settings().transients());
    }
    if (flag(after.templates() != before.templates())) {
      list(after.templates().all(), this::template);
    }
    if (flag(after.entries() != before.entries())) {
      list(after.entries().since(before.entries()), this::entry);
    }
    List<String> deleted = new ArrayList<>();
    List<IndexMetadata> indices = new ArrayList<>();
    List<ShardRouting> shards = new ArrayList<>();
    for (String name : after.indicesChangedSince(before)) {
      IndexMetadata old = before.index(name);
      IndexMetadata index = after.index(name);
      if (old != null && after.index(old.shardId(0)) == null) {
        deleted.add(name);
      }
      if (index != null && index != old) {
        indices.add(index);
      }
      for (ShardRouting shard : after.shards(name)) {
        if (shard != before.shard(shard.id())) {
          shards.add(shard);
        }
      }
    }
    list(deleted, out::writeString);
    list(indices, index -> index(index, before.index(index.shardId(0))));
    list(shards, this::shard);
  }

  private void member(Member member) throws IOException {
    NodeInfo node = member.node();
    out.writeString(node.id());
    out.writeLong(node.incarnation());
    out.writeString(node.name());
    list(new TreeSet<>(node.roles()), role -> out.writeString(role.name()));
    out.writeMapOfStrings(new TreeMap<>(node.attributes()));
    out.writeString(node.host());
    out.writeVInt(node.transportPort());
    out.writeVInt(node.httpPort());
    out.writeVLong(member.session());
    out.writeString(member.presence().name());
    out.writeZLong(member.disk().totalBytes());
    out.writeZLong(member.disk().freeBytes());
    flag(member.flooded());
  }

  private void entry(Entries.Change change) throws IOException {
    out.writeString(change.kind().name());
    out.writeString(change.name());
    out.writeString(change.value() == null ? "" : change.value());
  }

  private void template(Template template) throws IOException {
    out.writeString(template.kind().name());
    out.writeString(template.name());
    out.writeString(Json.text(template.properties()));
    settings(template.content().settings());
    out.writeString(Json.text(template.content().mappings()));
    list(template.content().aliases().values(), this::alias);
  }

  private void index(IndexMetadata index, @Nullable IndexMetadata old) throws IOException {
    out.writeString(index.name());
    out.writeString(index.uuid());
    out.writeZLong(index.creationMillis());
    out.writeVInt(index.routingShards());
    settings(index.settings().values());
    if (flag(old == null || old.mappingVersion() != index.mappingVersion())) {
      out.writeVLong(index.mappingVersion());
      out.writeString(index.mappingSource());
    }
    list(index.aliases().values(), this::alias);
    flag(index.isClosed());
  }

  private void alias(Alias alias) throws IOException {
    out.writeString(alias.name());
    out.writeString(Json.text(alias.toJson()));
  }

  private void shard(ShardRouting shard) throws IOException {
    out.writeString(shard.id().index());
    out.writeVInt(shard.id().shard());
    out.writeVLong(shard.term());
    list(shard.copies(), this::copy);
    optional(shard.primaryId());
    out.writeSetOfStrings(new TreeSet<>(shard.inSync()));
    optional(shard.successorId());
  }

  private void copy(Copy copy) throws IOException {
    out.writeString(copy.id());
    out.writeString(copy.nodeId());
    out.writeString(copy.state().name());
    out.writeVInt(copy.attempt());
    optional(copy.replaces());
    Copy.Outage outage = copy.outage();
    flag(outage != null);
    if (outage != null) {
      out.writeZLong(outage.sinceMillis());
      out.writeVInt(outage.failures());
      out.writeString(outage.reason());
    }
  }

  private void settings(Settings settings) throws IOException {
    out.writeString(Json.text(settings.toFlatJson()));
  }

  private void optional(@Nullable String id) throws IOException {
    out.writeString(id == null ? "" : id);
  }

  private boolean flag(boolean value) throws IOException {
    out.writeByte((byte) (value ? 1 : 0));
    return value;
  }

  private <T> void list(Collection<T> values, Part<T> part) throws IOException {
    out.writeVInt(values.size());
    for (T value : values) {
      part.write(value);
    }
  }
}
