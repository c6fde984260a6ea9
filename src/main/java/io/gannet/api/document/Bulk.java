package io.gannet.api.document;

import io.gannet.api.Response;
import io.gannet.api.document.BulkParser.Entry;
import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.JsonOut;
import io.gannet.document.DocumentWriter;
import io.gannet.document.DocumentWriter.Slices;
import io.gannet.document.DocumentWriter.Written;
import io.gannet.replication.WriteOptions;
import io.gannet.replication.WriteOptions.Refresh;
import io.gannet.task.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * One bulk request. A large one is written a slice at a time, in order, so that it needs little
 * more memory than its body and its answer.
 */
final class Bulk {
  /** The answer for one item, without the names of its index and document. */
  private static final int ANSWER_BYTES_PER_ITEM = 170;

  /** The {@code filter_path} of loaders. Writing only that is far cheaper than filtering it out. */
  private static final Set<String> BRIEF = Set.of("errors", "items.*.error", "items.*.status");

  private static final int HEAD_BYTES = 64;
  private static final String PURPOSE = "bulk and its answer";

  private final DocumentWriter writer;
  private final Executor pool;
  private final BulkParser parser;
  private final WriteOptions options;
  private final boolean brief;
  private final Task task;
  private final List<BytesRef> answeredSlices = new ArrayList<>();
  private final Slices slices = new Slices();
  private boolean errors;

  /** As written for the slices that are done, and as estimated for the rest. */
  private long answerBytes;

  private long chargedForAnswer;

  /** Once this is set, the remaining items fail with it and are not written. */
  private @Nullable GannetException refusal;

  Bulk(
      DocumentWriter writer,
      Executor pool,
      BulkParser parser,
      WriteOptions options,
      List<String> filterPaths,
      Task task) {
    brief = BRIEF.equals(Set.copyOf(filterPaths));
    this.writer = writer;
    this.pool = pool;
    this.parser = parser;
    this.options = options;
    this.task = task;
  }

  CompletableFuture<Response> run() {
    List<Entry> first = parser.nextSlice();
    if (first.isEmpty()) {
      throw GannetException.validation("no requests added");
    }
    answerBytes = estimateAnswer(first);
    if (parser.isAtEnd()) {
      return write(first, options)
          .thenApply(
              results -> {
                errors = WriteAnswers.anyFailed(first, results);
                return answer(out -> WriteAnswers.items(out, first, results, options, brief));
              });
    }
    // A broken line or a lack of memory must refuse the request before any of it is written.
    while (!parser.isAtEnd()) {
      answerBytes += estimateAnswer(parser.nextSlice());
    }
    task.budget().checkEverFits(parser.bodyBytes() + answerRoom(), PURPOSE);
    chargeAnswer();
    parser.rewind();
    CompletableFuture<Response> answered = new CompletableFuture<>();
    writeNextSlice(answered);
    return answered;
  }

  private void writeNextSlice(CompletableFuture<Response> answered) {
    List<Entry> slice = parser.nextSlice();
    // Two steps, so that the slice, which refers to the body, is gone before the answers are
    // joined.
    Futures.attempt(() -> write(slice, withRefresh(Refresh.NONE)))
        .exceptionally(failure -> refuse(slice, GannetException.of(failure)))
        .thenAcceptAsync(results -> keepAnswer(slice, results), pool)
        .thenRunAsync(
            () -> {
              if (parser.isAtEnd()) {
                parser.forgetBody();
                finish(answered);
              } else {
                writeNextSlice(answered);
              }
            },
            pool)
        .exceptionally(
            failure -> {
              answered.completeExceptionally(failure);
              return null;
            });
  }

  /**
   * One refresh at the end, since one for each slice would leave as many segments in each shard.
   */
  private void finish(CompletableFuture<Response> answered) {
    Response response = answer(out -> answeredSlices.forEach(out::raw));
    answeredSlices.clear();
    // The writes stand even if it fails, and a copy that recovers shows them all.
    CompletableFuture<?> refreshed =
        options.refresh() == Refresh.NONE
            ? Futures.done()
            : writer.refresh(slices, options.timeout(), task);
    var _ = refreshed.whenComplete((_, _) -> answered.complete(response));
  }

  private WriteOptions withRefresh(Refresh refresh) {
    return new WriteOptions(
        refresh, options.activeCopies(), options.timeout(), options.replication());
  }

  private CompletableFuture<List<Written>> write(List<Entry> slice, WriteOptions how) {
    if (refusal != null) {
      return CompletableFuture.failedFuture(refusal);
    }
    List<DocumentWriter.Item> items = new ArrayList<>(slice.size());
    for (Entry entry : slice) {
      if (entry.prepared() != null) {
        items.add(entry.prepared().item());
      }
    }
    return writer.write(items, how, task, slices);
  }

  /** What stops a whole slice, such as the lack of a master, is not waited for again. */
  private List<Written> refuse(List<Entry> slice, GannetException failure) {
    refusal = failure;
    return slice.stream()
        .filter(entry -> entry.prepared() != null)
        .map(entry -> Written.failed(entry.index(), failure))
        .toList();
  }

  private void keepAnswer(List<Entry> slice, List<Written> results) {
    WriteOptions ofSlice =
        options.refresh() == Refresh.NONE ? options : withRefresh(Refresh.IMMEDIATE);
    errors |= WriteAnswers.anyFailed(slice, results);
    int estimate = estimateAnswer(slice);
    BytesRef array =
        Json.write(
            estimate, out -> WriteAnswers.items(out.array(), slice, results, ofSlice, brief).end());
    answeredSlices.add(BytesRef.deepCopyOf(new BytesRef(array.bytes, 1, array.length - 2)));
    answerBytes += array.length - estimate;
    try {
      chargeAnswer();
      refusal = refusal == null ? task.failure() : refusal;
    } catch (GannetException full) {
      // Errors and returned sources outgrew the estimate. This reason is short enough to fit it.
      refusal = new GannetException(429, full.type(), "no room is left for the bulk's answer");
    }
  }

  private void chargeAnswer() {
    long more = answerRoom() - chargedForAnswer;
    if (more > 0) {
      task.charge(more, PURPOSE);
      chargedForAnswer += more;
    }
  }

  /** The slices' answers are joined into a copy, which can take the place of the body. */
  private long answerRoom() {
    return answerBytes + Math.max(0, answerBytes - parser.bodyBytes());
  }

  private static int estimateAnswer(List<Entry> slice) {
    int bytes = 0;
    for (Entry entry : slice) {
      bytes += ANSWER_BYTES_PER_ITEM + entry.index().length();
      bytes += entry.id() == null ? 0 : entry.id().length();
    }
    return bytes;
  }

  private Response answer(Consumer<JsonOut> items) {
    JsonOut out =
        new JsonOut(
            Math.toIntExact(
                (brief && answeredSlices.isEmpty() ? answerBytes / 4 : answerBytes) + HEAD_BYTES));
    out.object().field("errors", errors);
    if (!brief) {
      out.field("took", task.elapsedNanos() / 1_000_000);
    }
    items.accept(out.array("items"));
    return new Response(200, Response.JSON, out.end().end().finish(), null, brief);
  }
}
