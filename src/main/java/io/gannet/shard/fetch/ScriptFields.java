package io.gannet.shard.fetch;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.mapping.Mapping;
import io.gannet.query.QueryParser;
import io.gannet.script.DocumentScript;
import io.gannet.script.Script;
import io.gannet.script.ScriptValues;
import io.gannet.shard.execution.ShardSearcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code script_fields}: values that a script works out for each hit. */
record ScriptFields(List<Field> fields) implements FetchSubPhase {
  record Field(String name, Script script, boolean ignoreFailure) {}

  static @Nullable FetchSubPhase parse(Options body, QueryParser queries) {
    Options all = body.object("script_fields");
    List<Field> fields = new ArrayList<>();
    JsonNode json = body.node("script_fields");
    if (json == null || json.isEmpty()) {
      return null;
    }
    for (Map.Entry<String, JsonNode> member : json.properties()) {
      Options options = all.object(member.getKey());
      Script script = Script.parse(options.required("script")).checkedForDocuments();
      fields.add(new Field(member.getKey(), script, options.bool("ignore_failure", false)));
      options.finish();
    }
    return new ScriptFields(fields);
  }

  @Override
  public Step prepare(ShardSearcher shard) {
    Map<Integer, List<DocumentScript>> bySegment = new HashMap<>();
    return (hit, _) -> {
      List<DocumentScript> scripts =
          bySegment.computeIfAbsent(
              hit.leaf().ord,
              _ -> fields.stream().map(f -> shard.context().runner(f.script, hit.leaf())).toList());
      for (int i = 0; i < fields.size(); i++) {
        add(fields.get(i), scripts.get(i), hit, shard.mapping());
      }
    };
  }

  private static void add(Field field, DocumentScript script, Hit hit, Mapping mapping) {
    if (script.usesSource()) {
      script.setSource(hit.visibleSource(mapping));
    }
    try {
      JsonNode result =
          ScriptValues.toJson(script.run(hit.doc() - hit.leaf().docBase, hit.score(), null));
      List<@Nullable Object> values = new ArrayList<>();
      (result.isArray() ? result : List.of(result)).forEach(values::add);
      hit.putField(field.name, values);
    } catch (GannetException failure) {
      if (!field.ignoreFailure) {
        throw failure;
      }
    }
  }
}
