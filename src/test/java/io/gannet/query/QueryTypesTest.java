package io.gannet.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.testing.Client;
import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The queries beyond the basic ones. In the JSON here, a backtick is a quote within a string. */
class QueryTypesTest {
  private static final String MAPPINGS =
      """
      'mappings':{'properties':{'title':{'type':'text'},'body':{'type':'text'},'tags':{'type':'keyword'},
      'price':{'type':'integer'},'needs':{'type':'integer'},'at':{'type':'date'},'place':{'type':'geo_point'},
      'family':{'type':'join','relations':{'product':'review'}},
      'variants':{'type':'nested','properties':{'color':{'type':'text'},'size':{'type':'integer'},
      'stock':{'type':'nested','properties':{'count':{'type':'integer'}}}}}}}\
      """;

  private static TestCluster cluster;
  private static Client node;

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(1);
    node = cluster.node(0);
    create("shop", 1);
    put(
        "1",
        """
        {'title':'Red shoes','body':'quick shoes for the brown road','tags':['sale','Run'],'price':10,'needs':2,
        'at':'2024-01-01T23:30:00Z','place':'52.5,13.4','family':'product',
        'variants':[{'color':'red','size':1,'stock':{'count':0}},{'color':'blue','size':2,'stock':{'count':5}}]}\
        """);
    put(
        "2",
        """
        {'title':'Brown boots','body':'red laces on quick brown boots','tags':['sale'],'price':30,'needs':1,
        'at':'2024-01-11T23:30:00Z','place':'48.9,2.3','family':'product',
        'variants':[{'color':'red','size':2,'stock':{'count':1}}]}\
        """);
    put("3", "{'body':'great fit','family':{'name':'review','parent':'1'}}");
    put("4", "{'body':'poor fit','family':{'name':'review','parent':'1'}}");
    put("5", "{'body':'great grip','family':{'name':'review','parent':'2'}}");
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void findsRangesAmongManyDoublesOfBothSigns() {
    node.put(
            "/signs",
            json(
                "{'mappings':{'properties':{'x':{'type':'double','copy_to':'y'},'y':{'type':'double','index':false}}}}"))
        .ok();
    StringBuilder bulk = new StringBuilder();
    for (int i = 0; i < 2_000; i++) {
      bulk.append("{'index':{}}\n{'x':" + (i * 7 % 2_000 - 500) / 100.0 + "}\n");
    }
    node.post("/signs/_bulk?refresh=true", json(bulk.toString())).ok();
    for (String field : List.of("x", "y")) {
      String body = "{'size':2000,'query':{'range':{'" + field + "':{'gte':-1}}}}";
      assertThat(node.post("/signs/_search", json(body)).ids()).as(field).hasSize(1_600);
    }
  }

  @Test
  void keepsABoostOutOfAScriptFilter() {
    finds(
        "{'bool':{'boost':0.5,'must_not':{'script':{'script':'doc.price.size() > 0'}}}}", 3, 4, 5);
  }

  @Test
  void sortsADocumentByNestedValuesInEachOfItsBuckets() {
    String body =
        "{'size':0,'aggs':{'tags':{'terms':{'field':'tags'},'aggs':{'top':{'top_hits':{'size':1,"
            + "'sort':{'variants.size':{'nested':{'path':'variants'}}}}}}}}}";
    assertThat(node.post("/shop/_search", json(body)).ok().findValues("sort"))
        .extracting(JsonNode::toString)
        .containsExactly("[1]", "[1]");
  }

  @Test
  void findsNoHitsForASearchThatOnlySuggests() {
    Reply reply =
        node.post(
            "/shop/_search", json("{'suggest':{'s':{'text':'bots','term':{'field':'title'}}}}"));
    assertThat(reply.ids()).isEmpty();
    assertThat(reply.ok().at("/suggest/s/0/options/0/text").asText()).isEqualTo("boots");
  }

  @Test
  void matchesTextInSeveralFields() {
    String both =
        "{'multi_match':{'query':'red"
            + " road','fields':['title','bo*'],'operator':'and','type':'%s'}}";
    finds(both.replace("%s", "best_fields"));
    finds(both.replace("%s", "cross_fields"), 1);
    finds(
        "{'combined_fields':{'query':'red road','fields':['title^2','body'],'operator':'and'}}", 1);
    finds("{'multi_match':{'query':'30'}}", 2);
    finds("{'multi_match':{'query':'bots','fields':'title','fuzziness':'AUTO'}}", 2);
    finds("{'multi_match':{'query':'quick brown','type':'phrase'}}", 2);
    finds("{'match_phrase_prefix':{'body':'quick sh'}}", 1);
    finds("{'match_phrase_prefix':{'body':{'query':'gr','max_expansions':1}}}", 3, 5);
    finds("{'match_bool_prefix':{'body':{'query':'fit gr','operator':'and'}}}", 3);
    finds("{'match_bool_prefix':{'body':{'query':'fit gr ','operator':'and'}}}");
    assertThat(search("{'multi_match':{'query':'red','fields':['title','body^9']}}").ids())
        .containsExactly("2", "1");
  }

