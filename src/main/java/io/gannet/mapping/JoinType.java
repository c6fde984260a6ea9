package io.gannet.mapping;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Options;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.lucene.index.DocValuesType;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Parent and child documents within a shard. The field's own terms are relation names. For each
 * parent name, {@link #idField} holds the parent's id on the parent and on its children.
 */
public final class JoinType extends TermsFieldType {
  private final IndexedField relation;
  private final Map<String, String> parentByChild = new HashMap<>();
  private final Map<String, ParentIds> idsByParent = new TreeMap<>();

  JoinType(Definition definition) {
    super(definition, true, true);
    relation = IndexedField.keywords(name, true, true);
    definition.flag("eager_global_ordinals", true);
    JsonNode relations = definition.node("relations");
    if (relations == null || !relations.isObject()) {
      throw definition.invalid("[relations] must be an object from each parent to its children");
    }
    relations.forEachEntry(
        (parent, children) -> {
          checkTermLength(new BytesRef(parent).length);
          idsByParent.put(parent, new ParentIds(idField(parent)));
          for (String child : Definition.strings(children)) {
            checkTermLength(new BytesRef(child).length);
            if (parentByChild.put(child, parent) != null || child.equals(parent)) {
              throw definition.invalid(
                  "[" + child + "] cannot have multiple parents, or be its own");
            }
          }
        });
  }

  /** The parent relation of a child relation; null if the name is not a child. */
  public @Nullable String parentOf(String child) {
    return parentByChild.get(child);
  }

  public boolean isParent(String relationName) {
    return idsByParent.containsKey(relationName);
  }

  /** The child relations of a parent, in order. */
  public List<String> childrenOf(String parent) {
    return parentByChild.keySet().stream()
        .filter(child -> parent.equals(parentOf(child)))
        .sorted()
        .toList();
  }

  /** A field of terms and {@code SortedDocValues}, which Lucene's join queries take as it is. */
  public String idField(String parent) {
    return name + "#" + parent;
  }

  @Override
  List<FieldType> companions() {
    return List.copyOf(idsByParent.values());
  }

  @Override
  FieldType updatedBy(FieldType replacement) {
    JoinType next = (JoinType) super.updatedBy(replacement);
    parentByChild.forEach(
        (child, parent) -> {
          if (!parent.equals(next.parentOf(child))) {
            throw Errors.illegal(
                "Cannot remove child [%s] of [%s] from join field [%s]"
                    .formatted(child, parent, name));
          }
        });
    next.parentByChild.forEach(
        (child, parent) -> {
          if ((isParent(child) && parentOf(child) == null)
              || (parentOf(parent) != null && !isParent(parent))) {
            throw Errors.illegal(
                "Cannot give the existing relation of [%s] or [%s] a new role in join field [%s]"
                    .formatted(parent, child, name));
          }
        });
    return next;
  }

  @Override
  Object fetch(JsonNode value, @Nullable String format) {
    return value;
  }

  @Override
  void index(Scalar value, FieldValues document) {
    add(value.text(), null, document);
  }

  @Override
  void index(JsonNode value, FieldValues document) {
    Options options = Options.of(value, name, "illegal_argument_exception");
    String relationName = options.requiredString("name");
    String parentId = options.string("parent");
    options.finish();
    add(relationName, parentId, document);
  }

  private void add(String relationName, @Nullable String parentId, FieldValues document) {
    String parent = parentOf(relationName);
    if (parent == null && !isParent(relationName)) {
      throw Errors.illegal("unknown join name [" + relationName + "] for field [" + name + "]");
    } else if (document.has(relation)) {
      throw Errors.illegal("a document can have only one value in join field [" + name + "]");
    }
    document.add(relation, relationName);
    if (parent != null) {
      if (parentId == null || document.origin.routing() == null) {
        throw Errors.illegal(
            "[%s] is missing for join field [%s]"
                .formatted(parentId == null ? "parent" : "routing", name));
      }
      requireNonNull(idsByParent.get(parent)).index(Scalar.of(parentId), document);
    }
    ParentIds own = idsByParent.get(relationName);
    if (own != null) {
      own.index(Scalar.of(document.origin.id()), document);
    }
  }

  private static final class ParentIds extends TermsFieldType {
    private final IndexedField column;

    ParentIds(String name) {
      super(Definition.builtIn(name, "parent"), true, true);
      column =
          IndexedField.bytes(name, IndexedField.schema(IndexOptions.DOCS, DocValuesType.SORTED));
    }

    @Override
    void index(Scalar id, FieldValues document) {
      checkTermLength(id.length);
      document.add(column, id.bytes, id.offset, id.length);
    }
  }
}
