package io.gannet.cluster.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.cluster.allocation.ModelCluster;
import io.gannet.common.Json;
import io.gannet.common.Units;
import io.gannet.security.Identity;
import io.gannet.security.Privilege;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class ClusterStateTest {
  private final ModelCluster cluster = new ModelCluster(2);

  /** The numbers are what OpenSearch 3.5 answers from {@code _search_shards}. */
  @Test
  void documentsLandOnElasticsearchsShards() {
    assertThat(shardsOf("{\"number_of_shards\":2}"))
        .containsExactly(0, 0, 0, 0, 0, 1, 1, 1, 0, 0, 0, 0);
    assertThat(shardsOf("{\"number_of_shards\":3}"))
        .containsExactly(2, 1, 0, 0, 2, 0, 2, 1, 1, 2, 0, 0);
    assertThat(shardsOf("{\"number_of_shards\":5}"))
        .containsExactly(4, 3, 0, 1, 3, 4, 4, 4, 4, 2, 4, 2);
    assertThat(shardsOf("{\"number_of_shards\":12}"))
        .containsExactly(8, 5, 1, 0, 11, 3, 11, 6, 7, 8, 3, 2);
    assertThat(shardsOf("{\"number_of_shards\":6,\"number_of_routing_shards\":6}"))
        .containsExactly(5, 3, 0, 2, 0, 3, 3, 0, 1, 1, 4, 4);
  }

  @Test
  void changesAreFoundAndReplayedFromAnyEarlierState() {
    Random random = new Random(1);
    NavigableMap<String, Boolean> aliasedByName = new TreeMap<>();
    Set<String> touched = new TreeSet<>();
    ModelCluster lone = new ModelCluster(1);
    ClusterState before = lone.state();
    for (int step = 0; step < 400; step++) {
      String name = "i" + random.nextInt(30);
      if (aliasedByName.remove(name) != null) {
        lone.submit(
            new Command.DeleteIndices(
                List.of(Command.IndexRef.of(lone.state().requireIndex(name)))));
      } else {
        boolean aliased = random.nextInt(4) == 0;
        aliasedByName.put(name, aliased);
        JsonNode body = Json.parse(aliased ? "{\"aliases\":{\"some\":{}}}" : "{}");
        lone.submit(new Command.CreateIndex(name, "uuid" + step, body, false));
      }
      ClusterState after = lone.settle().state();
      if (before.index(name) == null && after.index(name) == null) {
        touched.remove(name);
      } else {
        touched.add(name);
      }
      assertThat(after.indicesChangedSince(before)).containsExactlyElementsOf(touched);
      ClusterState replayed = StateFormat.apply(before, StateFormat.delta(before, after));
      assertThat(replayed.routing()).isEqualTo(after.routing());
      assertThat(replayed.indices().stream().map(IndexMetadata::name))
          .containsExactlyElementsOf(aliasedByName.keySet());
      assertThat(after.aliases().getOrDefault("some", List.of()).stream().map(IndexMetadata::name))
          .containsExactlyElementsOf(
              aliasedByName.keySet().stream().filter(aliasedByName::get).toList());
      if (random.nextInt(10) == 0) {
        before = after;
        touched.clear();
      }
    }
  }

  @Test
  void expressionsResolveFromLeftToRight() {
    cluster.create("a1", "{\"aliases\":{\"both\":{}}}");
    cluster.create("a2", "{\"aliases\":{\"both\":{},\"red\":{\"filter\":{\"term\":{\"c\":1}}}}}");
    cluster.create(".a3", "{\"settings\":{\"hidden\":true}}");
    assertThat(names("")).containsExactly("a1", "a2");
    assertThat(names("*,-a1")).containsExactly("a2");
    assertThat(names("a*,-a*,a1")).containsExactly("a1");
    assertThat(names("bo*,.*")).containsExactly(".a3", "a1", "a2");
    assertThat(names("none*")).isEmpty();
    assertThatThrownBy(() -> names("a1,-a1")).hasMessage("no such index [-a1]");
    assertThat(search("red").getFirst().filters()).hasSize(1);
    assertThat(search("red,both")).allMatch(target -> target.filters().isEmpty());
    assertThat(search("red,a2").getFirst().filters()).isEmpty();
    assertThatThrownBy(
            () ->
                IndexResolver.forWrite(
                    cluster.state(), Identity.TRUSTED.to(Privilege.WRITE), "both"))
        .hasMessageContaining("no write index");
  }

  @Test
  void aDeltaIsSmallAndAppliesOnlyToItsOwnBase() {
    cluster.create("big", 500, 1);
    cluster.create("small", 1, 0);
    ClusterState before = cluster.settle().state();
    ShardRouting shard = before.shards("big").getFirst();
    ClusterState after = before.withShards(List.of(shard.withPrimary(shard.copies().getLast())));
    byte[] delta = StateFormat.delta(before, after);
    assertThat(delta).hasSizeLessThan(200);
    assertThat(StateFormat.apply(after, delta)).isNull();
    assertThat(StateFormat.apply(before, delta))
        .extracting(state -> state.index("big"))
        .isSameAs(before.index("big"));
    delta[0]++;
    assertThatThrownBy(() -> StateFormat.apply(before, delta))
        .hasMessageContaining("newer release");
  }

  @Test
  void aRepeatedCommandDoesNotTouchALaterIndexOfTheSameName() {
    Command create = Command.CreateIndex.of("a", Json.object());
    cluster.submit(create, create, Command.CreateIndex.auto("a"));
    Command delete =
        new Command.DeleteIndices(Command.IndexRef.of(List.copyOf(cluster.state().indices())));
    cluster.submit(delete, Command.CreateIndex.auto("a"), delete);
    assertThat(names("a")).containsExactly("a");
    assertThatThrownBy(() -> cluster.submit(create)).hasMessageContaining("already exists");
  }

  private List<Integer> shardsOf(String settings) {
    String name = "i" + cluster.state().indices().size();
    cluster.create(name, "{\"settings\":" + settings + "}");
    return Units.commaList("1,2,42,a,ab,abc,user-17,hello world,é,日本語,😀x,AVx3k_9-QzP0aaBBcc12")
        .stream()
        .map(id -> cluster.state().requireIndex(name).shardFor(id, null))
        .toList();
  }

  private List<SearchTarget> search(String expressions) {
    return IndexResolver.forSearch(
        cluster.state(),
        Identity.TRUSTED.to(Privilege.READ),
        Units.commaList(expressions),
        IndexOptions.SEARCH,
        null);
  }

  private List<String> names(String expressions) {
    return search(expressions).stream().map(target -> target.index().name()).toList();
  }
}
