package io.gannet.cluster.state;

import io.gannet.common.GannetException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Small named texts that the cluster keeps for other packages to interpret. */
public record Entries(Map<Kind, SortedMap<String, String>> byKind) {
  static final Entries NONE = new Entries(Map.of());

  /** Every node holds them all in memory. */
  private static final int MOST_OF_A_KIND = 10_000;

  private static final int LONGEST = 65_535;

  /** The names are stored, so they cannot change. */
  public enum Kind {
    SCRIPT,
    USER,
    ROLE,
    API_KEY
  }

  /** A new value, or null to remove the entry. */
  record Change(Kind kind, String name, @Nullable String value) {}

  public SortedMap<String, String> of(Kind kind) {
    return byKind.getOrDefault(kind, Collections.emptySortedMap());
  }

  Entries put(Command.PutEntry put) {
    String old = of(put.kind()).get(put.name());
    if (!Objects.equals(old, put.expected())) {
      throw new GannetException(
          409,
          "version_conflict_engine_exception",
          "[" + put.name() + "] was changed meanwhile; try again");
    } else if (put.value() != null
        && (put.value().length() > LONGEST
            || (old == null && of(put.kind()).size() >= MOST_OF_A_KIND))) {
      throw GannetException.illegalArgument(
          "cannot store [%s]: the limits are %s of a kind and %s characters each"
              .formatted(put.name(), MOST_OF_A_KIND, LONGEST));
    }
    return with(List.of(new Change(put.kind(), put.name(), put.value())));
  }

  Entries with(List<Change> changes) {
    Map<Kind, SortedMap<String, String>> next = new EnumMap<>(Kind.class);
    for (Kind kind : Kind.values()) {
      SortedMap<String, String> entries = new TreeMap<>(of(kind));
      changes.stream()
          .filter(change -> change.kind() == kind)
          .forEach(change -> entries.compute(change.name(), (_, _) -> change.value()));
      next.put(kind, Collections.unmodifiableSortedMap(entries));
    }
    return new Entries(next);
  }

  List<Change> since(Entries before) {
    List<Change> changes = new ArrayList<>();
    for (Kind kind : Kind.values()) {
      SortedMap<String, String> either = new TreeMap<>(before.of(kind));
      either.putAll(of(kind));
      for (String name : either.keySet()) {
        if (!Objects.equals(of(kind).get(name), before.of(kind).get(name))) {
          changes.add(new Change(kind, name, of(kind).get(name)));
        }
      }
    }
    return changes;
  }
}
