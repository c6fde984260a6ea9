package io.gannet.shard.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Account;
import io.gannet.common.Json;
import io.gannet.testing.Client;
import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.util.BytesRef;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What a hit shows, and the sorts and options that the random model leaves out. */
class HitsTest {
  private static TestCluster cluster;
  private static Client node;

  @BeforeAll
  static void load() {
    cluster = TestCluster.start(1);
    node = cluster.node(0);
    create(
        "shop",
        """
        'name':{'type':'text','fields':{'raw':{'type':'keyword'}}},'about':{'type':'text'},
        'sku':{'type':'keyword','store':true},'added':{'type':'date'},'at':{'type':'geo_point'},
        'cost':{'type':'scaled_float','scaling_factor':100},'hint':{'type':'completion'},
        'offers':{'type':'nested','properties':{'size':{'type':'keyword'},'price':{'type':'long'}}}\
        """,
        """
        {'name':'Red <b>shoe</b>','sku':'a','added':'2024-03-01','cost':'9.5','at':[0,1],\
        'hint':{'input':['red shoe','red sneaker'],'weight':3},\
        'about':'Made by hand. It takes a week. The red leather shoe lasts for years. Resole it.',\
        'offers':[{'size':'s','price':5},{'size':'l','price':50}]}\
        """,
        """
        {'name':'Red boot','sku':'b','added':'2024-01-01','cost':20,'at':[0,3],'hint':'red boot',\
        'offers':[{'size':'l','price':20},{'size':'l','price':30}]}\
        """,
        "{'name':'Blue shoe','sku':'c','hint':'blue shoe'}");
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void aLongDocumentIsNamedWithOrWithoutItsSource() {
    node.put("/long", quoted("{'mappings':{'dynamic':false,'properties':{'n':{'type':'long'}}}}"))
        .ok();
    List<String> expected = new ArrayList<>();
    StringBuilder bulk = new StringBuilder();
    for (int n = 0; n < 140; n++) {
      String id = "i".repeat(1 + n);
      String routing = "r".repeat(n % 3 * 10);
      String text = "ab ".repeat(n % 50 == 7 ? 400_000 : n % 5 == 0 ? 10 : 3_000);
      bulk.append(
          "{'index':{'_id':'%s'%s}}\n{'text':'%s','n':%d}\n"
              .formatted(id, routing.isEmpty() ? "" : ",'routing':'" + routing + "'", text, n));
      expected.add(id + " " + routing + " " + n);
    }
    node.post("/long/_bulk?refresh=true", quoted(bulk.toString())).ok();

    Map.of(
            "'_source':false",
            "/sort/0",
            "'_source':false,'fields':['n']",
            "/fields/n/0",
            "'_source':true",
            "/_source/n")
        .forEach(
            (options, number) ->
                assertThat(
                        node.post(
                                "/long/_search", quoted("{'size':200,'sort':'n'," + options + "}"))
                            .ok()
                            .at("/hits/hits"))
                    .map(
                        hit ->
                            hit.get("_id").asText()
                                + " "
                                + hit.path("_routing").asText()
                                + " "
                                + hit.at(number))
                    .isEqualTo(expected));
  }

  /** Documents get the ids 0, 1 and so on. Here and below, a single quote stands for a double. */
  private static void create(String index, String properties, String... docs) {
    node.put("/" + index, quoted("{'mappings':{'properties':{" + properties + "}}}")).ok();
    for (int id = 0; id < docs.length; id++) {
      node.put("/" + index + "/_doc/" + id, quoted(docs[id])).ok();
    }
    node.post("/" + index + "/_refresh").ok();
  }

  private static String quoted(String json) {
    return json.replace('\'', '"');
  }

  private static Reply search(String members) {
    return search("shop", members);
  }

  private static Reply search(String index, String members) {
    return node.post("/" + index + "/_search", quoted("{" + members + "}"));
  }

  private static void assertFirstHit(String members, String member, String expected) {
    assertThat(search(members).ok().at("/hits/hits/0/" + member)).hasToString(quoted(expected));
  }

  private static String filter(String filter, String source) {
    BytesRef kept =
        SourceFilter.parse(Json.parse(quoted(filter)))
            .apply(new BytesRef(quoted(source)), Account.NONE);
    return kept.utf8ToString().replace('"', '\'');
  }

  @Test
  void sourceFilteringKeepsValuesAsTheyWereWritten() {
    String source =
        "{'a':{'b':1.10,'c':[{'d':1e3},{'e':null},7]},'a.x':'é\\n"
            + "','big':12345678901234567890,'f':{}}";
    assertThat(filter("['a.b','big']", source))
        .isEqualTo("{'a':{'b':1.10},'big':12345678901234567890}");
    assertThat(filter("'*.d'", source)).isEqualTo("{'a':{'c':[{'d':1e3}]}}");
    assertThat(filter("{'includes':['a','f'],'excludes':'a.c'}", source))
        .isEqualTo("{'a':{'b':1.10},'a.x':'é\\n','f':{}}");
    assertThat(filter("{'excludes':['a.*','b*']}", source)).isEqualTo("{'a':{},'f':{}}");
    assertThat(filter("'nothing'", source)).isEqualTo("{}");
    assertFirstHit("'_source':'sku'", "_source", "{'sku':'a'}");
  }

  @Test
  void fieldsComeFromTheSourceDocValuesOrTheStoredOnes() {
    assertFirstHit(
        "'fields':['name.*','cost',{'field':'added','format':'yyyy/MM'},'offers.price','_id']",
        "fields",
        "{'_id':['0'],'name.raw':['Red"
            + " <b>shoe</b>'],'cost':[9.5],'added':['2024/03'],'offers':[{'price':[5]},{'price':[50]}]}");
    assertFirstHit(
        "'docvalue_fields':['cost','added']",
        "fields",
        "{'cost':[9.5],'added':['2024-03-01T00:00:00.000Z']}");
    assertFirstHit("'stored_fields':'*'", "fields", "{'sku':['a']}");
    assertThat(search("'stored_fields':'_none_','size':1").ok().at("/hits/hits/0"))
        .hasToString(quoted("{'_index':'shop','_score':1.0}"));
    assertFirstHit("'version':true", "_version", "1");
    assertFirstHit("'seq_no_primary_term':true", "_seq_no", "0");
  }

  @Test
  void highlightsMarkWhatMatchedInTheSentencesAroundIt() {
    String query =
        "'query':{'bool':{'should':[{'match':{'name':'red'}},{'match_phrase':{'about':'leather"
            + " shoe'}}]}},";
    assertFirstHit(
        query + "'highlight':{'encoder':'html','fragment_size':45,'fields':{'*':{}}}",
        "highlight",
        "{'about':['The red <em>leather</em> <em>shoe</em> lasts for years.'],'name':['<em>Red</em>"
            + " &lt;b&gt;shoe&lt;&#x2F;b&gt;']}");
    assertFirstHit(
        "'highlight':{'fields':[{'about':{'no_match_size':6}},{'name':{'pre_tags':'[','post_tags':']','highlight_query':{'prefix':{'name':'sh'}}}}]}",
        "highlight",
        "{'about':['Made by'],'name':['Red <b>[shoe]</b>']}");
  }

  @Test
  void rescoringReordersItsWindowAndNamesWhatMatched() {
    String request =
        "'query':{'match_all':{'_name':'all'}},'explain':true,'rescore':{'window_size':2,'query':{'rescore_query':{'terms':{'sku':['b','c'],'_name':'late'}},'rescore_query_weight':3}}";
    assertThat(search(request).ids()).containsExactly("1", "0", "2");
    assertFirstHit(request, "_score", "4.0");
    assertFirstHit(request, "_explanation/value", "4.0");
    assertFirstHit(request, "matched_queries", "['all','late']");
  }

  @Test
  void sortsByNestedValuesAndByDistance() {
    assertThat(search("'sort':{'offers.price':{'nested':{'path':'offers'}}}").ids())
        .containsExactly("0", "1", "2");
    String large =
        "'sort':{'offers.price':{'mode':'avg','nested':{'path':'offers','filter':{'term':{'offers.size':'l'}}}}}";
    assertThat(search(large).ids()).containsExactly("1", "0", "2");
    assertFirstHit(large, "sort", "[25]");
    Reply near = search("'sort':{'_geo_distance':{'at':{'lat':4,'lon':0},'unit':'km'}}");
    assertThat(near.ids()).containsExactly("1", "0", "2");
    assertThat(near.ok().at("/hits/hits/0/sort/0").asDouble()).isCloseTo(111.195, within(0.01));
  }

  @Test
  void aCollapsedHitListsItsGroupFromEveryIndex() {
    create("group-a", "'g':{'type':'keyword'},'v':{'type':'long'}", "{'g':'x','v':1}", "{'v':2}");
    create(
        "group-b",
        "'g':{'type':'keyword'},'v':{'type':'long'}",
        "{'g':'x','v':3}",
        "{'v':4}",
        "{'g':'x','v':5}");
    JsonNode hits =
        search(
                "group-*",
                "'sort':'v','collapse':{'field':'g','inner_hits':{'name':'top','size':2,'sort':{'v':'desc'}}}")
            .ok()
            .at("/hits/hits");
    assertThat(hits.valueStream().map(hit -> hit.get("inner_hits").findValuesAsText("v")))
        .containsExactly(List.of("5", "3"), List.of("4", "2"));
    assertThat(hits.at("/0/inner_hits/top/hits/total/value").asInt()).isEqualTo(3);
  }

  @Test
  void explainsWhyOneDocumentMatchesOrNot() {
    JsonNode red =
        node.post("/shop/_explain/1?_source=sku", quoted("{'query':{'match':{'name':'red'}}}"))
            .ok();
    assertThat(red.get("matched").asBoolean()).isTrue();
    assertThat(red.at("/explanation/description").asText()).contains("name:red");
    assertThat(red.at("/get/_source")).hasToString(quoted("{'sku':'b'}"));
    String blue = quoted("{'query':{'match':{'name':'blue'}}}");
    assertThat(node.post("/shop/_explain/1", blue).ok().get("matched").asBoolean()).isFalse();
    assertThat(node.post("/shop/_explain/9", blue).status()).isEqualTo(404);
  }

  @Test
  void aNestedHitShowsItsOwnObject() {
    JsonNode hit =
        search(
                "'aggs':{'n':{'nested':{'path':'offers'},'aggs':{'top':{'top_hits':{'size':1,'sort':{'offers.price':'desc'},'_source':'offers.size'}}}}}")
            .ok()
            .at("/aggregations/n/top/hits/hits/0");
    assertThat(hit)
        .hasToString(
            quoted(
                "{'_index':'shop','_id':'0','_score':null,'_nested':{'field':'offers','offset':1},'_source':{'size':'l'},'sort':[50]}"));
  }

  @Test
  void innerHitsAreTheNestedObjectsThatMatched() {
    JsonNode hits =
        search(
                "'query':{'nested':{'path':'offers','query':{'term':{'offers.size':{'value':'l','_name':'large'}}},'inner_hits':{'size':1,'sort':'offers.price','highlight':{'fields':{'offers.size':{}}}}}},'sort':'sku'")
            .ok()
            .at("/hits/hits");
    JsonNode first = hits.at("/0/inner_hits/offers/hits/hits/0");
    assertThat(first.get("_source")).hasToString(quoted("{'size':'l','price':50}"));
    assertThat(first.at("/_nested/offset").asInt()).isEqualTo(1);
    assertThat(first.get("highlight")).hasToString(quoted("{'offers.size':['<em>l</em>']}"));
    assertThat(first.get("matched_queries")).hasToString(quoted("['large']"));
    assertThat(hits.at("/1/inner_hits/offers/hits/total/value").asInt()).isEqualTo(2);
    assertThat(hits.at("/1/inner_hits/offers/hits/hits").findValuesAsText("price"))
        .containsExactly("20");
  }

  @Test
  void scriptsMakeFieldsAndSortValues() {
    String twice =
        "'script':{'source':'doc.cost.size() == 0 ? 0 : doc.cost.value *"
            + " params.n','params':{'n':2}}";
    String request =
        "'sort':{'_script':{'type':'number','order':'desc',"
            + twice
            + "}},'script_fields':{'twice':{"
            + twice
            + "},'sku':{'script':'params._source.sku'}}";
    assertThat(search(request).ids()).containsExactly("1", "0", "2");
    assertFirstHit(request, "fields", "{'twice':[40.0],'sku':['b']}");
    assertFirstHit(request, "sort", "[40.0]");
  }

  @Test
  void pagesThroughFormattedDatesAndMissingValues() {
    assertThat(pageByOne("shop", "{'added':{'format':'yyyy-MM-dd'}},'sku'"))
        .containsExactly("['2024-01-01','b']", "['2024-03-01','a']", "[9223372036854775807,'c']");
  }

  @Test
  void pagesThroughIndicesThatMapAFieldDifferently() {
    create("mix-long", "'v':{'type':'long'}", "{'v':1}", "{'v':2}", "{'v':9007199254740993}");
    create("mix-float", "'v':{'type':'float'}", "{'v':1.1}", "{'v':-0.5}");
    create("mix-double", "'v':{'type':'double'}", "{'v':1.10000001}", "{'v':9007199254740992}");
    create("mix-unsigned", "'v':{'type':'unsigned_long'}", "{'v':18446744073709551614}");
    create("mix-none", "");
    List<String> ascending =
        List.of(
            "[-0.5]",
            "[1]",
            "[1.1]",
            "[1.10000001]",
            "[2]",
            "[9.007199254740992E15]",
            "[9007199254740993]",
            "[18446744073709551614]");
    assertThat(pageByOne("mix-*", "{'v':{'unmapped_type':'long'}}")).isEqualTo(ascending);
    assertThat(pageByOne("mix-*", "{'v':{'unmapped_type':'long','order':'desc'}}"))
        .isEqualTo(ascending.reversed());
  }

  private static List<String> pageByOne(String index, String sort) {
    List<String> values = new ArrayList<>();
    while (values.size() < 20) {
      String after = values.isEmpty() ? "" : ",'search_after':" + values.getLast();
      JsonNode hit =
          search(index, "'size':1,'sort':[" + sort + "]" + after).ok().at("/hits/hits/0");
      if (hit.isMissingNode()) {
        break;
      }
      values.add(hit.get("sort").toString().replace('"', '\''));
    }
    return values;
  }

  @Test
  void suggestsWordsPhrasesAndCompletions() {
    JsonNode suggested =
        search(
                """
                'size':0,'_source':'sku','suggest':{'text':'blux shoe','word':{'term':{'field':'name'}},
                'all':{'phrase':{'field':'name','highlight':{'pre_tag':'[','post_tag':']'}}},
                'ahead':{'prefix':'red','completion':{'field':'hint','size':2}},
                'typo':{'prefix':'bleu','completion':{'field':'hint','fuzzy':{}}}}\
                """)
            .ok()
            .get("suggest");
    assertThat(suggested.at("/word/0/options"))
        .hasToString(quoted("[{'text':'blue','score':0.75,'freq':1}]"));
    assertThat(suggested.at("/all/0/options/0/highlighted").asText()).isEqualTo("[blue] shoe");
    assertThat(suggested.at("/ahead/0/options").findValuesAsText("sku")).containsExactly("a", "b");
    assertThat(suggested.at("/typo/0/options/0/text").asText()).isEqualTo("blue shoe");
  }

  @Test
  void aShardWithoutTheFieldSuggestsNoPhrase() {
    cluster.node(0).put("/sparse", quoted("{'settings':{'number_of_shards':4}}")).ok();
    cluster.node(0).put("/sparse/_doc/1?refresh", quoted("{'t':'running quickly'}")).ok();
    String body =
        quoted("{'suggest':{'s':{'text':'runing quickly','phrase':{'field':'t','confidence':0}}}}");
    assertThat(
            cluster
                .node(0)
                .post("/sparse/_search", body)
                .ok()
                .at("/suggest/s/0/options/0/text")
                .asText())
        .isEqualTo("running quickly");
  }

  @Test
  void aProfileTimesEachClause() {
    JsonNode query =
        search("'profile':true,'query':{'match':{'name':'red shoe'}}")
            .ok()
            .at("/profile/shards/0/searches/0/query/0");
    assertThat(query.get("children").findValuesAsText("description"))
        .contains("name:red", "name:shoe");
    assertThat(query.get("time_in_nanos").asLong()).isPositive();
  }

  @Test
  void badRequestsAreRefusedWithTheirReason() {
    Map<String, String> reasons = new LinkedHashMap<>();
    reasons.put("'sise':1", "[size]");
    reasons.put("'size':-1", "cannot be negative");
    reasons.put("'sort':'nope'", "No mapping found for [nope]");
    reasons.put("'sort':'name'", "name");
    reasons.put("'sort':[3]", "malformed sort");
    reasons.put("'sort':'offers.price'", "[nested]");
    reasons.put("'sort':{'cost':{'missing':'x'}}", "cost");
    reasons.put("'sort':{'sku':{'mode':'avg'}}", "AVG");
    reasons.put("'sort':{'x':{'unmapped_type':'nope'}}", "nope");
    reasons.put("'sort':'cost','search_after':['1e999999999']", "search_after");
    reasons.put("'sort':'cost','search_after':[null]", "search_after");
    reasons.put("'sort':'cost','search_after':[1,2]", "sort has 1");
    reasons.put("'sort':'_shard_doc'", "point in time");
    reasons.put("'collapse':{'field':'name'}", "doc_values");
    reasons.put("'docvalue_fields':['about']", "about");
    reasons.put("'highlight':{'fields':{'name':{'type':'x'}}}", "[type]");
    reasons.put("'ext':{'mesure':1}", "[mesure]");
    reasons.put("'suggest':{'s':{'text':'a','term':{'field':'name','max_edits':3}}}", "term");
    reasons.forEach(
        (members, reason) -> {
          Reply reply = search(members);
          assertThat(reply.status()).as(members + reply.text()).isEqualTo(400);
          assertThat(reply.text()).as(members).contains(reason);
        });
  }
}
