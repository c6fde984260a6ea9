package io.gannet.limits;

import static io.gannet.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Futures;
import io.gannet.common.MemoryBudget;
import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** More than a node can hold is refused, frees what it took, and leaves the node working. */
class OverloadTest {
  private static final String FULL = "circuit_breaking_exception";
  private static final int MB = 1 << 20;
  private static final int LARGE = 12 * MB;

  private static TestCluster cluster;
  private static TestNode node;
  private static MemoryBudget budget;

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(1, Map.of("http.stall_timeout", "2s"));
    node = cluster.node(0);
    budget = node.node().budget();
    node.put("/load", "{\"mappings\":{\"dynamic\":false}}").ok();
    node.put("/load/_doc/small", "{}").ok();
    node.put("/load/_doc/large?refresh", "{\"t\":\"" + "x".repeat(LARGE) + "\"}").ok();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @AfterEach
  void everythingIsGivenBack() {
    eventually(() -> assertThat(node.node().tasks().running()).isEmpty());
    node.post("/_refresh").ok();
    eventually(() -> assertThat(budget.used()).isBetween(0L, 2L * MB));
  }

  @Test
  void aBodyOverTheBudgetIsRefusedAndTheNextRequestWorks() {
    Reply refused =
        withRoomFor(MB, () -> node.put("/load/_doc/1", "{\"t\":\"" + "x".repeat(3 * MB) + "\"}"));
    assertThat(refused.error(429, FULL)).contains("[request body]");
    assertThat(refused.headers().firstValue("Retry-After")).contains("1");
    node.put("/load/_doc/1", "{}").ok();
  }

  @Test
  void aSmallBodyThatWouldSwellIsRefusedBeforeItIsParsed() {
    String objects = "{\"a\":[" + "{},".repeat(300_000) + "{}]}";
    for (String path : List.of("/load/_search", "/load/_msearch", "/load/_update/small")) {
      assertThat(withRoomFor(8 * MB, () -> node.post(path, objects)).error(429, FULL))
          .contains("[parsed request]");
    }
  }

  @Test
  void anUpdateReadsALargeDocumentThatIsOnlyInTheLog() {
    node.put("/recent", "{\"settings\":{\"refresh_interval\":-1},\"mappings\":{\"dynamic\":false}}")
        .ok();
    String text = "x".repeat(100_000);
    node.put("/recent/_doc/1", "{\"t\":\"" + text + "\"}").ok();
    assertThat(node.post("/recent/_update/1", "{\"doc\":{\"n\":1}}").ok().path("_version").asInt())
        .isEqualTo(2);
    assertThat(node.get("/recent/_source/1").text()).isEqualTo("{\"t\":\"" + text + "\",\"n\":1}");
  }

  @Test
  void largeBodiesLeaveRoomForSearches() {
    long room = budget.limit() / 5;
    String large = "{\"t\":\"" + "x".repeat(2 * MB) + "\"}";
    withRoomFor(room, () -> node.put("/load/_doc/1", large)).error(429, FULL);
    withRoomFor(room, () -> node.post("/load/_search", "{\"size\":0}")).ok();
  }

  @Test
  void aScriptAllocatesFromTheBudget() {
    String script =
        "{\"script\":\"def l = []; for (int i = 0; i < 300000; i++) { l.add(i) }"
            + " ctx._source.n = l.size()\"}";
    assertThat(withRoomFor(4 * MB, () -> node.post("/load/_update/small", script)).error(429, FULL))
        .contains("[script]");
    node.post("/load/_update/small", script).ok();
  }

  @Test
  void textThatAnAnalyzerMultipliesIsCharged() {
    String index =
        """
        {"settings":{"max_ngram_diff":59,"analysis":{
          "tokenizer":{"all":{"type":"ngram","min_gram":1,"max_gram":60}},
          "analyzer":{"default":{"tokenizer":"all"}}}},
         "mappings":{"properties":{"t":{"type":"text"}}}}\
        """;
    node.put("/grams", index).ok();
    String bulk = ("{\"index\":{}}\n{\"t\":\"" + "x".repeat(100) + "\"}\n").repeat(1500);
    List<JsonNode> items =
        withRoomFor(8 * MB, () -> node.post("/grams/_bulk", bulk)).ok().findValues("index").stream()
            .filter(JsonNode::isObject)
            .toList();
    assertThat(items).hasSize(1500);
    assertThat(items.getFirst().path("status").asInt()).isEqualTo(201);
    assertThat(items.getLast().path("status").asInt()).isEqualTo(429);
    assertThat(items).anyMatch(item -> item.toString().contains("[analyzed text]"));
    node.delete("/grams").ok();
  }

