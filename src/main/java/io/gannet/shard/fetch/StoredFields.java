package io.gannet.shard.fetch;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.JsonOut;
import io.gannet.common.Options;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.Mapping;
import io.gannet.query.QueryParser;
import io.gannet.shard.execution.ShardSearcher;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code stored_fields}: fields mapped with {@code store}. The source is all that is stored. */
public record StoredFields(List<String> patterns) implements FetchSubPhase {
  static @Nullable FetchSubPhase parse(Options body, QueryParser queries) {
    List<String> patterns = body.strings("stored_fields");
    return patterns.isEmpty() ? null : new StoredFields(patterns);
  }

  @Override
  public @Nullable Step prepare(ShardSearcher shard) {
    Map<String, SourceValues> fields = in(shard.mapping());
    return fields.isEmpty()
        ? null
        : (hit, _) -> fields.forEach((name, values) -> hit.putField(name, values.of(hit)));
  }

  /** Writes the member {@code fields} of a get, if the document has any of them. */
  public void write(JsonOut out, Mapping mapping, JsonNode source) {
    Map<String, List<@Nullable Object>> found = new LinkedHashMap<>();
    in(mapping).forEach((name, values) -> found.put(name, values.in(source, "")));
    found.values().removeIf(List::isEmpty);
    if (!found.isEmpty()) {
      out.name("fields").any(found);
    }
  }

  private Map<String, SourceValues> in(Mapping mapping) {
    Map<String, SourceValues> fields = new LinkedHashMap<>();
    for (String pattern : patterns) {
      for (String name : mapping.fieldsMatching(pattern)) {
        FieldType type = mapping.field(name);
        if (type != null && type.isStored()) {
          fields.put(name, new SourceValues(mapping, type, null));
        }
      }
    }
    return fields;
  }
}
