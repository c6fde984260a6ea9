package io.gannet.reindex;

import io.gannet.cluster.Cluster;
import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.document.DocumentWriter;
import io.gannet.scroll.Scrolls;
import io.gannet.task.Report;
import io.gannet.task.Task;
import io.gannet.task.Tasks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.lucene.util.BytesRef;

/** The jobs that run on this node. Each has a task of its own, so it outlives its client. */
public final class Jobs implements AutoCloseable {
  private static final int MOST_JOBS = 256;
  private static final Duration LONGEST_JOB = Duration.ofDays(365);
  private static final int STOP_SECONDS = 5;

  private final Parts parts;
  private final Map<Task, CompletableFuture<Outcome>> running = new ConcurrentHashMap<>();

  /** What jobs work with. */
  public record Parts(Cluster cluster, Scrolls scrolls, DocumentWriter writer, Tasks tasks) {}

  /** The answer of a job that ran to its end, was cancelled, or had a write fail. */
  public record Outcome(int status, BytesRef answer) {}

  /** A job under way. Its outcome fails if its search or its script does. */
  public record Started(long taskId, CompletableFuture<Outcome> outcome) {}

  public Jobs(Parts parts) {
    this.parts = parts;
  }

  /**
   * Starts a job in the name of a request's caller.
   *
   * @param kept whether its result can still be read from its task once it has ended
   */
  public Started start(Job job, boolean kept, Task request) {
    if (running.size() >= MOST_JOBS) {
      throw GannetException.rejected(
          "this node already runs " + MOST_JOBS + " reindex and by-query jobs");
    }
    Task task = parts.tasks().start(action(job.change()), LONGEST_JOB);
    task.setAccess(request.access());
    task.setOpaqueId(request.opaqueId());
    String description = describe(job);
    task.describe(() -> description);
    Progress progress = new Progress(job, task);
    task.report(() -> new Report(counts(progress), null));
    CompletableFuture<Outcome> outcome = new CompletableFuture<>();
    running.put(task, outcome);
    Thread.ofVirtual().name(task.action()).start(() -> run(job, task, progress, kept, outcome));
    return new Started(task.id(), outcome);
  }

  private void run(
      Job job, Task task, Progress progress, boolean kept, CompletableFuture<Outcome> outcome) {
    Outcome done = null;
    GannetException failure = null;
    try {
      new JobRun(parts, job, task, progress).run();
      done = new Outcome(progress.status(), Json.write(progress::writeAnswer));
    } catch (RuntimeException | Error e) {
      failure = GannetException.of(e);
    }
    Report.End end =
        new Report.End(task.elapsedNanos(), done == null ? null : done.answer, failure);
    Report last = new Report(counts(progress), end);
    task.report(() -> last);
    if (kept) {
      parts.tasks().keep(task);
    }
    task.close();
    running.remove(task);
    if (failure == null) {
      outcome.complete(done);
    } else {
      outcome.completeExceptionally(failure);
    }
  }

  private static BytesRef counts(Progress progress) {
    return Json.write(out -> progress.writeCounts(out.object()).end());
  }

  private static String action(Change change) {
    return switch (change) {
      case Change.Delete _ -> "indices:data/write/delete/byquery";
      case Change.Update _ -> "indices:data/write/update/byquery";
      case Change.Copy _ -> "indices:data/write/reindex";
    };
  }

  private static String describe(Job job) {
    List<String> indices = job.search().scope().indices();
    return switch (job.change()) {
      case Change.Delete _ -> "delete-by-query " + indices;
      case Change.Update _ -> "update-by-query " + indices;
      case Change.Copy copy -> "reindex from " + indices + " to [" + copy.index() + "]";
    };
  }

  /** Cancels every job, and gives each a moment to say so to its client. */
  @Override
  public void close() {
    running.keySet().forEach(task -> task.cancel("the node is stopping"));
    Futures.all(List.copyOf(running.values()))
        .orTimeout(STOP_SECONDS, TimeUnit.SECONDS)
        .exceptionally(_ -> List.of())
        .join();
  }
}
