package io.gannet.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Options;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The {@code multi_match} query. */
record MultiMatch(
    Object text,
    FieldPatterns fields,
    Type type,
    float tieBreaker,
    TextOptions options,
    @Nullable Boolean lenient)
    implements Query {
  /** How the fields share the text, and what the fields other than the best add to the score. */
  enum Type {
    BEST_FIELDS(TextSearch.Mode.TERMS, 0),
    MOST_FIELDS(TextSearch.Mode.TERMS, 1),
    CROSS_FIELDS(TextSearch.Mode.TERMS, 0),
    PHRASE(TextSearch.Mode.PHRASE, 0),
    PHRASE_PREFIX(TextSearch.Mode.PHRASE_PREFIX, 0),
    BOOL_PREFIX(TextSearch.Mode.TERMS_PREFIX, 1);

    private final TextSearch.Mode mode;
    final float tieBreaker;

    Type(TextSearch.Mode mode, float tieBreaker) {
      this.mode = mode;
      this.tieBreaker = tieBreaker;
    }

    org.apache.lucene.search.@Nullable Query match(
        TextSearch search, List<WeightedField> fields, Object text, float tie) {
      return this == CROSS_FIELDS
          ? search.acrossFields(fields, text, tie)
          : search.match(mode, fields, text, tie);
    }
  }

  static Query parse(JsonNode body, QueryParser parser) {
    Options options = Options.of(body, "multi_match");
    Type type = options.choice("type", Type.BEST_FIELDS);
    TextOptions text = TextOptions.parse(options, true, true);
    String name = type.name().toLowerCase(Locale.ROOT);
    if (text.fuzzy() != null && (type.mode.isPhrase() || type == Type.CROSS_FIELDS)) {
      throw options.error("Fuzziness not allowed for type [" + name + "]");
    }
    if (text.slop() != 0 && type == Type.BOOL_PREFIX) {
      throw options.error("[slop] not allowed for type [" + name + "]");
    }
    return Labelled.finish(
        new MultiMatch(
            Scalars.of(options.required("query"), "multi_match"),
            FieldPatterns.parse(options.strings("fields")),
            type,
            DisMax.tieBreaker(options, type.tieBreaker),
            text,
            options.optionalBool("lenient")),
        options);
  }

  @Override
  public org.apache.lucene.search.Query toLucene(QueryContext context) {
    FieldPatterns patterns = fields.orDefault(context);
    var search =
        new TextSearch(context, options, lenient == null ? patterns.isEverything() : lenient);
    return TextSearch.orNothing(
        type.match(search, patterns.resolve(context, ""), text, tieBreaker));
  }
}
