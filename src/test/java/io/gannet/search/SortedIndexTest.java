package io.gannet.search;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.testing.Client;
import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SortedIndexTest {
  private static TestCluster cluster;
  private static Client node;

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(1);
    node = cluster.node(0);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void keepsEachSourceWithItsDocumentThroughUpdatesAndMerges() {
    String settings = "'sort.field':'rank','sort.order':'desc'";
    assertThat(create("sorted", settings, "'rank':{'type':'double'}").status()).isEqualTo(200);
    Random random = new Random(5);
    Map<String, Integer> ranks = new HashMap<>();
    for (int segment = 0; segment < 4; segment++) {
      StringBuilder bulk = new StringBuilder();
      for (int i = 0; i < 200; i++) {
        String id = "d" + random.nextInt(500);
        ranks.put(id, random.nextInt(2_000) - 1_000);
        bulk.append(
            "{'index':{'_id':'%s'}}\n{'rank':%s,'text':'about %s'}\n"
                .formatted(id, ranks.get(id), id));
      }
      node.post("/sorted/_bulk?refresh=true", json(bulk.toString()));
    }
    node.post("/sorted/_forcemerge?max_num_segments=1");
    node.post("/sorted/_refresh");

    JsonNode hits = search("sorted", "{'size':500,'sort':'_doc'}").at("/hits/hits");
    assertThat(hits.findValues("rank").stream().map(JsonNode::asInt))
        .containsExactlyElementsOf(
            ranks.values().stream().sorted(Comparator.reverseOrder()).toList());
    for (JsonNode hit : hits) {
      assertThat(hit.at("/_source/text").asText()).isEqualTo("about " + hit.path("_id").asText());
    }
    String id = hits.get(77).path("_id").asText();
    JsonNode found = search("sorted", "{'query':{'match_phrase':{'text':'about " + id + "'}}}");
    assertThat(found.findValuesAsText("_id")).containsExactly(id);
  }

  @Test
  void theOrderOfAnIndexNeverChanges() {
    create("fixed", "'sort.field':'a'", "'a':{'type':'long'}").ok();
    node.put("/fixed/_doc/1?refresh", json("{'a':1}")).ok();
    assertThat(
            node.put("/fixed/_settings?reopen", json("{'sort.order':'desc'}"))
                .error(400, "illegal_argument_exception"))
        .contains("final", "index.sort.order");
    node.post("/fixed/_close").ok();
    node.put("/fixed/_settings", json("{'sort.field':null}"))
        .error(400, "illegal_argument_exception");
  }

  @Test
  void refusesAnOrderThatItCannotKeep() {
    String number = "'a':{'type':'long'}";
    Map.of(
            "unknown index sort field", create("no", "'sort.field':'b'", number),
            "invalid index sort field", create("no", "'sort.field':'a'", "'a':{'type':'text'}"),
            "size mismatch", create("no", "'sort.field':'a','sort.order':['asc','desc']", number),
            "not [up]", create("no", "'sort.field':'a','sort.order':'up'", number),
            "nested fields", create("no", "'sort.field':'a'", number + ",'b':{'type':'nested'}"))
        .forEach(
            (reason, reply) -> {
              assertThat(reply.status()).isEqualTo(400);
              assertThat(reply.text()).contains(reason);
            });
  }

  private static Reply create(String index, String settings, String fields) {
    return node.put(
        "/" + index,
        json("{'settings':{%s},'mappings':{'properties':{%s}}}".formatted(settings, fields)));
  }

  private static JsonNode search(String index, String body) {
    return node.post("/" + index + "/_search", json(body)).json();
  }

  private static String json(String text) {
    return text.replace('\'', '"');
  }
}
