package io.gannet.security;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.common.Wildcards;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Privileges on the cluster, and for each privilege on indices the patterns that it covers. */
public record Role(Set<Privilege> cluster, Map<Privilege, List<String>> indices) {
  private static final Map<String, List<Privilege>> CLUSTER_NAMES =
      Map.of(
          "monitor", List.of(Privilege.MONITOR_CLUSTER),
          "manage", List.of(Privilege.MONITOR_CLUSTER, Privilege.MANAGE_CLUSTER),
          "manage_security", List.of(Privilege.MANAGE_SECURITY),
          "all",
              List.of(
                  Privilege.MONITOR_CLUSTER, Privilege.MANAGE_CLUSTER, Privilege.MANAGE_SECURITY));
  private static final Map<String, List<Privilege>> INDEX_NAMES =
      Map.of(
          "view_index_metadata", List.of(Privilege.VIEW),
          "monitor", List.of(Privilege.VIEW),
          "read", List.of(Privilege.VIEW, Privilege.READ),
          "write", List.of(Privilege.VIEW, Privilege.WRITE),
          "manage", List.of(Privilege.VIEW, Privilege.MANAGE),
          "all", List.of(Privilege.VIEW, Privilege.READ, Privilege.WRITE, Privilege.MANAGE));

  public static final String SUPERUSER_JSON =
      "{\"cluster\":[\"all\"],\"indices\":[{\"names\":[\"*\"],\"privileges\":[\"all\"]}]}";

  /** All that any of the descriptors grants. What a role cannot enforce is refused by name. */
  public static Role parse(Iterable<JsonNode> descriptors) {
    Role role = new Role(EnumSet.of(Privilege.SIGNED_IN), new EnumMap<>(Privilege.class));
    for (JsonNode descriptor : descriptors) {
      Options options = Options.of(descriptor, "role");
      options.strings("cluster").forEach(name -> role.cluster.addAll(named(name, CLUSTER_NAMES)));
      options.list("indices").forEach(grant -> role.addIndices(Options.of(grant, "indices")));
      options.object("metadata");
      options.string("description");
      options.finish();
    }
    return role;
  }

  boolean holds(Privilege privilege) {
    return privilege == Privilege.NONE
        || cluster.contains(privilege)
        || indices.containsKey(privilege);
  }

  boolean holds(Privilege privilege, String index) {
    return Wildcards.matchesAny(indices.getOrDefault(privilege, List.of()), index);
  }

  private void addIndices(Options grant) {
    List<String> patterns = grant.strings("names");
    List<String> privileges = grant.strings("privileges");
    if (grant.bool("allow_restricted_indices", false)) {
      throw grant.error(
          "[allow_restricted_indices] is not supported: no role opens a system index");
    }
    grant.finish();
    if (patterns.isEmpty()
        || privileges.isEmpty()
        || patterns.stream().anyMatch(name -> name.startsWith("/") || name.contains("?"))) {
      throw grant.error("needs [privileges], and [names] whose only wildcard is [*]");
    }
    for (String name : privileges) {
      named(name, INDEX_NAMES)
          .forEach(each -> indices.computeIfAbsent(each, _ -> new ArrayList<>()).addAll(patterns));
    }
  }

  private static List<Privilege> named(String name, Map<String, List<Privilege>> known) {
    List<Privilege> privileges = known.get(name);
    if (privileges == null) {
      throw GannetException.illegalArgument(
          "unknown privilege [" + name + "]; there are " + new TreeSet<>(known.keySet()));
    }
    return privileges;
  }
}
