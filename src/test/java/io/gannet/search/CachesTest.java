package io.gannet.search;

import static io.gannet.search.Fixtures.createIndex;
import static io.gannet.search.Fixtures.json;
import static io.gannet.search.Fixtures.load;
import static io.gannet.search.Fixtures.search;
import static io.gannet.search.Fixtures.total;
import static io.gannet.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.common.MemoryBudget;
import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The ways in which a search saves time, none of which may change its answer. */
class CachesTest {
  private static final String TAGS =
      "{'size':0,'aggs':{'t':{'terms':{'field':'tag'},'aggs':{'n':{'cardinality':{'field':'n'}},"
          + "'p':{'percentiles':{'field':'n'}},'top':{'top_hits':{'size':1}}}}}}";

  private static TestCluster cluster;
  private static TestNode node;

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(1);
    node = cluster.node(0);
    createIndex(cluster, "big", 1, 0, "'refresh_interval':-1,", Fixtures.FIELDS);
    for (int part = 0; part < 4; part++) {
      StringBuilder bulk = new StringBuilder();
      for (int n = 0; n < 12_000; n++) {
        bulk.append("{'index':{}}\n{'n':").append((n * 7919 + part) % 5003);
        bulk.append(",'tag':'t").append(n % 701).append("','body':'");
        bulk.append("a ".repeat(1 + n % 5)).append(n % 3 == part ? "b" : "c").append("'}\n");
      }
      node.post("/big/_bulk?refresh=true&filter_path=errors", json(bulk.toString())).ok();
    }
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  private static void small(String index, int shards) {
    createIndex(cluster, index, shards, 0);
    load(node, index, 20, n -> "{'n':" + n + ",'tag':'t" + n % 2 + "','at':'2020-01-01'}");
  }

  private static long stat(String index, String name) {
    return node.get("/" + index + "/_stats").ok().at("/_all/total/" + name).asLong(-1);
  }

  private static JsonNode answer(String path, String body) {
    return ((ObjectNode) search(node, path, body).ok()).without("took");
  }

  @Test
  void aResultIsKeptUntilItsShardChanges() {
    small("kept", 2);
    JsonNode first = answer("/kept/_search", TAGS);
    assertThat(answer("/kept/_search", TAGS)).isEqualTo(first);
    assertThat(answer("/kept/_search", TAGS)).isEqualTo(first);
    assertThat(stat("kept", "request_cache/miss_count")).isEqualTo(2);
    assertThat(stat("kept", "request_cache/hit_count")).isEqualTo(4);
    assertThat(stat("kept", "request_cache/memory_size_in_bytes")).isPositive();
    assertThat(
            node.get("/_nodes/stats/indices")
                .ok()
                .findPath("request_cache")
                .path("hit_count")
                .asInt())
        .isGreaterThanOrEqualTo(4);

    load(node, "kept", 30, n -> "{'n':" + n + "}");
    eventually(() -> assertThat(stat("kept", "request_cache/memory_size_in_bytes")).isZero());
    assertThat(total(search(node, "/kept/_search", TAGS))).isEqualTo(30);

    node.post("/kept/_cache/clear?query=true").ok();
    assertThat(stat("kept", "request_cache/memory_size_in_bytes")).isPositive();
    assertThat(node.post("/kept/_cache/clear").ok().at("/_shards/successful").asInt()).isEqualTo(2);
    assertThat(stat("kept", "request_cache/memory_size_in_bytes")).isZero();
  }

  @Test
  void whatLiesOutsideTheBodyIsPartOfTheKey() {
    small("keyed", 2);
    node.put("/keyed/_alias/odd", json("{'filter':{'term':{'tag':'t1'}}}")).ok();
    assertThat(total(search(node, "/keyed/_search", TAGS))).isEqualTo(20);
    assertThat(total(search(node, "/odd/_search", TAGS))).isEqualTo(10);

    String lookup = "{'size':0,'query':{'terms':{'n':{'index':'lists','id':'1','path':'n'}}}}";
    for (String list : List.of("1", "1,2")) {
      node.put("/lists/_doc/1", json("{'n':[%s]}", list)).ok();
      assertThat(total(search(node, "/keyed/_search", lookup))).isEqualTo(list.split(",").length);
    }

    String scored = "{'query':{'term':{'tag':'t1'}}}";
    for (String type : List.of("query_then_fetch", "dfs_query_then_fetch")) {
      String path = "/keyed/_search?search_type=" + type;
      assertThat(answer(path + "&request_cache=true", scored)).isEqualTo(answer(path, scored));
    }

    String aliased = "{'size':0,'query':{'term':{'label':'t1'}}}";
    assertThat(total(search(node, "/keyed/_search", aliased))).isZero();
    node.put("/keyed/_mapping", json("{'properties':{'label':{'type':'alias','path':'tag'}}}"))
        .ok();
    eventually(() -> assertThat(total(search(node, "/keyed/_search", aliased))).isEqualTo(10));
  }

