package io.gannet.aggregation;

import static io.gannet.testing.Documents.quoted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.aggregation.Model.Doc;
import io.gannet.testing.Documents;
import io.gannet.testing.TestCluster;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Random aggregations over shards on two nodes, against a naive model of the documents. */
class AggregationModelTest {
  private static TestCluster cluster;
  private static List<Doc> spread;

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(2);
    spread = load("spread", 5, 3000, 4);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  /** Loads in several refreshes, deletes some of the first batch, and returns what is left. */
  private static List<Doc> load(String index, int shards, int count, int batches) {
    Model model = new Model(count);
    List<Doc> docs =
        IntStream.range(0, count).mapToObj(i -> model.document(1.0 * i / count)).toList();
    Documents.create(cluster.node(0), index, shards, Model.FIELDS);
    for (int from = 0; from < count; from += count / batches) {
      List<Doc> batch = docs.subList(from, from + count / batches);
      Documents.add(cluster.node(0), index, from, batch.stream().map(Doc::source).toList());
    }
    return batches == 1 ? docs : withoutSome(index, docs);
  }

  private static List<Doc> withoutSome(String index, List<Doc> docs) {
    StringBuilder deletes = new StringBuilder();
    List<Doc> left = new ArrayList<>();
    for (int id = 0; id < docs.size(); id++) {
      if (id < 700 && id % 7 == 0) {
        deletes.append("{'delete':{'_id':'").append(id).append("'}}\n");
      } else {
        left.add(docs.get(id));
      }
    }
    Documents.bulk(cluster.node(0), index, deletes.toString());
    return left;
  }

  private static JsonNode search(int seed, String path, String query, String aggregation) {
    String body = "{'size':0,'query':%s,'aggs':{'top':%s}}".formatted(query, aggregation);
    return cluster.node(seed % 2).post(path, quoted(body)).ok().at("/aggregations/top");
  }

  private static void compare(String index, List<Doc> docs, int firstSeed, int count, int depth) {
    for (int seed = firstSeed; seed < firstSeed + count; seed++) {
      Model model = new Model(seed * 7919L);
      Model.Filter query = model.filter();
      Model.Agg agg = model.aggregation(seed % (depth + 1));
      String path = "/" + index + "/_search?batched_reduce_size=" + (seed % 3 == 0 ? 2 : 512);
      assertHolds(
          search(seed, path, query.json(), agg.json()),
          agg.answer().apply(docs.stream().filter(query.test()).toList()),
          "seed " + seed + ": " + query.json() + agg.json() + " at ");
    }
  }

  private static void assertHolds(JsonNode actual, Object expected, String where) {
    switch (expected) {
      case Map<?, ?> members ->
          members.forEach(
              (name, value) -> assertHolds(actual.path((String) name), value, where + "/" + name));
      case List<?> items -> {
        assertThat(actual.size()).as(where).isEqualTo(items.size());
        for (int i = 0; i < items.size(); i++) {
          assertHolds(actual.get(i), items.get(i), where + "/" + i);
        }
      }
      case Number number ->
          assertThat(actual.asDouble(Double.NaN))
              .as(where)
              .isCloseTo(number.doubleValue(), within(Math.abs(number.doubleValue()) * 1e-14));
      default -> assertThat(actual.asText()).as(where).isEqualTo(expected);
    }
  }

  @Test
  void manyShardsAndSegmentsWithDeletes() {
    compare("spread", spread, 0, 300, 3);
  }

  @Test
  void aSegmentOfSeveralPages() {
    List<Doc> docs = load("paged", 1, 70_000, 1);
    cluster.node(0).post("/paged/_forcemerge?max_num_segments=1").ok();
    cluster.node(0).post("/paged/_refresh").ok();
    compare("paged", docs, 1000, 45, 2);
    compare("paged", withoutSome("paged", docs), 2000, 15, 2);
  }

