package io.gannet.cluster.state;

import io.gannet.transport.HostPort;
import java.util.Map;
import java.util.Set;

/**
 * One run of one node.
 *
 * @param id random, and kept in the data folder: a node that returns empty has a new one
 * @param incarnation differs at every start of the process
 */
public record NodeInfo(
    String id,
    long incarnation,
    String name,
    Set<Role> roles,
    Map<String, String> attributes,
    String host,
    int transportPort,
    int httpPort) {

  public NodeInfo {
    roles = Set.copyOf(roles);
    attributes = Map.copyOf(attributes);
  }

  public boolean holdsData() {
    return roles.contains(Role.DATA);
  }

  public boolean mayVote() {
    return roles.contains(Role.MASTER);
  }

  public String transportAddress() {
    return new HostPort(host, transportPort).toString();
  }

  public String httpAddress() {
    return new HostPort(host, httpPort).toString();
  }
}
