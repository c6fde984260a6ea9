package io.gannet.cluster;

import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Command;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.task.Task;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** This node's view of the committed cluster state, and the way to change it. */
public interface Cluster {
  /** Told of each new state in order, on one thread. Several commits may arrive as one change. */
  @FunctionalInterface
  interface Listener {
    /** Runs before any waiter sees the change complete, so it must hand slow work to a pool. */
    void changed(ClusterState previous, ClusterState current);
  }

  /**
   * The newest state known here. It is empty until this process has joined, so no state from before
   * a restart is ever seen. It may be stale while {@link #leader} is null.
   */
  ClusterState state();

  NodeInfo localNode();

  /** The leader, or null while this node has none, is cut off from it or is not a member. */
  @Nullable NodeInfo leader();

  /**
   * Whether a leader has confirmed this node's state in the last few seconds. Unlike {@link
   * #leader}, it stays true through an election.
   */
  boolean inContact();

  /** The ids of the nodes that vote, as the leader last told them. */
  Set<String> voters();

  /**
   * Commits a command, at most once, waiting out a change of leader. Completes once it is applied
   * here. Fails with the state machine's refusal, or with a 503 when no leader confirmed it in
   * time.
   */
  CompletableFuture<ClusterState> submit(Command command, Task task);

  /**
   * Completes with the first state that passes the test, which is tried now, after each change and
   * whenever {@link #leader} changes. Fails when the task ends.
   */
  CompletableFuture<ClusterState> await(Predicate<ClusterState> test, Task task);

  /**
   * Completes with a state that holds everything committed before this call, at the cost of a round
   * trip to the leader. Fails with a 503 when no leader answers in time.
   */
  CompletableFuture<ClusterState> latest(Task task);

  /** Adds a listener. Add it before the node starts, and it sees the first state too. */
  void onChange(Listener listener);

  /** A client's timeout, made long enough for a round trip to the leader. */
  static Duration leaderWait(Duration timeout) {
    Duration shortest = Duration.ofSeconds(2);
    return timeout.compareTo(shortest) < 0 ? shortest : timeout;
  }
}
