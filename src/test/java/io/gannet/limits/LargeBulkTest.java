package io.gannet.limits;

import static io.gannet.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Bulks of many slices, on a node with a heap of 384 MB. */
class LargeBulkTest {
  private static final String PADDING = "x".repeat(10_000);
  private static TestCluster cluster;
  private static TestNode node;

  @BeforeAll
  static void start() {
    cluster = TestCluster.processes(1);
    node = cluster.node(0);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void sixtyMegabytesAreWrittenAndAnsweredInOrder() {
    int ids = 1_000;
    int items = 6 * ids;
    node.put("/large", "{\"mappings\":{\"dynamic\":false}}").ok();
    String conflict = "{\"create\":{\"_id\":\"0\"}}\n{}\n";
    JsonNode answer = node.post("/large/_bulk?refresh=wait_for", body(items, ids) + conflict).ok();

    assertThat(answer.path("errors").asBoolean()).isTrue();
    assertThat(answer.path("items")).hasSize(items + 1);
    for (int i = 0; i < items; i++) {
      JsonNode item = answer.path("items").path(i).path("index");
      assertThat(item.path("_id").asInt()).isEqualTo(i % ids);
      assertThat(item.path("_version").asInt()).isEqualTo(1 + i / ids);
    }
    assertThat(answer.at("/items/" + items + "/create/status").asInt()).isEqualTo(409);
    assertThat(node.get("/large/_count").ok().path("count").asInt()).isEqualTo(ids);
    assertThat(node.get("/large/_doc/7").ok().at("/_source/n").asInt()).isEqualTo(items - ids + 7);
  }

  @Test
  void aShardThatMissedOneSliceGetsNoLaterOne() {
    String waiting = "{\"settings\":{\"index.write.wait_for_active_shards\":2}}";
    node.put("/missed?wait_for_active_shards=1", waiting).ok();
    node.put("/slow?wait_for_active_shards=1", waiting).ok();
    node.put("/filler", "{\"mappings\":{\"dynamic\":false}}").ok();
    String slice = body(800, 800);
    String request =
        String.join("", item("missed"), slice, item("mark"), item("slow"), slice, item("missed"));
    var bulk = CompletableFuture.supplyAsync(() -> node.post("/filler/_bulk?timeout=1s", request));

    // The first slice has failed, and the second waits for `slow`.
    eventually(() -> node.get("/mark/_doc/1").ok());
    node.put("/missed/_settings", "{\"index.write.wait_for_active_shards\":1}").ok();

    JsonNode items = bulk.join().ok().path("items");
    assertThat(items.at("/0/index/status").asInt()).isEqualTo(503);
    assertThat(items.at("/1602/index/status").asInt()).isEqualTo(200);
    assertThat(items.at("/1603/index/status").asInt()).isEqualTo(503);
    assertThat(node.get("/missed/_doc/1").status()).isEqualTo(404);
  }

  @Test
  void onlyTheShardsThatWereWrittenAreRefreshed() {
    node.put(
            "/routed",
            """
            {"settings":{"number_of_shards":8,"refresh_interval":-1},"mappings":{"dynamic":false}}\
            """)
        .ok();
    node.post("/routed/_refresh").ok();
    node.put("/routed/_doc/unseen?routing=a", "{}").ok();
    node.post("/routed/_bulk?refresh&routing=b", body(800, 800)).ok();
    assertThat(node.get("/routed/_count").ok().path("count").asInt()).isEqualTo(800);
  }

  @Test
  void aBrokenLineInALaterSliceRefusesTheWholeRequest() {
    Reply refused = node.post("/broken/_bulk", body(1_500, 1_500) + "{\"index\":\n");
    assertThat(refused.error(400, "illegal_argument_exception")).contains("line [3001]");
    assertThat(node.get("/broken").status()).isEqualTo(404);
  }

  @Test
  void aSearchWhoseHitsCouldNeverFitIsToldSo() {
    node.post("/swelling/_bulk?refresh", "{\"index\":{}}\n{}\n".repeat(5_000)).ok();
    String search =
        "{'size':%s,'script_fields':{'s':{'script':{'source':'params.s','params':{'s':'%s'}}}}}"
            .replace('\'', '"');
    Reply refused = node.post("/swelling/_search", search.formatted(5_000, PADDING.repeat(10)));
    assertThat(refused.status()).isEqualTo(429);
    assertThat(refused.text()).contains("[fetched hits]", "PERMANENT", "can never fit");
    node.post("/swelling/_search", search.formatted(5, PADDING)).ok();
  }

  @Test
  void aBulkWhoseAnswerCouldNeverFitIsNotToldToRetry() {
    Reply refused = node.post("/many/_bulk", "{\"index\":{}}\n{}\n".repeat(600_000));
    assertThat(refused.error(413, "content_too_long_exception")).contains("[bulk and its answer]");
    assertThat(refused.headers().firstValue("Retry-After")).isEmpty();
    assertThat(node.get("/many").status()).isEqualTo(404);
  }

  private static String item(String index) {
    return "{\"index\":{\"_index\":\"" + index + "\",\"_id\":\"1\"}}\n{}\n";
  }

  private static String body(int items, int ids) {
    StringBuilder body = new StringBuilder();
    for (int n = 0; n < items; n++) {
      body.append("{\"index\":{\"_id\":\"" + n % ids + "\"}}\n");
      body.append("{\"n\":" + n + ",\"t\":\"" + PADDING + "\"}\n");
    }
    return body.toString();
  }
}