  @Test
  void onlyWhatIsWantedWholeAndRepeatableIsKept() {
    small("unkept", 1);
    for (String query :
        List.of(
            "{'range':{'at':{'lt':'now-1d'}}}",
            "{'query_string':{'query':'at:[* TO now]'}}",
            "{'script':{'script':'Math.random() < 2'}}",
            "{'function_score':{'random_score':{}}}",
            "{'function_score':{'gauss':{'at':{'scale':'1d'}}}}")) {
      search(node, "/unkept/_search", "{'size':0,'query':" + query + "}").ok();
    }
    search(node, "/unkept/_search", "{'size':1}").ok();
    search(node, "/unkept/_search", "{'size':0,'profile':true}").ok();
    search(node, "/unkept/_search?request_cache=false", TAGS).ok();
    assertThat(answer("/unkept/_search?timeout=0ms", TAGS).path("timed_out").asBoolean()).isTrue();
    node.put("/unkept/_settings", json("{'index.requests.cache.enable':false}")).ok();
    search(node, "/unkept/_search", TAGS).ok();
    assertThat(stat("unkept", "request_cache/memory_size_in_bytes")).isZero();

    String hits = "/unkept/_search?request_cache=true&sort=tag,n";
    assertThat(answer(hits, "{}")).isEqualTo(answer(hits, "{}"));
    assertThat(stat("unkept", "request_cache/hit_count")).isEqualTo(1);
    assertThat(search(node, hits + "&scroll=1m", "{}").status()).isEqualTo(400);
  }

  @Test
  void aFilterThatIsUsedOftenIsCachedCountedAndCleared() {
    String filter =
        "{'query':{'bool':{'filter':{'wildcard':{'tag':'t*1'}}}},'track_total_hits':true}";
    long expected = total(search(node, "/big/_search", filter));
    for (int i = 0; i < 6; i++) {
      assertThat(total(search(node, "/big/_search", filter))).isEqualTo(expected).isPositive();
    }
    assertThat(stat("big", "query_cache/hit_count")).isPositive();
    assertThat(stat("big", "query_cache/memory_size_in_bytes")).isPositive();
    MemoryBudget budget = node.node().budget();
    budget.force(budget.limit());
    assertThatThrownBy(() -> budget.charge(1, "test")).hasMessageContaining("Data too large");
    budget.release(budget.limit());
    assertThat(stat("big", "query_cache/memory_size_in_bytes")).as("given back").isZero();

    assertThat(total(search(node, "/big/_search", filter))).isEqualTo(expected);
    long cached = stat("big", "query_cache/memory_size_in_bytes");
    eventually(() -> assertThat(node.node().tasks().running()).isEmpty());
    long used = budget.used();
    assertThat(cached).isPositive();
    node.post("/big/_cache/clear").ok();
    eventually(() -> assertThat(budget.used()).isLessThanOrEqualTo(used - cached));
    assertThat(stat("big", "query_cache/memory_size_in_bytes")).isZero();
    assertThat(stat("big", "query_cache/cache_size")).isZero();
  }

  @Test
  void aScriptsStringsSortLikeTheSameKeywords() {
    for (String order : List.of("asc", "desc")) {
      for (String page :
          List.of("'from':60", "'search_after':['t35',2000]", "'search_after':['t35x',0]")) {
        String body = "{'query':{'match':{'body':'b'}},'size':40," + page + ",'sort':[%s,'n']}";
        String script =
            "{'_script':{'type':'string','script':'doc.tag.value','order':'" + order + "'}}";
        assertThat(answer("/big/_search", body.formatted(script)))
            .isEqualTo(answer("/big/_search", body.formatted("{'tag':'" + order + "'}")));
      }
    }
  }

  @Test
  void theLeastRecentResultsMakeRoom() {
    small("full", 1);
    String padded = "{'size':0,'stats':['%d" + "x".repeat(200_000) + "']}";
    for (int i = 0; i < 500 && stat("full", "request_cache/evictions") == 0; i++) {
      search(node, "/full/_search", padded, i).ok();
      search(node, "/full/_count", "{}").ok();
      assertThat(stat("full", "request_cache/hit_count")).isEqualTo(i);
    }
    assertThat(stat("full", "request_cache/evictions")).isPositive();
    node.delete("/full").ok();
  }

  /** Scripts make these slow enough to be shared, and a search with a timeout never is. */
  @Test
  void segmentsThatThreadsShareGiveTheAnswerOfOneThread() {
    String number = "doc.n.value";
    String scored =
        "'query':{'script_score':{'query':{'match':{'body':'a b'}},'script':{'source':'_score + "
            + number
            + " / 500'}}}";
    String filtered =
        "'query':{'bool':{'must':{'match':{'body':'a'}},'filter':{'script':{'script':'"
            + number
            + " > 900'}}}}";
    for (String query : List.of(scored, filtered)) {
      for (String options :
          List.of(
              "'size':50",
              "'size':0,'track_total_hits':true",
              "'size':0,'track_total_hits':30000",
              "'from':30,'track_total_hits':true,'min_score':0.00001",
              "'sort':['tag',{'n':'desc'}],'track_scores':true,'track_total_hits':45000",
              "'sort':{'_script':{'type':'string','script':'doc.tag.value + doc.n.value'}}",
              "'sort':['_score','n'],'search_after':[5,100],'track_total_hits':false")) {
        String body = "{" + query + "," + options + "}";
        String path = "/big/_search?request_cache=false";
        assertThat(answer(path, body)).as(body).isEqualTo(answer(path + "&timeout=1m", body));
      }
    }
  }
}
