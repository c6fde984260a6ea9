package io.gannet.rest;

import io.gannet.api.Events;
import io.gannet.api.OperationTable;
import io.gannet.api.Presentation;
import io.gannet.api.Response;
import io.gannet.common.Futures;
import io.gannet.common.Json;
import io.gannet.task.Task;
import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.concurrent.CompletableFuture;
import org.apache.lucene.util.BytesRef;

/** Sends an answer as server-sent events, and asks for each once the last has left. */
record EventStream(
    Context context,
    HttpServerRequest http,
    Stalls stalls,
    OperationTable table,
    Presentation presentation,
    Events events,
    Task task) {

  void serve() {
    http.response().setChunked(true).putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
    sendNext();
  }

  private void sendNext() {
    var _ =
        Futures.attempt(events::next)
            .whenComplete(
                (event, failure) -> {
                  if (failure != null) {
                    // The status has gone already.
                    write("error", OperationTable.answerTo(failure).body(), this::end);
                  } else if (event == null) {
                    context.runOnContext(_ -> end());
                  } else {
                    var _ =
                        present(event.json())
                            .thenAccept(shown -> write(event.name(), shown.body(), this::sendNext));
                  }
                });
  }

  private CompletableFuture<Response> present(BytesRef json) {
    Response plain = Response.json(200, json);
    return presentation.changes(plain)
        ? table.offload(() -> presentation.apply(plain, null))
        : plain.now();
  }

  private void write(String name, BytesRef json, Runnable then) {
    // A source may have line breaks between its tokens, which would end the event.
    byte[] data = Json.onOneLine(BytesRef.deepCopyOf(json)).bytes;
    Buffer event =
        Buffer.buffer("event: " + name + "\ndata: ").appendBytes(data).appendString("\n\n");
    context.runOnContext(
        _ -> {
          Stalls.Watch watch = stalls.watch(context, () -> Delivery.cutOff(http));
          http.response()
              .write(event)
              .andThen(_ -> watch.end())
              .onComplete(_ -> then.run(), _ -> task.close());
        });
  }

  private void end() {
    http.response().end().onComplete(_ -> task.close());
  }
}
