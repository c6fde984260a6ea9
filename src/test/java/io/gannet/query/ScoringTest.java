package io.gannet.query;

import static io.gannet.testing.Documents.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.testing.Documents;
import io.gannet.testing.TestCluster;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Queries that compute scores, on an index with deletes and sparse and multi-valued fields. */
class ScoringTest {
  private static final int DOCS = 4000;
  private static final String[] FUNCTIONS = {
    "'field_value_factor':{'field':'size','modifier':'log1p'}",
    "'field_value_factor':{'field':'size','modifier':'reciprocal','factor':0.01}",
    "'field_value_factor':{'field':'marks','modifier':'sqrt','missing':90}",
    "'gauss':{'marks':{'origin':3,'scale':4}}",
    "'random_score':{'seed':1,'field':'size'}",
    "'script_score':{'script':'doc.size.value % 7'}",
    "'weight':0.5"
  };

  private static final Map<String, Doc> LIVE = new HashMap<>();
  private static TestCluster cluster;

  private record Doc(List<String> words, int size, List<Integer> marks) {}

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(1);
    Documents.create(
        cluster.node(0),
        "things",
        1,
        "'text':{'type':'text'},'size':{'type':'long'},'marks':{'type':'long'}");
    Random random = new Random(3);
    List<String> sources = new ArrayList<>();
    StringBuilder deletes = new StringBuilder();
    for (int id = 0; id < DOCS; id++) {
      Doc doc =
          new Doc(
              Stream.generate(() -> word(random)).limit(1 + random.nextInt(12)).toList(),
              1 + random.nextInt(500),
              random.ints(random.nextInt(4), 0, 20).boxed().toList());
      sources.add(
          "{'text':'%s','size':%d,'marks':%s}"
              .formatted(String.join(" ", doc.words), doc.size, doc.marks));
      if (id % 9 == 0) {
        deletes.append("{'delete':{'_id':'").append(id).append("'}}\n");
      } else {
        LIVE.put(Integer.toString(id), doc);
      }
    }
    Documents.add(cluster.node(0), "things", 0, sources.subList(0, 3000));
    Documents.add(cluster.node(0), "things", 3000, sources.subList(3000, DOCS));
    Documents.bulk(cluster.node(0), "things", deletes.toString());
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void skippingLowScoresChangesNoHit() {
    Random random = new Random(11);
    for (int round = 0; round < 150; round++) {
      String match =
          "{'match':{'text':'%s %s'}}".formatted(word(random), round % 2 == 0 ? "" : word(random));
      String query =
          round % 5 == 0
              ? "{'boosting':{'positive':%s,'negative':%s,'negative_boost':%s}}"
                  .formatted(match, term(random), pick(random, "0", "0.2", "3"))
              : "{'function_score':{'query':%s,'functions':%s,'score_mode':'%s','boost_mode':'%s','max_boost':%s,'boost':%s}}"
                  .formatted(
                      match,
                      Stream.generate(() -> function(random)).limit(1 + random.nextInt(3)).toList(),
                      pick(random, "multiply", "sum", "avg", "max", "min", "first"),
                      pick(random, "multiply", "multiply", "sum", "avg", "max", "min"),
                      pick(random, "2", "1000"),
                      pick(random, "1", "2.5"));
      if (round % 3 == 0) {
        query =
            "{'bool':{'%s':[%s,%s]}}"
                .formatted(pick(random, "must", "should"), query, term(random));
      }
      // A page that is never full gives nothing a score to beat.
      JsonNode all = search(query, DOCS, "true");
      JsonNode best = search(query, 5, pick(random, "false", "100"));
      for (int rank = 0; rank < Math.min(5, all.size()); rank++) {
        assertThat(best.get(rank)).as(query).isEqualTo(all.get(rank));
      }
    }
  }

  @Test
  void aScriptScoresAlikeBeforeAndAfterItIsCompiledAndItsFieldsDecoded() {
    String query =
        "{'script_score':{'query':{'match_all':{}},'script':'long sum = 0; for (m in doc.marks) sum"
            + " += m; doc.marks.empty ? doc.size.value / 2 : sum * 0.5'}}";
    for (int round = 0; round < 3; round++) {
      JsonNode hits = search(query, DOCS, "true");
      assertThat(hits).hasSize(LIVE.size());
      for (JsonNode hit : hits) {
        Doc doc = LIVE.get(hit.get("_id").asText());
        int half = doc.size / 2;
        assertThat(hit.get("_score").asDouble())
            .isEqualTo(
                doc.marks.isEmpty() ? half : doc.marks.stream().mapToInt(mark -> mark).sum() * 0.5);
      }
    }
  }

  @Test
  void aTermsSetMatchesAndScoresAlikeWhetherOrNotItsScriptReadsTheDocument() {
    List<String> terms = List.of("w0", "w2", "w5");
    for (int count = 0; count <= 4; count++) {
      String query =
          "{'terms_set':{'text':{'terms':['w0','w2','w5'],'minimum_should_match_script':'%s'}}}";
      JsonNode fixed = search(query.formatted("params.num_terms - 3 + " + count), DOCS, "true");
      int needed = Math.max(1, count);
      assertThat(fixed)
          .hasSize(
              (int)
                  LIVE.values().stream()
                      .filter(doc -> terms.stream().filter(doc.words::contains).count() >= needed)
                      .count());
      assertThat(search(query.formatted("doc.size.size() * " + count), DOCS, "true"))
          .isEqualTo(fixed);
    }
  }

  private static JsonNode search(String query, int size, String counts) {
    String body =
        "{'query':%s,'size':%d,'track_total_hits':%s,'_source':false}"
            .formatted(query, size, counts);
    return cluster.node(0).post("/things/_search", quoted(body)).ok().at("/hits/hits");
  }

  private static String function(Random random) {
    String function = pick(random, FUNCTIONS);
    return "{%s%s%s}"
        .formatted(
            function,
            random.nextBoolean() ? ",'filter':" + term(random) : "",
            function.contains("weight") ? "" : ",'weight':" + pick(random, "0", "0.3", "1", "4"));
  }

  private static String term(Random random) {
    return "{'term':{'text':'" + word(random) + "'}}";
  }

  private static String word(Random random) {
    return "w" + random.nextInt(1 + random.nextInt(30));
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