  @Test
  void twoHundredBulksAtOnceLoseNothingThatWasAcknowledged() {
    node.put("/flood", "{\"mappings\":{\"dynamic\":false}}").ok();
    String body = ("{\"index\":{}}\n{\"t\":\"" + "x".repeat(2000) + "\"}\n").repeat(50);
    List<Reply> replies =
        withRoomFor(
            2 * MB,
            () ->
                Futures.all(
                        IntStream.range(0, 200)
                            .mapToObj(
                                _ ->
                                    Futures.call(
                                        Thread::startVirtualThread,
                                        () -> node.post("/flood/_bulk", body)))
                            .toList())
                    .join());
    assertThat(replies).extracting(Reply::status).isSubsetOf(200, 429).contains(200);
    long acknowledged =
        replies.stream()
            .flatMap(reply -> reply.json().path("items").valueStream())
            .filter(item -> item.at("/index/status").asInt() == 201)
            .count();
    node.post("/flood/_refresh").ok();
    assertThat(node.get("/flood/_count").ok().path("count").asLong()).isEqualTo(acknowledged);
  }

  @Test
  void aStalledUploadTimesOut() throws IOException {
    String start = "POST /_bulk HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000\r\n\r\n{";
    try (Socket socket = send(start)) {
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .contains(" 408 ", "[http.stall_timeout]");
    }
  }

