package io.gannet.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.NumericFieldType;
import io.gannet.mapping.Range;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

record Term(String field, Object value, boolean caseInsensitive) implements Query {
  static Query parse(JsonNode body, QueryParser parser) {
    FieldClause clause = FieldClause.parse(body, "term");
    boolean caseInsensitive = clause.options().bool("case_insensitive", false);
    return Labelled.finish(
        new Term(clause.field(), clause.value("value"), caseInsensitive), clause.options());
  }

  @Override
  public org.apache.lucene.search.Query toLucene(QueryContext context) {
    FieldType type = context.field(field);
    if (type == null) {
      return FieldClause.unmapped(field);
    }
    return caseInsensitive
        ? type.caseInsensitiveTermQuery(value)
        : type.termQuery(value, context.nowMillis());
  }

  @Override
  public @Nullable String skipReason(QueryContext context) throws IOException {
    if (context.field(field) instanceof NumericFieldType) {
      return new Between(field, Range.of(value, true, value, true)).skipReason(context);
    }
    return FieldClause.reasonIfNothing(field, toLucene(context));
  }
}
