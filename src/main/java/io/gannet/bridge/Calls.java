package io.gannet.bridge;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.api.OperationTable;
import io.gannet.api.Presentation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Options;
import io.gannet.security.Identity;
import io.gannet.security.Privilege;
import io.gannet.task.Task;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Turns a message into a call of the operation table, whichever way it arrived. */
final class Calls {
  static final String DIRECTORY = Address.PREFIX + "addresses";
  static final String AUTHORIZATION = "Authorization";

  private static final String OPAQUE_ID = "X-Opaque-Id";

  /** Parsing more than this would hold up the event loop's other messages. */
  private static final int LARGE_BODY = 32 * 1024;

  private final OperationTable table;
  private final long maxBodyBytes;
  private final Map<String, Address> addresses;

  /** A message's body, which the bus decodes only when asked. */
  interface Body {
    @Nullable Object get();
  }

  Calls(OperationTable table, long maxBodyBytes) {
    this.table = table;
    this.maxBodyBytes = maxBodyBytes;
    addresses =
        table.operations().stream()
            .map(Address::new)
            .collect(Collectors.toMap(Address::name, address -> address));
  }

  Collection<Address> addresses() {
    return addresses.values();
  }

  /** Every address, with the REST routes that it stands for. */
  Response directory() {
    ObjectNode directory = Json.object();
    new TreeMap<>(addresses)
        .forEach(
            (name, address) -> {
              ArrayNode routes = directory.putArray(name);
              address
                  .operation()
                  .routes()
                  .forEach(route -> routes.add(route.method() + " " + route.path()));
            });
    return Response.ok(directory);
  }

  @Nullable Address find(String address) {
    return addresses.get(address);
  }

  CompletableFuture<Identity> authenticate(@Nullable String authorization) {
    return table.authenticate(authorization);
  }

  /** The door closes the task once the answer has left. */
  Task start(Address address) {
    return table.start(address.operation());
  }

  /** The future never fails: a failure becomes its error response. */
  CompletableFuture<Response> run(
      Address address, CompletableFuture<Identity> caller, MultiMap headers, Body body, Task task) {
    return caller
        .thenCompose(
            identity -> {
              task.setIdentity(identity);
              task.setOpaqueId(headers.get(OPAQUE_ID));
              Options parameters = address.parameters(parametersIn(headers));
              Presentation wanted = Presentation.of(parameters);
              return call(address, parameters, body, task)
                  .thenCompose(response -> present(wanted, response, task));
            })
        .exceptionally(OperationTable::answerTo)
        .thenApply(
            response -> {
              if (response.status() >= 400) {
                task.loseAnswer();
              }
              return response;
            });
  }

  private CompletableFuture<Response> call(
      Address address, Options parameters, Body body, Task task) {
    Supplier<Request> read = () -> new Request(parameters, admit(bytes(body.get()), task), task);
    if (address.operation().privilege() == Privilege.WRITE && address.operation().takesBody()) {
      // Only decoding tells a body's size, and these can be huge.
      return table.run(address.operation(), task, true, read);
    }
    Request request = read.get();
    return table.run(address.operation(), task, request.body().length > LARGE_BODY, () -> request);
  }

  private CompletableFuture<Response> present(Presentation wanted, Response response, Task task) {
    return response.status() < 400 && wanted.changes(response)
        ? table.offload(() -> wanted.apply(response, task))
        : response.now();
  }

  /** Vert.x's tracers add the last two to every message of an application that uses them. */
  private static ObjectNode parametersIn(MultiMap headers) {
    ObjectNode parameters = Json.object();
    for (Map.Entry<String, String> header : headers) {
      String name = header.getKey();
      if (!name.equalsIgnoreCase(AUTHORIZATION)
          && !name.equalsIgnoreCase(OPAQUE_ID)
          && !name.equals("traceparent")
          && !name.equals("tracestate")) {
        parameters.put(name, header.getValue());
      }
    }
    return parameters;
  }

  private static BytesRef bytes(@Nullable Object body) {
    return switch (body) {
      case null -> new BytesRef();
      case Buffer buffer -> new BytesRef(buffer.getBytes());
      case String text -> new BytesRef(text);
      case JsonObject object -> bytes(object.toBuffer());
      case JsonArray lines -> {
        Buffer joined = Buffer.buffer();
        for (Object line : lines) {
          joined.appendBuffer(io.vertx.core.json.Json.encodeToBuffer(line)).appendByte((byte) '\n');
        }
        yield bytes(joined);
      }
      default ->
          throw GannetException.illegalArgument(
              "a message's body must be a JSON object, an array of lines, a string or a buffer");
    };
  }

  private BytesRef admit(BytesRef body, Task task) {
    Request.checkSize(body.length, maxBodyBytes);
    if (body.length > 0) {
      task.charge(body.length, "request body");
    }
    return body;
  }
}
