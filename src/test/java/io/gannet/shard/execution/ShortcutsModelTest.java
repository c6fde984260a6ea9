package io.gannet.shard.execution;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.common.Json;
import io.gannet.testing.Client;
import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.util.SloppyMath;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * The queries that have a way of their own give what Lucene's way gives. A profiled search takes
 * Lucene's scorers, and a sort by score with an exact total skips nothing.
 */
class ShortcutsModelTest {
  private static final int ROUNDS = Integer.getInteger("rounds", 50);
  private static final int SIZE = 4000;
  private static final String MAPPINGS =
      """
      {'settings':{'number_of_shards':1,'refresh_interval':-1,'analysis':{
         'filter':{'same':{'type':'synonym','synonyms':['w1,w2']}},
         'analyzer':{'stacked':{'tokenizer':'standard','filter':['same']}}}},
       'mappings':{'properties':{'title':{'type':'text'},'body':{'type':'text'},
         'stacked':{'type':'text','analyzer':'stacked','search_analyzer':'standard'},
         'time':{'type':'date'},'dates':{'type':'date_nanos'},'real':{'type':'double'},
         'sparse':{'type':'double'},
         'place':{'type':'geo_point'},'family':{'type':'join','relations':{'parent':'child'}},
         'parts':{'type':'nested','properties':{'tag':{'type':'keyword'},
           'bits':{'type':'nested','include_in_parent':true,'properties':{'tag':{'type':'keyword'}}}}}}}}\
      """;
  private static final List<ObjectNode> LIVE = new ArrayList<>();
  private static TestCluster cluster;
  private static Client node;

  private final Random random = new Random(Long.getLong("seed", 7));

  @BeforeAll
  static void load() {
    cluster = TestCluster.start(1);
    node = cluster.node(0);
    Random random = new Random(1);
    List<ObjectNode> docs = IntStream.range(0, SIZE).mapToObj(n -> doc(n, random)).toList();
    Predicate<ObjectNode> gone = doc -> doc.get("n").asInt() % 13 == 5;
    docs.stream().filter(gone.negate()).forEach(LIVE::add);
    node.put("/mixed", json(MAPPINGS)).ok();
    node.put(
            "/flat",
            json(MAPPINGS).replace("nested", "object").replace("\"include_in_parent\":true,", ""))
        .ok();
    for (String index : List.of("mixed", "flat")) {
      for (var part :
          List.of(docs.subList(0, 3000), docs.subList(3000, 3900), docs.subList(3900, SIZE))) {
        bulk(index, part.stream().map(doc -> action("index", doc) + Json.text(doc) + "\n"));
      }
      bulk(index, docs.stream().filter(gone).map(doc -> action("delete", doc)));
    }
  }

  private static String action(String name, JsonNode doc) {
    return json("{'%s':{'_id':'%s','routing':'r'}}\n", name, doc.get("n"));
  }

  private static void bulk(String index, Stream<String> lines) {
    JsonNode reply = node.post("/" + index + "/_bulk?refresh=true", lines.collect(joining())).ok();
    assertThat(reply.get("errors").asBoolean()).isFalse();
  }

  private static ObjectNode doc(int n, Random random) {
    ObjectNode doc = Json.object().put("n", n).put("title", words(random, random.nextInt(3)));
    doc.putArray("body").add(words(random, random.nextInt(30))).add(words(random, n % 3));
    doc.put("stacked", words(random, random.nextInt(12)));
    doc.put("time", 1_000_000_000_000L + 1000L * (n / 2) + (n > 3500 ? 1_000_000_000 : 0));
    doc.put("real", random.nextGaussian() * 100);
    random.doubles(random.nextInt(2), -200, 200).forEach(doc.putArray("sparse")::add);
    ArrayNode dates = doc.putArray("dates");
    random.longs(random.nextInt(3), 0, 5_000_000).forEach(t -> dates.add(1_000_000_000_000L + t));
    ArrayNode places = doc.putArray("place");
    for (int i = random.nextInt(8); i > 0; i--) {
      places.addArray().add(random.nextDouble(-180, 180)).add(random.nextDouble(-90, 90));
    }
    ArrayNode parts = doc.putArray("parts");
    for (int i = random.nextInt(4); i > 0; i--) {
      ArrayNode bits = parts.addObject().put("tag", words(random, 1)).putArray("bits");
      IntStream.range(0, i % 3).forEach(_ -> bits.addObject().put("tag", words(random, 1)));
    }
    if (n % 4 == 0) {
      doc.put("family", "parent");
    } else if (n % 7 != 0) {
      doc.putObject("family").put("name", "child").put("parent", "" + 4 * random.nextInt(SIZE / 4));
    }
    return doc;
  }

