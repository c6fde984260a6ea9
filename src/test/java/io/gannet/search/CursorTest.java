package io.gannet.search;

import static io.gannet.search.Fixtures.assertNothingIsHeld;
import static io.gannet.search.Fixtures.awaitNoSearch;
import static io.gannet.search.Fixtures.createIndex;
import static io.gannet.search.Fixtures.json;
import static io.gannet.search.Fixtures.load;
import static io.gannet.search.Fixtures.range;
import static io.gannet.search.Fixtures.search;
import static io.gannet.search.Fixtures.total;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Scrolls and points in time, continued through each of three nodes in turn. */
class CursorTest {
  private static final int COUNT = 1000;

  private static TestCluster cluster;
  private static TestNode node;

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(3);
    node = cluster.node(0);
    createIndex(cluster, "logs", 3, 1);
    load(
        node,
        "logs",
        COUNT,
        id -> "{'n':%d,'at':5,'body':'x%s'}".formatted(id, " y".repeat(id % 7)));
    cluster.await("green");
  }

  @AfterEach
  void clearingFreesEveryReader() {
    node.delete("/_search/scroll/_all").ok();
    assertNothingIsHeld(cluster);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  private static String id(Reply page) {
    return page.ok().path("_scroll_id").asText();
  }

  private static Reply next(int via, String id) {
    return search(cluster.node(via % 3), "/_search/scroll", "{'scroll':'1m','scroll_id':'%s'}", id);
  }

  private static List<String> drain(Reply first) {
    List<String> ids = new ArrayList<>(first.ids());
    Reply page = first;
    do {
      page = next(ids.size(), id(page));
      assertThat(total(page)).isEqualTo(total(first));
    } while (ids.addAll(page.ids()));
    return ids;
  }

  @Test
  void aScrollGivesTheOrderOfOneBigSearch() {
    for (String rest :
        List.of(
            "'sort':{'n':'desc'}",
            "'sort':'at'",
            "'sort':'_doc'",
            "'query':{'match':{'body':'y'}}")) {
      for (String type : List.of("query_then_fetch", "dfs_query_then_fetch", "query_and_fetch")) {
        String path = "/logs/_search?search_type=" + type;
        assertThat(drain(search(node, path + "&scroll=1m&size=97", "{" + rest + "}")))
            .as("%s %s", type, rest)
            .isEqualTo(search(node, path + "&size=1000", "{" + rest + "}").ids());
      }
    }
  }

  @Test
  void pagesPreparedEarlyAreThoseThatTheClientAsksFor() {
    Random random = new Random(1);
    List<String> ids =
        new ArrayList<>(List.of(id(search(node, "/logs/_search?scroll=1m&sort=n&size=100", "{}"))));
    ids.add(id(next(0, ids.getFirst())));
    String pit = node.post("/logs/_pit?keep_alive=1m").ok().path("id").asText();
    int page = 1;
    for (int step = 0; step < 60; step++) {
      // Mostly the next page through the same node, but also a step back, or another node or query.
      page =
          page == 8 || random.nextInt(5) == 0
              ? random.nextInt(1, page + 1)
              : Math.min(page + 1, ids.size() - 1);
      int via = random.nextInt(6) == 0 ? 1 : 0;
      Reply scrolled = next(via, ids.get(page));
      assertThat(scrolled.ids()).isEqualTo(range(100 * page + 100, 100 * page + 200));
      if (page == ids.size() - 1) {
        ids.add(id(scrolled));
      }
      int least = random.nextInt(5) == 0 ? 100 * page + 50 : 0;
      String after = sortOf(pit, 100 * page - 1);
      Reply searched =
          search(
              cluster.node(via),
              "/_search",
              "{'pit':{'id':'%s'},'size':100,'sort':'n','query':{'range':{'n':{'gte':%d}}},'search_after':%s}",
              pit,
              least,
              after);
      int start = Math.max(least, 100 * page);
      assertThat(searched.ids()).isEqualTo(range(start, start + 100));
    }
    node.call("DELETE", "/_pit", "{\"id\":\"" + pit + "\"}").ok();
  }

  @Test
  void aPreparedPageIsNotGivenForAnotherOrderOfTheSameSortKeys() {
    String pit = node.post("/logs/_pit?keep_alive=1m").ok().path("id").asText();
    String body = "{'pit':{'id':'%s'},'size':100,'sort':%s,'search_after':%s}";
    Object after = "[5,-1,0]";
    for (int page = 0; page < 3; page++) {
      Reply reply = search(node, "/_search", body, pit, json("{'at':'asc','n':'asc'}"), after);
      after = reply.ok().at("/hits/hits/99/sort");
    }
    assertThat(search(node, "/_search", body, pit, json("{'n':'asc','at':'asc'}"), after).ids())
        .isEqualTo(range(6, 106));
    node.call("DELETE", "/_pit", json("{'id':'%s'}", pit)).ok();
  }

  @Test
  void aSlowPageThatNobodyAsksForIsGivenUp() throws InterruptedException {
    String slowLater =
        "double x = 0; for (int i = 0; doc.n.value >= 300 && i < 900000; i++) { x += Math.sin(i) +"
            + " Math.cos(i); } return x";
    String body = "{'size':100,'sort':'n','script_fields':{%s}}";
    String fields =
        IntStream.range(0, 10)
            .mapToObj(i -> json("'f%d':{'script':'%s'}", i, slowLater))
            .collect(joining(","));
    String id = id(next(0, id(search(node, "/logs/_search?scroll=1m", body, fields))));
    assertThat(next(0, id).ids()).isEqualTo(range(200, 300));
    Thread.sleep(500);
    // Sooner than the page would be finished, or dropped for its age.
    assertTimeoutPreemptively(Duration.ofSeconds(8), () -> awaitNoSearch(cluster));
  }

  @Test
  void aScrollDoesNotExpireWhileAPageIsMade() throws InterruptedException {
    String first = id(node.get("/logs/_search?scroll=1m&sort=n"));
    String id = id(node.get("/_search/scroll/" + first + "?scroll=2s"));
    CompletableFuture<Reply> page;
    try (Stall stall = new Stall(node)) {
      page = CompletableFuture.supplyAsync(() -> next(0, id), Thread::startVirtualThread);
      stall.awaitWork();
      Thread.sleep(2100);
    }
    assertThat(page.join().ids()).isEqualTo(range(20, 30));
    assertThat(next(1, id(page.join())).ids()).isEqualTo(range(30, 40));
  }

  @Test
  void aPointInTimeDoesNotExpireWhileItIsSearched() throws InterruptedException {
    String pit = node.post("/logs/_pit?keep_alive=1m").ok().path("id").asText();
    String body = "{'pit':{'id':'%s','keep_alive':'1s'},'sort':'n'}";
    CompletableFuture<Reply> page;
    try (Stall stall = new Stall(node)) {
      page =
          CompletableFuture.supplyAsync(
              () -> search(node, "/_search", body, pit), Thread::startVirtualThread);
      stall.awaitWork();
      // A search that ends meanwhile must not shorten the hold of the one that waits.
      search(cluster.node(1), "/_search", "{'pit':{'id':'%s'},'timeout':'1ms','size':0}", pit);
      Thread.sleep(1600);
    }
    assertThat(page.join().ids()).isEqualTo(range(0, 10));
  }

  @Test
  void theFirstIdRepeatsAPageWhoseNodeHasRestarted() {
    String first = id(node.get("/logs/_search?scroll=5m&sort=n"));
    cluster.node(2).get("/_search/scroll/" + first).ok();
    cluster.node(2).stop();
    cluster.startAll().await("green");
    assertThat(next(0, first).ids()).isEqualTo(range(10, 20));
    assertThat(next(2, first).ids()).isEqualTo(range(20, 30));
  }

  private static String sortOf(String pit, int rank) {
    return search(node, "/_search", "{'pit':{'id':'%s'},'from':%d,'size':1,'sort':'n'}", pit, rank)
        .ok()
        .at("/hits/hits/0/sort")
        .toString();
  }

  @Test
  void theIdIsTakenInEveryFormAndIsNewWithEachPage() {
    List<Reply> pages = new ArrayList<>();
    pages.add(
        search(node, "/logs/_search?scroll=1m&sort=n", "{'aggs':{'s':{'stats':{'field':'n'}}}}"));
    pages.add(next(1, id(pages.getLast())));
    pages.add(cluster.node(2).post("/_search/scroll?scroll=1m", id(pages.getLast())));
    pages.add(node.get("/_search/scroll?scroll_id=" + id(pages.getLast())));
    pages.add(node.get("/_search/scroll/" + id(pages.getLast())));
    assertThat(pages.stream().flatMap(page -> page.ids().stream())).isEqualTo(range(0, 50));
    assertThat(pages.stream().map(CursorTest::id)).doesNotHaveDuplicates();
    assertThat(pages)
        .filteredOn(page -> page.ok().has("aggregations"))
        .containsExactly(pages.get(0));
    String last = id(pages.getLast());
    for (String damaged : List.of("nonsense!", "AAAA", last.substring(0, last.length() - 16))) {
      node.get("/_search/scroll/" + damaged).error(400, "illegal_argument_exception");
    }
  }

  @Test
  void theFirstIdAdvancesAndALaterOneRepeatsItsPage() {
    String first = id(node.get("/logs/_search?scroll=1m&sort=n&preference=_shards:0,1,2"));
    assertThat(next(0, first).ids()).isEqualTo(range(10, 20));
    assertThat(next(1, first).ids()).isEqualTo(range(20, 30));
    String later = id(next(2, first));
    for (int via = 0; via < 3; via++) {
      assertThat(next(via, later).ids()).isEqualTo(range(40, 50));
    }
  }

  @Test
  void aNodeThatHoldsNothingFindsTheScroll() {
    for (int opener = 0; opener < 3; opener++) {
      Reply first =
          cluster
              .node(opener)
              .get("/logs/_search?scroll=1m&size=100&preference=_shards:1|_primary");
      assertThat(drain(first)).hasSize((int) total(first)).doesNotHaveDuplicates();
    }
    assertThat(drain(node.get("/none*/_search?scroll=1m"))).isEmpty();
  }

  @Test
  void aLoneNodeScrollsFromItsFirstMoment() {
    try (TestCluster lone = TestCluster.start(1)) {
      load(lone.node(0), "early", 2, id -> "{'n':" + id + "}");
      String id = id(lone.node(0).get("/early/_search?scroll=1m&size=1&sort=n"));
      assertThat(lone.node(0).get("/_search/scroll/" + id).ids()).containsExactly("1");
    }
  }

  @Test
  void aScrollSeesNoLaterWriteOrMerge() {
    createIndex(cluster, "moving", 2, 1);
    load(node, "moving", 50, id -> "{'n':" + id + "}");
    Reply first = node.get("/moving/_search?scroll=1m&sort=n&size=7");
    load(node, "moving", 80, id -> "{'n':" + -id + "}");
    node.post("/moving/_forcemerge?max_num_segments=1").ok();
    assertThat(drain(first)).isEqualTo(range(0, 50));
    node.delete("/moving").ok();
    assertNothingIsHeld(cluster);
    next(0, id(first)).error(404, "search_context_missing_exception");
  }

  @Test
  void slicesPartitionTheDocuments() {
    for (int max : List.of(2, 3, 7)) {
      List<String> ids = new ArrayList<>();
      for (int slice = 0; slice < max; slice++) {
        String body = "{'size':200,'sort':'_doc','slice':{'id':%d,'max':%d}}";
        List<String> part = drain(search(node, "/logs/_search?scroll=1m", body, slice, max));
        assertThat(ids.addAll(part)).isTrue();
      }
      assertThat(ids).containsExactlyInAnyOrderElementsOf(range(0, COUNT));
    }
    search(node, "/logs/_search", "{'slice':{'id':0,'max':2}}")
        .error(400, "action_request_validation_exception");
  }

  @Test
  void scanStartsEmptyAndTakesAPageFromEachShard() {
    Reply first = node.get("/logs/_search?search_type=scan&scroll=1m&size=50");
    assertThat(first.ids()).isEmpty();
    assertThat(total(first)).isEqualTo(COUNT);
    Reply second = next(1, id(first));
    assertThat(second.ids()).hasSize(150);
    assertThat(drain(second)).containsExactlyInAnyOrderElementsOf(range(0, COUNT));
    for (String wrong :
        List.of("search_type=scan", "search_type=scan&scroll=1m&sort=n", "scroll=1m&from=5")) {
      node.get("/logs/_search?" + wrong).error(400, "action_request_validation_exception");
    }
  }

  @Test
  void aRandomOrderCannotBeScrolled() {
    search(
            node,
            "/logs/_search?scroll=1m",
            "{'sort':{'_script':{'type':'number','script':'Math.random()'}}}")
        .error(400, "action_request_validation_exception");
  }

  @Test
  void scrollsAreClearedOneOrSeveralAtATime() {
    List<String> ids =
        IntStream.range(0, 3).mapToObj(_ -> id(node.get("/logs/_search?scroll=1m"))).toList();
    assertThat(node.delete("/_search/scroll/" + ids.get(0)).ok().path("num_freed").asInt())
        .isEqualTo(3);
    assertThat(node.delete("/_search/scroll/" + ids.get(0)).status()).isEqualTo(404);
    next(1, ids.get(0)).error(404, "search_context_missing_exception");
    String both = json("{'scroll_id':['%s','%s']}", ids.get(1), ids.get(2));
    assertThat(
            cluster.node(1).call("DELETE", "/_search/scroll", both).ok().path("num_freed").asInt())
        .isEqualTo(6);
    assertNothingIsHeld(cluster);
  }

  @Test
  void aPageSetsTheKeepAliveAnew() {
    String id = id(node.get("/logs/_search?scroll=1h"));
    String last = id(node.get("/_search/scroll/" + id + "?scroll=1ms"));
    assertNothingIsHeld(cluster);
    next(2, last).error(404, "search_context_missing_exception");
    node.get("/logs/_search?scroll=25h").error(400, "illegal_argument_exception");
  }

  @Test
  void slotsAreCappedAndNeverLeak() {
    String limit = "{'transient':{'search.max_open_scroll_context':%s}}";
    for (int i = 0; i < 1000; i += 4) {
      TestNode via = cluster.node(i % 3);
      String cleared = id(via.get("/logs/_search?scroll=1m&size=1"));
      via.delete("/_search/scroll/" + cleared).ok();
      assertThat(via.delete("/_search/scroll/" + cleared).status()).isEqualTo(404);
      assertThat(via.get("/logs/_search?scroll=1m&sort=body").status()).isEqualTo(400);
      via.get("/logs/_search?scroll=1ms&size=1").ok();
      via.post("/logs/_pit?keep_alive=1ms").ok();
    }
    assertNothingIsHeld(cluster);
    node.put("/_cluster/settings", json(limit, 2)).ok();
    String local =
        "/logs/_search?scroll=1m&allow_partial_search_results=true&preference=_only_local";
    List<String> points = new ArrayList<>(List.of(openPointInTime()));
    node.get(local).ok();
    node.get(local).ok();
    assertThat(node.get(local).text()).contains("too_many_scroll_contexts_exception");
    points.addAll(List.of(openPointInTime(), openPointInTime()));
    node.put("/_cluster/settings", json(limit, "null")).ok();
    points.forEach(id -> node.call("DELETE", "/_pit", json("{'id':'%s'}", id)).ok());
  }

  private static String openPointInTime() {
    return node.post("/logs/_pit?keep_alive=1m").ok().path("id").asText();
  }

  @Test
  void aPointInTimeBreaksTiesSoThatSearchAfterDropsNone() {
    String pit = node.post("/logs/_pit?keep_alive=1m").ok().path("id").asText();
    node.put("/logs/_doc/late?refresh=true", json("{'at':5}")).ok();
    String first = json("{'size':7,'sort':'at','pit':{'id':'%s','keep_alive':'1m'}", pit);
    List<String> ids = new ArrayList<>();
    Reply page = node.post("/_search", first + "}");
    while (ids.addAll(page.ids())) {
      assertThat(page.ok().path("pit_id").asText()).isEqualTo(pit);
      JsonNode last = page.ok().at("/hits/hits").get(page.ids().size() - 1).path("sort");
      page =
          cluster.node(ids.size() % 3).post("/_search", first + json(",'search_after':%s}", last));
    }
    assertThat(ids).containsExactlyInAnyOrderElementsOf(range(0, COUNT));
    node.delete("/logs/_doc/late?refresh=true").ok();

    node.post("/logs/_search", first + "}").error(400, "action_request_validation_exception");
    cluster.node(1).call("DELETE", "/_pit", json("{'id':'%s'}", pit)).ok();
    node.post("/_search", first + "}").error(404, "search_context_missing_exception");
  }
}