  @Test
  void readsQueryStrings() {
    Map.of(
            "title:RED AND price:<=10",
            List.of(1),
            "BOO* OR grip",
            List.of(2, 5),
            "NOT _exists_:price -poor",
            List.of(3, 5),
            "`quick road`~5",
            List.of(1),
            "price:{10 TO *]",
            List.of(2),
            "gret~1 AND /f.t/",
            List.of(3),
            "price:red",
            List.<Integer>of(),
            "tags:* AND ti\\\\*:b?own",
            List.of(2),
            "*",
            List.of(1, 2, 3, 4, 5))
        .forEach(
            (text, ids) ->
                finds(
                    "{'query_string':{'query':'" + text + "','analyze_wildcard':true}}",
                    ids.toArray(Integer[]::new)));
    finds("{'query_string':{'query':'at:2024-01-02','time_zone':'+01:00'}}", 1);
    finds(
        "{'simple_query_string':{'query':'(gre* | `quick brown`) + -grip (','fields':['body']}}",
        2,
        3);
    assertThat(node.get("/shop/_search?q=great+fit&df=body&default_operator=AND").ids())
        .containsExactly("3");
  }

  @Test
  void matchesTermsByPattern() {
    finds("{'wildcard':{'tags':'r*'}}");
    finds("{'wildcard':{'tags':{'value':'r?N','case_insensitive':true}}}", 1);
    finds("{'regexp':{'body':'gr.*&~(great)'}}", 5);
    finds("{'fuzzy':{'body':'pooor'}}", 4);
    finds(
        "{'terms_set':{'tags':{'terms':['sale','new'],'minimum_should_match_field':'needs'}}}", 2);
    finds(
        "{'terms_set':{'tags':{'terms':['sale','Run'],'minimum_should_match_script':{'source':'params.num_terms'}}}}",
        1);
    finds("{'terms':{'tags':{'index':'shop','id':'2','path':'tags'}}}", 1, 2);
    String hidden =
        Base64.getEncoder()
            .encodeToString(json("{'term':{'price':30}}").getBytes(StandardCharsets.UTF_8));
    finds("{'wrapper':{'query':'" + hidden + "'}}", 2);
  }

  @Test
  void computesScores() {
    String priced = "'query':{'exists':{'field':'price'}}";
    String functions =
        "{'function_score':{"
            + priced
            + ",'functions':[{'filter':{'term':{'tags':'Run'}},'weight':3},{'field_value_factor':{'field':'price','factor':0.5}}],";
    scores(functions + "'boost':2}}", 30, 30);
    scores(functions + "'score_mode':'avg','boost_mode':'sum','max_boost':10}}", 3, 11);
    scores(functions + "'score_mode':'first','min_score':4}}", 15);
    scores(
        "{'function_score':{"
            + priced
            + ",'gauss':{'at':{'origin':'2024-01-01T23:30:00Z','scale':'5d'}}}}",
        1,
        0.0625);
    scores(
        "{'function_score':{"
            + priced
            + ",'linear':{'price':{'origin':0,'offset':10,'scale':40}}}}",
        1,
        0.75);
    scores(
        "{'script_score':{"
            + priced
            + ",'script':{'source':'_score + doc[`price`].value'},'boost':2}}",
        22,
        62);
    scores(
        "{'boosting':{'positive':{'exists':{'field':'price'}},'negative':{'term':{'price':10}},'negative_boost':0.25}}",
        0.25,
        1);
    scores(
        "{'dis_max':{'queries':[{'term':{'price':{'value':10,'boost':4}}},{'exists':{'field':'price'}}],'tie_breaker':0.5}}",
        4.5,
        1);
    scores(
        "{'distance_feature':{'field':'at','origin':'2024-01-01T23:30:00.000Z','pivot':'10d'}}",
        1,
        0.5);
    finds("{'script':{'script':'doc[`price`].size() > 0 && doc[`price`].value > 10'}}", 2);

    String random = "{'function_score':{'random_score':{'seed':7}}}";
    assertThat(scoresOf(search(random)))
        .isEqualTo(scoresOf(search(random)))
        .isNotEqualTo(scoresOf(search(random.replace('7', '8'))));
    assertThat(scoresOf(search(random)).values())
        .doesNotHaveDuplicates()
        .allMatch(score -> score >= 0 && score < 1);
  }

