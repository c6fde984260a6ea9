package io.gannet.reindex;

import io.gannet.common.GannetException;
import io.gannet.common.MemoryBudget;
import io.gannet.scroll.Scrolls;
import io.gannet.task.Task;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** A job's scroll. It gives every document that the search counted, or fails. */
final class Pages implements AutoCloseable {
  private final Scrolls scrolls;
  private final Job job;
  private final Progress progress;
  private final Supplier<Task> steps;
  private @Nullable String scrollId;
  private long unread = 1;

  Pages(Scrolls scrolls, Job job, Progress progress, Supplier<Task> steps) {
    this.scrolls = scrolls;
    this.job = job;
    this.progress = progress;
    this.steps = steps;
  }

  boolean hasNext() {
    return unread > 0;
  }

  /** Waits for the next hits, whose memory is charged to the step. Null if a node is too busy. */
  @Nullable List<BytesRef> next(Task step, Duration keepAlive, boolean mayRetry) {
    Scrolls.Page page;
    try {
      page =
          (scrollId == null
                  ? scrolls.open(job.search(), keepAlive, step)
                  : scrolls.next(scrollId, keepAlive, step))
              .join();
    } catch (CompletionException | GannetException e) {
      if (mayRetry && MemoryBudget.mayPassLater(GannetException.of(e))) {
        return null;
      }
      throw e;
    }
    if (scrollId == null) {
      unread = page.result().totals().hits();
      progress.expect(unread);
    }
    scrollId = page.nextId();
    List<BytesRef> hits = page.result().page().hits();
    if (page.result().timedOut()) {
      throw new GannetException(408, Task.TIMED_OUT, "the search passed its [search_timeout]");
    } else if (hits.isEmpty() && unread > 0) {
      throw new GannetException(
          503, "search_phase_execution_exception", "the scroll ended " + unread + " hits short");
    }
    unread -= hits.size();
    return hits;
  }

  /** If this fails, the scroll expires. */
  @Override
  public void close() {
    if (scrollId != null) {
      try (Task step = steps.get()) {
        scrolls.clear(List.of(scrollId), step).exceptionally(_ -> 0).join();
      }
    }
  }
}
