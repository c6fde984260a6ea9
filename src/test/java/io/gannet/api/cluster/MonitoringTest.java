package io.gannet.api.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MonitoringTest {
  private static final TestCluster CLUSTER = TestCluster.start(3);
  private static final TestNode NODE = CLUSTER.node(0);

  @BeforeAll
  static void fill() {
    NODE.put("/a", "{\"settings\":{\"number_of_shards\":1,\"number_of_replicas\":2}}").ok();
    CLUSTER.await("green");
    NODE.put("/a/_doc/1?refresh", "{\"n\":1}").ok();
  }

  @AfterAll
  static void stop() {
    CLUSTER.close();
  }

  @Test
  void clusterStatsAddsUpCopiesAndNodes() {
    JsonNode stats = NODE.get("/_cluster/stats").ok();
    assertThat(stats.at("/_nodes/successful").asInt()).isEqualTo(3);
    assertThat(stats.at("/indices/docs/count").asInt()).isEqualTo(1);
    assertThat(stats.at("/indices/shards").toString())
        .isEqualTo("{\"total\":3,\"primaries\":1,\"replication\":2.0}");
    assertThat(stats.at("/indices/store/size_in_bytes").asLong()).isPositive();
    assertThat(stats.at("/nodes/count/data").asInt()).isEqualTo(3);
    assertThat(stats.at("/nodes/jvm/mem/heap_used_in_bytes").asLong()).isPositive();
  }

  @Test
  void tablesListTasksSegmentsAndPools() {
    JsonNode tasks = NODE.get("/_cat/tasks?format=json&detailed&actions=cat.tasks").ok();
    assertThat(tasks.findValuesAsText("node")).containsOnly(NODE.name());
    assertThat(tasks.get(0).has("description")).isTrue();
    assertThat(NODE.get("/_cat/segments/a?h=index,prirep,docs.count&s=prirep").text())
        .isEqualTo("a p 1\na r 1\na r 1\n");
    NODE.get("/_cat/segments/missing").error(404, "index_not_found_exception");
    assertThat(NODE.get("/_cat/thread_pool?format=json").ok()).hasSize(15);
    assertThat(NODE.get("/_cat/thread_pool/man*?h=name,size,rejected").text())
        .isEqualTo("management 2 0\n".repeat(3));
    assertThat(NODE.get("/_cat/thread_pool/management?h=active").text().lines())
        .hasSize(3)
        .doesNotContain("0");
  }

  @Test
  void recoverySaysWhereEachCopyCameFrom() {
    JsonNode copies = NODE.get("/a/_recovery").ok().at("/a/shards");
    assertThat(copies.findValuesAsText("stage")).containsExactly("DONE", "DONE", "DONE");
    assertThat(copies.findValuesAsText("primary"))
        .containsExactlyInAnyOrder("true", "false", "false");
    assertThat(copies.findValuesAsText("type")).contains("EMPTY_STORE");
    assertThat(NODE.get("/_recovery?active_only=true").ok()).isEmpty();
  }

  @Test
  void theCountTableCountsWhatASearchWould() {
    NODE.put(
            "/nests",
"""
{"mappings":{"properties":{"o":{"type":"nested"}}},
 "aliases":{"first":{"filter":{"ids":{"values":["1"]}}}}}\
""")
        .ok();
    for (int id = 1; id <= 2; id++) {
      NODE.put("/nests/_doc/" + id + "?refresh", "{\"o\":[{\"n\":1},{\"n\":2}]}").ok();
    }
    assertThat(NODE.get("/_cat/count/nests?h=count").text()).isEqualTo("2\n");
    assertThat(NODE.get("/_cat/count/first?h=count").text()).isEqualTo("1\n");
    NODE.delete("/nests").ok();
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aNodeThatDoesNotAnswerIsNeverPassedOver() {
    TestNode silent = CLUSTER.add(true);
    CLUSTER.startAll();
    NODE.put("/c", "{\"settings\":{\"number_of_shards\":1,\"number_of_replicas\":3}}").ok();
    NODE.put(
            "/d-1",
"""
{"settings":{"number_of_shards":8,"number_of_replicas":0},"aliases":{"d":{}}}\
""")
        .ok();
    CLUSTER.await("green");
    silent.freeze();
    try {
      // All at once, before the cluster gives the node up.
      CompletableFuture<Reply> stats = begin("/_cluster/stats?local");
      CompletableFuture<Reply> indices = begin("/_cat/indices/d-1?local&format=json");
      CompletableFuture<Reply> disks = begin("/_cat/allocation?local&format=json");
      CompletableFuture<Reply> shards = begin("/c/_stats?local&level=shards");
      CompletableFuture<Reply> rollover =
          CompletableFuture.supplyAsync(
              () -> NODE.post("/d/_rollover", "{\"conditions\":{\"max_docs\":1}}"),
              Thread::startVirtualThread);
      List<CompletableFuture<Reply>> refused =
          Stream.of(
                  "/_cat/tasks",
                  "/_cat/thread_pool?local",
                  "/_cat/segments/c?local",
                  "/_cat/recovery/c?local",
                  "/_cat/recovery?local&active_only",
                  "/c/_recovery?local")
              .map(MonitoringTest::begin)
              .toList();
      assertThat(stats.join().ok().at("/_nodes/failed").asInt()).isEqualTo(1);
      assertThat(indices.join().ok().at("/0/docs.count").isNull()).isTrue();
      assertThat(disks.join().ok())
          .filteredOn(row -> row.path("disk.indices").isNull())
          .extracting(row -> row.path("node").asText())
          .containsExactly(silent.name());
      assertThat(shards.join().ok().at("/_shards/failed").asInt()).isEqualTo(1);
      assertThat(shards.join().ok().at("/indices/c/shards/0")).hasSize(3);
      assertThat(rollover.join().error(503, "failed_node_exception")).contains(silent.name());
      for (CompletableFuture<Reply> reply : refused) {
        assertThat(reply.join().error(503, "failed_node_exception")).contains(silent.name());
      }
    } finally {
      silent.kill();
    }
  }

  private static CompletableFuture<Reply> begin(String path) {
    return CompletableFuture.supplyAsync(() -> NODE.get(path), Thread::startVirtualThread);
  }
}