  @Test
  void joinsNestedObjects() {
    String red = "{'match':{'variants.color':'red'}}";
    String inStock =
        "{'nested':{'path':'variants.stock','query':{'range':{'variants.stock.count':{'gt':0}}}}}";
    finds(red);
    finds("{'nested':{'path':'variants','query':" + red + "}}", 1, 2);
    finds(
        "{'nested':{'path':'variants','query':{'bool':{'must':[" + red + "," + inStock + "]}}}}",
        2);
    finds(
        "{'bool':{'must':"
            + inStock
            + ",'must_not':{'bool':{'must_not':{'term':{'tags':'Run'}}}}}}",
        1);
    scores("{'nested':{'path':'variants','score_mode':'sum','query':{'match_all':{}}}}", 2, 1);
    finds("{'nested':{'path':'other','ignore_unmapped':true,'query':" + red + "}}");
  }

  @Test
  void joinsParentsAndChildren() {
    finds("{'has_child':{'type':'review','query':{'match':{'body':'poor'}}}}", 1);
    finds("{'has_child':{'type':'review','query':{'match_all':{}},'max_children':1}}", 2);
    scores("{'has_child':{'type':'review','query':{'match_all':{}},'score_mode':'sum'}}", 2, 1);
    finds("{'has_parent':{'parent_type':'product','query':{'match':{'title':'boots'}}}}", 5);
    finds("{'parent_id':{'type':'review','id':'1'}}", 3, 4);
  }

  @Test
  void highlightsThroughWrappers() {
    String phrase =
        "{'function_score':{'query':{'match_phrase':{'body':'brown boots'}},'weight':2}}";
    assertThat(highlighted(phrase, "title")).isEqualTo("<em>Brown</em> <em>boots</em>");
    assertThat(highlighted(phrase.replace("brown boots", "quick brown"), "title")).isEmpty();
    assertThat(
            highlighted(
                "{'nested':{'path':'variants','query':{'match':{'variants.color':'blue'}}}}",
                "variants.color"))
        .isEqualTo("<em>blue</em>");
  }

  @Test
  void findsPlaces() {
    finds("{'geo_distance':{'distance':'100km','place':{'lat':52,'lon':13}}}", 1);
    finds("{'geo_distance':{'distance':'600mi','place':[13,52]}}", 1, 2);
    finds("{'geo_bounding_box':{'place':{'top_left':'50,0','bottom_right':'40,20'}}}", 2);
    finds("{'geo_bounding_box':{'place':{'wkt':'BBOX (10, -170, 60, 40)'}}}", 1);
  }

  @Test
  void findsSimilarDocuments() {
    String like = "{'more_like_this':{'fields':['body'],'min_term_freq':1,'min_doc_freq':1,'like':";
    finds(like + "{'_id':'3'}}}", 4, 5);
    finds(like + "'great fit','unlike':{'doc':{'body':'fit'}}}}", 3, 5);
  }

  @Test
  void matchesByPosition() {
    finds(
        "{'intervals':{'body':{'match':{'query':'quick brown','max_gaps':2,'ordered':true}}}}", 2);
    finds(
        "{'intervals':{'body':{'all_of':{'intervals':[{'prefix':{'prefix':'QU'}},{'fuzzy':{'term':'brwn'}}],'filter':{'containing':{'match':{'query':'the'}}}}}}}",
        1);
    String quick = "{'span_term':{'body':'quick'}}";
    finds("{'span_first':{'match':" + quick + ",'end':1}}", 1);
    finds(
        "{'span_near':{'clauses':["
            + quick
            + ",{'span_gap':{'body':1}},{'span_multi':{'match':{'prefix':{'body':'bo'}}}}]}}",
        2);
    finds(
        "{'span_not':{'include':" + quick + ",'exclude':{'span_term':{'body':'brown'}},'post':1}}",
        1);
  }

