package io.gannet.reindex;

import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.common.MemoryBudget;
import io.gannet.common.Scratch;
import io.gannet.document.DocumentWriter.Item;
import io.gannet.document.DocumentWriter.Written;
import io.gannet.replication.WriteOptions;
import io.gannet.shard.store.WriteResult;
import io.gannet.task.Task;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * One job from its first page to its last, on a thread that may wait. A page is read and scripted
 * while those before it are written. A cancelled job lets its writes finish, so its counts are
 * exact.
 */
final class JobRun {
  private static final int RETRIES = 10;
  private static final Duration FIRST_BACK_OFF = Duration.ofMillis(250);
  private static final Duration LONGEST_STEP = Duration.ofMinutes(10);

  /** Writes under way. Their step holds the memory of the page that they are slices of. */
  private record Batch(List<Item> items, CompletableFuture<List<Written>> results, Task step) {}

  private final Jobs.Parts parts;
  private final Job job;
  private final Task task;
  private final Progress progress;
  private final long startMillis;
  private final WriteOptions options;
  private final Deque<Batch> underWay = new ArrayDeque<>();
  private final Set<String> written = new HashSet<>();
  private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
  private long nextWriteNanos;

  JobRun(Jobs.Parts parts, Job job, Task task, Progress progress) {
    this.parts = parts;
    this.job = job;
    this.task = task;
    this.progress = progress;
    startMillis = task.clock().epochMillis();
    WriteOptions asked = job.writes();
    options =
        new WriteOptions(
            WriteOptions.Refresh.NONE, asked.activeCopies(), asked.timeout(), asked.replication());
    task.onCancel(() -> cancelled.complete(true));
  }

  void run() {
    try (Pages pages = new Pages(parts.scrolls(), job, progress, this::step)) {
      while (pages.hasNext() && goesOn()) {
        copyPage(pages);
      }
    } finally {
      settleDownTo(0);
    }
    if (job.writes().refresh() != WriteOptions.Refresh.NONE) {
      try (Task step = step()) {
        parts.writer().refresh(written, step).join();
      }
    }
  }

  private boolean goesOn() {
    return !task.isCancelled() && progress.status() == 200 && allowance() > 0;
  }

  private long allowance() {
    return job.maxDocuments() - progress.changed();
  }

  private void copyPage(Pages pages) {
    Task step = step();
    try {
      List<BytesRef> hits = read(pages, step);
      for (int from = 0; from < hits.size() && goesOn(); ) {
        int count = (int) Math.min(hits.size() - from, allowance());
        send(prepare(hits.subList(from, from + count), step), count, step);
        from += count;
        if (job.maxDocuments() != Long.MAX_VALUE) {
          // A conflict or a no-op leaves room for another document.
          settleDownTo(0);
        }
      }
    } finally {
      if (underWay.isEmpty() || !underWay.getLast().step.equals(step)) {
        step.close();
      }
    }
  }

  private List<BytesRef> read(Pages pages, Task step) {
    // The scroll must also outlast the pause that this page may have to make.
    Duration keepAlive = job.keepAlive().plusNanos(share(job.search().source().query().size()));
    for (int attempt = 0; !task.isCancelled(); attempt++) {
      List<BytesRef> hits = pages.next(step, keepAlive, attempt < RETRIES);
      if (hits != null) {
        return hits;
      }
      // The hits of the refused page must not count against the next try.
      step.holdOnly(0);
      progress.retriedSearch();
      pause(FIRST_BACK_OFF.toNanos() << attempt);
    }
    return List.of();
  }

  private List<Item> prepare(List<BytesRef> hits, Task step) {
    List<Item> items = new ArrayList<>(hits.size());
    for (int i = 0; i < hits.size() && !task.isCancelled(); i++) {
      Item item = itemOf(Found.in(hits.get(i)), step);
      if (item != null) {
        items.add(item);
      }
    }
    return items;
  }

  /** Null if there is nothing to write, or if the job was cancelled during its script. */
  private @Nullable Item itemOf(Found found, Task step) {
    for (int attempt = 0; !task.isCancelled(); attempt++) {
      try (Scratch scratch = new Scratch(step)) {
        return new Writes(job.change(), startMillis, task::check, scratch).of(found);
      } catch (GannetException e) {
        if (!task.isCancelled() && !(MemoryBudget.mayPassLater(e) && attempt < RETRIES)) {
          throw e;
        }
      }
      pause(FIRST_BACK_OFF.toNanos() << attempt);
    }
    return null;
  }

  private void send(List<Item> items, int hits, Task step) {
    settleDownTo(job.perSecond() < 0 ? job.slices() - 1 : 0);
    long early = nextWriteNanos - task.elapsedNanos();
    if (early > 0 && goesOn()) {
      progress.throttle(early);
      pause(early);
    }
    if (goesOn()) {
      progress.batch(hits - items.size());
      nextWriteNanos = task.elapsedNanos() + share(items.size());
      underWay.add(new Batch(items, write(items), step));
    }
  }

  /** The time that the throttle allots to this many documents. */
  private long share(int documents) {
    return job.perSecond() < 0 ? 0 : (long) Math.min(documents * 1e9 / job.perSecond(), 1e18);
  }

  private CompletableFuture<List<Written>> write(List<Item> items) {
    Task step = step();
    return Futures.attempt(() -> parts.writer().write(items, options, step))
        .exceptionally(
            failure ->
                items.stream()
                    .map(item -> Written.failed(item.index(), GannetException.of(failure)))
                    .toList())
        .whenComplete((_, _) -> step.close());
  }

  private void settleDownTo(int batches) {
    while (underWay.size() > batches) {
      Batch batch = underWay.remove();
      try {
        List<Item> refused = count(batch.items, batch.results.join(), true);
        for (int attempt = 0; !refused.isEmpty(); attempt++) {
          progress.retriedBulk();
          pause(FIRST_BACK_OFF.toNanos() << attempt);
          refused = count(refused, write(refused).join(), attempt < RETRIES && !task.isCancelled());
        }
      } finally {
        batch.step.close();
      }
    }
  }

  /** Returns the items to send again: those that a node was too busy to take. */
  private List<Item> count(List<Item> items, List<Written> results, boolean mayRetry) {
    List<Item> refused = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      Written result = results.get(i);
      if (!(result.result() instanceof WriteResult.Failed(GannetException error))) {
        written.add(result.index());
      } else if (mayRetry && MemoryBudget.mayPassLater(error)) {
        refused.add(items.get(i));
        continue;
      }
      progress.count(items.get(i).write().id(), result);
    }
    return refused;
  }

  private void pause(long nanos) {
    cancelled.copy().completeOnTimeout(false, nanos, TimeUnit.NANOSECONDS).join();
  }

  /** A task for one call, which runs as the caller but is not cancelled with the job. */
  private Task step() {
    Task step = parts.tasks().unlisted(task.action(), LONGEST_STEP);
    step.setAccess(task.access());
    return step;
  }
}
