package io.gannet.cluster.state;

import io.gannet.cluster.state.IndexOptions.Purpose;
import io.gannet.common.GannetException;
import io.gannet.common.Wildcards;
import io.gannet.security.Access;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Works through a list of index expressions from left to right. */
final class Expansion {
  /** An index, and the ways that the expressions reached it. */
  static final class Match {
    final IndexMetadata index;
    final List<Alias> aliases = new ArrayList<>(0);
    boolean direct;

    private Match(IndexMetadata index) {
      this.index = index;
    }
  }

  private final ClusterState state;
  private final Access access;
  private final IndexOptions options;
  private final Map<String, Match> matches = new LinkedHashMap<>();

  private Expansion(ClusterState state, Access access, IndexOptions options) {
    this.access = access;
    this.state = state;
    this.options = options;
  }

  /** The matches in order of name. */
  static Collection<Match> of(
      ClusterState state, Access access, List<String> expressions, IndexOptions options) {
    Expansion expansion = new Expansion(state, access, options);
    boolean sawPattern = false;
    for (String given : expressions.isEmpty() ? List.of("_all") : expressions) {
      String expression = given.equals("_all") ? "*" : given;
      Names.refuseDateMath(expression);
      if (sawPattern && expression.startsWith("-")) {
        expansion.exclude(expression.substring(1));
      } else if (expression.startsWith("_")) {
        throw Names.invalidIndex(expression, "must not start with '_'.");
      } else if (expression.indexOf(':') > 0) {
        throw GannetException.illegalArgument(
            "remote clusters are not supported: [" + expression + "]");
      } else if (Wildcards.isPattern(expression)) {
        sawPattern = true;
        if (!expansion.includePattern(expression) && !options.allowNoIndices()) {
          throw GannetException.indexNotFound(given);
        }
      } else {
        expansion.includeName(expression);
      }
    }
    if (expansion.matches.isEmpty() && !options.allowNoIndices()) {
      throw GannetException.indexNotFound(String.join(",", expressions));
    }
    // What one pattern finds is in order already, so this is usually one pass.
    List<Match> found = new ArrayList<>(expansion.matches.values());
    found.sort(Comparator.comparing(match -> match.index.name()));
    return found;
  }

  private void includeName(String name) {
    access.check(name);
    IndexMetadata index = state.index(name);
    if (index != null) {
      include(index, null);
      return;
    }
    List<IndexMetadata> holders = state.aliases().get(name);
    if (holders != null && options.purpose() != Purpose.CONCRETE) {
      holders.forEach(holder -> include(holder, name));
    } else if (!options.ignoreUnavailable()) {
      throw holders == null
          ? GannetException.indexNotFound(name)
          : GannetException.illegalArgument(
              "The provided expression ["
                  + name
                  + "] matches an alias, specify the corresponding concrete indices instead.");
    }
  }

  private boolean includePattern(String pattern) {
    boolean found = false;
    for (IndexMetadata index : state.indices()) {
      if (!options.expandsTo(index)) {
        continue;
      }
      if (matches(pattern, index.name(), index.settings().hidden())) {
        found |= include(index, null);
      } else if (options.purpose() != Purpose.CONCRETE) {
        for (Alias alias : index.aliases().values()) {
          found |= matches(pattern, alias.name(), alias.isHidden()) && include(index, alias.name());
        }
      }
    }
    return found;
  }

  private boolean matches(String pattern, String name, boolean hidden) {
    return Wildcards.matches(pattern, name)
        && options.reveals(pattern, name, hidden)
        && access.permits(name);
  }

  private boolean include(IndexMetadata index, @Nullable String alias) {
    if (options.purpose() == Purpose.DATA && index.isClosed()) {
      if (options.ignoreUnavailable()) {
        return false;
      }
      index.checkOpen();
    }
    Match match = matches.computeIfAbsent(index.name(), _ -> new Match(index));
    if (alias == null) {
      match.direct = true;
    } else {
      match.aliases.add(Objects.requireNonNull(index.aliases().get(alias)));
    }
    return true;
  }

  private void exclude(String pattern) {
    for (Match match : matches.values()) {
      match.aliases.removeIf(alias -> Wildcards.matches(pattern, alias.name()));
    }
    matches
        .values()
        .removeIf(
            match ->
                Wildcards.matches(pattern, match.index.name())
                    || (!match.direct && match.aliases.isEmpty()));
  }
}
