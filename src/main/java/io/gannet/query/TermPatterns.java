package io.gannet.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.RegexpOptions;
import java.util.Locale;
import java.util.Map;
import org.apache.lucene.search.MultiTermQuery.RewriteMethod;
import org.apache.lucene.util.automaton.Operations;
import org.apache.lucene.util.automaton.RegExp;

/** The queries that stand for many terms of one field: prefix, wildcard, regexp and fuzzy. */
final class TermPatterns {
  /** Lucene keeps the complement operator out of its {@code ALL}. */
  @SuppressWarnings("deprecation")
  private static final int COMPLEMENT = RegExp.DEPRECATED_COMPLEMENT;

  static final int ALL_SYNTAX = RegExp.ALL | COMPLEMENT;

  private static final Map<String, Integer> SYNTAX =
      Map.of(
          "ALL",
          ALL_SYNTAX,
          "NONE",
          RegExp.NONE,
          "COMPLEMENT",
          COMPLEMENT,
          "EMPTY",
          RegExp.EMPTY,
          "INTERVAL",
          RegExp.INTERVAL,
          "INTERSECTION",
          RegExp.INTERSECTION,
          "ANYSTRING",
          RegExp.ANYSTRING);

  private TermPatterns() {}

  static Query parsePrefix(JsonNode body, QueryParser parser) {
    FieldClause clause = FieldClause.parse(body, "prefix");
    String value = clause.value("value").toString();
    boolean anyCase = clause.options().bool("case_insensitive", false);
    RewriteMethod rewrite = Rewrites.parse(clause.options(), "rewrite");
    return clause.finish(
        (type, context) -> {
          checkLength("prefix", "Prefix", value, context);
          requirePrefixes(type, context);
          return context.charged(type.prefixQuery(value, anyCase, rewrite));
        });
  }

  static Query parseWildcard(JsonNode body, QueryParser parser) {
    FieldClause clause = FieldClause.parse(body, "wildcard");
    String value = clause.value(clause.options().has("wildcard") ? "wildcard" : "value").toString();
    boolean anyCase = clause.options().bool("case_insensitive", false);
    RewriteMethod rewrite = Rewrites.parse(clause.options(), "rewrite");
    return clause.finish(
        (type, context) -> {
          context.requireExpensive("[wildcard] queries");
          return context.charged(type.wildcardQuery(value, anyCase, rewrite));
        });
  }

  static Query parseRegexp(JsonNode body, QueryParser parser) {
    FieldClause clause = FieldClause.parse(body, "regexp");
    Options options = clause.options();
    String value = clause.value("value").toString();
    int syntax = options.integer("flags_value", flags(options, SYNTAX));
    int matching = options.bool("case_insensitive", false) ? RegExp.CASE_INSENSITIVE : 0;
    var how =
        new RegexpOptions(syntax, matching, maxStates(options), Rewrites.parse(options, "rewrite"));
    return clause.finish(
        (type, context) -> {
          checkRegexp(value, context);
          return context.charged(type.regexpQuery(value, how));
        });
  }

  static Query parseFuzzy(JsonNode body, QueryParser parser) {
    FieldClause clause = FieldClause.parse(body, "fuzzy");
    String value = clause.value("value").toString();
    Fuzzy fuzzy = Fuzzy.parse(clause.options(), "", "");
    return clause.finish(
        (type, context) -> {
          context.requireExpensive("[fuzzy] queries");
          return fuzzy.of(type, value, context);
        });
  }

  /** Reads {@code flags} such as {@code A|B}; without any, those that the table calls ALL. */
  static int flags(Options options, Map<String, Integer> known) {
    String text = options.string("flags", "");
    int flags = 0;
    for (String name : (text.isEmpty() || text.equals("-1") ? "ALL" : text).split("\\|", -1)) {
      Integer flag = known.get(name.strip().toUpperCase(Locale.ROOT));
      if (flag == null) {
        throw options.error("unknown flag [" + name + "] in [flags]");
      }
      flags |= flag;
    }
    return flags;
  }

  static int maxStates(Options options) {
    int states =
        options.integer("max_determinized_states", Operations.DEFAULT_DETERMINIZE_WORK_LIMIT);
    if (states < 1 || states > 1_000_000) {
      throw options.error("[max_determinized_states] must be between 1 and 1000000");
    }
    return states;
  }

  static void checkRegexp(String pattern, QueryContext context) {
    checkLength("regex", "Regexp", pattern, context);
    context.requireExpensive("[regexp] queries");
  }

  /** A field that is mapped for prefixes allows them even where expensive queries are off. */
  static void requirePrefixes(FieldType type, QueryContext context) {
    if (context.limits().allowsExpensive() || type.typeName().equals("search_as_you_type")) {
      return;
    }
    JsonNode definition = context.mapping().definitionOf(type.name(), false);
    if (definition == null || !definition.has("index_prefixes")) {
      throw QueryContext.tooExpensive(
          "[prefix] queries",
          " For optimised prefix queries on text fields please enable [index_prefixes].");
    }
  }

  private static void checkLength(String noun, String query, String value, QueryContext context) {
    int limit = context.limits().maxRegexLength();
    if (value.length() > limit) {
      throw GannetException.illegalArgument(
          ("The length of %s [%d] used in the %s Query request has exceeded the allowed maximum of"
                  + " [%d]. This maximum can be set by changing the [index.max_regex_length] index"
                  + " level setting.")
              .formatted(noun, value.length(), query, limit));
    }
  }
}
