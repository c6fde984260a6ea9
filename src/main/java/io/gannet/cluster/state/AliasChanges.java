package io.gannet.cluster.state;

import io.gannet.cluster.state.Command.AliasChange;
import io.gannet.cluster.state.Command.IndexRef;
import io.gannet.common.GannetException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Changes aliases. Only the outcome must be valid, so the order of a swap does not matter. */
final class AliasChanges {
  private AliasChanges() {}

  static ClusterState update(ClusterState before, Command.UpdateAliases update) {
    ClusterState state = IndexChanges.delete(before, update.deleted());
    Map<IndexRef, Map<String, Alias>> edited = new HashMap<>();
    Set<String> added = new HashSet<>();
    for (AliasChange change : update.changes()) {
      Alias alias = change.alias();
      if (alias == null && update.deleted().contains(change.index())) {
        continue;
      }
      IndexMetadata index = IndexChanges.require(state, change.index());
      index.checkChangeable();
      Map<String, Alias> aliases =
          edited.computeIfAbsent(change.index(), _ -> new HashMap<>(index.aliases()));
      if (alias == null) {
        aliases.remove(change.name());
      } else {
        aliases.put(change.name(), alias);
        added.add(change.name());
      }
    }
    List<IndexMetadata> changed = new ArrayList<>();
    edited.forEach(
        (ref, aliases) -> changed.add(state.requireIndex(ref.name()).withAliases(aliases)));
    ClusterState next = state.withIndices(changed);
    check(next, added);
    return next;
  }

  static ClusterState rollOver(ClusterState before, Command.Rollover rollover, long nowMillis) {
    String name = rollover.alias();
    IndexRef to = new IndexRef(rollover.to().name(), rollover.to().uuid());
    IndexMetadata current = IndexResolver.writeIndex(before, name);
    if (IndexRef.of(current).equals(to)) {
      return before;
    }
    if (!IndexRef.of(current).equals(rollover.from())) {
      throw new GannetException(
          409,
          "version_conflict_engine_exception",
          "alias [" + name + "] has meanwhile been rolled over to [" + current.name() + "]");
    }
    ClusterState state = IndexCreation.create(before, rollover.to(), nowMillis);
    if (state.requireIndex(to.name()).aliases().containsKey(name)) {
      throw GannetException.illegalArgument(
          "Rollover alias [" + name + "] must not be given to the new index by a template or body");
    }
    Alias alias = Objects.requireNonNull(current.aliases().get(name));
    Alias left = alias.isWriteIndex() ? alias.withWriteIndex(false) : null;
    List<AliasChange> changes =
        List.of(new AliasChange(rollover.from(), name, left), new AliasChange(to, name, alias));
    return update(state, new Command.UpdateAliases(List.of(), changes));
  }

  /** Refuses a state in which one of these aliases is ill-named or ambiguous. */
  static void check(ClusterState state, Collection<String> names) {
    for (String name : names) {
      Names.checkAlias(name);
      if (state.index(name) != null && state.aliases().containsKey(name)) {
        throw Names.invalidAlias(
            name, "an index or data stream exists with the same name as the alias");
      }
      List<String> writers = new ArrayList<>();
      Set<Boolean> hidden = new HashSet<>();
      for (IndexMetadata index : state.aliases().getOrDefault(name, List.of())) {
        Alias alias = Objects.requireNonNull(index.aliases().get(name));
        hidden.add(alias.isHidden());
        if (alias.isWriteIndex()) {
          writers.add(index.name());
        }
      }
      if (writers.size() > 1) {
        throw GannetException.illegalArgument(
            "alias [%s] has more than one write index [%s]"
                .formatted(name, String.join(",", writers)));
      }
      if (hidden.size() > 1) {
        throw GannetException.illegalArgument(
            "alias [" + name + "] must have the same [is_hidden] on all its indices");
      }
    }
  }
}
