package io.gannet.api;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.JsonOut;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * An answer. The door applies {@code pretty} and {@code filter_path}, and drops a HEAD's body.
 *
 * @param events what follows in place of a body
 * @param filtered whether the handler has applied {@code filter_path} itself
 */
public record Response(
    int status, String contentType, BytesRef body, @Nullable Events events, boolean filtered) {
  public static final String JSON = "application/json";

  public Response(int status, String contentType, BytesRef body) {
    this(status, contentType, body, null, false);
  }

  /** For an operation whose name ends in {@code .events}. */
  public static Response events(Events events) {
    return new Response(200, "text/event-stream", new BytesRef(), events, false);
  }

  public static Response json(int status, BytesRef body) {
    return new Response(status, JSON, body);
  }

  public static Response json(int status, Consumer<JsonOut> writer) {
    return json(status, Json.write(writer));
  }

  public static Response ok(Consumer<JsonOut> writer) {
    return json(200, writer);
  }

  public static Response ok(JsonNode body) {
    return json(200, Json.bytes(body));
  }

  public static Response acknowledged() {
    return ok(out -> out.object().field("acknowledged", true).end());
  }

  public static Response text(String body) {
    return new Response(200, "text/plain; charset=UTF-8", new BytesRef(body));
  }

  /** The answer to a HEAD. */
  public static Response exists(boolean found) {
    return json(found ? 200 : 404, new BytesRef());
  }

  public static Response error(GannetException failure) {
    return json(
        failure.status(),
        out -> {
          failure.writeWithRootCause(out.object().name("error"));
          out.field("status", failure.status()).end();
        });
  }

  /** For a handler that has its answer at once. */
  public CompletableFuture<Response> now() {
    return CompletableFuture.completedFuture(this);
  }
}
