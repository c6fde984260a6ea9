package io.gannet.api.task;

import io.gannet.api.Request;
import io.gannet.api.task.NodeTasks.Selection;
import io.gannet.cluster.Cluster;
import io.gannet.cluster.routing.NodeSelector;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.security.Identity;
import io.gannet.security.Privilege;
import io.gannet.task.Task;
import io.gannet.transport.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Asks the nodes for their tasks. */
public final class ClusterTasks {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);

  private final Cluster cluster;
  private final Transport transport;

  /** The tasks of one node, or why it gave none. */
  public record Answer(NodeInfo node, List<TaskInfo> tasks, @Nullable GannetException failure) {}

  private record TaskId(String node, long id) {
    static TaskId parse(String text) {
      int colon = text.lastIndexOf(':');
      try {
        if (colon > 0) {
          return new TaskId(text.substring(0, colon), Long.parseLong(text.substring(colon + 1)));
        }
      } catch (NumberFormatException e) {
        // Refused below, like an id without a node.
      }
      throw GannetException.illegalArgument("malformed task id " + text);
    }
  }

  public ClusterTasks(Cluster cluster, Transport transport) {
    this.cluster = cluster;
    this.transport = transport;
  }

  public CompletableFuture<List<Answer>> list(Request request) {
    return select(request, false);
  }

  /** Asks the nodes that the request names. A task named by id is found, or the call fails. */
  CompletableFuture<List<Answer>> select(Request request, boolean cancel) {
    Options parameters = request.parameters();
    String named = parameters.string("task_id");
    TaskId id = named == null ? null : TaskId.parse(named);
    Identity caller = request.task().identity();
    boolean anyones = caller.holds(cancel ? Privilege.MANAGE_CLUSTER : Privilege.MONITOR_CLUSTER);
    Selection selection =
        new Selection(
            id == null ? null : id.id(),
            parameters.commaList("actions"),
            parameters.string("parent_task_id"),
            anyones ? null : caller.owner(),
            cancel,
            parameters.bool("wait_for_completion", false));
    List<String> selectors = id == null ? parameters.commaList("nodes") : List.of(id.node());
    ClusterState state = cluster.state();
    Set<String> nodeIds =
        NodeSelector.select(
            selectors.isEmpty() ? List.of("_all") : selectors, state, transport.localNodeId());
    Task calls = request.task().child(parameters.timeout("timeout", DEFAULT_TIMEOUT));
    List<CompletableFuture<Answer>> answers = new ArrayList<>();
    for (NodeInfo node : state.nodes().values()) {
      if (nodeIds.contains(node.id())) {
        answers.add(ask(node, selection, calls));
      }
    }
    return Futures.all(answers)
        .whenComplete((_, _) -> calls.close())
        .thenApply(all -> named == null ? all : requireTask(named, all));
  }

  private CompletableFuture<Answer> ask(NodeInfo node, Selection selection, Task task) {
    return transport
        .call(node.id(), NodeTasks.SELECT, selection, task)
        .thenApply(listing -> new Answer(node, listing.tasks(), null))
        .exceptionally(failure -> new Answer(node, List.of(), GannetException.of(failure)));
  }

  private static List<Answer> requireTask(String id, List<Answer> answers) {
    GannetException failure = answers.isEmpty() ? null : answers.getFirst().failure();
    if (failure != null) {
      throw failure;
    }
    if (answers.isEmpty() || answers.getFirst().tasks().isEmpty()) {
      throw GannetException.notFound(
          "task [" + id + "] isn't running and hasn't stored its results");
    }
    return answers;
  }
}
