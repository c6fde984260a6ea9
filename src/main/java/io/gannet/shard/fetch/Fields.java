package io.gannet.shard.fetch;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import io.gannet.common.JsonPaths;
import io.gannet.common.Options;
import io.gannet.common.Wildcards;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.Mapping;
import io.gannet.mapping.MetaFields;
import io.gannet.query.QueryParser;
import io.gannet.shard.execution.DocValueReader;
import io.gannet.shard.execution.ShardSearcher;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** {@code fields}: values from the source, read as the mapping reads them. */
record Fields(List<FieldRequest> requests) implements FetchSubPhase {
  static @Nullable FetchSubPhase parse(Options body, QueryParser queries) {
    List<FieldRequest> requests = FieldRequest.parse(body, "fields");
    return requests.isEmpty() ? null : new Fields(requests);
  }

  @Override
  public Step prepare(ShardSearcher shard) {
    Mapping mapping = shard.mapping();
    if (!mapping.sourceEnabled()) {
      throw GannetException.illegalArgument(
          "Unable to retrieve the requested [fields] since _source is disabled in the mappings");
    }
    Level root = new Level("");
    List<String> metadata = new ArrayList<>();
    List<String> unmapped = new ArrayList<>();
    for (FieldRequest request : requests) {
      if (MetaFields.isReserved(request.pattern())) {
        metadata.add(request.pattern());
        continue;
      }
      for (String name : mapping.fieldsMatching(request.pattern())) {
        FieldType type = Objects.requireNonNull(mapping.field(name));
        Level level = root.of(mapping, mapping.nestedParent(name));
        level.fields.put(name, new SourceValues(mapping, type, request.format()));
      }
      if (request.includeUnmapped()) {
        unmapped.add(request.pattern());
      }
    }
    return (hit, _) -> {
      for (String name : metadata) {
        hit.putField(name, metadata(shard, hit, name));
      }
      JsonNode source = hit.visibleSource(mapping);
      root.read(source, hit::putField);
      if (!unmapped.isEmpty()) {
        Map<String, List<@Nullable Object>> found = new LinkedHashMap<>();
        findUnmapped(mapping, unmapped, source, "", found);
        found.forEach(hit::putField);
      }
    };
  }

  private static List<@Nullable Object> metadata(ShardSearcher shard, Hit hit, String name)
      throws IOException {
    FieldType ignored = name.equals(MetaFields.IGNORED) ? shard.mapping().field(name) : null;
    if (ignored != null) {
      return new DocValueReader(ignored, ignored.valueFormat(null, null))
          .read(hit.leaf(), hit.doc());
    }
    Object value =
        switch (name) {
          case MetaFields.ID -> hit.id();
          case MetaFields.INDEX -> shard.request().index();
          case MetaFields.ROUTING -> hit.routing();
          case MetaFields.VERSION ->
              shard.shard().loader().load(hit.root(), hit.account()).version();

          default ->
              throw GannetException.illegalArgument(
                  "Cannot fetch values for internal field [" + name + "].");
        };
    return value == null ? List.of() : Collections.singletonList(value);
  }

  private static void findUnmapped(
      Mapping mapping,
      List<String> patterns,
      JsonNode node,
      String path,
      Map<String, List<@Nullable Object>> found) {
    if (!path.isEmpty() && mapping.field(path) != null) {
      return;
    }
    if (node.isObject()) {
      String prefix = path.isEmpty() ? "" : path + ".";
      node.forEachEntry(
          (name, value) -> findUnmapped(mapping, patterns, value, prefix + name, found));
    } else if (node.isArray()) {
      node.forEach(item -> findUnmapped(mapping, patterns, item, path, found));
    } else if (!node.isNull() && Wildcards.matchesAny(patterns, path)) {
      found.computeIfAbsent(path, _ -> new ArrayList<>()).add(node);
    }
  }

  /** The root of a document or one of its nested objects, whose values are kept together. */
  private static final class Level {
    final String prefix;
    final Map<String, SourceValues> fields = new LinkedHashMap<>();
    final Map<String, Level> nested = new LinkedHashMap<>();

    Level(String prefix) {
      this.prefix = prefix;
    }

    Level of(Mapping mapping, @Nullable String path) {
      return path == null
          ? this
          : of(mapping, mapping.nestedParent(path))
              .nested
              .computeIfAbsent(path, _ -> new Level(path + "."));
    }

    void read(JsonNode object, BiConsumer<String, List<@Nullable Object>> found) {
      fields.forEach(
          (name, values) ->
              found.accept(name.substring(prefix.length()), values.in(object, prefix)));
      nested.forEach(
          (path, level) -> {
            List<@Nullable Object> objects = new ArrayList<>();
            JsonPaths.visit(
                object,
                path,
                prefix.length(),
                node -> JsonPaths.flatten(node, each -> level.addTo(objects, each)));
            found.accept(path.substring(prefix.length()), objects);
          });
    }

    private void addTo(List<@Nullable Object> objects, JsonNode node) {
      Map<String, List<@Nullable Object>> members = new LinkedHashMap<>();
      read(node, members::put);
      members.values().removeIf(List::isEmpty);
      if (!members.isEmpty()) {
        objects.add(members);
      }
    }
  }
}