  @Test
  void refusesBadQueriesByName() {
    String word = "{'span_term':{'body':'a'}}";
    String all = "'query':{'match_all':{}}";
    Map<String, String> reasons = new LinkedHashMap<>();
    reasons.put("{'multi_match':{'query':'a','feilds':[]}}", "feilds");
    reasons.put("{'function_score':{'exp':{'price':{'origin':'NaN','scale':1}}}}", "needs numbers");
    reasons.put("{'multi_match':{'query':'a','fields':'price'}}", "failed to create query");
    reasons.put("{'multi_match':{'query':'a','fields':'title^x'}}", "title^x");
    reasons.put("{'multi_match':{'query':'a','type':'phrase','fuzziness':1}}", "Fuzziness");
    reasons.put("{'combined_fields':{'query':'a','fields':['tags']}}", "tags");
    reasons.put("{'query_string':{'query':'a:('}}", "Failed to parse query");
    reasons.put(
        "{'query_string':{'query':'" + "(a ".repeat(20_000) + ")".repeat(20_000) + "'}}", "nested");
    reasons.put("{'simple_query_string':{'query':'" + "a | b + ".repeat(500) + "'}}", "nested");
    reasons.put("{'regexp':{'tags':'(a{1000}){1000}'}}", "too large");
    reasons.put("{'regexp':{'tags':'.*a.{40}'}}", "failed to create query");
    reasons.put("{'script_score':{" + all + ",'script':'-1'}}", "invalid score");
    reasons.put("{'function_score':{'field_value_factor':{'field':'price'}}}", "Missing value");
    reasons.put("{'function_score':{'exp':{'price':{'origin':1,'scale':0}}}}", "scale");
    reasons.put("{'distance_feature':{'field':'at','origin':'now','pivot':'0s'}}", "pivot");
    reasons.put("{'nested':{'path':'title'," + all + "}}", "title");
    reasons.put(
        "{'nested':{'path':'variants','query':{'nested':{'path':'variants'," + all + "}}}}",
        "inside");
    reasons.put("{'has_child':{'type':'product'," + all + "}}", "product");
    reasons.put("{'geo_distance':{'distance':'1parsec','place':'1,1'}}", "parsec");
    reasons.put("{'geo_bounding_box':{'place':{'top':1}}}", "four sides");
    reasons.put("{'intervals':{'tags':{'match':{'query':'a b'}}}}", "position");
    reasons.put("{'intervals':{'body':{'match':{'query':'a','filter':{'script':{}}}}}}", "script");
    reasons.put("{'span_or':{'clauses':[" + word + ",{'span_term':{'title':'a'}}]}}", "field");
    reasons.put("{'span_or':{'clauses':[" + word + ",{'match_all':{}}]}}", "span queries");
    reasons.put("{'wrapper':{'query':'?'}}", "Base64");
    reasons.forEach(
        (query, reason) -> {
          Reply reply = search(query);
          assertThat(reply.status()).as(reply.text()).isEqualTo(400);
          assertThat(reply.json().at("/error/root_cause/0/reason").asText()).contains(reason);
        });
  }

  @Test
  void expensiveQueriesCanBeTurnedOff() {
    String setting = json("{'transient':{'search.allow_expensive_queries':%s}}");
    node.put("/_cluster/settings", setting.replace("%s", "false")).ok();
    Reply refused = node.get("/shop/_search?q=*ed");
    node.put("/_cluster/settings", setting.replace("%s", "null")).ok();
    assertThat(refused.error(400, "exception")).contains("allow_expensive_queries");
    assertThat(node.get("/shop/_search?q=*ed").ids()).hasSize(2);
  }

  @Test
  void validatesWithoutFailing() {
    JsonNode invalid = node.get("/shop/_validate/query?q=price:x&df=body&explain").ok();
    assertThat(invalid.path("valid").asBoolean()).isFalse();
    assertThat(invalid.at("/explanations/0/error").asText()).contains("failed to create query");
    assertThat(
            node.get("/shop/_validate/query?q=body:por~1&explain")
                .ok()
                .at("/explanations/0/explanation")
                .asText())
        .isEqualTo("body:por~1");
    assertThat(
            node.get("/shop/_validate/query?q=body:por~1&rewrite")
                .ok()
                .at("/explanations/0/explanation")
                .asText())
        .contains("body:poor");
  }

