package io.gannet.cli.load;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.cli.client.CommandFailure;
import io.gannet.cli.client.Server;
import io.gannet.common.Futures;
import io.gannet.common.Json;
import io.gannet.common.JsonOut;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.lucene.util.BytesRef;

/** Sends rows in a few parallel lanes of bulks. Rows with one id share a lane, so the last wins. */
public final class BulkSender implements Consumer<Row> {
  private static final int LANES = 4;
  private static final int BULK_ROWS = 5_000;

  /** With its action lines, a bulk stays near a megabyte. Larger ones are no faster. */
  private static final int BULK_BYTES = 900_000;

  private static final byte[] NEWLINE = {'\n'};
  private static final BytesRef WITHOUT_ID = new BytesRef("{\"index\":{}}\n");
  private static final Executor THREADS =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());
  private static final Duration FIRST_PAUSE = Duration.ofMillis(50);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);
  private static final int MOST_TRIES = 70;

  /** Failures of the index as a whole, for which no row is to blame. */
  private static final Set<String> FATAL =
      Set.of(
          "invalid_index_name_exception",
          "index_not_found_exception",
          "index_closed_exception",
          "cluster_block_exception",
          "security_exception");

  private final Server server;
  private final String path;
  private final BiConsumer<Row, String> rejected;
  private final List<Lane> lanes = new ArrayList<>();
  private final AtomicLong loaded = new AtomicLong();
  private int bulks;

  private static final class Lane {
    List<Row> rows = new ArrayList<>();
    long bytes;
    CompletableFuture<?> earlier = Futures.done();
    CompletableFuture<?> latest = Futures.done();
  }

  /** {@code rejected} is told of each row that was not stored, and why, from any thread. */
  public BulkSender(Server server, String index, BiConsumer<Row, String> rejected) {
    this.server = server;
    this.path = Server.segment(index) + "/_bulk?filter_path=errors,items.*.error,items.*.status";
    this.rejected = rejected;
    for (int i = 0; i < LANES; i++) {
      lanes.add(new Lane());
    }
  }

  @Override
  public void accept(Row row) {
    if (row.problem() != null) {
      rejected.accept(row, row.problem());
      return;
    }
    Lane lane = lanes.get(Math.floorMod(row.id() == null ? bulks : row.id().hashCode(), LANES));
    lane.rows.add(row);
    lane.bytes += row.source().length;
    if (lane.rows.size() == BULK_ROWS || lane.bytes >= BULK_BYTES) {
      // One bulk waits behind the one under way, so that the server never waits for the file.
      lane.earlier.join();
      enqueue(lane);
    }
  }

  /** Returns once every row is stored or rejected. A failure, too, waits for all the lanes. */
  public void finish() {
    lanes.forEach(this::enqueue);
    CompletableFuture.allOf(
            lanes.stream().map(lane -> lane.latest).toArray(CompletableFuture<?>[]::new))
        .join();
  }

  public long loaded() {
    return loaded.get();
  }

  private void enqueue(Lane lane) {
    List<Row> rows = lane.rows;
    lane.rows = new ArrayList<>();
    lane.bytes = 0;
    lane.earlier = lane.latest;
    lane.latest = lane.latest.thenRunAsync(() -> sendPatiently(rows), THREADS);
    bulks++;
  }

  private void sendPatiently(List<Row> rows) {
    List<Row> unsent = rows;
    for (int tries = 0; !unsent.isEmpty(); tries++) {
      if (tries == MOST_TRIES) {
        throw new CommandFailure(
            "the server kept answering 429 for minutes, from line "
                + unsent.getFirst().line()
                + " of "
                + unsent.getFirst().file());
      }
      LockSupport.parkNanos(
          tries == 0
              ? 0
              : Math.min(
                  LONGEST_PAUSE.toNanos(), FIRST_PAUSE.toNanos() << Math.min(tries - 1, 10)));
      unsent = send(unsent);
    }
  }

  /** Returns the rows that the server had no room for. Only those are safe to send again. */
  private List<Row> send(List<Row> rows) {
    Server.Answer answer = server.call("POST", path, body(rows));
    if (answer.status() == 429) {
      return rows;
    } else if (answer.status() == 413 && rows.size() == 1) {
      rejected.accept(rows.getFirst(), "it is larger than the server takes");
      return List.of();
    } else if (answer.status() == 413) {
      sendPatiently(rows.subList(0, rows.size() / 2));
      sendPatiently(rows.subList(rows.size() / 2, rows.size()));
      return List.of();
    }
    BytesRef json = answer.ok().body();
    if (new String(json.bytes, 0, Math.min(json.length, 64), StandardCharsets.UTF_8)
        .contains("\"errors\":false")) {
      loaded.addAndGet(rows.size());
      return List.of();
    }
    JsonNode items = Json.parse(json).path("items");
    List<Row> again = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      JsonNode item = items.path(i).path("index");
      int status = item.path("status").asInt();
      if (status == 429) {
        again.add(rows.get(i));
      } else if (status / 100 == 2) {
        // Sent again, an earlier row with this id would replace it.
        Row stored = rows.get(i);
        int waiting = again.size();
        if (stored.id() != null) {
          again.removeIf(stored::hasSameId);
        }
        loaded.addAndGet(1 + waiting - again.size());
      } else if (FATAL.contains(item.at("/error/type").asText())) {
        throw new CommandFailure(
            "the server answered " + status + ": " + item.at("/error/reason").asText());
      } else {
        String cause = item.at("/error/caused_by/reason").asText();
        rejected.accept(
            rows.get(i),
            item.at("/error/reason").asText()
                + (cause.isEmpty() ? "" : ": " + cause)
                + (status / 100 == 5 ? " (it may have been stored all the same)" : ""));
      }
    }
    return again;
  }

  private static BytesRef body(List<Row> rows) {
    int size = 0;
    for (Row row : rows) {
      size += row.source().length + (row.id() == null ? WITHOUT_ID.length + 2 : 64);
    }
    JsonOut out = new JsonOut(size);
    for (Row row : rows) {
      if (row.id() == null) {
        out.raw(WITHOUT_ID);
      } else {
        out.object().object("index").field("_id", row.id());
        if (row.routing() != null) {
          out.field("routing", row.routing());
        }
        out.end().end().raw(NEWLINE, 0, 1);
      }
      out.raw(row.source()).raw(NEWLINE, 0, 1);
    }
    return out.finish();
  }
}