  @Test
  void manyTermsAmongFewOrAllDocumentsAfterTheExtremesAreDeleted() {
    Random random = new Random(4);
    int[] users = random.ints(30_000, 0, 40_000).toArray();
    Documents.create(cluster.node(0), "visits", 1, "'user':{'type':'keyword'},'n':{'type':'long'}");
    List<String> sources =
        IntStream.range(0, users.length)
            .mapToObj(n -> "{'user':'u%d','n':%d}".formatted(users[n], n))
            .toList();
    Documents.add(cluster.node(0), "visits", 0, sources.subList(0, 20_000));
    Documents.add(cluster.node(0), "visits", 20_000, sources.subList(20_000, users.length));
    IntPredicate deleted = n -> n < 300 || n > 29_500 || n % 11 == 0;
    Documents.bulk(
        cluster.node(0),
        "visits",
        IntStream.range(0, users.length)
            .filter(deleted)
            .mapToObj("{'delete':{'_id':'%d'}}\n"::formatted)
            .collect(Collectors.joining()));
    for (int limit : List.of(600, 25_000, 30_000)) {
      int[] live = IntStream.range(0, limit).filter(deleted.negate()).toArray();
      Map<String, Long> counts =
          IntStream.of(live)
              .boxed()
              .collect(
                  Collectors.groupingBy(n -> "u" + users[n], TreeMap::new, Collectors.counting()));
      var top =
          counts.entrySet().stream()
              .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
              .limit(10)
              .map(each -> Map.of("key", each.getKey(), "doc_count", each.getValue()))
              .toList();
      var last =
          counts.keySet().stream()
              .sorted(Comparator.reverseOrder())
              .limit(10)
              .map(key -> Map.of("key", key, "doc_count", counts.get(key)))
              .toList();
      Map.of(
              "{'cardinality':{'field':'user','precision_threshold':40000}}",
                  Map.of("value", counts.size()),
              "{'terms':{'field':'user'}}",
                  Map.of(
                      "buckets",
                      top,
                      "sum_other_doc_count",
                      live.length
                          - top.stream().mapToLong(bucket -> (Long) bucket.get("doc_count")).sum()),
              "{'terms':{'field':'user','order':{'_key':'desc'}}}", Map.of("buckets", last),
              "{'min':{'field':'n'}}", Map.of("value", live[0]),
              "{'max':{'field':'n'}}", Map.of("value", live[live.length - 1]))
          .forEach(
              (json, expected) ->
                  assertHolds(
                      search(0, "/visits/_search", "{'range':{'n':{'lt':" + limit + "}}}", json),
                      expected,
                      limit + json));
    }
  }

  @Test
  void trueCountsLieWithinTheErrorBoundsHoweverShardsAreBatched() {
    Map<Long, Long> truth = new HashMap<>();
    spread.forEach(doc -> truth.merge(doc.values("size").getFirst(), 1L, Long::sum));
    for (int shardSize : List.of(5, 20, 60)) {
      String terms =
          "{'terms':{'field':'size','size':5,'shard_size':%d,'show_term_doc_count_error':true}}"
              .formatted(shardSize);
      JsonNode answer = search(0, "/spread/_search", "{'match_all':{}}", terms);
      assertThat(search(1, "/spread/_search?batched_reduce_size=2", "{'match_all':{}}", terms))
          .isEqualTo(answer);
      Map<Long, Long> unreturned = new HashMap<>(truth);
      long returned = 0;
      for (JsonNode bucket : answer.path("buckets")) {
        long count = bucket.path("doc_count").asLong();
        assertThat(unreturned.remove(bucket.path("key").asLong()))
            .isBetween(count, count + bucket.path("doc_count_error_upper_bound").asLong());
        returned += count;
      }
      long error = answer.path("doc_count_error_upper_bound").asLong();
      long least = answer.at("/buckets/4/doc_count").asLong();
      assertThat(error).isPositive();
      assertThat(unreturned.values()).allMatch(count -> count <= least + error);
      assertThat(returned + answer.path("sum_other_doc_count").asLong()).isEqualTo(spread.size());
    }
  }

  @Test
  void compositePagesHoldEveryCombinationOnce() {
    Map<String, Long> truth = new HashMap<>();
    for (Doc doc : spread) {
      List<Long> codes = doc.values("codes").stream().distinct().toList();
      for (Object code : codes.isEmpty() ? List.of("null") : codes) {
        truth.merge(code + " k" + (1000 + doc.values("kind").getFirst()), 1L, Long::sum);
      }
    }
    String composite =
        """
        {'composite':{'size':37,AFTER'sources':[
          {'code':{'terms':{'field':'codes','order':'desc','missing_bucket':true}}},
          {'kind':{'terms':{'field':'kind'}}}]}}\
        """;
    Map<String, Long> paged = new HashMap<>();
    for (String after = ""; after != null; ) {
      JsonNode page =
          search(0, "/spread/_search", "{'match_all':{}}", composite.replace("AFTER", after));
      for (JsonNode bucket : page.path("buckets")) {
        String key = bucket.at("/key/code").asText() + " " + bucket.at("/key/kind").asText();
        assertThat(paged.put(key, bucket.path("doc_count").asLong())).as(key).isNull();
      }
      after = page.has("after_key") ? "'after':" + page.get("after_key") + "," : null;
    }
    assertThat(paged).isEqualTo(truth);
  }

  @Test
  void estimatesAreCloseToTheTruth() {
    List<Long> times =
        spread.stream().flatMap(doc -> doc.values("seen").stream()).sorted().toList();
    String cardinality = "{'cardinality':{'field':'seen','precision_threshold':500}}";
    assertThat(
            search(0, "/spread/_search", "{'match_all':{}}", cardinality).get("value").asDouble())
        .isCloseTo(times.size(), within(0.05 * times.size()));
    JsonNode percentiles =
        search(0, "/spread/_search", "{'match_all':{}}", "{'percentiles':{'field':'seen'}}");
    for (double percent : List.of(1.0, 25.0, 50.0, 99.0)) {
      double estimate = percentiles.path("values").path(Double.toString(percent)).asDouble();
      double below = (double) times.stream().filter(time -> (double) time < estimate).count();
      assertThat(100 * below / times.size()).isCloseTo(percent, within(0.2));
    }
  }
}
