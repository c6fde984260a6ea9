package io.gannet.cluster.state;

import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.common.Settings;
import io.gannet.mapping.Mapping;
import io.gannet.security.Access;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes a new index from its request and the templates. */
final class IndexCreation {
  private IndexCreation() {}

  static ClusterState create(ClusterState state, Command.CreateIndex create, long nowMillis) {
    String name = create.name();
    IndexMetadata existing = state.index(name);
    if (existing != null) {
      if (create.forWrite() || existing.uuid().equals(create.uuid())) {
        return state;
      }
      throw existing.error(
          400,
          "resource_already_exists_exception",
          "index [" + name + "/" + existing.uuid() + "] already exists");
    }
    if (state.aliases().containsKey(name)) {
      if (create.forWrite()) {
        return state;
      }
      throw Names.invalidIndex(name, "already exists as alias");
    }
    Names.checkIndex(name);
    // No template or setting of a user's reaches the system index: an alias would open it.
    boolean system = name.equals(Access.ASYNC_SEARCH_INDEX);
    if (create.forWrite() && !system && !state.templates().allowsAutoCreate(name)) {
      state.settings().checkAutoCreate(name);
    }
    Options body = Options.of(create.body(), "create index", "parse_exception");
    IndexDefinition request = IndexDefinition.read(body);
    body.finish();
    IndexDefinition definition =
        system ? request : state.templates().definitionFor(name).under(request);
    IndexMetadata index = build(name, create.uuid(), definition, nowMillis);
    ClusterState next = state.withIndices(List.of(index));
    AliasChanges.check(next, index.aliases().keySet());
    checkShardLimit(state, copies(index));
    return next;
  }

  /** Compiles a definition, which finds whatever is wrong with it. */
  static IndexMetadata build(String name, String uuid, IndexDefinition definition, long nowMillis) {
    IndexSettings settings = complete(definition.settings());
    int routingShards = settings.routingShards();
    if (routingShards % settings.numberOfShards() != 0) {
      throw GannetException.illegalArgument(
          "[index.number_of_routing_shards] must be a multiple of [index.number_of_shards]");
    }
    Mapping mapping = Mapping.parse(definition.mappings(), settings.values());
    Map<String, Alias> aliases = new HashMap<>();
    for (Alias alias : definition.aliases().values()) {
      String aliasName = alias.name().replace("{index}", name);
      aliases.put(aliasName, alias.named(aliasName));
    }
    return new IndexMetadata(
        new IndexMetadata.Identity(name, uuid, nowMillis, routingShards),
        settings,
        new IndexMapping(1, mapping, settings.values()),
        aliases,
        false);
  }

  /** Writes down the shard and replica counts, which clients read back even if never set. */
  static IndexSettings complete(Settings given) {
    return new IndexSettings(
        Settings.of(Map.of(IndexSettings.SHARDS.name(), "1", IndexSettings.REPLICAS.name(), "1"))
            .merge(Settings.EMPTY.merge(given)));
  }

  static long copies(IndexMetadata index) {
    return index.numberOfShards() * (index.settings().numberOfReplicas() + 1L);
  }

  static void checkShardLimit(ClusterState state, long added) {
    long dataNodes = state.members().values().stream().filter(m -> m.node().holdsData()).count();
    long limit = Math.max(1, dataNodes) * state.settings().get(ClusterSettings.MAX_SHARDS_PER_NODE);
    long current = state.indices().stream().mapToLong(IndexCreation::copies).sum();
    if (added > 0 && current + added > limit) {
      throw new GannetException(
          400,
          "validation_exception",
          ("Validation Failed: 1: this action would add [%s] shards, but this cluster currently"
                  + " has [%s]/[%s] maximum normal shards open; see [cluster.max_shards_per_node];")
              .formatted(added, current, limit));
    }
  }
}
