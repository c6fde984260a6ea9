package io.gannet.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.MetaFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.jspecify.annotations.Nullable;

/** The {@code terms} and {@code ids} queries. With a lookup, the values come from there. */
record Terms(String field, List<Object> values, @Nullable Lookup lookup) implements Query {
  static Query parse(JsonNode body, QueryParser parser) {
    Options options = Options.of(body, "terms");
    Terms terms = null;
    for (Map.Entry<String, JsonNode> member : body.properties()) {
      String field = member.getKey();
      if (member.getValue().isContainerNode()) {
        if (terms != null) {
          throw options.error("query does not support multiple fields");
        }
        terms =
            member.getValue().isArray()
                ? new Terms(field, scalars(options.list(field), "terms"), null)
                : new Terms(field, List.of(), parser.require(lookup(options.object(field))));
      } else if (!field.equals("boost") && !field.equals("_name")) {
        throw options.error("query does not support [" + field + "]: its values must be a list");
      }
    }
    if (terms == null) {
      throw options.error("query requires a field name, followed by array of terms or a lookup");
    }
    return Labelled.finish(terms, options);
  }

  static Query parseIds(JsonNode body, QueryParser parser) {
    Options options = Options.of(body, "ids");
    return Labelled.finish(
        new Terms(MetaFields.ID, scalars(options.list("values"), "ids"), null), options);
  }

  static List<Object> scalars(List<JsonNode> items, String owner) {
    List<Object> values = new ArrayList<>(items.size());
    for (JsonNode item : items) {
      values.add(Scalars.of(item, owner));
    }
    return values;
  }

  private static Lookup lookup(Options options) {
    var lookup =
        new Lookup(
            options.requiredString("index"),
            options.requiredString("id"),
            options.requiredString("path"),
            options.string("routing"));
    options.finish();
    return lookup;
  }

  @Override
  public org.apache.lucene.search.Query toLucene(QueryContext context) {
    List<Object> wanted = lookup == null ? values : context.valuesOf(lookup);
    int limit = context.limits().maxTermsCount();
    if (wanted.size() > limit) {
      throw GannetException.illegalArgument(
          ("The number of terms [%s] used in the Terms Query request has exceeded the allowed"
                  + " maximum of [%s]. This maximum can be set by changing the"
                  + " [index.max_terms_count] index level setting.")
              .formatted(wanted.size(), limit));
    }
    FieldType type = context.field(field);
    if (type == null) {
      return FieldClause.unmapped(field);
    }
    return wanted.isEmpty()
        ? MatchNoDocsQuery.INSTANCE
        : type.termsQuery(wanted, context.nowMillis());
  }

  @Override
  public @Nullable String skipReason(QueryContext context) {
    FieldType type = context.field(field);
    // Compiling many terms again is only worth it where the mapping holds the one value.
    boolean decided = type == null || !type.isPlainLuceneField();
    return decided ? FieldClause.reasonIfNothing(field, toLucene(context)) : null;
  }
}
