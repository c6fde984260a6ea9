package io.gannet.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.api.Operation;
import io.gannet.api.OperationTable;
import io.gannet.api.Presentation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.security.Identity;
import io.gannet.task.Task;
import io.vertx.core.Context;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** One HTTP request, from its first line to its answer. Its fields belong to the event loop. */
final class Exchange {
  private static final CharSequence PRODUCT = HttpHeaders.createOptimized("X-Elastic-Product");
  private static final CharSequence ELASTICSEARCH = HttpHeaders.createOptimized("Elasticsearch");
  private static final CharSequence OPAQUE_ID = HttpHeaders.createOptimized("X-Opaque-Id");

  /** Parsing more than this would hold up the event loop's other connections. */
  private static final int LARGE_BODY = 32 * 1024;

  /** A smaller answer is never refused, so that a full node can still be looked at. */
  private static final int LARGE_ANSWER = 64 * 1024;

  private final Door door;
  private final Context context;
  private final HttpServerRequest http;
  private Presentation presentation = Presentation.PLAIN;
  private @Nullable Task task;
  private Stalls.@Nullable Watch upload;
  private boolean dispatched;

  /** What all exchanges share. */
  record Door(
      OperationTable table, Routes routes, BrowserGuard guard, long maxBodyBytes, Stalls stalls) {}

  Exchange(Door door, Context context, HttpServerRequest http) {
    this.door = door;
    this.context = context;
    this.http = http;
  }

  void begin() {
    try {
      door.guard().check(http);
      MediaTypes.check(http);
      CompletableFuture<Identity> caller =
          door.routes().isOpen(http.path())
              ? CompletableFuture.completedFuture(Identity.NOBODY)
              : door.table().authenticate(http.getHeader(HttpHeaders.AUTHORIZATION));
      if (caller.isDone()) {
        route(caller);
      } else {
        // No byte of a body is held for a caller who has not signed in.
        http.pause();
        caller.whenComplete(
            (_, _) ->
                context.runOnContext(
                    _ -> {
                      route(caller);
                      http.resume();
                    }));
      }
    } catch (RuntimeException e) {
      fail(e);
    }
  }

  private void route(CompletableFuture<Identity> caller) {
    if (http.response().closed()) {
      return;
    }
    try {
      Identity identity = caller.join();
      ObjectNode given = Urls.parameters(http.query());
      List<String> names =
          given.isEmpty()
              ? List.of()
              : given.propertyStream().map(entry -> entry.getKey()).toList();
      Options parameters = Options.of(given, "request", "illegal_argument_exception");
      if (!names.isEmpty()) {
        presentation = Presentation.of(parameters);
      }
      String path = Objects.requireNonNullElse(http.path(), "/");
      Operation operation = door.routes().find(http.method().name(), path, given);
      OperationTable.checkParameters(operation, names, parameters, path);
      receive(operation, parameters, identity);
    } catch (RuntimeException e) {
      fail(e);
    }
  }

  void refuseMalformed() {
    failAndClose(malformed(http.decoderResult().cause()));
  }

  /** Vert.x closes the connection as soon as this returns. */
  private void refuseBrokenBody(Throwable cause) {
    if (!dispatched && !http.response().closed() && !http.response().ended()) {
      endUpload();
      send(Response.error(malformed(cause)));
    }
  }

  private static GannetException malformed(Throwable cause) {
    return GannetException.illegalArgument("malformed HTTP request: " + cause.getMessage());
  }

  private void refuseStalled() {
    failAndClose(
        new GannetException(
            408,
            "request_timeout_exception",
            "no more of the request body came within [http.stall_timeout] of "
                + door.stalls().timeout().toMillis()
                + "ms"));
  }

