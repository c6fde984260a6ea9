package io.gannet.search;

import static io.gannet.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Builds indices and reads answers. JSON is written with single quotes. */
final class Fixtures {
  static final String FIELDS =
      "'n':{'type':'long'},'tag':{'type':'keyword'},'body':{'type':'text'},'at':{'type':'date'}";

  private Fixtures() {}

  static String json(String template, Object... values) {
    return String.format(template.replace('\'', '"'), values);
  }

  static void createIndex(TestCluster cluster, String index, int shards, int replicas) {
    createIndex(cluster, index, shards, replicas, "", FIELDS);
  }

  static void createIndex(
      TestCluster cluster, String index, int shards, int replicas, String settings, String fields) {
    String body =
        "{'settings':{%s'number_of_shards':%d,'number_of_replicas':%d},'mappings':{'properties':{%s}}}"
            .formatted(settings, shards, replicas, fields);
    cluster.running().getFirst().put("/" + index, json(body)).ok();
    for (TestNode node : cluster.running()) {
      node.get("/_cluster/health/" + index + "?wait_for_status=green&wait_for_no_relocating_shards")
          .ok();
    }
  }

  /** Indexes and refreshes documents with the ids 0 to {@code count - 1}. */
  static void load(TestNode node, String index, int count, IntFunction<String> source) {
    StringBuilder bulk = new StringBuilder();
    for (int id = 0; id < count; id++) {
      bulk.append(json("{'index':{'_id':'%d'}}\n", id)).append(json(source.apply(id))).append('\n');
    }
    JsonNode answer = node.post("/" + index + "/_bulk?refresh=true", bulk.toString()).ok();
    assertThat(answer.path("errors").asBoolean()).as("%s", answer).isFalse();
  }

  static Reply search(TestNode node, String path, String body, Object... values) {
    return node.post(path, json(body, values));
  }

  static long total(Reply reply) {
    return reply.ok().at("/hits/total/value").asLong();
  }

  static int shards(Reply reply, String count) {
    return reply.ok().path("_shards").path(count).asInt();
  }

  /** One member of each element of the array at a pointer. */
  static List<String> each(Reply reply, String array, String member) {
    return reply.ok().at(array).valueStream().map(item -> item.at(member).asText()).toList();
  }

  static List<String> range(int from, int to) {
    return IntStream.range(from, to).mapToObj(String::valueOf).toList();
  }

  /** Gives up well before a forgotten hold would expire by itself. */
  static void assertNothingIsHeld(TestCluster cluster) {
    assertTimeoutPreemptively(Duration.ofSeconds(20), () -> awaitNothingHeld(cluster));
  }

  private static void awaitNothingHeld(TestCluster cluster) {
    awaitNoSearch(cluster);
    for (TestNode node : cluster.running()) {
      eventually(
          () -> assertThat(node.node().heldReaders()).as("readers on %s", node.name()).isZero());
    }
  }

  static void awaitNoSearch(TestCluster cluster) {
    for (TestNode node : cluster.running()) {
      eventually(
          () ->
              assertThat(node.node().tasks().running())
                  .noneMatch(task -> task.action().contains("search")));
    }
  }
}
