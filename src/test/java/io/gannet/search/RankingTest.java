package io.gannet.search;

import static io.gannet.search.Fixtures.assertNothingIsHeld;
import static io.gannet.search.Fixtures.createIndex;
import static io.gannet.search.Fixtures.each;
import static io.gannet.search.Fixtures.json;
import static io.gannet.search.Fixtures.load;
import static io.gannet.search.Fixtures.search;
import static io.gannet.search.Fixtures.total;
import static io.gannet.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Shards and nodes must not show in hits, their order or their counts. */
class RankingTest {
  private static final int COUNT = 300;
  private static final List<Document> DOCUMENTS = new ArrayList<>();
  private static final List<String> LAYOUTS = List.of("one", "two", "five", "eight");
  private static final String DFS = "/_search?search_type=dfs_query_then_fetch";

  private static TestCluster cluster;
  private static TestNode node;

  private record Document(int id, int number, String tag, List<String> words) {
    String source() {
      return "{'n':%d,'at':%d,'tag':'%s','body':'%s','title':'%s'}"
          .formatted(number, id, tag, String.join(" ", words), "w" + number);
    }
  }

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(3);
    node = cluster.node(0);
    Random random = new Random(7);
    for (int id = 0; id < COUNT; id++) {
      List<String> words =
          IntStream.rangeClosed(0, random.nextInt(8))
              .mapToObj(_ -> "w" + skewed(random, 12))
              .toList();
      DOCUMENTS.add(new Document(id, random.nextInt(20), "t" + skewed(random, 40), words));
    }
    createIndex(cluster, "one", 1, 2);
    createIndex(cluster, "two", 2, 0);
    createIndex(cluster, "five", 5, 1);
    createIndex(cluster, "eight", 8, 0);
    LAYOUTS.forEach(index -> load(node, index, COUNT, id -> DOCUMENTS.get(id).source()));
  }

  private static int skewed(Random random, int bound) {
    return random.nextInt(1 + random.nextInt(bound));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void anyLayoutGivesTheHitsOrderAndTotalsOfANaiveModel() {
    Random random = new Random(11);
    for (int round = 0; round < 80; round++) {
      String word = "w" + random.nextInt(12);
      int least = random.nextInt(20);
      int from = random.nextInt(3) * random.nextInt(30);
      int size = random.nextInt(25);
      boolean byScore = random.nextBoolean();
      Comparator<Document> order =
          byScore
              ? Comparator.comparingDouble(document -> -bm25(document, word))
              : Comparator.comparingInt(document -> -document.number);
      List<String> matches =
          DOCUMENTS.stream()
              .filter(document -> document.words.contains(word) && document.number >= least)
              .sorted(order.thenComparingInt(Document::id))
              .map(document -> String.valueOf(document.id))
              .toList();
      String body =
          json(
              "{'query':{'bool':{'must':{'match':{'body':'%s'}},'filter':{'range':{'n':{'gte':%d}}}}},"
                  + "'sort':[{'%s':'desc'},'at'],'from':%d,'size':%d}",
              word, least, byScore ? "_score" : "n", from, size);
      for (String index : LAYOUTS) {
        String path =
            "/%s/_search?search_type=dfs_query_%s_fetch&batched_reduce_size=%d"
                .formatted(index, random.nextBoolean() ? "then" : "and", 2 + random.nextInt(5));
        Reply reply = cluster.node(random.nextInt(3)).post(path, body);
        assertThat(total(reply)).as("%s %s", path, body).isEqualTo(matches.size());
        assertThat(reply.ids())
            .as("%s %s", path, body)
            .isEqualTo(matches.stream().skip(from).limit(size).toList());
      }
    }
    assertNothingIsHeld(cluster);
  }

  /** Lengths this short are stored exactly, so the textbook formula applies. */
  private static double bm25(Document document, String word) {
    double having = DOCUMENTS.stream().filter(each -> each.words.contains(word)).count();
    double average = DOCUMENTS.stream().mapToInt(each -> each.words.size()).average().orElseThrow();
    double frequency = Collections.frequency(document.words, word);
    double norm = 1.2 * (0.25 + 0.75 * document.words.size() / average);
    return Math.log(1 + (COUNT - having + 0.5) / (having + 0.5))
        * 2.2
        * frequency
        / (frequency + norm);
  }

  @Test
  void underDfsSkewedShardsScoreAsOne() {
    String term = "{'term':{'body':'w9'}}";
    for (String rest :
        List.of(
            term,
            "{'match':{'body':'w1 w7 w10'}}",
            "{'match_phrase':{'body':'w0 w1'}}",
            "{'fuzzy':{'body':{'value':'w10','fuzziness':1}}}",
            "{'match':{'body':{'query':'w11 x7','fuzziness':1}}}",
            "{'multi_match':{'query':'w9 w3','type':'cross_fields','fields':['body','title']}}",
            "{'query_string':{'query':'w9 OR title:w10~1','default_field':'body'}}",
            "{'bool':{'must':{'term':{'tag':'t0'}},'should':" + term + "}}",
            "{'match':{'body':'w2'}},'rescore':{'window_size':300,'query':{'rescore_query':"
                + term
                + "}}")) {
      String body = "{'size':300,'query':" + rest + "}";
      Map<String, String> single = scores(search(node, "/one/_search", body));
      assertThat(scores(search(node, "/five" + DFS, body))).as(body).isNotEmpty().isEqualTo(single);
      assertThat(scores(search(node, "/five/_search", body))).as(body).isNotEqualTo(single);
      String profiled = "{'profile':true," + body.substring(1);
      assertThat(scores(search(node, "/five" + DFS, profiled))).as(profiled).isEqualTo(single);
    }
    JsonNode best = search(node, "/five" + DFS, "{'query':" + term + "}").ok().at("/hits/hits/0");
    assertThat(best.path("_score").asDouble())
        .isCloseTo(bm25(DOCUMENTS.get(best.path("_id").asInt()), "w9"), within(1e-4));
  }

  private static Map<String, String> scores(Reply reply) {
    Map<String, String> scores = new HashMap<>();
    reply
        .ok()
        .at("/hits/hits")
        .forEach(hit -> scores.put(hit.path("_id").asText(), hit.path("_score").asText()));
    return scores;
  }

  @Test
  void copiesAgreeOnScoresAndTiesAfterUpdatesAndMerges() {
    createIndex(cluster, "churn", 2, 2);
    for (int count : List.of(60, 30, 10)) {
      load(node, "churn", count, id -> "{'n':1,'body':'same" + " filler".repeat(id % 2) + "'}");
    }
    for (String step : List.of("_refresh", "_forcemerge?max_num_segments=1")) {
      node.post("/churn/" + step).ok();
      node.post("/churn/_refresh").ok();
      for (String body :
          List.of("{'size':60,'sort':'n'}", "{'size':60,'query':{'match':{'body':'same'}}}")) {
        eventually(
            () ->
                assertThat(
                        cluster.running().stream()
                            .map(via -> search(via, "/churn/_search?preference=_only_local", body))
                            .map(reply -> reply.ok().path("hits"))
                            .distinct())
                    .hasSize(1));
      }
    }
  }

  @Test
  void termCountsStayWithinTheirErrorBoundsThroughEveryReduce() {
    String body =
        "{'size':0,'aggs':{'t':{'terms':{'field':'tag','size':5,'shard_size':5,'show_term_doc_count_error':true}}}}";
    List<JsonNode> answers = new ArrayList<>();
    for (int batch : List.of(2, 512)) {
      Reply reply = search(node, "/eight/_search?batched_reduce_size=" + batch, body);
      assertThat(reply.ok().has("num_reduce_phases")).isEqualTo(batch == 2);
      answers.add(reply.ok().at("/aggregations/t"));
      assertThat(answers.getLast().path("buckets")).hasSize(5);
      for (JsonNode bucket : answers.getLast().path("buckets")) {
        long count = bucket.path("doc_count").asLong();
        assertThat(
                DOCUMENTS.stream()
                    .filter(each -> each.tag.equals(bucket.path("key").asText()))
                    .count())
            .isBetween(count, count + bucket.path("doc_count_error_upper_bound").asLong());
      }
    }
    assertThat(answers.getFirst()).isEqualTo(answers.getLast());
  }
}
