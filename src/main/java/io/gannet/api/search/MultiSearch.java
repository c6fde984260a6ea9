package io.gannet.api.search;

import io.gannet.api.OperationTable;
import io.gannet.api.Response;
import io.gannet.common.Futures;
import io.gannet.common.JsonOut;
import io.gannet.common.MemoryBudget;
import io.gannet.search.SearchRequest;
import io.gannet.search.SearchResult.Style;
import io.gannet.task.Task;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.lucene.util.BytesRef;

/** Runs the searches of one {@code _msearch}, a few at a time, and answers them in order. */
final class MultiSearch {
  private static final String PURPOSE = "the responses of a multi-search";

  private final Searches searches;
  private final List<SearchRequest> requests;
  private final Style style;
  private final Task task;
  private final BytesRef[] answers;
  private final AtomicInteger next = new AtomicInteger();
  private final AtomicInteger unanswered;
  private final CompletableFuture<Response> response = new CompletableFuture<>();

  MultiSearch(Searches searches, List<SearchRequest> requests, Style style, Task task) {
    this.searches = searches;
    this.requests = requests;
    this.style = style;
    this.task = task;
    answers = new BytesRef[requests.size()];
    unanswered = new AtomicInteger(answers.length);
  }

  CompletableFuture<Response> run(int concurrency) {
    for (int lane = 0; lane < Math.min(concurrency, answers.length); lane++) {
      takeSearches();
    }
    return response;
  }

  /** A loop, so that a long run of searches that fail at once does not deepen the stack. */
  private void takeSearches() {
    for (int item; !response.isDone() && (item = next.getAndIncrement()) < answers.length; ) {
      CompletableFuture<?> answered = search(item);
      if (!answered.isDone()) {
        var _ = answered.thenRun(this::takeSearches);
        return;
      }
    }
  }

  private CompletableFuture<?> search(int item) {
    // Its own task gives each search its own clock for took and timeout.
    Task own = task.child(task.remaining());
    return Futures.attempt(() -> searches.run(requests.get(item), style, own))
        .handle(
            (out, failure) -> {
              own.close();
              keep(
                  item,
                  out != null
                      ? out.field("status", 200).end().finish()
                      : OperationTable.answerTo(failure).body());
              return true;
            })
        .exceptionally(response::completeExceptionally);
  }

  private void keep(int item, BytesRef answer) {
    task.check();
    task.charge(MemoryBudget.arrayBytes(answer.bytes.length), PURPOSE);
    answers[item] = answer;
    if (unanswered.decrementAndGet() > 0) {
      return;
    }
    long size = 64;
    for (BytesRef each : answers) {
      size += each.length + 1;
    }
    JsonOut out =
        new JsonOut(size, task, PURPOSE).object().field("took", task.elapsedNanos() / 1_000_000);
    out.array("responses");
    for (BytesRef each : answers) {
      out.raw(each);
    }
    response.complete(Searches.answer(out.end()));
  }
}
