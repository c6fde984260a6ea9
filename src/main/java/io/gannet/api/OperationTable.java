package io.gannet.api;

import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.common.Pool;
import io.gannet.common.Pools;
import io.gannet.common.Spelling;
import io.gannet.security.Identity;
import io.gannet.security.Privilege;
import io.gannet.task.Task;
import io.gannet.task.Tasks;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Every operation, and the checks that a request passes whichever door it came through. */
public final class OperationTable {
  private static final System.Logger LOG = System.getLogger(OperationTable.class.getName());

  /** These shape how an answer is sent or shown, never what it says. */
  private static final Set<String> COMMON_PARAMETERS =
      Set.of("pretty", "filter_path", "human", "error_trace", "source", "source_content_type");

  private final List<Operation> operations;
  private final Tasks tasks;
  private final Pools pools;
  private final SignIn signIn;

  private final Observer observer;

  /** Told of each request as its answer is ready. It must not block. */
  public interface Observer {
    void answered(Operation operation, Task task, int status);
  }

  /** Finds who an {@code Authorization} header stands for, or fails with a 401. */
  public interface SignIn {
    CompletableFuture<Identity> authenticate(@Nullable String authorization);
  }

  public OperationTable(
      List<Operation> operations, Tasks tasks, Pools pools, SignIn signIn, Observer observer) {
    this.observer = observer;
    this.signIn = signIn;
    this.operations = List.copyOf(operations);
    this.tasks = tasks;
    this.pools = pools;
  }

  public List<Operation> operations() {
    return operations;
  }

  /** Refuses a parameter that the operation would not honour. */
  public static void checkParameters(
      Operation operation, List<String> names, Options values, String path) {
    for (String name : names) {
      if (!operation.parameters().contains(name)
          && !COMMON_PARAMETERS.contains(name)
          && !(name.equals("format") && "json".equals(values.string(name)))) {
        List<String> known = new ArrayList<>(operation.parameters());
        known.addAll(COMMON_PARAMETERS);
        throw GannetException.illegalArgument(
            "request [%s] contains unrecognized parameter: [%s]%s"
                .formatted(path, name, Spelling.didYouMean(name, known)));
      }
    }
  }

  public CompletableFuture<Identity> authenticate(@Nullable String authorization) {
    return signIn.authenticate(authorization);
  }

  /**
   * The task of one request. The door sets its identity, and closes it once the answer has left.
   */
  public Task start(Operation operation) {
    Task task = tasks.start(operation.name(), operation.deadline());
    task.setAccess(Identity.NOBODY.to(operation.privilege()));
    return task;
  }

  /**
   * Runs an operation. The future never fails: a failure becomes its error response.
   *
   * @param heavy whether reading the request is too much work for the calling thread
   */
  public CompletableFuture<Response> run(
      Operation operation, Task task, boolean heavy, Supplier<Request> request) {
    Callable<CompletableFuture<Response>> call = () -> call(operation, request.get());
    Pool pool = operation.privilege() == Privilege.WRITE ? pools.write() : pools.search();
    return (heavy ? pool.submit(call).thenCompose(Function.identity()) : Futures.attempt(call))
        .handle(
            (answer, failure) -> {
              Response response = failure == null ? answer : answerTo(failure);
              observer.answered(operation, task, response.status());
              return response;
            });
  }

  /** Reworks a finished answer off the event loop. It is never refused: the work was done. */
  public CompletableFuture<Response> offload(Callable<Response> work) {
    return Futures.call(pools.get(), work).exceptionally(OperationTable::answerTo);
  }

  public static Response answerTo(Throwable failure) {
    GannetException known = GannetException.of(failure);
    if (known.status() == 500) {
      LOG.log(Level.WARNING, "a request failed", known);
    }
    return Response.error(known);
  }

  private static CompletableFuture<Response> call(Operation operation, Request request) {
    // Names are checked against the same access wherever they are resolved.
    if (!request.task().identity().holds(operation.privilege())) {
      throw request.task().access().refusal("action [" + operation.name() + "]");
    }
    if (!operation.takesBody() && request.body().length > 0 && !isEmpty(request)) {
      throw GannetException.illegalArgument(
          "request [" + operation.name() + "] does not support having a body");
    }
    return operation.handler().handle(request);
  }

  private static boolean isEmpty(Request request) {
    return !request.json().isValueNode() && request.json().isEmpty();
  }
}
