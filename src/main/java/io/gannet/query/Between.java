package io.gannet.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Options;
import io.gannet.mapping.DateFormat;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.NumericFieldType;
import io.gannet.mapping.Range;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code range} query. */
record Between(String field, Range range) implements Query {
  static Query parse(JsonNode body, QueryParser parser) {
    FieldClause clause = FieldClause.parse(body, "range");
    Options options = clause.options();
    if (!clause.json().isObject()) {
      throw options.error("query does not support [" + clause.field() + "] without bounds");
    }
    Object from = null;
    Object to = null;
    boolean includeFrom = true;
    boolean includeTo = true;
    // Where two members set the same end, the later one holds.
    for (Map.Entry<String, JsonNode> member : clause.json().properties()) {
      String name = member.getKey();
      switch (name) {
        case "gt", "gte", "from" -> {
          from = bound(options, name);
          includeFrom = name.equals("from") ? includeFrom : name.equals("gte");
        }
        case "lt", "lte", "to" -> {
          to = bound(options, name);
          includeTo = name.equals("to") ? includeTo : name.equals("lte");
        }
        case "include_lower" -> includeFrom = options.bool(name, true);
        case "include_upper" -> includeTo = options.bool(name, true);
        default -> {}
      }
    }
    String zone = options.string("time_zone");
    String format = options.string("format");
    if (format != null) {
      DateFormat.of(format);
    }
    var range =
        new Range(
            from,
            includeFrom,
            to,
            includeTo,
            format,
            zone == null ? null : DateFormat.zone(zone),
            options.choice("relation", Range.Relation.INTERSECTS));
    return Labelled.finish(new Between(clause.field(), range), options);
  }

  private static @Nullable Object bound(Options options, String name) {
    JsonNode value = options.node(name);
    return value == null ? null : Scalars.of(value, "range");
  }

  @Override
  public org.apache.lucene.search.Query toLucene(QueryContext context) {
    FieldType type = context.field(field);
    if (type == null) {
      return FieldClause.unmapped(field);
    }
    if (range.from() == null && range.to() == null) {
      return new Exists(field).toLucene(context);
    }
    checkCost(type, context);
    return type.rangeQuery(range, context.nowMillis());
  }

  static void checkCost(FieldType type, QueryContext context) {
    if (type.indexAnalyzer() != null) {
      context.requireExpensive("[range] queries on [text] or [keyword] fields");
    }
  }

  @Override
  public @Nullable String skipReason(QueryContext context) throws IOException {
    FieldType type = context.field(field);
    if (type == null) {
      return FieldClause.unmappedReason(field);
    }
    if (!(type instanceof NumericFieldType numbers && type.isSearchable())
        || context.mayHold(numbers, numbers.bounds(range, context.nowMillis()))) {
      return null;
    }
    return "no value of ["
        + field
        + "] lies in "
        + (range.includeFrom() ? '[' : '(')
        + (range.from() == null ? "*" : range.from())
        + ", "
        + (range.to() == null ? "*" : range.to())
        + (range.includeTo() ? ']' : ')');
  }
}
