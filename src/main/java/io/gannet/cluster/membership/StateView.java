package io.gannet.cluster.membership;

import io.gannet.cluster.Cluster;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.common.Clock;
import io.gannet.common.GannetException;
import io.gannet.task.Task;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The state as the rest of the node sees it. Listeners run on a thread of their own, so that a slow
 * one cannot get this node evicted.
 */
final class StateView {
  private static final System.Logger LOG = System.getLogger(StateView.class.getName());

  /** Long enough to span an election after a frozen leader. */
  private static final long CONTACT_NANOS = Duration.ofSeconds(5).toNanos();

  /**
   * @param askedNanos when the leader was asked: its answer may have waited out a freeze of ours
   */
  private record Standing(@Nullable NodeInfo leader, Set<String> voters, long askedNanos) {}

  private record Waiter(Predicate<ClusterState> test, CompletableFuture<ClusterState> result) {
    void offer(ClusterState state) {
      try {
        if (test.test(state)) {
          result.complete(state);
        }
      } catch (RuntimeException failure) {
        result.completeExceptionally(failure);
      }
    }
  }

  private final String localNodeId;
  private final Clock clock;
  private final Executor thread;
  private final List<Cluster.Listener> listeners = new CopyOnWriteArrayList<>();
  private final Set<Waiter> waiters = ConcurrentHashMap.newKeySet();
  private volatile ClusterState state = ClusterState.EMPTY;

  /** The newest state that every listener has seen. */
  private volatile ClusterState settled = ClusterState.EMPTY;

  private volatile Standing standing;
  private volatile boolean closed;

  StateView(String localNodeId, Clock clock, Executor thread) {
    this.localNodeId = localNodeId;
    this.clock = clock;
    this.thread = thread;
    standing = new Standing(null, Set.of(), clock.nanos() - CONTACT_NANOS);
  }

  ClusterState state() {
    return state;
  }

  @Nullable NodeInfo leader() {
    return inContact() ? standing.leader : null;
  }

  Set<String> voters() {
    return standing.voters;
  }

  boolean inContact() {
    Standing now = standing;
    // Nothing can change without the only voter, however long it has slept.
    return (now.voters.size() == 1 && now.voters.contains(localNodeId))
        || clock.nanos() - now.askedNanos < CONTACT_NANOS;
  }

  void onChange(Cluster.Listener listener) {
    listeners.add(listener);
  }

  void publish(ClusterState next, String leaderId, Set<String> voters, long askedNanos) {
    thread.execute(
        () -> {
          ClusterState previous = state;
          Standing before = standing;
          boolean wasInContact = inContact();
          boolean changed = next.version() != previous.version();
          state = changed ? next : previous;
          boolean member = next.node(localNodeId) != null;
          standing = new Standing(member ? next.node(leaderId) : null, voters, askedNanos);
          if (changed) {
            listeners.forEach(listener -> tell(listener, previous, next));
            settled = next;
          }
          if (changed
              || !wasInContact
              || !Objects.equals(before.leader, standing.leader)
              || !before.voters.equals(voters)) {
            waiters.forEach(waiter -> waiter.offer(settled));
          }
        });
  }

  void leaderLost() {
    thread.execute(
        () -> {
          Standing before = standing;
          standing = new Standing(null, before.voters, before.askedNanos);
          waiters.forEach(waiter -> waiter.offer(settled));
        });
  }

  private static void tell(Cluster.Listener listener, ClusterState previous, ClusterState next) {
    try {
      listener.changed(previous, next);
    } catch (RuntimeException e) {
      LOG.log(Level.ERROR, "a listener failed on cluster state " + next.version(), e);
    }
  }

  CompletableFuture<ClusterState> await(Predicate<ClusterState> test, Task task) {
    CompletableFuture<ClusterState> result = new CompletableFuture<>();
    Waiter waiter = new Waiter(test, result);
    waiter.offer(settled);
    if (result.isDone()) {
      return result;
    }
    waiters.add(waiter);
    Runnable giveUp =
        () ->
            result.completeExceptionally(
                Objects.requireNonNullElseGet(task.failure(), task::timedOut));
    Clock.Timer deadline = clock.schedule(task.remaining(), giveUp);
    Task.Subscription cancellation = task.onCancel(giveUp);
    var _ =
        result.whenComplete(
            (_, _) -> {
              waiters.remove(waiter);
              deadline.cancel();
              cancellation.remove();
            });
    // A change, or the node's end, may have passed before the waiter was listed.
    waiter.offer(settled);
    if (closed) {
      close();
    }
    return result;
  }

  void close() {
    closed = true;
    GannetException stopping = GannetException.stopping();
    waiters.forEach(waiter -> waiter.result.completeExceptionally(stopping));
  }
}
