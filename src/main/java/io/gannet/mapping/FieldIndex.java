package io.gannet.mapping;

import io.gannet.common.GannetException;
import io.gannet.common.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.search.similarities.PerFieldSimilarityWrapper;
import org.apache.lucene.search.similarities.Similarity;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** A mapping's tree flattened by full name, with the checks that span fields. */
final class FieldIndex {
  private final Map<String, Property> properties = new LinkedHashMap<>();
  private final Map<String, FieldType> fields = new HashMap<>();

  /** For multi-fields and companions, the field whose source they index. */
  private final Map<String, String> owners = new HashMap<>();

  private final Map<String, List<String>> copiedFrom = new HashMap<>();
  private final List<String> names;
  private int nestedCount;
  private @Nullable JoinType join;

  FieldIndex(ObjectType root) {
    root.children().forEach(this::add);
    for (Property property : properties.values()) {
      if (property instanceof Alias alias) {
        fields.put(alias.path(), target(alias));
      } else if (property instanceof Leaf leaf) {
        leaf.copyTo().forEach(target -> addCopy(leaf.path(), target));
      }
    }
    names = fields.keySet().stream().sorted().toList();
  }

  int size() {
    return properties.size();
  }

  List<String> names() {
    return names;
  }

  @Nullable JoinType join() {
    return join;
  }

  boolean hasNested() {
    return nestedCount > 0;
  }

  @Nullable Property property(String path) {
    return properties.get(path);
  }

  @Nullable FieldType field(String name) {
    FieldType field = fields.get(name);
    if (field != null) {
      return field;
    }
    for (int dot = name.indexOf('.'); dot > 0; dot = name.indexOf('.', dot + 1)) {
      FieldType holder = fields.get(name.substring(0, dot));
      if (holder != null) {
        return holder.inner(name.substring(dot + 1));
      }
    }
    return name.startsWith("_") ? MetaFields.searchable().get(name) : null;
  }

  List<String> sourcePaths(String name) {
    FieldType field = field(name);
    if (field == null) {
      return List.of();
    }
    String path = owners.getOrDefault(field.name(), field.name());
    List<String> paths = new ArrayList<>(List.of(path));
    paths.addAll(copiedFrom.getOrDefault(path, List.of()));
    return paths;
  }

  /** The closest nested object above a path; empty for the root. */
  String scopeOf(String path) {
    for (int dot = path.lastIndexOf('.');
        dot > 0 && hasNested();
        dot = path.lastIndexOf('.', dot - 1)) {
      if (properties.get(path.substring(0, dot)) instanceof ObjectType object && object.nested) {
        return object.path();
      }
    }
    return "";
  }

  Similarity similarity(Similarity standard) {
    Map<String, Similarity> own = new HashMap<>();
    for (FieldType field : fields.values()) {
      Similarity similarity = field.similarity();
      if (similarity != null) {
        own.put(field.name(), similarity);
      }
    }
    return own.isEmpty()
        ? standard
        : new PerFieldSimilarityWrapper() {
          @Override
          public Similarity get(String field) {
            return own.getOrDefault(field, standard);
          }
        };
  }

  void checkLimits(Settings settings) {
    if (size() > settings.get(MappingSettings.TOTAL_FIELDS)) {
      throw tooManyFields(settings);
    } else if (nestedCount > settings.get(MappingSettings.NESTED_FIELDS)) {
      throw Errors.illegal(
          "Limit of nested fields ["
              + settings.get(MappingSettings.NESTED_FIELDS)
              + "] has been exceeded");
    }
    int maxDepth = settings.get(MappingSettings.DEPTH);
    int maxName = Math.min(settings.get(MappingSettings.NAME_LENGTH), IndexWriter.MAX_TERM_LENGTH);
    properties.forEach(
        (path, property) -> {
          if (property instanceof ObjectType
              && path.chars().filter(c -> c == '.').count() + 2 > maxDepth) {
            throw Errors.illegal(
                "Limit of mapping depth [%s] has been exceeded due to object field [%s]"
                    .formatted(maxDepth, path));
          }
          // A full name can itself become a term, in _ignored for one.
          String name = path.substring(path.lastIndexOf('.') + 1);
          if (name.length() > maxName || new BytesRef(path).length > IndexWriter.MAX_TERM_LENGTH) {
            throw Errors.illegal(
                "Field name [%s] is longer than the limit of [%s] characters"
                    .formatted(Errors.preview(name), maxName));
          }
        });
  }

  static GannetException tooManyFields(Settings settings) {
    return Errors.illegal(
        "Limit of total fields ["
            + settings.get(MappingSettings.TOTAL_FIELDS)
            + "] has been exceeded");
  }

  private void add(Property property) {
    properties.put(property.path(), property);
    if (property instanceof ObjectType object) {
      nestedCount += object.nested ? 1 : 0;
      object.children().forEach(this::add);
    } else if (property instanceof Leaf leaf) {
      String owner = owners.getOrDefault(leaf.path(), leaf.path());
      addField(leaf.type());
      for (FieldType companion : leaf.type().companions()) {
        owners.put(companion.name(), owner);
        addField(companion);
      }
      for (Leaf multiField : leaf.multiFields()) {
        owners.put(multiField.path(), owner);
        add(multiField);
      }
    }
  }

  private void addField(FieldType field) {
    if (fields.put(field.name(), field) != null) {
      throw Errors.mapping("Field [" + field.name() + "] is defined more than once");
    } else if (field instanceof JoinType another) {
      if (join != null || field.name().contains(".")) {
        throw Errors.illegal(
            "Only one [join] field can be defined per index, and only at its root; got ["
                + field.name()
                + "]");
      }
      join = another;
    }
  }

  private FieldType target(Alias alias) {
    String invalid =
        "Invalid [path] value [" + alias.target() + "] for field alias [" + alias.path() + "]: ";
    Property target = properties.get(alias.target());
    if (target instanceof Alias) {
      throw Errors.mapping(
          invalid
              + (target.equals(alias)
                  ? "an alias cannot refer to itself."
                  : "an alias cannot refer to another alias."));
    } else if (!(target instanceof Leaf leaf)) {
      throw Errors.mapping(invalid + "an alias must refer to an existing field in the mappings.");
    } else if (!scopeOf(alias.path()).equals(scopeOf(alias.target()))) {
      throw Errors.illegal(invalid + "an alias must have the same nested scope as its target.");
    } else {
      return leaf.type();
    }
  }

  private void addCopy(String source, String target) {
    Property property = properties.get(target);
    String scope = scopeOf(target);
    if (owners.containsKey(target)) {
      throw Errors.illegal("[copy_to] may not be used to copy to a multi-field: [" + target + "]");
    } else if (property != null && !(property instanceof Leaf)) {
      throw Errors.illegal(
          "Cannot copy to field ["
              + target
              + "] since it is mapped as an "
              + (property instanceof Alias ? "alias" : "object"));
    } else if (!scope.isEmpty() && !source.startsWith(scope + ".")) {
      throw Errors.illegal(
          ("Illegal combination of [copy_to] and [nested] mappings: [copy_to] may only copy data to"
                  + " the current nested document or any of its parents, but [%s] copies to [%s]")
              .formatted(source, target));
    }
    copiedFrom.computeIfAbsent(target, _ -> new ArrayList<>()).add(source);
  }
}
