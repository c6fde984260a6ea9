package io.gannet.mapping;

import io.gannet.common.Spelling;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The table of field types. */
final class FieldTypes {
  private static final Map<String, Function<Definition, FieldType>> TYPES = new HashMap<>();

  static {
    add(TextType::new, "text", "match_only_text");
    add(KeywordType::new, "keyword", "wildcard");
    add(ConstantKeywordType::new, "constant_keyword");
    add(field -> new WholeNumberType(field, Byte.SIZE), "byte");
    add(field -> new WholeNumberType(field, Short.SIZE), "short");
    add(field -> new WholeNumberType(field, Integer.SIZE), "integer");
    add(field -> new WholeNumberType(field, Long.SIZE), "long", "unsigned_long");
    add(field -> new FloatingType(field, Short.SIZE), "half_float");
    add(field -> new FloatingType(field, Float.SIZE), "float");
    add(field -> new FloatingType(field, Double.SIZE), "double");
    add(ScaledFloatType::new, "scaled_float");
    add(BooleanType::new, "boolean");
    add(DateType::new, "date", "date_nanos");
    add(SearchAsYouTypeType::new, "search_as_you_type");
    add(CompletionType::new, "completion");
    add(TokenCountType::new, "token_count");
    add(IpType::new, "ip");
    add(BinaryType::new, "binary");
    add(GeoPointType::new, "geo_point");
    add(
        RangeType::new,
        "integer_range",
        "long_range",
        "float_range",
        "double_range",
        "date_range",
        "ip_range");
    add(FlattenedType::new, "flattened");
    add(JoinType::new, "join");
  }

  private FieldTypes() {}

  static FieldType create(Definition field) {
    Function<Definition, FieldType> type = TYPES.get(field.typeName());
    if (type == null) {
      // Objects hold no values, so they are not in the table, but their types can be misspelt too.
      List<String> known =
          Stream.concat(TYPES.keySet().stream(), Stream.of("object", "nested")).toList();
      throw Errors.mapping(
          "No handler for type [%s] declared on field [%s]%s"
              .formatted(
                  field.typeName(), field.name(), Spelling.didYouMean(field.typeName(), known)));
    }
    return type.apply(field);
  }

  private static void add(Function<Definition, FieldType> type, String... names) {
    for (String name : names) {
      TYPES.put(name, type);
    }
  }
}
