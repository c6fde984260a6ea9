package io.gannet.node;

import io.gannet.cluster.membership.Formation;
import io.gannet.cluster.membership.Seeds;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.cluster.state.Role;
import io.gannet.common.GannetException;
import io.gannet.common.Setting;
import io.gannet.common.Settings;
import io.gannet.common.Spelling;
import io.gannet.common.Units;
import io.gannet.transport.HostPort;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/** The settings that say who a node is and how it finds its cluster. */
final class MemberSettings {
  static final Setting<String> CLUSTER_NAME = Setting.string("cluster.name", "gannet");

  private static final int DEFAULT_PORT = 9300;
  private static final Setting<String> NAME = Setting.string("node.name", "");
  private static final Setting<Set<Role>> ROLES =
      Setting.of("node.roles", "master,data", MemberSettings::roles);
  private static final Setting<String> ATTRIBUTES = Setting.group("node.attr.");
  private static final Setting<String> HOST = Setting.string("transport.host", "");
  private static final Setting<Integer> PORT =
      Setting.integer("transport.port", DEFAULT_PORT, 1, 65_533);
  private static final Setting<List<String>> SEEDS = Setting.list("discovery.seed_hosts", "");
  private static final Setting<List<String>> FOUNDERS =
      Setting.list("cluster.initial_master_nodes", "");
  private static final Setting<String> RECOVER = Setting.string("cluster.unsafe_recover_from", "");

  static final List<Setting<?>> ALL =
      List.of(CLUSTER_NAME, NAME, ROLES, ATTRIBUTES, HOST, PORT, SEEDS, FOUNDERS, RECOVER);

  private MemberSettings() {}

  static NodeInfo node(Settings settings, String nodeId) {
    Map<String, String> attributes = new HashMap<>();
    settings.under(ATTRIBUTES.name()).values().forEach((k, v) -> attributes.put(k, v.asText()));
    String name = settings.get(NAME);
    return new NodeInfo(
        nodeId,
        ThreadLocalRandom.current().nextLong(),
        name.isEmpty() ? "node-" + nodeId.substring(0, 6) : name,
        settings.get(ROLES),
        attributes,
        reachableHost(settings),
        settings.get(PORT),
        settings.get(NodeSettings.HTTP_PORT));
  }

  /** With neither seeds nor founders, a node founds a cluster of its own. */
  static Formation formation(Settings settings, NodeInfo node) {
    List<HostPort> seeds = seeds(settings);
    if (seeds.isEmpty() && !node.mayVote()) {
      throw GannetException.illegalArgument(
          "a node without the master role needs [discovery.seed_hosts] to find its cluster");
    }
    List<String> founders = settings.get(FOUNDERS);
    return new Formation(
        settings.get(CLUSTER_NAME),
        new Seeds(seeds, Protection.credentials(settings) == null),
        seeds.isEmpty() && founders.isEmpty() ? List.of(node.name()) : founders,
        settings.get(RECOVER));
  }

  static List<HostPort> seeds(Settings settings) {
    return settings.get(SEEDS).stream().map(text -> HostPort.parse(text, DEFAULT_PORT)).toList();
  }

  /** The one address at which other nodes reach this one. */
  static InetAddress host(Settings settings) {
    Setting<String> setting = settings.has(HOST) ? HOST : NodeSettings.NETWORK_HOST;
    return HostPort.resolve(settings.get(setting));
  }

  private static String reachableHost(Settings settings) {
    InetAddress host = host(settings);
    if (host.isAnyLocalAddress()) {
      throw GannetException.illegalArgument(
          "other nodes cannot call ["
              + host.getHostAddress()
              + "]; set [transport.host] to one address of this machine, or to 127.0.0.1 for a lone"
              + " node");
    }
    return host.getHostAddress();
  }

  private static Set<Role> roles(String text) {
    return Units.commaList(text.equals("[]") ? "" : text).stream()
        .map(MemberSettings::role)
        .collect(Collectors.toSet());
  }

  private static Role role(String label) {
    List<String> labels = Arrays.stream(Role.values()).map(Role::label).toList();
    if (!labels.contains(label)) {
      throw GannetException.illegalArgument(
          "unknown role [%s] in [node.roles], which takes %s%s"
              .formatted(label, labels, Spelling.didYouMean(label, labels)));
    }
    return Role.values()[labels.indexOf(label)];
  }
}
