package io.gannet.cluster.membership;

import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.NodeInfo;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Logs a line whenever the leader, the nodes or the voters have changed. */
final class ChangeLog {
  private static final System.Logger LOG = System.getLogger(ChangeLog.class.getName());

  private @Nullable NodeInfo lastLeader;
  private Set<String> lastNodes = Set.of();
  private Set<String> lastVoters = Set.of();

  void note(ClusterState state, @Nullable NodeInfo leader, Set<String> voters) {
    Set<String> nodes = state.nodes().keySet();
    if (Objects.equals(leader, lastLeader)
        && nodes.equals(lastNodes)
        && voters.equals(lastVoters)) {
      return;
    }
    if (leader != null) {
      LOG.log(
          Level.INFO,
          "master [%s], nodes %s, voters %s"
              .formatted(leader.name(), names(nodes, state), names(voters, state)));
    } else if (lastLeader != null) {
      LOG.log(Level.WARNING, "lost the master [" + lastLeader.name() + "]");
    }
    lastLeader = leader;
    lastNodes = nodes;
    lastVoters = voters;
  }

  /** A node that is away goes by its id. */
  private static List<String> names(Set<String> nodeIds, ClusterState state) {
    return nodeIds.stream()
        .map(id -> Optional.ofNullable(state.node(id)).map(NodeInfo::name).orElse(id))
        .sorted()
        .toList();
  }
}
