package io.gannet.search;

import static io.gannet.search.Fixtures.assertNothingIsHeld;
import static io.gannet.search.Fixtures.createIndex;
import static io.gannet.search.Fixtures.each;
import static io.gannet.search.Fixtures.json;
import static io.gannet.search.Fixtures.load;
import static io.gannet.search.Fixtures.range;
import static io.gannet.search.Fixtures.search;
import static io.gannet.search.Fixtures.shards;
import static io.gannet.search.Fixtures.total;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Where a search looks and how it is carried out, on three nodes. */
class SearchOptionsTest {
  private static TestCluster cluster;
  private static TestNode node;

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(3);
    node = cluster.node(0);
    createIndex(cluster, "books", 3, 1);
    createIndex(cluster, "films", 1, 0);
    load(node, "books", 60, id -> "{'n':%d,'tag':'t%d','body':'word'}".formatted(id, id % 3));
    load(node, "films", 5, id -> "{'n':%d,'tag':'film','body':'word'}".formatted(100 + id));
    cluster.await("green");
  }

  @AfterEach
  void nothingIsLeft() {
    assertNothingIsHeld(cluster);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void searchesListsWildcardsExclusionsAndEverything() {
    Map.of("books", 60, "books,films", 65, "f*", 5, "_all", 65, "*,-books", 5, "none*", 0)
        .forEach(
            (indices, count) -> {
              assertThat(total(node.get("/" + indices + "/_search"))).isEqualTo((long) count);
              assertThat(node.get("/" + indices + "/_count").ok().path("count").asInt())
                  .isEqualTo(count);
            });
    node.get("/books,gone/_search").error(404, "index_not_found_exception");
    assertThat(total(node.get("/books,gone/_search?ignore_unavailable=true"))).isEqualTo(60);
    node.get("/none*/_search?allow_no_indices=false").error(404, "index_not_found_exception");
    assertThat(total(node.get("/b*/_search?expand_wildcards=none"))).isZero();
  }

  @Test
  void everySearchTypeGivesTheSamePageThroughEveryNode() {
    for (String type :
        List.of(
            "query_then_fetch", "dfs_query_then_fetch", "query_and_fetch", "dfs_query_and_fetch")) {
      for (TestNode each : cluster.running()) {
        Reply page = each.get("/books/_search?sort=n&from=17&size=6&search_type=" + type);
        assertThat(page.ids()).as(type).isEqualTo(range(17, 23));
      }
    }
    Reply counted =
        search(node, "/books/_search?search_type=count", "{'aggs':{'s':{'stats':{'field':'n'}}}}");
    assertThat(counted.ids()).isEmpty();
    assertThat(total(counted)).isEqualTo(60);
    assertThat(counted.ok().at("/aggregations/s/max").asInt()).isEqualTo(59);
    node.get("/books/_search?search_type=quick").error(400, "illegal_argument_exception");
  }

  @Test
  void preferencesChooseCopies() {
    List<String> primaries = new ArrayList<>();
    List<String> replicas = new ArrayList<>();
    for (JsonNode copies : node.get("/books/_search_shards").ok().path("shards")) {
      copies.forEach(
          copy ->
              (copy.path("primary").asBoolean() ? primaries : replicas)
                  .add(copy.path("node").asText()));
    }
    assertThat(servedBy("_primary")).isEqualTo(primaries).isEqualTo(servedBy("_primary_first"));
    assertThat(servedBy("_replica")).isEqualTo(replicas).isEqualTo(servedBy("_replica_first"));
    assertThat(servedBy("_shards:0,2|_replica")).containsExactly(replicas.get(0), replicas.get(2));
    for (String only :
        List.of("_only_node:", "_only_nodes:nobody,", "_prefer_node:", "_prefer_nodes:")) {
      assertThat(servedBy("_shards:1|" + only + replicas.get(1))).containsExactly(replicas.get(1));
    }
    String local = servedBy("_only_local").getFirst();
    assertThat(servedBy("_local")).hasSize(3).filteredOn(local::equals).hasSize(2);
    assertThat(shards(node.get("/books/_search?preference=_only_local"), "failed")).isOne();
    assertThat(servedBy("_prefer_nodes:node-0")).filteredOn(local::equals).hasSize(2);
    assertThat(
            node.get("/films/_search?preference=_replica")
                .error(503, "no_shard_available_action_exception"))
        .contains("preference [_replica]");
    assertThat(
            node.get("/books/_search?preference=_primry").error(400, "illegal_argument_exception"))
        .contains("_primary");
    node.get("/books/_search?preference=_shards:x").error(400, "illegal_argument_exception");
    node.get("/books/_search?preference=_only_nodes:nobody")
        .error(400, "illegal_argument_exception");
  }

  @Test
  void requestsGoRoundTheCopiesUnlessAStringSticksThem() {
    assertThat(IntStream.range(0, 4).mapToObj(_ -> servedBy("_shards:0")).distinct()).hasSize(2);
    assertThat(IntStream.range(0, 4).mapToObj(_ -> servedBy("user-7")).distinct()).hasSize(1);
    assertThat(
            each(
                cluster.node(2).get("/books/_search_shards?preference=user-7"),
                "/shards",
                "/0/node"))
        .isEqualTo(servedBy("user-7"));
  }

  private static List<String> servedBy(String preference) {
    Reply reply = search(node, "/books/_search?preference=" + preference, "{'profile':true}");
    return each(reply, "/profile/shards", "/node_id");
  }

  @Test
  void routingSearchesOnlyItsShards() {
    Reply one = node.get("/books/_search?size=60&routing=7");
    assertThat(shards(one, "total")).isOne();
    assertThat(one.ids()).contains("7").hasSizeLessThan(60);
    String elsewhere =
        range(0, 60).stream().filter(id -> !one.ids().contains(id)).findFirst().get();
    assertThat(node.get("/books/_search?size=60&routing=7," + elsewhere).ids())
        .contains("7", elsewhere);
    assertThat(node.get("/books/_search_shards?routing=7," + elsewhere).ok().path("shards"))
        .hasSize(2);
  }

  @Test
  void aliasFiltersApply() {
    node.put("/books/_alias/ones", json("{'filter':{'term':{'tag':'t1'}}}")).ok();
    node.put("/books/_alias/twos", json("{'filter':{'term':{'tag':'t2'}}}")).ok();
    assertThat(total(node.get("/ones/_search"))).isEqualTo(20);
    assertThat(total(node.get("/ones,twos/_search"))).isEqualTo(40);
    assertThat(total(node.get("/ones,books/_search"))).isEqualTo(60);
  }

  @Test
  void anAliasFilterLooksUpItsTermsAtEachSearch() {
    createIndex(cluster, "shelves", 1, 0);
    String filter = "{'filter':{'terms':{'tag':{'index':'shelves','id':'1','path':'tags'}}}}";
    node.put("/books/_alias/shelved", json(filter)).ok();
    node.put("/shelves/_doc/1", json("{'tags':'t1'}")).ok();
    for (TestNode each : cluster.running()) {
      assertThat(total(each.get("/shelved/_search?size=0"))).isEqualTo(20);
    }
    node.put("/shelves/_doc/1", json("{'tags':['t1','t2']}")).ok();
    assertThat(total(node.get("/shelved/_search?size=0"))).isEqualTo(40);
    String scroll = node.get("/shelved/_search?scroll=1m&size=25").ok().path("_scroll_id").asText();
    assertThat(node.get("/_search/scroll/" + scroll).ok().at("/hits/hits")).hasSize(15);
    node.delete("/_search/scroll/" + scroll).ok();
    node.delete("/books/_alias/shelved").ok();
    node.delete("/shelves").ok();
  }

  @Test
  void termsAreLookedUpInADocument() {
    String query = "{'query':{'terms':{'tag':{'index':'books','id':'%s','path':'tag'}}}}";
    for (TestNode each : cluster.running()) {
      assertThat(total(search(each, "/books/_search", query, "4"))).isEqualTo(20);
    }
    assertThat(total(search(node, "/books/_search", query, "absent"))).isZero();
  }

  @Test
  void indicesBoostReordersIndices() {
    String body = "{'size':5,'indices_boost':[{'%s':3},{'*':2}]}";
    for (String first : List.of("films", "books")) {
      Reply reply = search(node, "/books,films/_search", body, first);
      assertThat(each(reply, "/hits/hits", "/_index")).containsOnly(first);
      assertThat(reply.ok().at("/hits/max_score").asDouble()).isEqualTo(3);
    }
    search(node, "/books/_search", body, "gone").error(404, "index_not_found_exception");
    assertThat(total(search(node, "/books/_search?ignore_unavailable", body, "gone")))
        .isEqualTo(60);
  }

  @Test
  void theResultWindowIsRefusedBeforeAnythingIsAllocated() {
    assertThat(node.get("/books/_search?from=9990&size=10").ids()).isEmpty();
    for (String window : List.of("from=9991", "size=10001", "from=2147483647")) {
      assertThat(node.get("/books/_search?" + window).error(400, "illegal_argument_exception"))
          .contains("Result window is too large", "search_after", "scroll");
    }
  }

  @Test
  void totalsFollowTheirOptions() {
    assertThat(node.get("/books/_search?track_total_hits=25").ok().at("/hits/total").toString())
        .isEqualTo(json("{'value':25,'relation':'gte'}"));
    assertThat(node.get("/books/_search?track_total_hits=60").text()).contains(json("'eq'"));
    assertThat(node.get("/books/_search?track_total_hits=false").ok().path("hits").has("total"))
        .isFalse();
    assertThat(
            node.get("/books/_search?rest_total_hits_as_int=true").ok().at("/hits/total").asInt())
        .isEqualTo(60);
    Reply typed =
        search(node, "/books/_search?typed_keys", "{'aggs':{'t':{'terms':{'field':'tag'}}}}");
    assertThat(typed.ok().path("aggregations").has("sterms#t")).isTrue();
  }

  @Test
  void multiSearchAnswersInOrderAndAnItemFailsAlone() {
    String lines =
        """
        {'index':['films']}
        {'sort':'n','size':2}

        {'sort':'n','from':3,'size':1}
        {'index':'gone'}
        {}
        {'index':'gone,films','ignore_unavailable':true,'search_type':'count'}
        {}
        """;
    for (String limit : List.of("", "?max_concurrent_searches=1&max_concurrent_shard_requests=1")) {
      Reply reply = search(node, "/books/_msearch" + limit, lines);
      assertThat(each(reply, "/responses", "/status")).containsExactly("200", "200", "404", "200");
      assertThat(each(reply, "/responses", "/hits/hits/0/_id")).containsExactly("0", "3", "", "");
      assertThat(each(reply, "/responses", "/hits/total/value"))
          .containsExactly("5", "60", "", "5");
    }
    Reply failures = search(node, "/_msearch", "{'size':1}\n{}\n");
    failures.error(400, "illegal_argument_exception");
    search(node, "/_msearch", "{}\n").error(400, "illegal_argument_exception");
    Reply many = search(node, "/books/_msearch", "{}\n{'from':10000}\n".repeat(5000));
    assertThat(each(many, "/responses", "/status")).hasSize(5000).containsOnly("400");
  }
}
