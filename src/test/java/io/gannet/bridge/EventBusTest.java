package io.gannet.bridge;

import static io.gannet.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Json;
import io.gannet.example.BusExample;
import io.gannet.testing.Ports;
import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.Message;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.net.http.HttpClient;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Both kinds of event-bus client, against a node that has nothing set up. */
class EventBusTest {
  private static final String EXACT = "{\"n\":1.10,\"big\":123456789012345678901234567890}";
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private static TestCluster cluster;
  private static TestNode node;
  private static BusClient client;

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(1, Map.of("http.max_content_length", "64kb"));
    node = cluster.node(0);
    node.put("/things", "{\"mappings\":{\"dynamic\":false}}").ok();
    node.put("/things/_doc/1?refresh=true", EXACT).ok();
    client = BusClient.join("127.0.0.1:" + Ports.block(), List.of(node.seedAddress()));
  }

  @AfterAll
  static void stop() {
    client.close();
    cluster.close();
  }

  @Test
  void theExampleFindsItsDocument() {
    JsonArray hits = BusExample.run(client.eventBus());

    assertThat(hits).hasSize(1);
    assertThat(hits.getJsonObject(0).getJsonObject("_source").getString("name"))
        .isEqualTo("northern gannet");
  }

  @Test
  void everyOperationIsListedAndAnswersAtItsAddress() {
    JsonObject directory = (JsonObject) ask("addresses", null).body();

    assertThat(directory.getJsonArray("gannet.get")).contains("GET /{index}/_doc/{id}");
    for (String address : directory.fieldNames()) {
      ReplyException refusal =
          refusal(address.substring("gannet.".length()), null, "unheard_of", "1");
      assertThat(refusal.failureCode()).as("%s: %s", address, refusal).isEqualTo(400);
    }
    try (BridgeClient bridge = bridge("/_eventbus/websocket", Map.of())) {
      assertThat(bridge.call("gannet.addresses", Map.of(), "null").path("body").size())
          .isEqualTo(directory.size());
    }
  }

  @Test
  void aClientOutlivesARestartOfItsOnlyNode() {
    node.stop();
    node.start();
    cluster.await("yellow");

    // A node opens this address after all the others.
    DeliveryOptions briefly = new DeliveryOptions().setSendTimeout(1_000);
    eventually(
        () ->
            assertThatCode(
                    () -> client.eventBus().request("gannet.addresses", null, briefly).await())
                .doesNotThrowAnyException());
    assertThat(ask("count", null, "index", "things").headers().get("status")).isEqualTo("200");
  }

  @Test
  void aBufferIsAnsweredWithTheBytesThatRestGives() {
    assertThat(ask("get", Buffer.buffer(), "index", "things", "id", "1").body())
        .isEqualTo(Buffer.buffer(node.get("/things/_doc/1").text()));
  }

  @Test
  void anyOtherBodyIsAnsweredInTheAnswersOwnKind() {
    Message<Object> created = ask("index", "{\"n\":2}", "index", "other", "id", "a/b");

    assertThat(created.headers().get("status")).isEqualTo("201");
    assertThat(ask("get", null, "index", "other", "id", "a/b", "filter_path", "_source").body())
        .isEqualTo(JsonObject.of("_source", JsonObject.of("n", 2)));
    assertThat(ask("cat.indices", null, "index", "things", "h", "index").body())
        .isEqualTo("things\n");
    assertThat(ask("cat.indices", null, "index", "things", "h", "index", "format", "json").body())
        .isEqualTo(JsonArray.of(JsonObject.of("index", "things")));
    assertThat(ask("exists", null, "index", "things", "id", "1").body()).isNull();
  }

  @Test
  void errorsAreThoseOfRest() {
    assertSame(node.get("/absent/_search"), "search", null, "index", "absent");
    assertSame(node.get("/things/_doc/9"), "get", null, "index", "things", "id", "9");
    assertSame(node.get("/things/_search?sise=1"), "search", null, "index", "things", "sise", "1");
    assertSame(node.post("/_search", "{\"query\":"), "search", "{\"query\":");
    assertSame(
        node.put("/things/_create/1", "{}"),
        "create",
        new JsonObject(),
        "index",
        "things",
        "id",
        "1");
    String large = "{\"a\":\"" + "x".repeat(70_000) + "\"}";
    assertSame(node.post("/things/_doc", large), "index", large, "index", "things");
  }

  @Test
  void aMessageThatNoUrlCouldStandForIsRefused() {
    assertThat(refusal("get", null, "index", "things"))
        .hasMessageContaining("needs the headers [index, id]");
    assertThat(refusal("indices.delete", null, "index", "").failureCode()).isEqualTo(400);
    assertThat(refusal("search", 7).failureCode()).isEqualTo(400);
    assertThat(refusal("search", null, "source", "{}").failureCode()).isEqualTo(400);
  }

  @Test
  void aBurstIsAnsweredInFull() {
    List<Future<String>> answered =
        IntStream.range(0, 3_000)
            .mapToObj(_ -> request("get", null, "index", "things", "id", "1"))
            .map(
                each ->
                    each.transform(
                        result ->
                            Future.succeededFuture(
                                result.succeeded()
                                        || ((ReplyException) result.cause()).failureCode() == 429
                                    ? "answered"
                                    : result.cause().toString())))
            .toList();

    assertThat(Set.copyOf(Future.all(answered).await().<String>list())).containsOnly("answered");
    eventually(
        () ->
            assertThat(node.node().tasks().running())
                .noneMatch(task -> task.action().equals("get")));
  }

  @Test
  void theBridgeServesTheSameOperations() {
    try (BridgeClient bridge = bridge("/_eventbus/websocket", Map.of())) {
      JsonNode written =
          bridge.call(
              "gannet.index", Map.of("index", "web", "id", 5, "refresh", true), "{\"n\":5}");
      JsonNode found =
          bridge.call("gannet.search", Map.of("index", List.of("web", "things")), "{\"size\":0}");
      JsonNode missing = bridge.call("gannet.search", Map.of("index", "absent"), "null");
      bridge.write(
          "{\"type\":\"send\",\"address\":\"gannet.get\",\"replyAddress\":\"r\",\"headers\":{\"index\":\"things\",\"id\":\"1\"}}");

      assertThat(bridge.readText()).contains(EXACT);
      assertThat(written.at("/headers/status").asText()).isEqualTo("201");
      assertThat(found.at("/body/hits/total/value").asInt()).isEqualTo(2);
      assertThat(missing.path("failureCode").asInt()).isEqualTo(404);
      assertThat(missing.path("message").asText()).isEqualTo(node.get("/absent/_search").text());
    }
  }

  @Test
  void bothKindsOfClientCanFollowAnAsyncSearch() {
    JsonObject submitted =
        (JsonObject)
            ask(
                    "async_search.submit",
                    "{}",
                    "index",
                    "things",
                    "wait_for_completion_timeout",
                    "0s",
                    "keep_on_completion",
                    "true")
                .body();
    String id = submitted.getString("id");
    List<Message<JsonObject>> events = new CopyOnWriteArrayList<>();
    client.eventBus().<JsonObject>consumer("chart", events::add).completion().await();

    ask("async_search.events", null, "id", id, "events_to", "chart");

    eventually(
        () ->
            assertThat(events)
                .map(event -> event.headers().get("event"))
                .endsWith("complete", "end"));
    JsonNode result = Json.parse(events.get(events.size() - 2).body().encode());
    assertThat(result.at("/response/hits/total/value").asInt()).isOne();
    try (BridgeClient bridge = bridge("/_eventbus/websocket", Map.of())) {
      JsonNode event = bridge.exchange("register", "gannet.async_search.events/" + id);

      assertThat(event.at("/headers/event").asText()).isEqualTo("complete");
      assertThat(event.at("/body/response/hits/total/value").asInt()).isOne();
      assertThat(bridge.read().at("/headers/event").asText()).isEqualTo("end");
    }
  }

  @Test
  void theBridgeSpeaksSockJs() {
    assertThat(node.get("/_eventbus/info").ok().path("websocket").asBoolean()).isTrue();
    assertThat(node.get("/_eventbus/iframe.html").status()).isBetween(400, 405);
    try (BridgeClient bridge = bridge("/_eventbus/000/a1b2c3/websocket", Map.of())) {
      assertThat(bridge.readText()).isEqualTo("o");
      bridge.write(
          Json.text(
              List.of(
                  "{\"type\":\"send\",\"address\":\"gannet.count\",\"replyAddress\":\"r\",\"headers\":{\"index\":\"things\"}}")));

      JsonNode envelope = Json.parse(Json.parse(bridge.readText().substring(1)).get(0).asText());
      assertThat(envelope.at("/body/count").asInt()).isEqualTo(1);
    }
  }

  @Test
  void internalAddressesAreClosedToTheBridge() {
    String internal = "gannet/" + node.seedAddress() + "/urgent/ping";
    try (BridgeClient bridge = bridge("/_eventbus/websocket", Map.of())) {
      for (String address : List.of(internal, "gannet.absent", "__vertx.reply.1")) {
        assertThat(bridge.call(address, Map.of(), "{}").path("failureType").asText())
            .isEqualTo("NO_HANDLERS");
        assertThat(bridge.exchange("send", address).path("body").asText()).isEqualTo("rejected");
      }
      for (String address : List.of(internal, "gannet.search", "gannet.delete/1")) {
        assertThat(bridge.exchange("register", address).path("body").asText())
            .isEqualTo("rejected");
        assertThat(bridge.exchange("publish", address).path("body").asText()).isEqualTo("rejected");
      }
    }
  }

  @Test
  void aForeignPageCannotOpenTheBridge() {
    assertThatThrownBy(
            () -> bridge("/_eventbus/websocket", Map.of("Origin", "https://foreign.example")))
        .cause()
        .isInstanceOfSatisfying(
            java.net.http.WebSocketHandshakeException.class,
            refused -> assertThat(refused.getResponse().statusCode()).isEqualTo(403));
  }

  @Test
  void closingTheBridgeCancelsItsCalls() {
    try (BridgeClient bridge = bridge("/_eventbus/websocket", Map.of())) {
      bridge.write(
          "{\"type\":\"send\",\"address\":\"gannet.cluster.health\",\"headers\":{\"wait_for_nodes\":\"9\",\"timeout\":\"9m\"}}");
      eventually(() -> assertThat(healthTasks()).isOne());
    }
    eventually(() -> assertThat(healthTasks()).isZero());
  }

  private static long healthTasks() {
    return node.node().tasks().running().stream()
        .filter(task -> task.action().equals("cluster.health"))
        .count();
  }

  private static BridgeClient bridge(String path, Map<String, String> headers) {
    return new BridgeClient(HTTP, "ws://127.0.0.1:" + node.port() + path, headers);
  }

  private static void assertSame(Reply rest, String operation, Object body, String... headers) {
    ReplyException refusal = refusal(operation, body, headers);
    assertThat(refusal.failureCode()).isEqualTo(rest.status());
    assertThat(refusal).hasMessage(rest.text());
  }

  private static ReplyException refusal(String operation, Object body, String... headers) {
    return catchThrowableOfType(ReplyException.class, () -> ask(operation, body, headers));
  }

  private static Message<Object> ask(String operation, Object body, String... headers) {
    return request(operation, body, headers).await();
  }

  private static Future<Message<Object>> request(String operation, Object body, String... headers) {
    DeliveryOptions options = new DeliveryOptions().setSendTimeout(120_000);
    for (int i = 0; i < headers.length; i += 2) {
      options.addHeader(headers[i], headers[i + 1]);
    }
    return client.eventBus().request("gannet." + operation, body, options);
  }
}
