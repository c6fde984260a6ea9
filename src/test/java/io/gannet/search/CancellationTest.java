package io.gannet.search;

import static io.gannet.search.Fixtures.assertNothingIsHeld;
import static io.gannet.search.Fixtures.createIndex;
import static io.gannet.search.Fixtures.load;
import static io.gannet.search.Fixtures.search;
import static io.gannet.search.Fixtures.total;
import static io.gannet.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Searches that would take many minutes, cancelled in the middle of each kind of work. */
class CancellationTest {
  private static final int COUNT = 9000;
  private static final String SLOW =
      "double x = 0; for (int i = 0; i < 900000; i++) { x += Math.sin(i) + Math.cos(i); } return ";

  private static TestCluster cluster;
  private static TestNode node;

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(3);
    node = cluster.node(0);
    createIndex(cluster, "many", 3, 0);
    load(node, "many", COUNT, id -> "{'n':" + id + "}");
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void whileMatching() {
    cancel("{'query':{'script':{'script':'%s true'}}}");
  }

  @Test
  void whileSorting() {
    cancel("{'sort':{'_script':{'type':'number','script':'%s 1'}}}");
  }

  @Test
  void whileRescoring() {
    cancel(
        "{'rescore':{'window_size':9000,'query':{'rescore_query':"
            + "{'script_score':{'query':{'match_all':{}},'script':'%s 1'}}}}}");
  }

  @Test
  void whileAggregating() {
    cancel("{'size':0,'aggs':{'s':{'sum':{'script':'%s 1'}}}}");
  }

  @Test
  void whileReducing() {
    cancel(
        "{'size':0,'aggs':{'h':{'histogram':{'field':'n','interval':1},'aggs':{'b':"
            + "{'bucket_script':{'buckets_path':{'c':'_count'},'script':'%s 1'}}}}}}");
  }

  @Test
  void whileAveragingAWindow() {
    cancel(
        "{'size':0,'aggs':{'h':{'histogram':{'field':'n','interval':1},'aggs':{'m':"
            + "{'moving_fn':{'buckets_path':'_count','window':2,'script':'%s 1'}}}}}}");
  }

  @Test
  void whileFetching() {
    cancel("{'size':9000,'script_fields':{'f':{'script':'%s 1'}}}");
  }

  private static void cancel(String body) {
    CompletableFuture<Reply> running =
        CompletableFuture.supplyAsync(
            () -> search(node, "/many/_search", body, SLOW), Thread::startVirtualThread);
    eventually(() -> assertThat(running.isDone() || isAScriptLooping()).isTrue());
    assertThat(running).isNotDone();
    JsonNode tasks = node.get("/_tasks?actions=*search*&group_by=parents").ok().path("tasks");
    cluster.node(1).post("/_tasks/" + tasks.fieldNames().next() + "/_cancel").ok();
    assertNothingIsHeld(cluster);
    eventually(() -> assertThat(isAScriptLooping()).isFalse());
    running.join().error(400, "task_cancelled_exception");
    assertThat(total(node.get("/many/_search?size=0"))).isEqualTo(COUNT);
  }

  private static boolean isAScriptLooping() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(
            frame ->
                frame.getClassName().startsWith("io.gannet.script.")
                    && frame.getMethodName().startsWith("run"));
  }
}
