package io.gannet.query;

import static java.util.Map.entry;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Options;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.Range;
import io.gannet.mapping.RegexpOptions;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.BiFunction;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.queries.intervals.Intervals;
import org.apache.lucene.queries.intervals.IntervalsSource;
import org.apache.lucene.search.MultiTermQuery;
import org.apache.lucene.util.automaton.Operations;

/** The {@code intervals} query: rules on the order and nearness of terms. */
final class IntervalRules {
  private static final List<String> RULES =
      List.of("match", "all_of", "any_of", "prefix", "wildcard", "regexp", "fuzzy", "range");

  private static final Map<String, BiFunction<IntervalsSource, IntervalsSource, IntervalsSource>>
      FILTERS =
          Map.ofEntries(
              entry("containing", Intervals::containing),
                  entry("not_containing", Intervals::notContaining),
              entry("contained_by", Intervals::containedBy),
                  entry("not_contained_by", Intervals::notContainedBy),
              entry("overlapping", Intervals::overlapping),
                  entry("not_overlapping", Intervals::nonOverlapping),
              entry("before", Intervals::before), entry("after", Intervals::after));

  private interface Rule {
    IntervalsSource on(FieldType type, QueryContext context) throws IOException;
  }

  /** A rule on the terms of a field, which are to be analysed as the search says. */
  private interface Pattern {
    org.apache.lucene.search.Query of(FieldType type, TextSearch search, QueryContext context);
  }

  private IntervalRules() {}

  static Query parse(JsonNode body, QueryParser parser) {
    FieldClause clause = FieldClause.parse(body, "intervals");
    Rule rule = rule(clause.options(), 0);
    JsonNode top = clause.json().path(clause.json().has("match") ? "match" : "all_of");
    boolean ordered = top.path("ordered").asBoolean();
    int maxGaps = top.path("max_gaps").asInt(-1);
    return clause.finish(
        (type, context) ->
            Proximity.intervals(type.name(), rule.on(type, context), ordered, maxGaps));
  }

  private static Rule rule(Options holder, int depth) {
    String name = onlyOf(holder, RULES);
    if (depth > QueryParser.MAX_DEPTH) {
      throw holder.error("rules are nested more than " + QueryParser.MAX_DEPTH + " deep");
    }
    Options options = holder.object(name);
    Rule rule =
        switch (name) {
          case "match" -> filtered(match(options), options, depth);
          case "all_of", "any_of" ->
              filtered(group(name.equals("all_of"), options, depth), options, depth);
          default -> expanded(pattern(name, options), options);
        };
    options.finish();
    return rule;
  }

  private static Rule innerRule(JsonNode json, int depth) {
    Options holder = Options.of(json, "intervals");
    Rule rule = rule(holder, depth + 1);
    holder.finish();
    return rule;
  }

  private static String onlyOf(Options options, Collection<String> names) {
    List<String> given = names.stream().filter(options::has).toList();
    if (given.size() != 1) {
      options.finish();
      throw options.error("needs exactly one of " + new TreeSet<>(names));
    }
    return given.getFirst();
  }

  private static Rule match(Options options) {
    String text = options.requiredString("query");
    int maxGaps = maxGaps(options);
    boolean ordered = options.bool("ordered", false);
    TextOptions analysis = TextOptions.analyzedBy(options.string("analyzer"));
    return inField(
        options,
        (type, context) -> {
          Analyzer analyzer =
              Objects.requireNonNull(
                  new TextSearch(context, analysis, false).analyzer(type, false));
          return Intervals.analyzedText(text, analyzer, type.name(), maxGaps, ordered);
        });
  }

  private static Rule group(boolean all, Options options, int depth) {
    List<Rule> rules =
        options.list("intervals").stream().map(json -> innerRule(json, depth)).toList();
    if (rules.isEmpty()) {
      throw options.error("requires [intervals]");
    }
    int maxGaps = all ? maxGaps(options) : -1;
    boolean ordered = all && options.bool("ordered", false);
    return (type, context) -> {
      IntervalsSource[] sources = new IntervalsSource[rules.size()];
      for (int i = 0; i < sources.length; i++) {
        sources[i] = rules.get(i).on(type, context);
      }
      if (!all) {
        return Intervals.or(sources);
      }
      IntervalsSource joined = ordered ? Intervals.ordered(sources) : Intervals.unordered(sources);
      return maxGaps < 0 || sources.length == 1 ? joined : Intervals.maxgaps(maxGaps, joined);
    };
  }

  private static int maxGaps(Options options) {
    return Math.max(-1, options.integer("max_gaps", -1));
  }

  private static Rule filtered(Rule rule, Options options, int depth) {
    if (!options.has("filter")) {
      return rule;
    }
    Options filter = options.object("filter");
    String relation = onlyOf(filter, FILTERS.keySet());
    Rule other = innerRule(filter.required(relation), depth);
    filter.finish();
    var relate = Objects.requireNonNull(FILTERS.get(relation));
    return (type, context) -> relate.apply(rule.on(type, context), other.on(type, context));
  }

  private static Pattern pattern(String name, Options options) {
    if (name.equals("range")) {
      String lower = onlyOf(options, List.of("gt", "gte"));
      String from = options.requiredString(lower);
      boolean includeTo = options.has("lte");
      String to = options.requiredString(includeTo ? "lte" : "lt");
      return (type, search, _) ->
          type.rangeQuery(
              Range.of(
                  search.normalized(type, from),
                  lower.equals("gte"),
                  search.normalized(type, to),
                  includeTo),
              0);
    }
    if (name.equals("fuzzy")) {
      String term = options.requiredString("term");
      Fuzzy fuzzy = Fuzzy.parse(options, "", "");
      return (type, search, context) -> fuzzy.of(type, search.normalized(type, term), context);
    }
    String text = options.requiredString(name.equals("prefix") ? name : "pattern");
    return (type, search, context) ->
        switch (name) {
          case "prefix" -> type.prefixQuery(search.normalized(type, text), false, null);
          case "wildcard" -> type.wildcardQuery(search.normalizedPattern(type, text), false, null);
          default -> {
            TermPatterns.checkRegexp(text, context);
            yield type.regexpQuery(
                search.normalized(type, text),
                new RegexpOptions(
                    TermPatterns.ALL_SYNTAX, 0, Operations.DEFAULT_DETERMINIZE_WORK_LIMIT, null));
          }
        };
  }

  private static Rule expanded(Pattern pattern, Options options) {
    TextOptions analysis = TextOptions.analyzedBy(options.string("analyzer"));
    return inField(
        options,
        (type, context) -> {
          var query =
              (MultiTermQuery) pattern.of(type, new TextSearch(context, analysis, false), context);
          List<IntervalsSource> terms =
              Expansions.all(query, context).stream()
                  .map(term -> Intervals.term(term.bytes()))
                  .toList();
          return terms.isEmpty()
              ? Intervals.noIntervals("no term matches")
              : Intervals.or(false, terms);
        });
  }

  /** Applies {@code use_field}, and makes sure that the field in use has positions. */
  private static Rule inField(Options options, Rule rule) {
    String other = options.string("use_field");
    return (own, context) -> {
      FieldType type = other == null ? own : context.field(other);
      if (type == null) {
        return Intervals.noIntervals("[use_field] is not mapped");
      }
      TextQueryBuilder.requirePositions(type);
      IntervalsSource source = rule.on(type, context);
      return other == null ? source : Intervals.fixField(type.name(), source);
    };
  }
}