  @Test
  void anAnswerIsChargedUntilItsReaderIsCutOff() throws IOException {
    try (Socket socket = send("GET /load/_doc/large HTTP/1.1\r\nHost: localhost\r\n\r\n")) {
      assertThat(socket.getInputStream().read()).isEqualTo('H');
      assertThat(budget.used()).isGreaterThan(LARGE);
      eventually(() -> assertThat(node.node().tasks().running()).isEmpty());
      assertThat(socket.getInputStream().readAllBytes().length).isLessThan(LARGE);
    }
    JsonNode whole = node.get("/load/_doc/large").ok();
    assertThat(whole.at("/_source/t").asText().length()).isEqualTo(LARGE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          /load/_mget                  # {"ids":["small","large"]}                          # 6  # stored document
          /load/_mget                  # {"ids":["small","large"]}                          # 18 # the response to a get
          /load/_search                # {"_source":false}                                  # 6  # stored document
          /load/_search?scroll=1m      # {}                                                 # 18 # fetched hits
          /load/_search?size=0         # {"aggs":{"a":{"top_hits":{"size":9}}}}             # 18 # fetched hits
          /load/_search?pretty         # {}                                                 # 32 # a reformatted response
          /load/_search?_source=false  # {"fields":["t"]}                                   # 32 # parsed document
          """)
  void eachCopyOfALargeDocumentIsRefusedBeforeItIsMade(
      String path, String body, int room, String purpose) {
    Reply refused = withRoomFor((long) room * MB, () -> node.post(path, body));
    assertThat(refused.status()).isEqualTo(429);
    assertThat(refused.text()).contains(FULL, "[" + purpose + "]");
    assertThat(refused.headers().firstValue("Retry-After")).contains("1");
    node.post(path, body).ok();
    node.delete("/_search/scroll/_all").ok();
  }

  @Test
  void aSmallPartOfALargeDocumentTakesNoRoomForTheRest() {
    for (String path : List.of("/load/_doc/large?_source=k", "/load/_search?_source=k")) {
      withRoomFor(18 * MB, () -> node.get(path)).ok();
    }
  }

  @Test
  void thePatternsOfAQueryAreCharged() {
    node.put("/patterns", "{\"mappings\":{\"properties\":{\"k\":{\"type\":\"keyword\"}}}}").ok();
    node.put("/patterns/_doc/1?refresh", "{\"k\":\"a\"}").ok();
    String query =
        "{\"query\":{\"bool\":{\"should\":["
            + "{\"regexp\":{\"k\":\".{900}\"}},".repeat(500)
            + "{\"match_all\":{}}]}}}";
    assertThat(withRoomFor(4 * MB, () -> node.post("/patterns/_search", query)).text())
        .contains(FULL, "[the patterns of a query]");
  }

  @Test
  void aLongStringIsReformattedWhole() {
    JsonNode shown =
        node.get("/load/_search?pretty&filter_path=hits.hits._source.t&q=_id:large").ok();
    assertThat(shown.at("/hits/hits/0/_source/t").asText()).hasSize(LARGE);
    assertThat(node.get("/load/_doc/large?filter_path=-_source.t").text()).hasSizeLessThan(200);
  }

  @Test
  void aScriptThatReadsSourcesHoldsOneAtATime() {
    node.put("/sources", "{\"mappings\":{\"dynamic\":false}}").ok();
    String document = "{\"index\":{}}\n{\"n\":1,\"t\":\"" + "x".repeat(20_000) + "\"}\n";
    node.post("/sources/_bulk?refresh", document.repeat(400)).ok();
    String sum = "{\"size\":0,\"aggs\":{\"a\":{\"sum\":{\"script\":\"params._source.n\"}}}}";
    JsonNode answer = withRoomFor(3 * MB, () -> node.post("/sources/_search", sum)).ok();
    assertThat(answer.at("/aggregations/a/value").asInt()).isEqualTo(400);
  }

  @Test
  void aMergeKeepsLargeDocumentsApartFromSmallOnes() {
    node.put("/mixed", "{\"mappings\":{\"dynamic\":false}}").ok();
    String small = "{\"index\":{}}\n{\"n\":1}\n".repeat(5001);
    node.post("/mixed/_bulk?refresh", small).ok();
    String large =
        "{\"t\":\""
            + new Random(1)
                .ints(400_000, 0, 999_999)
                .mapToObj(Integer::toString)
                .collect(joining(" "))
            + "\"}";
    node.put("/mixed/_doc/large?refresh", large).ok();
    node.post("/mixed/_bulk?refresh", "{\"index\":{\"_id\":\"small\"}}\n{}\n" + small).ok();
    node.put("/mixed/_doc/gone?refresh", "{}").ok();
    node.post("/mixed/_forcemerge?max_num_segments=1").ok();
    node.post("/mixed/_refresh").ok();
    assertThat(node.get("/mixed/_source/large").text().equals(large)).isTrue();
    withRoomFor(MB, () -> node.get("/mixed/_doc/small")).ok();
  }

  @Test
  void deletedIdsAreChargedUntilTheyAreInACheckpoint() {
    node.put("/ids", "{\"settings\":{\"refresh_interval\":-1,\"gc_deletes\":\"0s\"}}").ok();
    int count = 10_000;
    String line = "{\"%s\":{\"_id\":\"" + "i".repeat(495) + "%05d\"}}\n%s";
    node.post(
            "/ids/_bulk?refresh",
            IntStream.range(0, count)
                .mapToObj(i -> line.formatted("index", i, "{}\n"))
                .collect(joining()))
        .ok();
    eventually(() -> assertThat(node.node().tasks().running()).isEmpty());
    long before = budget.used();
    node.post(
            "/ids/_bulk",
            IntStream.range(0, count)
                .mapToObj(i -> line.formatted("delete", i, ""))
                .collect(joining()))
        .ok();
    eventually(() -> assertThat(node.node().tasks().running()).isEmpty());
    // Once in the writer's query and once among the tombstones.
    assertThat(budget.used() - before).isGreaterThan(2 * 500L * count);
  }

  @Test
  void anUpdateScriptStopsWhenItsTaskIsCancelled() {
    String slow =
        "{\"script\":\"ctx._source.spun = true; String s = 'x'; for (int i = 0; i < 8; i++) { s +="
            + " s } for (int i = 0; i < 900000; i++) { ctx._source.h = s.toUpperCase().hashCode()"
            + " }\"}";
    CompletableFuture<Reply> update =
        Futures.call(Thread::startVirtualThread, () -> node.post("/load/_update/small", slow));
    eventually(
        () ->
            assertThat(
                    Thread.getAllStackTraces().values().stream()
                        .flatMap(Arrays::stream)
                        .map(StackTraceElement::getClassName))
                .contains("io.gannet.script.Program"));
    node.node().tasks().running().forEach(task -> task.cancel("by the test"));
    update.join().error(400, "task_cancelled_exception");
    assertThat(node.get("/load/_source/small").text()).doesNotContain("spun");
  }

  @Test
  void aScrollPageThatWasRefusedOrAbandonedIsGivenAgain() throws IOException {
    node.put("/pages", "{\"mappings\":{\"dynamic\":false}}").ok();
    for (int id = 0; id < 4; id++) {
      node.put(
              "/pages/_doc/" + id + "?refresh",
              "{\"t\":\"" + "x".repeat(id == 1 ? LARGE : 1) + "\"}")
          .ok();
    }
    String next =
        "/_search/scroll/"
            + node.get("/pages/_search?scroll=1m&size=1&sort=_seq_no")
                .ok()
                .path("_scroll_id")
                .asText();
    assertThat(withRoomFor(32 * MB, () -> node.get(next + "?pretty")).error(429, FULL))
        .contains("reformatted");
    try (Socket socket = send("GET " + next + " HTTP/1.1\r\nHost: localhost\r\n\r\n")) {
      assertThat(new String(socket.getInputStream().readNBytes(1000), UTF_8))
          .contains("\"_id\":\"1\"");
    }
    eventually(() -> assertThat(node.node().tasks().running()).isEmpty());
    assertThat(node.get(next).ids()).containsExactly("1");
    assertThat(node.get(next).ids()).containsExactly("2");
    node.delete("/_search/scroll/_all").ok();
  }

  private static Socket send(String request) throws IOException {
    Socket socket = new Socket();
    socket.setReceiveBufferSize(4096);
    socket.setSoTimeout(60_000);
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), node.port()));
    socket.getOutputStream().write(request.getBytes(UTF_8));
    return socket;
  }

  private static <T> T withRoomFor(long bytes, Supplier<T> work) {
    eventually(() -> assertThat(node.node().tasks().running()).isEmpty());
    long taken = budget.limit() - budget.used() - bytes;
    budget.force(taken);
    try {
      return work.get();
    } finally {
      budget.release(taken);
    }
  }
}
