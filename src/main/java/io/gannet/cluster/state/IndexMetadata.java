package io.gannet.cluster.state;

import io.gannet.common.GannetException;
import io.gannet.common.ShardId;
import io.gannet.mapping.Mapping;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Everything about one index except where its shards are. */
public final class IndexMetadata {
  /** What never changes. */
  record Identity(String name, String uuid, long creationMillis, int routingShards) {}

  private final Identity identity;
  private final IndexSettings settings;
  private final IndexMapping mapping;
  private final SortedMap<String, Alias> aliases;
  private final boolean closed;
  private final ShardId[] shardIds;
  private final int routingFactor;

  IndexMetadata(
      Identity identity,
      IndexSettings settings,
      IndexMapping mapping,
      Map<String, Alias> aliases,
      boolean closed) {
    this.identity = identity;
    this.settings = settings;
    this.mapping = mapping;
    this.aliases = Collections.unmodifiableSortedMap(new TreeMap<>(aliases));
    this.closed = closed;
    this.shardIds = new ShardId[settings.numberOfShards()];
    for (int i = 0; i < shardIds.length; i++) {
      shardIds[i] = new ShardId(identity.name(), identity.uuid(), i);
    }
    this.routingFactor = identity.routingShards() / shardIds.length;
  }

  public String name() {
    return identity.name();
  }

  public String uuid() {
    return identity.uuid();
  }

  public long creationMillis() {
    return identity.creationMillis();
  }

  public IndexSettings settings() {
    return settings;
  }

  public Mapping mapping() {
    return mapping.compile(settings.values());
  }

  /** Rises with every change to the mapping or to a setting that it reads. */
  public long mappingVersion() {
    return mapping.version();
  }

  /** The mapping as JSON text, which needs no compiling. */
  public String mappingSource() {
    return mapping.source();
  }

  public SortedMap<String, Alias> aliases() {
    return aliases;
  }

  /** A closed index keeps its shards in place, but refuses reads and writes. */
  public boolean isClosed() {
    return closed;
  }

  public int numberOfShards() {
    return shardIds.length;
  }

  public int routingShards() {
    return identity.routingShards();
  }

  /** How many copies each shard should have, its primary included. */
  public int wantedCopies() {
    return 1 + settings.numberOfReplicas();
  }

  public ShardId shardId(int shard) {
    return shardIds[shard];
  }

  /** The number of the shard that a document belongs to. */
  public int shardFor(String id, @Nullable String routing) {
    if (shardIds.length == 1) {
      return 0;
    }
    int hash = Murmur3Routing.hash(routing == null || routing.isEmpty() ? id : routing);
    return Math.floorMod(hash, identity.routingShards()) / routingFactor;
  }

  /** Throws the first of these blocks that the index has. */
  public void checkNotBlocked(Block... blocks) {
    for (Block block : blocks) {
      if (settings.has(block)) {
        throw block.refusal(name());
      }
    }
  }

  public void checkOpen() {
    if (closed) {
      throw error(400, "index_closed_exception", "closed");
    }
  }

  public IndexMetadata withSettings(IndexSettings changed) {
    return new IndexMetadata(identity, changed, mapping, aliases, closed);
  }

  /** Refuses a change to the mapping, settings, aliases or state. */
  void checkChangeable() {
    checkNotBlocked(Block.READ_ONLY, Block.METADATA);
  }

  GannetException error(int status, String type, String reason) {
    return new GannetException(status, type, reason)
        .with("index_uuid", uuid())
        .with("index", name());
  }

  IndexMapping versionedMapping() {
    return mapping;
  }

  IndexMetadata withMapping(Mapping changed) {
    IndexMapping next = new IndexMapping(mapping.version() + 1, changed, settings.values());
    return new IndexMetadata(identity, settings, next, aliases, closed);
  }

  IndexMetadata withAliases(Map<String, Alias> changed) {
    return new IndexMetadata(identity, settings, mapping, changed, closed);
  }

  IndexMetadata withClosed(boolean changed) {
    return new IndexMetadata(identity, settings, mapping, aliases, changed);
  }
}
