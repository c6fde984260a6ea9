package io.gannet.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Json;
import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Mappings and analysis through REST. JSON here is written with single quotes. */
class MappingsTest {
  private static TestCluster cluster;
  private static int indices;

  private final String index = "/mapped-" + indices++;
  private int documents;

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(1);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void newFieldsAreMappedByTheirValues() {
    add(
        "{'s':'x','n':1,'f':1.5,'b':true,'d':'2024-01-02','old':'2024/01/02','year':'2024','none':null,'empty':[],'a.b':[null,{'c':2}]}");
    assertThat(mapping())
        .isEqualTo(
            json(
                """
                {'properties':{'a':{'properties':{'b':{'properties':{'c':{'type':'long'}}}}},
                  'b':{'type':'boolean'},'d':{'type':'date'},'f':{'type':'float'},'n':{'type':'long'},
                  'old':{'type':'date','format':'yyyy/MM/dd HH:mm:ss||yyyy/MM/dd||epoch_millis'},
                  's':{'type':'text','fields':{'keyword':{'type':'keyword','ignore_above':256}}},
                  'year':{'type':'text','fields':{'keyword':{'type':'keyword','ignore_above':256}}}}}\
                """));
    assertThat(find("{'term':{'a.b.c':2}}")).containsExactly("0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"keyword", "half_float", "date_nanos", "ip_range", "join", "nested"})
  void aMisspeltTypeOffersTheNearest(String type) {
    String body = "{\"mappings\":{\"properties\":{\"f\":{\"type\":\"%sx\"}}}}".formatted(type);
    assertThat(cluster.node(0).put(index, body).error(400, "mapper_parsing_exception").toString())
        .contains("did you mean [" + type + "]?");
  }

  @Test
  void templatesAndDynamicSettingsDecideWhatIsMapped() {
    create(
        """
        {'mappings':{'dynamic_templates':[{'ips':{'match':'*_ip','mapping':{'type':'ip'}}},
            {'labels':{'path_match':'labels.*','match_mapping_type':'string','mapping':{'type':'keyword','copy_to':'all'}}}],
          'properties':{'loose':{'dynamic':false,'type':'object'},'tight':{'dynamic':'strict','type':'object'}}}}\
        """);
    add("{'client_ip':'10.1.2.3','labels':{'team':'Blue Sky'},'loose':{'x':1}}");
    assertThat(find("{'term':{'client_ip':'10.0.0.0/8'}}")).containsExactly("0");
    assertThat(find("{'match':{'all':'sky'}}")).containsExactly("0");
    assertThat(find("{'exists':{'field':'loose'}}")).isEmpty();
    assertThat(put("{'tight':{'x':1}}").error(400, "strict_dynamic_mapping_exception"))
        .contains("[x] within [tight]");
  }

  @Test
  void looselyWrittenValuesJustWork() {
    fields(
        "{'n':{'type':'long'},'b':{'type':'boolean'},'d':{'type':'date'},'u':{'type':'unsigned_long'},'t':{'type':'date_nanos'}}");
    add(
        "{'n':'9007199254740993','b':'true','d':'2024-01-02"
            + " 03:04:05','u':18446744073709551615,'t':'2024-01-01T00:00:00.000000001Z'}",
        "{'n':9007199254740992,'b':'','d':-86400000,'u':1,'t':'2024-01-01'}");
    assertThat(find("{'term':{'n':9007199254740993}}")).containsExactly("0");
    assertThat(find("{'term':{'b':false}}")).containsExactly("1");
    assertThat(find("{'term':{'d':'1969-12-31'}}")).containsExactly("1");
    assertThat(find("{'range':{'d':{'gte':'2024-01-02T03:04:05Z'}}}")).containsExactly("0");
    assertThat(find("{'range':{'u':{'gt':18446744073709551614}}}")).containsExactly("0");
    assertThat(find("{'range':{'t':{'gt':'2024-01-01T00:00:00.000Z'}}}")).containsExactly("0");
  }

  @Test
  void aBadDocumentFailsAloneAndNamesThePlace() {
    create(
        """
        {'settings':{'index.mapping.total_fields.limit':7,'index.mapping.depth.limit':2},
          'mappings':{'properties':{'n':{'type':'byte'},'d':{'type':'date'},'k':{'type':'keyword'},'w':{'type':'text','analyzer':'keyword'},'o':{'type':'object'}}}}\
        """);
    Map<String, String> faults = new LinkedHashMap<>();
    faults.put("{'n':128}", "[1:6] failed to parse field [n] of type [byte]");
    faults.put("{'d':'2023-02-29'}", "failed to parse date field [2023-02-29]");
    faults.put("{'k':1,'k':2}", "[1:8] failed to parse: Duplicate field 'k'");
    faults.put("{'k':1} x", "[1:9] failed to parse: Malformed content");
    faults.put("{'k':{'a':1}}", "field [k] of type [keyword]");
    faults.put("{'o':1}", "found a concrete value");
    faults.put("{'_id':1}", "metadata field");
    faults.put("{'a..b':1}", "field name");
    faults.put("{'k':'" + "x".repeat(40_000) + "'}", "immense term");
    faults.put("{'w':'" + "x".repeat(40_000) + "'}", "immense term");
    faults.put("{'x':1,'y':1,'z':1}", "Limit of total fields [7]");
    faults.put("{'o':{'p':{'q':1}}}", "Limit of mapping depth [2]");
    faults.put("{'x':[1,'one']}", "field [x] of type [long]");
    StringBuilder bulk = new StringBuilder();
    faults
        .keySet()
        .forEach(
            source ->
                bulk.append("{'index':{}}\n").append(source).append("\n{'index':{}}\n{'n':1}\n"));
    Iterator<JsonNode> items =
        call("POST", "/_bulk?refresh", bulk.toString()).ok().path("items").iterator();
    for (String reason : faults.values()) {
      assertThat(items.next().at("/index/error").toString())
          .contains("document_parsing_exception", reason);
      assertThat(items.next().at("/index/status").asInt()).isEqualTo(201);
    }
    assertThat(call("POST", "/_count", "{}").ok().path("count").asInt()).isEqualTo(faults.size());
    assertThat(mapping().path("properties")).hasSize(5);
  }

  @Test
  void updatesAddButNeverReinterpret() {
    fields("{'k':{'type':'keyword','fields':{'t':{'type':'text'}}},'n':{'type':'nested'}}");
    call("PUT", "/_mapping", Json.text(mapping())).ok();
    call(
            "PUT",
            "/_mapping",
            "{'properties':{'k':{'type':'keyword','ignore_above':3,'fields':{'u':{'type':'wildcard'}}},'n.x':{'type':'ip'}}}")
        .ok();
    assertThat(mapping())
        .isEqualTo(
            json(
                """
                {'properties':{'k':{'type':'keyword','ignore_above':3,'fields':{'t':{'type':'text'},'u':{'type':'wildcard'}}},
                  'n':{'type':'nested','properties':{'x':{'type':'ip'}}}}}\
                """));
    Map.of(
            "{'k':{'type':'long'}}",
            "cannot be changed from type [keyword] to [long]",
            "{'k':{'type':'keyword','index':false}}",
            "Cannot update parameter [index] from [true] to [false]",
            "{'n':{'type':'object'}}",
            "nested mapping",
            "{'z':{'type':'txet'}}",
            "No handler for type [txet]",
            "{'z':{'type':'text','analyser':'x'}}",
            "unknown parameter [analyser]",
            "{'z':{'type':'text','analyzer':'x'}}",
            "analyzer [x] has not been configured",
            "{'z':{'type':'alias','path':'nowhere'}}",
            "must refer to an existing field",
            "{'z':{'type':'long','null_value':'x'}}",
            "null_value")
        .forEach(
            (properties, reason) -> {
              Reply reply = call("PUT", "/_mapping", "{'properties':" + properties + "}");
              assertThat(reply.status()).isEqualTo(400);
              assertThat(reply.text()).contains(reason);
            });
  }

  @Test
  void parametersChangeWhatIsIndexed() {
    fields(
        """
        {'k':{'type':'keyword','normalizer':'lowercase','ignore_above':5,'null_value':'NONE'},'same':{'type':'alias','path':'k'},
          'n':{'type':'integer','ignore_malformed':true,'doc_values':false},'strict':{'type':'integer','coerce':false},
          'c':{'type':'constant_keyword'},'t':{'type':'text','fields':{'words':{'type':'token_count','analyzer':'standard'}}}}\
        """);
    add(
        "{'k':'Abc','n':[1,'x'],'c':'logs','t':['one two','three é']}",
        "{'k':null,'t':'two three four'}",
        "{'k':'toolong'}");
    assertThat(find("{'prefix':{'same':'AB'}}")).containsExactly("0");
    assertThat(find("{'term':{'k':'none'}}")).containsExactly("1");
    assertThat(find("{'exists':{'field':'_ignored'}}")).containsExactly("0", "2");
    assertThat(find("{'exists':{'field':'n'}}")).containsExactly("0");
    assertThat(find("{'term':{'c':'logs'}}")).hasSize(3);
    assertThat(find("{'match_phrase':{'t':'two three'}}")).containsExactly("1");
    assertThat(find("{'term':{'t.words':3}}")).containsExactly("1");
    put("{'strict':'1'}").error(400, "document_parsing_exception");
    put("{'c':'other'}").error(400, "document_parsing_exception");
  }

  @Test
  void structuredTypesAreSearchedByTheirParts() {
    fields(
        """
        {'f':{'type':'flattened'},'r':{'type':'date_range'},'net':{'type':'ip_range'},'g':{'type':'geo_point'},'s':{'type':'search_as_you_type'},
          'hint':{'type':'completion'},'v':{'type':'nested','properties':{'a':{'type':'long'},'b':{'type':'long'}}}}\
        """);
    add(
        "{'f':{'a':{'b':'x'},'c':'z'},'r':{'gte':'2024-01-01','lt':'2024-02-01'},'net':'10.0.0.0/24','g':[2.35,48.85],'s':'quick"
            + " brown"
            + " fox','hint':{'input':['Quick'],'weight':2},'v':[{'a':1,'b':2},{'a':2,'b':1}]}",
        "{'f.c':'x','r':{'gt':'2024-01-31'},'net':{'gte':'::1'},'g':['POINT (0"
            + " 0)','gcpvj0'],'s':'brown quick fox','v':{'a':1,'b':1}}");
    assertThat(find("{'term':{'f':'x'}}")).containsExactly("0", "1");
    assertThat(find("{'range':{'f.a.b':{'gte':'a'}}}")).containsExactly("0");
    assertThat(
            call("POST", "/_search", "{'aggs':{'c':{'terms':{'field':'f.c'}}}}")
                .ok()
                .path("aggregations")
                .findValuesAsText("key"))
        .containsExactly("x", "z");
    assertThat(find("{'term':{'r':'2024-02-01'}}")).containsExactly("1");
    assertThat(find("{'range':{'r':{'gte':'2023-01-01','lte':'2025-01-01','relation':'within'}}}"))
        .containsExactly("0");
    assertThat(find("{'term':{'net':'10.0.1.1'}}")).containsExactly("1");
    assertThat(new GeoPoint(51.505, -0.13).geohash(6)).isEqualTo("gcpvj0");
    assertThat(find("{'exists':{'field':'g'}}")).hasSize(2);
    assertThat(GeoPoint.parse(json("'gcpvj0'")))
        .isEqualTo(new GeoPoint(51.50390625, -0.1318359375));
    assertThat(find("{'match':{'s._2gram':'quick brown'}}")).containsExactly("0");
    JsonNode variants =
        call(
                "POST",
                "/_search",
                "{'aggs':{'v':{'nested':{'path':'v'},'aggs':{'both':{'filter':{'bool':{'filter':[{'term':{'v.a':1}},{'term':{'v.b':1}}]}}}}}}}")
            .ok();
    assertThat(variants.at("/hits/total/value").asInt()).isEqualTo(2);
    assertThat(variants.at("/aggregations/v/doc_count").asInt()).isEqualTo(3);
    assertThat(variants.at("/aggregations/v/both/doc_count").asInt()).isEqualTo(1);
  }

  @Test
  void customAnalyzersIndexAndSearch() {
    create(
        """
        {'settings':{'analysis':{'filter':{'same':{'type':'synonym_graph','synonyms':['TV, television set']}},
            'analyzer':{'plain':{'tokenizer':'standard','char_filter':['html_strip'],'filter':['lowercase','asciifolding','stemmer']},
              'wide':{'tokenizer':'standard','filter':['lowercase','asciifolding','stemmer','same']}}}},
          'mappings':{'properties':{'t':{'type':'text','analyzer':'plain','search_analyzer':'wide'}}}}\
        """);
    add("{'t':'<b>Télévision</b> sets'}", "{'t':'set of television'}");
    assertThat(find("{'match':{'t':'tv'}}")).containsExactly("0");
    assertThat(
            call("POST", "/_analyze", "{'field':'t','text':'<i>Cafés</i>'}")
                .ok()
                .findValuesAsText("token"))
        .containsExactly("cafe");
    assertThat(
            call(
                    "POST",
                    "/_analyze",
                    "{'tokenizer':'lowercase','filter':[{'type':'edge_ngram'}],'text':'Ab1Cd'}")
                .ok()
                .findValuesAsText("token"))
        .containsExactly("a", "ab", "c", "cd");
    assertThat(
            call(
                    "POST",
                    "/_analyze",
                    "{'tokenizer':'standard','filter':[{'type':'stop','stopwords_path':'x'}],'text':'a'}")
                .error(400, "illegal_argument_exception"))
        .contains("stopwords_path");
    call("POST", "/_analyze", "{'tokenizer':{'type':'ngram','min_gram':0,'max_gram':0},'text':'a'}")
        .error(400, "illegal_argument_exception");
  }

  @Test
  void completionContextsAreRequiredAndMayComeFromOtherFields() {
    fields(
        """
        {'hint':{'type':'completion','contexts':[{'name':'kind','type':'category'},
          {'name':'near','type':'geo','precision':'5km','path':'shop.place'}]}}\
        """);
    add(
        "{'hint':{'input':'red','contexts':{'kind':'paint'}}}",
        "{'hint':'rose','shop':{'place':[2.35,48.85]}}");
    assertThat(put("{'hint':'bare'}").text()).contains("Contexts are mandatory");
    Map.of("{'kind':'paint'}", "red", "{'near':{'lat':48.851,'lon':2.352}}", "rose")
        .forEach(
            (contexts, text) -> {
              JsonNode found =
                  call(
                          "POST",
                          "/_search",
                          "{'suggest':{'s':{'prefix':'r','completion':{'field':'hint','contexts':"
                              + contexts
                              + "}}}}")
                      .ok();
              assertThat(found.at("/suggest/s/0/options").findValuesAsText("text"))
                  .containsExactly(text);
            });
  }

  @Test
  void capabilitiesAreMergedAcrossIndices() {
    call("PUT", "-a/_doc/1?refresh", "{'o':{'x':1}}").ok();
    call("PUT", "-b/_doc/1?refresh", "{'o':{'x':true},'only':1}").ok();
    JsonNode all = call("POST", "-*/_field_caps", "{'fields':['o.*']}").ok().path("fields");
    assertThat(all.at("/o/object/searchable").asBoolean(true)).isFalse();
    assertThat(all.at("/o.x/long/indices/0").asText()).endsWith("-a");
    JsonNode filtered =
        call("POST", "-*/_field_caps?fields=o.x", "{'index_filter':{'exists':{'field':'only'}}}")
            .ok();
    assertThat(filtered.at("/fields/o.x").fieldNames()).toIterable().containsExactly("boolean");
  }

  private Reply call(String method, String path, String body) {
    return cluster.node(0).call(method, index + path, body.replace('\'', '"'));
  }

  private static JsonNode json(String text) {
    return Json.parse(text.replace('\'', '"'));
  }

  private void create(String body) {
    call("PUT", "", body).ok();
  }

  private void fields(String properties) {
    create("{'mappings':{'properties':" + properties + "}}");
  }

  private JsonNode mapping() {
    return cluster.node(0).get(index + "/_mapping").ok().at(index + "/mappings");
  }

  private Reply put(String source) {
    return call("PUT", "/_doc/" + documents++ + "?refresh", source);
  }

  private void add(String... sources) {
    for (String source : sources) {
      put(source).ok();
    }
  }

  private List<String> find(String query) {
    return call("POST", "/_search", "{'query':" + query + "}").ids().stream().sorted().toList();
  }
}
