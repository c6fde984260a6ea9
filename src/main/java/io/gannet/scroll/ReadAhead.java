package io.gannet.scroll;

import io.gannet.common.Clock;
import io.gannet.common.Futures;
import io.gannet.common.MemoryBudget;
import io.gannet.search.SearchResult;
import io.gannet.security.Identity;
import io.gannet.task.Task;
import io.gannet.task.Tasks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Prepares an export's next page while its client takes the last one. That starts once the client
 * has asked this node for two pages in a row. A prepared page is given out at most once, and losing
 * it loses only time.
 */
final class ReadAhead {
  /** Smaller pages are a person's, who may not turn to the next. */
  private static final int FEWEST_HITS = 100;

  private static final long LARGEST_PAGE_BYTES = 4 << 20;
  private static final int MOST_EXPECTED = 64;
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /** Nothing tells this node that a client has left, so work that nobody waits for ends soon. */
  private static final Duration HEAD_START = Duration.ofMillis(500);

  /** The request for one page. */
  interface Step {
    Cursor cursor();

    /** Steps of one cursor give the same page if this is equal. */
    Object identity();

    CompletableFuture<SearchResult> run(Task task);

    /** What a client that exports asks for next, if that can be known. */
    @Nullable Step after(SearchResult page);
  }

  private record Key(Identity caller, String cursorId, Object step) {
    static Key of(Step step, Task task) {
      return new Key(task.identity(), step.cursor().id(), step.identity());
    }
  }

  /** Without a page, this only notes what the client would ask for. */
  private record Expected(
      Task task, @Nullable CompletableFuture<SearchResult> page, Clock.Timer expiry) {}

  private final Tasks tasks;
  private final Map<Key, Expected> expected = new ConcurrentHashMap<>();

  ReadAhead(Tasks tasks) {
    this.tasks = tasks;
    // Only finished pages: an unfinished one may be the very task that is asking for room.
    tasks
        .budget()
        .reclaimFrom(
            _ ->
                expected.forEach(
                    (key, each) -> {
                      if (each.page != null && each.page.isDone()) {
                        drop(key);
                      }
                    }));
  }

  CompletableFuture<SearchResult> page(Step step, Task task) {
    Expected early = expected.remove(Key.of(step, task));
    return (early == null ? step.run(task) : claim(early, step, task))
        .thenApply(
            page -> {
              Step next = isWorthFollowing(page) ? step.after(page) : null;
              if (next != null) {
                expect(next, early != null, task);
              }
              return page;
            });
  }

  /** Frees what was prepared for these cursors of an owner, or for all if there are no ids. */
  void forget(List<String> cursorIds, String owner) {
    for (Key key : expected.keySet()) {
      if (key.caller.owner().equals(owner)
          && (cursorIds.isEmpty() || cursorIds.contains(key.cursorId))) {
        drop(key);
      }
    }
  }

  private static CompletableFuture<SearchResult> claim(Expected early, Step step, Task task) {
    early.expiry.cancel();
    if (early.page == null) {
      return step.run(task);
    }
    task.onCancel(() -> early.task.cancel("its request was cancelled"));
    return early
        .page
        .handle(
            (page, failure) -> {
              early.task.close();
              if (failure != null || !isWhole(page)) {
                // The cause may have passed since, and if not, the client is told of it now.
                return step.run(task);
              }
              task.charge(page.page().bytes(), "fetched hits");
              return CompletableFuture.completedFuture(page);
            })
        .thenCompose(Function.identity());
  }

  private void expect(Step next, boolean prepare, Task request) {
    MemoryBudget budget = tasks.budget();
    if (expected.size() >= MOST_EXPECTED || budget.used() > budget.limit() / 2) {
      return;
    }
    Task task = tasks.unlisted(request.action(), request.remaining());
    task.setAccess(request.access());
    Key key = Key.of(next, request);
    Expected made =
        new Expected(
            task,
            prepare ? Futures.attempt(() -> next.run(task)) : null,
            tasks.clock().schedule(PATIENCE, () -> drop(key)));
    end(expected.put(key, made));
    if (made.page != null) {
      Clock.Timer slow =
          tasks
              .clock()
              .schedule(
                  HEAD_START,
                  () -> {
                    if (expected.remove(key, made)) {
                      end(made);
                    }
                  });
      var _ = made.page.whenComplete((_, _) -> slow.cancel());
    }
  }

  private void drop(Key key) {
    end(expected.remove(key));
  }

  private static void end(@Nullable Expected unwanted) {
    if (unwanted != null) {
      unwanted.expiry.cancel();
      unwanted.task.cancel("nobody asked for this page");
      unwanted.task.close();
    }
  }

  private static boolean isWorthFollowing(SearchResult page) {
    int size = page.source().query().size();
    return size >= FEWEST_HITS
        && page.page().hits().size() >= size
        && page.source().timeoutMillis() < 0
        && page.page().bytes() <= LARGEST_PAGE_BYTES;
  }

  private static boolean isWhole(SearchResult page) {
    return page.shards().failures().isEmpty() && !page.timedOut();
  }
}