  private void failAndClose(GannetException failure) {
    http.response()
        .putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE)
        .endHandler(_ -> http.connection().close());
    fail(failure);
  }

  private void receive(Operation operation, Options parameters, Identity identity) {
    Task started = door.table().start(operation);
    task = started;
    started.setIdentity(identity);
    started.setOpaqueId(http.getHeader(OPAQUE_ID));
    http.response().closeHandler(_ -> abandon(started));
    String length = http.getHeader(HttpHeaders.CONTENT_LENGTH);
    Body body = new Body(started, door.maxBodyBytes(), length == null ? 0 : Long.parseLong(length));
    if (http.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true)) {
      http.response().writeContinue();
    }
    Stalls.Watch watch = door.stalls().watch(context, this::refuseStalled);
    upload = watch;
    http.handler(
        chunk -> {
          watch.moved();
          append(body, chunk);
        });
    http.exceptionHandler(this::refuseBrokenBody);
    http.endHandler(_ -> dispatch(operation, parameters, body, started));
  }

  private void append(Body body, Buffer chunk) {
    try {
      body.append(chunk);
    } catch (GannetException e) {
      fail(e);
    }
  }

  /** The handlers go too, since they hold the body; whatever still arrives is dropped. */
  private void endUpload() {
    if (upload != null) {
      upload.end();
      http.handler(null).exceptionHandler(null).endHandler(null);
    }
  }

  private void abandon(Task started) {
    endUpload();
    started.cancel("the client went away");
    if (!dispatched) {
      started.close();
    }
  }

  private void dispatch(Operation operation, Options parameters, Body body, Task started) {
    endUpload();
    dispatched = true;
    String encoding = http.getHeader(HttpHeaders.CONTENT_ENCODING);
    String type = http.getHeader(HttpHeaders.CONTENT_TYPE);
    CompletableFuture<Response> answer =
        door.table()
            .run(
                operation,
                started,
                encoding != null || body.length() > LARGE_BODY,
                () ->
                    new Request(
                        parameters, content(body.decode(encoding), type, parameters), started));
    answer.thenAccept(this::present);
  }

  private static BytesRef content(BytesRef body, @Nullable String type, Options parameters) {
    if (body.length == 0) {
      // For clients that cannot send a body with a GET.
      String source = parameters.string("source");
      if (source == null) {
        return body;
      }
      checkJson(parameters.string("source_content_type"));
      return new BytesRef(source);
    }
    checkJson(type);
    return body;
  }

  /** The route decides between JSON and NDJSON, because clients label either as the other. */
  private static void checkJson(@Nullable String type) {
    if (type != null && !type.toLowerCase(Locale.ROOT).contains("json")) {
      throw new GannetException(
          406,
          "media_type_header_exception",
          "Content-Type header [" + type + "] is not supported; send [application/json]");
    }
  }

  private void present(Response response) {
    Presentation wanted =
        response.status() < 400 ? presentation : new Presentation(presentation.pretty(), List.of());
    if (wanted.changes(response) || Gzip.suits(http, response)) {
      door.table().offload(() -> reworked(response, wanted)).thenAccept(this::sendLater);
    } else {
      sendLater(response);
    }
  }

  private Response reworked(Response response, Presentation wanted) throws IOException {
    Response shown = wanted.changes(response) ? wanted.apply(response, task) : response;
    try {
      return Gzip.suits(http, shown) && task != null ? Gzip.apply(shown, task) : shown;
    } catch (GannetException noRoom) {
      return shown;
    }
  }

  private void fail(RuntimeException failure) {
    endUpload();
    present(OperationTable.answerTo(failure));
  }

  private void sendLater(Response response) {
    context.runOnContext(_ -> send(affordable(response)));
  }

  /** Only a GET is refused this late, because anything else may have had its effect. */
  private Response affordable(Response response) {
    int length = response.body().length;
    try {
      if (length > LARGE_ANSWER && task != null && http.method().equals(HttpMethod.GET)) {
        task.cover(length, "response");
      }
      return response;
    } catch (GannetException e) {
      return Response.error(e);
    }
  }

  private void send(Response response) {
    HttpServerResponse out = http.response().setStatusCode(response.status());
    MultiMap headers = out.headers();
    headers.add(PRODUCT, ELASTICSEARCH);
    headers.add(
        HttpHeaders.CONTENT_TYPE,
        response.contentType().equals(Response.JSON)
            ? MediaTypes.ofJsonFor(http)
            : response.contentType());
    String opaqueId = http.getHeader(OPAQUE_ID);
    if (opaqueId != null) {
      headers.add(OPAQUE_ID, opaqueId);
    }
    if (response.status() == 429) {
      headers.add("Retry-After", "1");
    } else if (response.status() == 401) {
      headers.add("WWW-Authenticate", "Basic realm=\"security\", charset=\"UTF-8\"");
      headers.add("WWW-Authenticate", "ApiKey");
    }
    Task finished = task;
    if (finished != null && response.status() >= 400) {
      finished.loseAnswer();
    }
    if (response.events() != null && finished != null) {
      new EventStream(
              context, http, door.stalls(), door.table(), presentation, response.events(), finished)
          .serve();
      return;
    }
    BytesRef body = response.body();
    if (Gzip.isApplied(body)) {
      headers.add(HttpHeaders.CONTENT_ENCODING, "gzip");
    }
    if (http.method().equals(HttpMethod.HEAD)) {
      headers.add(HttpHeaders.CONTENT_LENGTH, Integer.toString(body.length));
      body = new BytesRef();
    }
    new Delivery(context, http, door.stalls(), body, finished).start();
  }
}
