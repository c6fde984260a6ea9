package io.gannet.api.document;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Json;
import io.gannet.testing.Client;
import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DocumentApiTest {
  private static final String CONFLICT = "version_conflict_engine_exception";

  private static TestCluster cluster;
  private static Client a;
  private static Client b;
  private static Client c;

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(3);
    a = cluster.node(0);
    b = cluster.node(1);
    c = cluster.node(2);
    a.put("/docs", "{\"settings\":{\"number_of_shards\":4}}").ok();
    cluster.await("green");
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void aTimeoutOfMinusOneIsNoLimit() {
    for (Client node : List.of(a, b, c)) {
      assertThat(node.get("/_tasks?timeout=-1").ok().has("node_failures")).isFalse();
    }
    assertThat(b.put("/patient/_doc/1?timeout=-1", "{}").status()).isEqualTo(201);
  }

  @Test
  void theBriefAnswerToABulkIsWhatItsFilterWouldLeave() {
    String lines =
        "{\"index\":{}}\n"
            + "{}\n"
            + "{\"update\":{\"_id\":\"absent\"}}\n"
            + "{\"doc\":{}}\n"
            + "{\"delete\":{\"_id\":\"absent\"}}\n";
    String path = "/docs/_bulk?filter_path=errors,items.*.error,items.*.status";
    assertThat(a.post(path, lines).ok())
        .isEqualTo(a.post(path + ",nothing", lines).ok())
        .hasSize(2);
  }

  @Test
  void aTimeoutOfZeroStillReachesTheMaster() {
    assertThat(b.put("/hasty/_doc/1?timeout=0", "{}").text()).doesNotContain("master");
    b.get("/hasty").ok();
  }

  @Test
  void textPastTheLastPositionFailsAlone() {
    String far = "{\"type\":\"text\",\"position_increment_gap\":2000000000}";
    a.put(
            "/far",
            """
            {"mappings":{"properties":{"t":%s,"n":{"type":"nested","properties":{"t":%s}}}}}\
            """
                .formatted(far, far))
        .ok();
    JsonNode answer =
        a.post(
                "/far/_bulk?refresh",
                """
                {"index":{"_id":"fits"}}
                {"t":["a","b"],"n":[{"t":["a","b"]},{"t":"c"}]}
                {"index":{"_id":"root"}}
                {"t":["a","é","c"]}
                {"index":{"_id":"nested"}}
                {"n":{"t":["a","","c"]}}
                """)
            .ok();
    assertThat(answer.findValuesAsText("status")).containsExactly("201", "400", "400");
    assertThat(a.get("/far/_search?q=t:b").ids()).containsExactly("fits");
  }

  @Test
  void anyNodeReadsAWriteAtOnceAndByteForByte() {
    String source = "{ \"n\": 9007199254740993, \"price\": 1.10 }";
    Reply created = a.put("/fresh/_doc/1", source);
    assertThat(created.status()).isEqualTo(201);
    for (Client node : List.of(a, b, c)) {
      assertThat(node.get("/fresh/_source/1").text()).isEqualTo(source);
      assertThat(node.call("HEAD", "/fresh/_doc/1", null).status()).isEqualTo(200);
    }
    assertThat(b.delete("/fresh/_doc/1").ok().path("_version").asInt()).isEqualTo(2);
    assertThat(c.get("/fresh/_doc/1").status()).isEqualTo(404);
    assertThat(c.delete("/fresh/_doc/1").json().path("result").asText()).isEqualTo("not_found");
    c.get("/fresh/_source/1").error(404, "resource_not_found_exception");
  }

  @Test
  void neitherAGetNorADeleteCreatesAnIndex() {
    a.delete("/absent/_doc/1").error(404, "index_not_found_exception");
    b.get("/absent/_doc/1").error(404, "index_not_found_exception");
    a.put("/Absent/_doc/1", "{}").error(400, "invalid_index_name_exception");
  }

  @ParameterizedTest
  @CsvSource({
    "a%2Fb,a/b",
    "a%20b%2Bc,a b+c",
    "x+y,x+y",
    "50%25,50%",
    "_search,_search",
    "%F0%9F%90%A6,🐦",
    "%22q%5C,\"q\\"
  })
  void idsAreDecodedOnce(String encoded, String id) {
    a.put("/docs/_doc/" + encoded, "{}").ok();
    assertThat(b.get("/docs/_doc/" + encoded).ok().path("_id").asText()).isEqualTo(id);
    assertThat(
            c.post("/docs/_mget", Json.text(Map.of("ids", List.of(id))))
                .ok()
                .at("/docs/0/found")
                .asBoolean())
        .isTrue();
  }

  @Test
  void conditionsGuardAWrite() {
    JsonNode first = a.put("/docs/_create/guarded", "{\"n\":1}").ok();
    b.put("/docs/_doc/guarded?op_type=create", "{}").error(409, CONFLICT);
    String unchanged =
        "?if_seq_no=" + first.path("_seq_no") + "&if_primary_term=" + first.path("_primary_term");
    b.put("/docs/_doc/guarded" + unchanged, "{\"n\":2}").ok();
    c.delete("/docs/_doc/guarded" + unchanged).error(409, CONFLICT);
    a.put("/docs/_doc/guarded?version=7&version_type=external", "{}").ok();
    a.put("/docs/_doc/guarded?version=7&version_type=external", "{}").error(409, CONFLICT);
    a.put("/docs/_doc/guarded?version=7&version_type=external_gte", "{}").ok();
    a.get("/docs/_doc/guarded?version=6").error(409, CONFLICT);
    assertThat(
            a.put("/docs/_doc/guarded?version=7", "{}")
                .error(400, "action_request_validation_exception"))
        .contains("if_seq_no");
    a.put("/docs/_doc/guarded?if_seq_no=1", "{}").error(400, "action_request_validation_exception");
  }

  @Test
  void updatesMergeUpsertAndSpotNoops() {
    a.post("/docs/_update/u", "{\"doc\":{\"n\":1}}").error(404, "document_missing_exception");
    a.post("/docs/_update/u", "{\"doc\":{\"n\":1},\"upsert\":{\"o\":{\"x\":1.50}}}").ok();
    Reply merged =
        b.post("/docs/_update/u?_source=true&retry_on_conflict=3", "{\"doc\":{\"o\":{\"y\":2}}}");
    assertThat(merged.text()).contains("\"_source\":{\"o\":{\"x\":1.5,\"y\":2}}");
    assertThat(
            c.post("/docs/_update/u", "{\"doc\":{\"o\":{\"y\":2}}}").ok().path("result").asText())
        .isEqualTo("noop");
    assertThat(
            c.post("/docs/_update/u", "{\"doc\":{},\"detect_noop\":false}")
                .ok()
                .path("_version")
                .asInt())
        .isEqualTo(3);
    assertThat(a.post("/docs/_update/u", "{\"docs\":{}}").text()).contains("did you mean [doc]");
  }

  @Test
  void parallelUpdatesOfOneDocumentAllLand() {
    IntStream.range(0, 30)
        .parallel()
        .forEach(
            i ->
                cluster
                    .node(i % 3)
                    .post(
                        "/docs/_update/shared",
                        "{\"doc\":{\"f" + i + "\":1},\"doc_as_upsert\":true}")
                    .ok());
    assertThat(a.get("/docs/_source/shared").ok().size()).isEqualTo(30);
  }

  @Test
  void routingChoosesTheShard() {
    a.put(
            "/routed",
            "{\"settings\":{\"number_of_shards\":5},\"mappings\":{\"_routing\":{\"required\":true}}}")
        .ok();
    a.put("/routed/_doc/1", "{}").error(400, "routing_missing_exception");
    a.put("/routed/_doc/1?routing=5", "{}").ok();
    assertThat(b.get("/routed/_doc/1?routing=5").ok().path("_routing").asText()).isEqualTo("5");
    assertThat(b.get("/routed/_doc/1?routing=4").json().path("found").asBoolean(true)).isFalse();
  }

  @Test
  void aBadBulkItemFailsAloneHoweverTheBodyWasSaved() {
    String body =
        """
        {"index":{"_id":"1"}}
        {"n":1}

        {"index":{"_id":"2"}}
        {"n":"not a number"}
        {"index":{"_id":"3"}}
        {"n":
        {"delete":{}}
        {"update":{"_id":4,"routing":null}}
        {"doc":{"n":4},"doc_as_upsert":true}
        {"create":{"_id":"1"}}
        {}
        {"index":{"_index":"BAD"}}
        {}
        {"index":{}}
        {"n":8}\
        """;
    JsonNode answer = a.post("/mixed/_bulk?refresh", "\ufeff" + body.replace("\n", "\r\n")).ok();
    assertThat(answer.path("errors").asBoolean()).isTrue();
    assertThat(answer.findValuesAsText("status"))
        .containsExactly("201", "400", "400", "400", "201", "409", "400", "201");
    assertThat(b.get("/mixed/_count").ok().path("count").asInt()).isEqualTo(3);
  }

  @Test
  void anEmptyDocumentOrACommentDoesNotChangeTheNextItem() {
    String body =
        """
        {"index":{"_id":"empty"}}

        {"delete":{"_id":"gone"}}
        {"index":{/*,"_id":"x"*/"_id":"real"}}

        {}
        {"index":{/*,"_id":"y"*/"_id":"real"}}
        {}
        {"index":{"_id":"real","op_type":"create"}}
        {}
        """;
    assertThat(a.post("/docs/_bulk", body).ok().findValuesAsText("status"))
        .containsExactly("400", "404", "201", "200", "409");
  }

  @Test
  void anUpdateTakesItsConditionFromTheBodyToo() {
    JsonNode made = a.put("/docs/_doc/guarded", "{}").json();
    String update =
        "{\"doc\":{\"n\":1},\"if_seq_no\":%s,\"if_primary_term\":%s}"
            .formatted(made.path("_seq_no"), made.path("_primary_term"));
    b.post("/docs/_update/guarded", update).ok();
    b.post("/docs/_update/guarded", update).error(409, CONFLICT);
  }

  @Test
  void anMgetOfIdsAndDocsKeepsTheOrderOfTheBody() {
    JsonNode got = a.post("/docs/_mget", "{\"ids\":[7,8],\"docs\":[{\"_id\":9}]}").ok();
    assertThat(got.findValuesAsText("_id")).containsExactly("7", "8", "9");
  }

  @Test
  void aDocumentWithoutASourceCannotBeUpdated() {
    a.put("/bare", "{\"mappings\":{\"_source\":{\"enabled\":false}}}").ok();
    assertThat(a.put("/bare/_doc/1", "{\"n\":1}").status()).isEqualTo(201);
    b.post("/bare/_update/1", "{\"doc\":{}}").error(400, "document_source_missing_exception");
  }

  @Test
  void anMgetOfMoreThanANodeCanHoldIsRefused() {
    a.put("/heavy", "{\"settings\":{\"number_of_replicas\":2},\"mappings\":{\"dynamic\":false}}")
        .ok();
    a.put("/heavy/_doc/1", "{\"text\":\"" + "x".repeat(100_000) + "\"}");
    cluster.await("green");
    String ids = ",1".repeat((int) (2 * Runtime.getRuntime().maxMemory() / 100_000));
    Reply reply =
        a.post("/heavy/_mget?preference=_local&_source=false", "{\"ids\":[1" + ids + "]}");
    reply.error(429, "circuit_breaking_exception");
    a.get("/heavy/_doc/1").ok();
  }

  @Test
  void anUnreadableBulkWritesNothing() {
    String good = "{\"index\":{\"_index\":\"never\"}}\n{}\n";
    assertThat(
            a.post("/_bulk", good + "{\"index\":{\"_index\":\"never\"}}\n")
                .error(400, "illegal_argument_exception"))
        .contains("line [3]");
    assertThat(a.post("/_bulk", good + "{\"index\":{\"_routing\":\"x\"}}\n{}").text())
        .contains("line 3", "did you mean [routing]");
    assertThat(a.post("/_bulk", good + "{\"upsert\":{}}\n{}").text())
        .contains("line [3]", "[upsert]");
    assertThat(a.call("HEAD", "/never", null).status()).isEqualTo(404);
  }

  @Test
  void actionLinesThatLookAlikeKeepTheirOwnMeaning() {
    List<String> metadata =
        List.of(
            "\"_id\":\"a\"",
            "\"_id\":\"b\",\"routing\":\"r\"",
            "\"_id\":\"c\",\"routing\":\"s\"",
            "\"_id\":\"é\",\"routing\":\"s\"",
            "\"_id\":\"\\u0064\",\"routing\":\"s\"",
            "\"_id\":\"e\",\"routing\":\"s\"");
    StringBuilder body = new StringBuilder();
    metadata.forEach(each -> body.append("{\"index\":{" + each + "}}\n{}\n"));
    assertThat(a.post("/alike/_bulk", body.toString()).ok().findValuesAsText("_id"))
        .containsExactly("a", "b", "c", "é", "d", "e");
    JsonNode docs = b.post("/alike/_mget", "{\"ids\":[\"a\",\"b\",\"c\",\"é\",\"d\",\"e\"]}").ok();
    assertThat(docs.findValuesAsText("_routing")).containsExactly("r", "s", "s", "s", "s");
  }

  @Test
  void bulksAndMgetsAgreeWithAMap() {
    Random random = new Random(1);
    Map<String, Integer> model = new HashMap<>();
    List<String> ids = IntStream.range(0, 40).mapToObj(i -> "m" + i).toList();
    for (int round = 0; round < 25; round++) {
      StringBuilder body = new StringBuilder();
      List<String> expected = new ArrayList<>();
      for (int item = random.nextInt(60); item >= 0; item--) {
        String id = ids.get(random.nextInt(ids.size()));
        int value = random.nextInt(1_000);
        String action = List.of("index", "create", "update", "delete").get(random.nextInt(4));
        body.append("{\"" + action + "\":{\"_id\":\"" + id + "\"}}\n");
        body.append(
            action.equals("delete")
                ? ""
                : action.equals("update")
                    ? "{\"doc\":{\"n\":" + value + "}}\n"
                    : "{\"n\":" + value + "}\n");
        expected.add(apply(model, action, id, value));
      }
      assertThat(
              cluster
                  .node(random.nextInt(3))
                  .post("/docs/_bulk", body.toString())
                  .ok()
                  .findValuesAsText("status"))
          .isEqualTo(expected);
      JsonNode docs =
          cluster
              .node(random.nextInt(3))
              .post("/docs/_mget", Json.text(Map.of("ids", ids)))
              .ok()
              .path("docs");
      assertThat(docs.valueStream().map(doc -> doc.at("/_source/n").asInt(-1)))
          .containsExactlyElementsOf(ids.stream().map(id -> model.getOrDefault(id, -1)).toList());
    }
  }

  private static String apply(Map<String, Integer> model, String action, String id, int value) {
    return switch (action) {
      case "index" -> model.put(id, value) == null ? "201" : "200";
      case "create" -> model.putIfAbsent(id, value) == null ? "201" : "409";
      case "update" -> model.replace(id, value) == null ? "404" : "200";
      default -> model.remove(id) == null ? "404" : "200";
    };
  }

  @Test
  void aBadMgetItemFailsAlone() {
    a.put("/docs/_doc/parts", "{\"kept\":1,\"dropped\":2}").ok();
    JsonNode docs =
        b.post(
                "/docs/_mget",
                "{\"docs\":[{\"_index\":\"absent\",\"_id\":1},{\"_id\":\"parts\",\"_source\":[\"kept\"]}]}")
            .ok()
            .path("docs");
    assertThat(docs.at("/0/error/type").asText()).isEqualTo("index_not_found_exception");
    assertThat(docs.at("/1/_source")).isEqualTo(Json.parse("{\"kept\":1}"));
  }
}
