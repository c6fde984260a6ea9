package io.gannet.transport;

import io.gannet.common.Futures;
import io.gannet.task.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Calls between the nodes of a cluster. Safe to use from any thread. */
public interface Transport {
  /** Answers one action. It runs on an event loop or the caller's thread, so it must not block. */
  @FunctionalInterface
  interface Handler<Q, R> {
    CompletableFuture<R> handle(Q request, Task task);
  }

  String localNodeId();

  /**
   * Calls a node of the current cluster state. The task's deadline and cancellation reach the
   * handler, and calls of one action to one node arrive in the order they were made. A call to this
   * node hands over the request itself.
   *
   * <p>The future may complete on an event loop. It fails with the handler's error, the task's, or
   * a {@link CallFailure} when the node cannot be reached.
   */
  <Q, R> CompletableFuture<R> call(String nodeId, Action<Q, R> action, Q request, Task task);

  /** Calls several nodes. The replies are by node id, less those that fail or take five seconds. */
  default <Q, R> CompletableFuture<Map<String, R>> askEach(
      Collection<String> nodeIds, Action<Q, R> action, Q request, Task task) {
    Map<String, R> replies = new ConcurrentHashMap<>();
    return task.within(
        Duration.ofSeconds(5),
        brief -> {
          List<CompletableFuture<Void>> calls = new ArrayList<>();
          for (String id : nodeIds) {
            calls.add(call(id, action, request, brief).thenAccept(reply -> replies.put(id, reply)));
          }
          return Futures.all(calls).handle((_, _) -> replies);
        });
  }

  /**
   * Sets the one handler of an action. Called from a verticle's {@code start}, it makes that
   * verticle the consumer of the action's bus address.
   */
  <Q, R> void serve(Action<Q, R> action, Handler<Q, R> handler);
}