  /** A few words are in most documents, and most in hardly any. */
  private static String words(Random random, int count) {
    return IntStream.range(0, count)
        .mapToObj(_ -> "w" + (int) Math.pow(900, Math.pow(random.nextDouble(), 2)))
        .collect(joining(" "));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String json(String template, Object... values) {
    return template.formatted(values).replace('\'', '"');
  }

  private String oneOf(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static Reply search(String index, String query, String more) {
    return node.post(
        "/" + index + "/_search", json("{'_source':false,'query':%s,%s}", query, more));
  }

  private static List<String> hits(Reply reply) {
    return reply
        .ok()
        .at("/hits/hits")
        .valueStream()
        .map(h -> h.get("_id") + "=" + h.get("_score"))
        .toList();
  }

  /** Alone, boosted, or beside another clause. */
  private String inContext(String query) {
    String other = json("{'match':{'body':'%s'}}", words(random, 1));
    return switch (random.nextInt(12)) {
      case 0 -> json("{'bool':{'must':%s,'filter':%s,'boost':1.7}}", query, other);
      case 1 -> json("{'bool':{'should':[%s,%s]}}", query, other);
      case 2 -> json("{'bool':{'must':%s,'%s':%s}}", other, oneOf("filter", "must_not"), query);
      case 3, 4 -> json("{'bool':{'must':[%s,%s]}}", query, besides());
      case 5 -> json("{'bool':{'must':%s,'should':[%s,%s]}}", query, besides(), besides());
      case 6 -> json("{'bool':{'%s':%s,'should':%s}}", oneOf("must", "filter"), besides(), query);
      default -> query;
    };
  }

  private String besides() {
    return switch (random.nextInt(3)) {
      case 0 -> json("{'match':{'title':'%s'}}", words(random, 2));
      case 1 ->
          json(
              "{'match_phrase':{'body':{'query':'%s','slop':%d}}}",
              words(random, 2), random.nextInt(2));
      default ->
          json("{'range':{'n':{'gte':%d,'boost':%s}}}", random.nextInt(SIZE), oneOf("1", "4.5"));
    };
  }

  private void assertRanksPlainly(String index, String query, String plainQuery) {
    String size = "'size':" + oneOf("1", "10", "10", "300");
    int limit = 1 + random.nextInt(random.nextBoolean() ? 100 : SIZE);
    Reply plain =
        search(
            index,
            plainQuery,
            size + ",'profile':true,'sort':['_score','_doc'],'track_total_hits':true");
    Reply fast = search(index, query, size + ",'track_total_hits':" + limit);
    assertThat(hits(fast)).as(index + query).isEqualTo(hits(plain));
    int total = plain.ok().at("/hits/total/value").asInt();
    assertThat(fast.ok().at("/hits/total").toString())
        .as(index + query)
        .isEqualTo(
            json(
                "{'value':%d,'relation':'%s'}",
                Math.min(total, limit), total > limit ? "gte" : "eq"));
  }

  private void assertAllRankPlainly(int rounds, Supplier<String> queries) {
    for (int round = 0; round < rounds; round++) {
      String query = inContext(queries.get());
      assertRanksPlainly(oneOf("mixed", "flat"), query, query);
    }
  }

  private void assertMatches(String index, String query, Predicate<JsonNode> model) {
    boolean led = random.nextInt(3) == 0;
    String word = words(random, 1);
    String whole =
        led ? json("{'bool':{'filter':[%s,{'match':{'title':'%s'}}]}}", query, word) : query;
    List<String> expected =
        LIVE.stream()
            .filter(doc -> !led || List.of(doc.get("title").asText().split(" ")).contains(word))
            .filter(model)
            .map(doc -> doc.get("n").asText())
            .toList();
    Reply reply = search(index, whole, "'size':200,'sort':'n'");
    assertThat(reply.ids()).as(index + whole).isEqualTo(expected.stream().limit(200).toList());
    assertThat(reply.ok().at("/hits/total/value").asInt()).as(whole).isEqualTo(expected.size());
  }

  @Test
  void phrasesSpansAndIntervals() {
    assertAllRankPlainly(
        4 * ROUNDS,
        () -> {
          String field = oneOf("body", "body", "stacked");
          String text = words(random, random.nextInt(3) == 0 ? 3 + random.nextInt(2) : 2);
          String spans =
              Stream.of(text.split(" "))
                  .map(word -> json("{'span_term':{'%s':'%s'}}", field, word))
                  .collect(joining(","));
          return oneOf(
              json("{'match_phrase':{'%s':'%s'}}", field, text),
              json("{'span_near':{'clauses':[%s],'slop':%d}}", spans, random.nextInt(7)),
              json(
                  "{'intervals':{'%s':{'match':{'query':'%s','ordered':%s,'max_gaps':%d}}}}",
                  field, text, random.nextBoolean(), random.nextInt(-1, 6)));
        });
  }

  @Test
  void someOfManyWords() {
    assertAllRankPlainly(
        ROUNDS,
        () ->
            json(
                "{'match':{'body':{'query':'%s','minimum_should_match':%d}}}",
                words(random, 4 + random.nextInt(8)), 2 + random.nextInt(3)));
  }

  @Test
  void wordsInSeveralFields() {
    assertAllRankPlainly(
        2 * ROUNDS,
        () ->
            json(
                oneOf(
                    "{'match':{'body':'%s'}}",
                    "{'multi_match':{'query':'%s','fields':['title^3','body']}}",
                    "{'multi_match':{'query':'%s','fields':['title','body'],'tie_breaker':0.3}}",
                    "{'multi_match':{'query':'%s','fields':['title','body'],'type':'cross_fields'}}",
                    "{'combined_fields':{'query':'%s','fields':['title^2','body']}}",
                    "{'combined_fields':{'query':'%s','fields':['title','body^1.5'],'boost':3}}"),
                words(random, 1 + random.nextInt(4))));
  }

  @Test
  void nearnessToADate() {
    assertAllRankPlainly(
        ROUNDS,
        () ->
            json(
                "{'distance_feature':{'field':'%s','origin':'%d','pivot':'%s'}}",
                oneOf("time", "dates"),
                1_000_000_000_000L
                    + random.nextLong(-500_000, random.nextBoolean() ? 5_000_000 : 2_000_000_000),
                oneOf("1ms", "1m", "9000d")));
  }

  @Test
  void nearnessToADateInAShardLargeEnoughToShareBetweenThreads() {
    node.put(
            "/large",
            json("{'mappings':{'properties':{'time':{'type':'date','format':'epoch_millis'}}}}"))
        .ok();
    int half = Team.DOCUMENTS_WORTH_A_HELPER / 2 + 1;
    for (int start : List.of(0, half)) {
      bulk(
          "large",
          IntStream.range(start, start + half)
              .mapToObj(n -> json("{'index':{}}\n{'time':%d}\n", 1000L * n * n)));
    }
    for (long origin : List.of(0L, 1000L * half * half, 9000L * half * half)) {
      String query =
          json("{'distance_feature':{'field':'time','origin':'%d','pivot':'7d'}}", origin);
      assertRanksPlainly("large", query, query);
    }
  }

  @Test
  void fuzzyTermsAreThoseOfAFullExpansion() {
    for (int round = 0; round < ROUNDS / 2; round++) {
      String fuzzy =
          json(
              "{'constant_score':{'filter':{'fuzzy':{'title':{'value':'%s%d','fuzziness':%d,'rewrite':'HOW'}}}}}",
              words(random, 1), random.nextInt(99), 1 + random.nextInt(2));
      assertRanksPlainly(
          "flat", fuzzy.replace("HOW", "top_terms_1000"), fuzzy.replace("HOW", "constant_score"));
    }
  }

  @Test
  void rangesOverDecodedColumns() {
    for (int round = 0; round < 2 * ROUNDS; round++) {
      String field = oneOf("real", "sparse", "time", "dates");
      boolean small = field.equals("real") || field.equals("sparse");
      long from =
          small ? random.nextInt(-300, 200) : 1_000_000_000_000L + random.nextInt(-9999, 3_000_000);
      long to = from + random.nextInt(small ? 400 : 4_000_000);
      assertMatches(
          oneOf("mixed", "flat"),
          json("{'range':{'%s':{'gte':%d,'lt':%d}}}", field, from, to),
          doc ->
              (doc.get(field).isArray() ? doc.get(field).valueStream() : Stream.of(doc.get(field)))
                  .anyMatch(value -> value.asDouble() >= from && value.asDouble() < to));
    }
  }

  @Test
  void circles() {
    for (int round = 0; round < ROUNDS; round++) {
      double lat = random.nextDouble(-90, 90);
      double lon = random.nextDouble(-180, 180);
      int km = 1 + random.nextInt(random.nextBoolean() ? 900 : 21_000);
      Predicate<JsonNode> inside =
          place ->
              SloppyMath.haversinMeters(lat, lon, place.get(1).asDouble(), place.get(0).asDouble())
                  <= km * 1000.0;
      assertMatches(
          oneOf("mixed", "flat"),
          json("{'geo_distance':{'distance':'%dkm','place':[%s,%s]}}", km, lon, lat),
          doc -> doc.get("place").valueStream().anyMatch(inside));
    }
  }

  @Test
  void theNearestPlacesAreTheFirstOfAllPlaces() {
    for (int round = 0; round < ROUNDS / 3; round++) {
      String sort =
          json(
              "'sort':[{'_geo_distance':{'place':[%s,%s],'unit':'km','mode':'%s'}},'n'],'size':",
              random.nextDouble(-180, 180), random.nextDouble(-90, 90), oneOf("min", "max", "avg"));
      String query = json("{'match':{'title':'%s'}}", words(random, 2));
      int size = 1 + random.nextInt(30);
      assertThat(search("flat", query, sort + size).ids())
          .as(query + sort)
          .isEqualTo(search("flat", query, sort + SIZE).ids().stream().limit(size).toList());
    }
  }

  @Test
  void nestedObjects() {
    for (int round = 0; round < ROUNDS; round++) {
      String word = words(random, 1);
      String path = oneOf("parts", "parts.bits");
      String term = json("{'term':{'%s.tag':'%s'}}", path, word);
      String nested = "{'nested':{'path':'%s','score_mode':'%s','query':%s}}";
      String mode = oneOf("avg", "max", "min", "sum", "none");
      String query =
          json(
              nested,
              path,
              mode,
              random.nextBoolean()
                  ? term
                  : json("{'constant_score':{'filter':%s,'boost':0.7}}", term));
      if (path.contains(".") && random.nextBoolean()) {
        query = json(nested, "parts", mode, query);
      }
      Predicate<JsonNode> tagged = part -> part.get("tag").asText().equals(word);
      Predicate<JsonNode> model =
          path.contains(".") ? part -> part.get("bits").valueStream().anyMatch(tagged) : tagged;
      assertMatches("mixed", query, doc -> doc.get("parts").valueStream().anyMatch(model));
      assertMatches("mixed", term, _ -> false);
      String whole = inContext(query);
      assertRanksPlainly("mixed", whole, whole);
    }
  }

  @Test
  void parentsAndChildren() {
    for (int round = 0; round < ROUNDS / 2; round++) {
      String word = words(random, 1);
      String child =
          json("{'has_child':{'type':'child','query':{'match':{'body':'%s'}}%%s}}", word);
      String index = oneOf("mixed", "flat");
      // A bound on the children sends the join through Lucene.
      assertRanksPlainly(index, json(child, ""), json(child, ",'max_children':9999"));
      Set<String> parents = new HashSet<>();
      for (JsonNode doc : LIVE) {
        if (doc.path("family").isTextual()
            && List.of(doc.get("title").asText().split(" ")).contains(word)) {
          parents.add(doc.get("n").asText());
        }
      }
      assertMatches(
          index,
          json("{'has_parent':{'parent_type':'parent','query':{'match':{'title':'%s'}}}}", word),
          doc -> parents.contains(doc.at("/family/parent").asText()));
    }
  }
}
