package io.gannet.cluster.state;

import io.gannet.cluster.state.Command.IndexRef;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Settings;
import io.gannet.mapping.Mapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;

/** Changes to indices that exist. */
final class IndexChanges {
  private IndexChanges() {}

  static IndexMetadata require(ClusterState state, IndexRef ref) {
    IndexMetadata index = state.index(ref.name());
    if (index == null || !index.uuid().equals(ref.uuid())) {
      throw GannetException.indexNotFound(ref.name());
    }
    return index;
  }

  static ClusterState delete(ClusterState state, List<IndexRef> refs) {
    List<String> names = new ArrayList<>();
    for (IndexRef ref : refs) {
      IndexMetadata index = state.index(ref.name());
      if (index != null && index.uuid().equals(ref.uuid())) {
        index.checkChangeable();
        names.add(index.name());
      }
    }
    return names.isEmpty() ? state : state.withoutIndices(names);
  }

  static ClusterState setClosed(ClusterState state, Command.SetClosed command) {
    List<IndexMetadata> changed = new ArrayList<>();
    for (IndexRef ref : command.indices()) {
      IndexMetadata index = require(state, ref);
      index.checkChangeable();
      changed.add(index.withClosed(command.closed()));
    }
    return state.withIndices(changed);
  }

  static ClusterState addFields(ClusterState state, Command.PutMapping put) {
    IndexMetadata index = require(state, new IndexRef(put.index(), put.uuid()));
    Mapping merged = index.mapping().mergeDynamic(put.update());
    return merged.equals(index.mapping())
        ? state
        : state.withIndices(List.of(index.withMapping(merged)));
  }

  static ClusterState mergeMapping(ClusterState state, Command.MergeMapping merge) {
    List<IndexMetadata> changed = new ArrayList<>();
    for (IndexRef ref : merge.indices()) {
      IndexMetadata index = require(state, ref);
      index.checkChangeable();
      Mapping merged = index.mapping().merge(merge.mapping());
      if (!merged.equals(index.mapping())) {
        changed.add(index.withMapping(merged));
      }
    }
    return changed.isEmpty() ? state : state.withIndices(changed);
  }

  static ClusterState updateSettings(ClusterState state, Command.UpdateIndexSettings update) {
    Settings changes = IndexSettings.parse(update.changes());
    List<IndexMetadata> changed = new ArrayList<>();
    long addedCopies = 0;
    for (IndexRef ref : update.indices()) {
      IndexMetadata index = require(state, ref);
      Settings old = index.settings().values();
      Settings merged = old.merge(changes);
      IndexSettings settings =
          IndexCreation.complete(update.preserveExisting() ? merged.merge(old) : merged);
      List<String> keys = differingKeys(old, settings.values());
      checkChange(index, keys, update.reopen());
      IndexMetadata next = index.withSettings(settings);
      if (keys.stream().anyMatch(Mapping::readsSetting)) {
        next =
            next.withMapping(
                Mapping.restore(Json.parse(index.mappingSource()), next.settings().values()));
      }
      changed.add(next);
      addedCopies += IndexCreation.copies(next) - IndexCreation.copies(index);
    }
    IndexCreation.checkShardLimit(state, addedCopies);
    return state.withIndices(changed);
  }

  private static List<String> differingKeys(Settings before, Settings after) {
    TreeSet<String> keys = new TreeSet<>(before.values().keySet());
    keys.addAll(after.values().keySet());
    keys.removeIf(key -> Objects.equals(before.values().get(key), after.values().get(key)));
    return List.copyOf(keys);
  }

  private static void checkChange(IndexMetadata index, List<String> keys, boolean reopen) {
    // Otherwise a block could never be lifted.
    if (!keys.stream().allMatch(key -> key.startsWith("index.blocks."))) {
      index.checkChangeable();
    }
    List<String> fixed =
        keys.stream().filter(k -> !Settings.definition(k, IndexSettings.KNOWN).dynamic()).toList();
    for (String key : fixed) {
      if (IndexSettings.SHARDS.covers(key)
          || IndexSettings.ROUTING_SHARDS.covers(key)
          || key.startsWith("index.sort.")) {
        throw GannetException.illegalArgument(
            "final " + index.name() + " setting [" + key + "], not updateable");
      }
    }
    if (!fixed.isEmpty() && !index.isClosed() && !reopen) {
      throw GannetException.illegalArgument(
          ("Can't update non dynamic settings [%s] for open indices [[%s/%s]] unless the `reopen`"
                  + " query parameter is set to true. Alternatively, close the indices first.")
              .formatted(fixed, index.name(), index.uuid()));
    }
  }
}
