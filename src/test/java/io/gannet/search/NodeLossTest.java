package io.gannet.search;

import static io.gannet.search.Fixtures.createIndex;
import static io.gannet.search.Fixtures.json;
import static io.gannet.search.Fixtures.load;
import static io.gannet.search.Fixtures.range;
import static io.gannet.search.Fixtures.shards;
import static org.assertj.core.api.Assertions.assertThat;

import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Searches and exports while a real process is frozen and another is killed. */
class NodeLossTest {
  private static final int COUNT = 600;

  @Test
  void searchesAndCursorsOutliveANode() {
    try (TestCluster cluster = TestCluster.processes(3)) {
      TestNode survivor = cluster.node(0);
      TestNode frozen = cluster.node(1);
      TestNode victim = cluster.node(2);
      createIndex(cluster, "safe", 3, 1);
      createIndex(cluster, "single", 3, 0);
      load(survivor, "safe", COUNT, id -> "{'n':" + id + ",'tag':'old'}");
      load(survivor, "single", COUNT, id -> "{'n':" + id + "}");
      cluster.await("green");

      AtomicBoolean writing = new AtomicBoolean(true);
      CompletableFuture<Integer> writer = inBackground(() -> keepWriting(survivor, writing));
      String old = json("{'size':50,'sort':'n','query':{'term':{'tag':'old'}}");
      List<Reply> exports = new ArrayList<>();
      for (int i = 0; i < 4; i++) {
        Reply first = victim.post("/safe/_search?scroll=5m", old + "}");
        exports.add(next(victim, first));
      }
      Reply unanswered = victim.post("/safe/_search?scroll=5m", old + "}");
      next(victim, unanswered).ok();
      Reply doomed = victim.get("/single/_search?scroll=5m");
      String pit = victim.post("/safe/_pit?keep_alive=5m").ok().path("id").asText();
      writing.set(false);
      writer.join();

      frozen.freeze();
      CompletableFuture<Reply> unopened =
          inBackground(() -> survivor.get("/single/_search?scroll=5m&timeout=300ms"));
      Reply partial = survivor.get("/single/_search?timeout=300ms");
      assertThat(partial.ok().path("timed_out").asBoolean()).isTrue();
      assertThat(shards(partial, "failed")).isPositive();
      assertThat(unopened.join().text())
          .contains("search_timeout_exception")
          .doesNotContain("_scroll_id");

      // The frozen node holds the query phase open until the victim has answered and died.
      CompletableFuture<Reply> interrupted =
          inBackground(
              () ->
                  survivor.post("/safe/_search?preference=_prefer_nodes:node-1,node-2", old + "}"));
      victim.get("/safe/_search?preference=_only_local&size=0").ok();
      victim.kill();
      frozen.thaw();
      assertThat(interrupted.join().ids()).isEqualTo(range(0, 50));
      assertThat(shards(interrupted.join(), "failed")).isZero();

      for (Reply second : exports) {
        List<String> ids = new ArrayList<>();
        for (Reply page = second; ids.addAll(page.ids()); ) {
          page = next(ids.size() % 100 == 0 ? survivor : frozen, page);
        }
        assertThat(ids).isEqualTo(range(50, COUNT));
      }
      // As if the victim had died before its answer left.
      assertThat(next(survivor, unanswered).ids()).isEqualTo(range(50, 100));
      assertThat(next(frozen, unanswered).ids()).isEqualTo(range(100, 150));
      Reply pinned = survivor.post("/_search", old + json(",'from':550,'pit':{'id':'%s'}}", pit));
      assertThat(pinned.ids()).isEqualTo(range(550, COUNT));
      assertThat(next(survivor, doomed).status()).isIn(404, 503);
      assertThat(shards(survivor.get("/single/_search"), "failed")).isOne();
    }
  }

  /** Refreshes at every write, so that copies are often at different checkpoints. */
  private static int keepWriting(TestNode node, AtomicBoolean writing) {
    int written = 0;
    for (; writing.get(); written++) {
      node.post("/safe/_doc?refresh=true", json("{'n':-1}")).ok();
    }
    return written;
  }

  private static Reply next(TestNode via, Reply page) {
    return via.post("/_search/scroll?scroll=5m", page.ok().path("_scroll_id").asText());
  }

  private static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, Thread::startVirtualThread);
  }
}