  @Test
  void skewedShardsScoreAsOneUnderDfs() {
    create("whole", 1);
    create("split", 5);
    Random random = new Random(5);
    List<String> words = List.of("red", "rod", "road", "read", "shoe", "shop", "boot", "blue");
    StringBuilder bulk = new StringBuilder();
    for (int id = 0; id < 120; id++) {
      int group = id / 2 % 7;
      Supplier<String> word = () -> words.get(random.nextInt(2 + group));
      bulk.append("{'index':{'_id':'%d','routing':'%d'}}\n".formatted(id, group));
      bulk.append(
          "{'title':'%s','body':'%s %s %s','variants':{'color':'%s'},'family':%s}\n"
              .formatted(
                  word.get(),
                  word.get(),
                  word.get(),
                  word.get(),
                  word.get(),
                  id % 2 == 0 ? "'product'" : "{'name':'review','parent':'" + (id - 1) + "'}"));
    }
    node.post("/whole/_bulk?refresh=true", json(bulk.toString())).ok();
    node.post("/split/_bulk?refresh=true", json(bulk.toString())).ok();
    String match = "{'match':{'body':'red shop'}}";
    for (String query :
        List.of(
            "{'multi_match':{'query':'red shop"
                + " boot','fields':['title','body'],'type':'cross_fields','tie_breaker':0.3}}",
            "{'combined_fields':{'query':'red shop boot','fields':['title^2','body']}}",
            "{'multi_match':{'query':'raad','fields':['title','body'],'fuzziness':1}}",
            "{'query_string':{'query':'title:shoe OR `red rod`'}}",
            "{'function_score':{'query':" + match + ",'weight':2}}",
            "{'boosting':{'positive':"
                + match
                + ",'negative':{'term':{'title':'rod'}},'negative_boost':0.5}}",
            "{'terms_set':{'body':{'terms':['red','shop'],'minimum_should_match':1}}}",
            "{'span_near':{'clauses':[{'span_term':{'body':'red'}},{'span_term':{'body':'shop'}}],'slop':1}}",
            "{'nested':{'path':'variants','query':{'match':{'variants.color':'red shop'}}}}",
            "{'has_child':{'type':'review','score_mode':'max','query':" + match + "}}")) {
      String body = json("{'size':200,'query':" + query + "}");
      Map<String, Double> whole = scoresOf(node.post("/whole/_search", body));
      Map<String, Double> split =
          scoresOf(node.post("/split/_search?search_type=dfs_query_then_fetch", body));
      assertThat(split.keySet()).as(query).isNotEmpty().isEqualTo(whole.keySet());
      whole.forEach(
          (id, score) -> assertThat(split.get(id)).as(query).isCloseTo(score, within(1e-4)));
    }
  }

  private static void create(String index, int shards) {
    node.put("/" + index, json("{'settings':{'number_of_shards':" + shards + "}," + MAPPINGS + "}"))
        .ok();
  }

  /** Each document gets a segment of its own, so that joins cross segments. */
  private static void put(String id, String source) {
    node.put("/shop/_doc/" + id + "?routing=1&refresh=true", json(source)).ok();
  }

  private static String json(String text) {
    return text.replace('\'', '"').replace("`", "\\\"");
  }

  private static String highlighted(String query, String field) {
    String body =
        "{'query':%s,'highlight':{'require_field_match':false,'fields':{'%s':{}}}}"
            .formatted(query, field);
    JsonNode hits = node.post("/shop/_search", json(body)).ok().at("/hits/hits");
    assertThat(hits).hasSize(1);
    return hits.at("/0/highlight/" + field + "/0").asText();
  }

  private static Reply search(String query) {
    return node.post("/shop/_search", json("{'query':" + query + "}"));
  }

  /** Checks the query as one that scores, and as a filter that is counted. */
  private static void finds(String query, Integer... ids) {
    assertThat(search(query).ids().stream().map(Integer::valueOf))
        .as(query)
        .containsExactlyInAnyOrder(ids);
    JsonNode counted =
        node.post("/shop/_count", json("{'query':{'bool':{'filter':" + query + "}}}")).ok();
    assertThat(counted.path("count").asInt()).as(query).isEqualTo(ids.length);
  }

  /** Checks the scores in the order of the ids, and that each explanation arrives at its score. */
  private static void scores(String query, double... expected) {
    Reply reply = node.post("/shop/_search?explain=true", json("{'query':" + query + "}"));
    assertThat(scoresOf(reply).values().stream().mapToDouble(score -> score).toArray())
        .as(query)
        .containsExactly(expected, within(1e-5));
    for (JsonNode hit : reply.json().at("/hits/hits")) {
      assertThat(hit.at("/_explanation/value").asDouble())
          .as(query)
          .isCloseTo(hit.path("_score").asDouble(), within(1e-5));
    }
  }

  private static Map<String, Double> scoresOf(Reply reply) {
    Map<String, Double> scores = new TreeMap<>();
    reply
        .ok()
        .at("/hits/hits")
        .forEach(hit -> scores.put(hit.path("_id").asText(), hit.path("_score").asDouble()));
    return scores;
  }
}
