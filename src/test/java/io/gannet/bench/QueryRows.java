package io.gannet.bench;

import static io.gannet.bench.Rows.json;
import static io.gannet.bench.Rows.value;
import static io.gannet.bench.Rows.words;

import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;

/** One row for each family of query that the corpora can answer. */
record QueryRows(Corpus text, Corpus events, Corpus packages) {
  List<Row> all() {
    return List.of(
        row(
            "match_phrase_prefix",
            "text",
            r -> json("{'match_phrase_prefix':{'body':%s}}", endingInLongWord(r))),
        phrase("multi_match", 3, "{'multi_match':{'query':%s,'fields':['title^3','body']}}"),
        phrase(
            "multi_match, cross_fields",
            2,
            "{'multi_match':{'query':%s,'fields':['title','body'],'type':'cross_fields','operator':'and'}}"),
        phrase(
            "multi_match, bool_prefix",
            2,
            "{'multi_match':{'query':%s,'fields':['title','body'],'type':'bool_prefix'}}"),
        phrase(
            "combined_fields", 2, "{'combined_fields':{'query':%s,'fields':['title^2','body']}}"),
        phrase(
            "simple_query_string",
            3,
            "{'simple_query_string':{'query':%s,'fields':['title','body'],'default_operator':'and'}}"),
        phrase("fuzzy", 1, "{'fuzzy':{'body':%s}}"),
        phrase(
            "dis_max",
            2,
            "{'dis_max':{'queries':[{'match':{'body':%1$s}},{'match':{'title':%1$s}}],'tie_breaker':0.3}}"),
        phrase(
            "boosting",
            1,
            "{'boosting':{'positive':{'match':{'body':%s}},'negative':{'term':{'part_of_speech':'adj'}},'negative_boost':0.2}}"),
        phrase(
            "function_score",
            1,
            "{'function_score':{'query':{'match':{'body':%s}},'field_value_factor':{'field':'length','modifier':'log1p'}}}"),
        phrase(
            "script_score",
            1,
            "{'script_score':{'query':{'match':{'body':%s}},'script':{'source':'_score * Math.log(2"
                + " + doc[params.f].value)','params':{'f':'length'}}}}"),
        phrase(
            "more_like_this",
            20,
            "{'more_like_this':{'fields':['body'],'like':%s,'min_term_freq':1}}"),
        phrase("intervals", 2, "{'intervals':{'body':{'match':{'query':%s,'max_gaps':3}}}}"),
        row(
            "span_near",
            "text",
            r ->
                json(
                    "{'span_near':{'clauses':[{'span_term':{'body':%s}},{'span_term':{'body':%s}}],'slop':5}}",
                    words(r, text, "body", 1), words(r, text, "body", 1))),
        row(
            "query_string",
            "events",
            r ->
                json(
                    "{'bool':{'filter':{'query_string':{'query':'route:%s AND delay:>%s AND"
                        + " flight','analyze_wildcard':true}}}}",
                    events.any(r).path("route").asText(), r.nextInt(60))),
        row(
            "wildcard",
            "events",
            r ->
                json(
                    "{'wildcard':{'route':'*-%s'}}",
                    events.any(r).at("/destination/code").asText())),
        row(
            "regexp",
            "packages",
            r -> json("{'regexp':{'name':'lib%s[a-z]+[0-9]'}}", (char) ('a' + r.nextInt(26)))),
        row(
            "terms_set",
            "packages",
            r ->
                json(
                    "{'bool':{'filter':{'terms_set':{'depends':{'terms':['libc6',%s,%s],'minimum_should_match_script':{'source':'2'}}}}}}",
                    value(r, packages, "/depends/0"), value(r, packages, "/depends/1"))),
        row(
            "script",
            "events",
            r ->
                json(
                    "{'bool':{'filter':[{'term':{'origin.code':%s}},{'script':{'script':{'source':'doc[params.f].value"
                        + " > params.n','params':{'f':'delay','n':%s}}}}]}}",
                    value(r, events, "/origin/code"), r.nextInt(60))),
        row(
            "distance_feature",
            "events",
            r ->
                json(
                    "{'distance_feature':{'field':'@timestamp','origin':%s,'pivot':'1d'}}",
                    value(r, events, "/@timestamp"))));
  }

  /** Engines choose different terms for a prefix that has more than they expand. */
  private String endingInLongWord(Random random) {
    return Stream.generate(() -> words(random, text, "body", 2))
        .filter(pair -> pair.length() - pair.indexOf(' ') > 9)
        .findFirst()
        .orElseThrow();
  }

  private Row phrase(String name, int length, String template) {
    return row(name, "text", r -> json(template, words(r, text, "body", length)));
  }

  static Row row(String name, String index, Function<Random, String> query) {
    return new Row(
        Group.QUERY_TYPES, name, 1, r -> Rows.search(index, json("{'query':%s}", query.apply(r))));
  }
}
