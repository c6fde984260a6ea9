package io.gannet.shard.store;

import static io.gannet.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SettlingTest {
  @Test
  void aShardThatIsOnlySearchedJoinsItsSmallSegmentsOnEveryCopy() {
    try (TestCluster cluster = TestCluster.start(2)) {
      TestNode node = cluster.node(0);
      node.put("/birds", "{\"settings\":{\"refresh_interval\":\"50ms\"}}").ok();
      cluster.await("green");
      addSegment(node, 5_000);
      IntStream.of(1, 2, 3).forEach(count -> addSegment(node, count));
      String hits = node.get("/birds/_search?q=n:1&filter_path=hits").text();
      assertThat(segmentSizes(node)).containsExactly(1, 1, 2, 2, 3, 3, 5_000, 5_000);

      node.post("/birds/_msearch", "{}\n{}\n".repeat(3 * SettlingPolicy.SEARCHES)).ok();

      eventually(() -> assertThat(segmentSizes(node)).containsExactly(6, 6, 5_000, 5_000));
      assertThat(node.get("/birds/_search?q=n:1&filter_path=hits").text()).isEqualTo(hits);
    }
  }

  private static void addSegment(TestNode node, int documents) {
    node.post(
            "/birds/_bulk?refresh=true",
            "{\"index\":{}}\n{\"n\":%d}\n".formatted(documents).repeat(documents))
        .ok();
  }

  private static List<Integer> segmentSizes(TestNode node) {
    return node.get("/_cat/segments/birds?h=docs.count")
        .text()
        .lines()
        .map(String::strip)
        .map(Integer::valueOf)
        .sorted()
        .toList();
  }
}
