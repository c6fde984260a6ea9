package io.gannet.api.cluster;

import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.cluster.Cluster;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Command;
import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.common.Pool;
import io.gannet.security.Privilege;
import io.gannet.task.Task;
import io.gannet.transport.Action;
import io.gannet.transport.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;

/** What every operation on metadata does: read a current state, or commit and spread a change. */
public final class Admin {
  /** Answers from a state that holds every change acknowledged before the request. It may block. */
  public interface Handler {
    CompletableFuture<Response> handle(Request request, ClusterState state);
  }

  private record Version(long number) {}

  private static final Action<Version, Void> AWAIT_VERSION =
      new Action<>("cluster.await_version", Version.class, Void.class);
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);

  private final Cluster cluster;
  private final Transport transport;
  private final Pool pool;
  private final String clusterName;

  public Admin(Cluster cluster, Transport transport, Pool pool, String clusterName) {
    this.cluster = cluster;
    this.transport = transport;
    this.pool = pool;
    this.clusterName = clusterName;
    transport.serve(
        AWAIT_VERSION,
        (version, task) ->
            cluster.await(state -> state.version() >= version.number(), task).thenAccept(_ -> {}));
  }

  public Cluster cluster() {
    return cluster;
  }

  public String clusterName() {
    return clusterName;
  }

  /** An operation that only reads. With {@code local}, it does not ask the leader first. */
  public Operation reading(String name, Privilege privilege, Handler handler) {
    return operation(name, privilege, handler).taking("local");
  }

  /** An operation that commits a change, and waits up to {@code timeout} for its effects. */
  public Operation changing(String name, Privilege privilege, Handler handler) {
    return operation(name, privilege, handler).taking("timeout");
  }

  /** Commits a command, and answers whether every node came to know of it in time. */
  public CompletableFuture<Response> acknowledge(Request request, Command command) {
    return commit(request, command)
        .thenCompose(state -> spread(request, state))
        .thenApply(known -> Response.ok(out -> out.object().field("acknowledged", known).end()));
  }

  public CompletableFuture<ClusterState> commit(Request request, Command command) {
    NewNames.check(command, request.task().identity());
    return request.task().within(leaderTimeout(request), task -> cluster.submit(command, task));
  }

  /** True once every node has this state or has left; false if the timeout comes first. */
  public CompletableFuture<Boolean> spread(Request request, ClusterState state) {
    return request
        .task()
        .within(
            timeout(request),
            task -> {
              List<CompletableFuture<Void>> replies = new ArrayList<>();
              for (String nodeId : state.nodes().keySet()) {
                if (!nodeId.equals(transport.localNodeId())) {
                  replies.add(
                      transport
                          .call(nodeId, AWAIT_VERSION, new Version(state.version()), task)
                          .exceptionallyCompose(_ -> departure(nodeId, state, task)));
                }
              }
              return Futures.all(replies).handle((_, failure) -> failure == null);
            });
  }

  /** The first state that passes the test, or the one that is current at the timeout. */
  public CompletableFuture<ClusterState> awaitOrTimeOut(
      Request request, Predicate<ClusterState> test) {
    return request
        .task()
        .within(timeout(request), task -> cluster.await(test, task))
        .exceptionally(
            failure -> {
              GannetException known = GannetException.of(failure);
              if (!known.is(Task.TIMED_OUT)) {
                throw known;
              }
              return cluster.state();
            });
  }

  /** Continues on the management threads, which no search or write can hold up. */
  public <T, R> CompletableFuture<R> then(CompletableFuture<T> step, Function<T, R> next) {
    return step.thenApplyAsync(next, pool);
  }

  private Operation operation(String name, Privilege privilege, Handler handler) {
    return Operation.of(
            name,
            privilege,
            request ->
                current(request)
                    .thenCompose(state -> pool.submit(() -> handler.handle(request, state)))
                    .thenCompose(Function.identity()))
        .taking("master_timeout");
  }

  private CompletableFuture<ClusterState> current(Request request) {
    return request.parameters().bool("local", false)
        ? CompletableFuture.completedFuture(cluster.state())
        : request.task().within(leaderTimeout(request), cluster::latest);
  }

  private CompletableFuture<Void> departure(String nodeId, ClusterState from, Task task) {
    return cluster
        .await(state -> state.session(nodeId) != from.session(nodeId), task)
        .thenAccept(_ -> {});
  }

  private static Duration timeout(Request request) {
    return request.parameters().timeout("timeout", DEFAULT_TIMEOUT);
  }

  /** {@code timeout} stands in for {@code master_timeout}. */
  private static Duration leaderTimeout(Request request) {
    return Cluster.leaderWait(request.parameters().timeout("master_timeout", timeout(request)));
  }
}
