package io.gannet.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.analysis.RecordedTokens;
import io.gannet.common.Account;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Settings;
import io.gannet.mapping.ObjectType.Dynamic;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** One pass over a source beside a mapping's tree, handing each value to its field. */
final class SourceWalker {
  private final Mapping mapping;
  private final Account account;
  private final JsonCursor json = new JsonCursor();
  private List<FieldValues> nested = List.of();
  private @Nullable DynamicFields unknown;

  /** Documents of a batch are alike, so the last one's size is a good guess at the next. */
  private int expectedValues = 8;

  SourceWalker(Mapping mapping, Account account) {
    this.mapping = mapping;
    this.account = account;
  }

  /** The result is incomplete if {@link #newFields} is then not null. */
  ParsedDocument walk(String id, @Nullable String routing, BytesRef source) {
    json.reset(source);
    nested = List.of();
    unknown = null;
    if (json.atEnd()) {
      throw json.invalid("failed to parse, document is empty", null);
    } else if (json.peek() != '{') {
      throw json.invalid("failed to parse: Malformed content, must start with an object", null);
    }
    FieldValues root = FieldValues.root(new Origin(id, routing, source, account), expectedValues);
    if (routing != null) {
      BytesRef term = new BytesRef(routing);
      if (term.length > IndexWriter.MAX_TERM_LENGTH) {
        throw RecordedTokens.immenseTerm(MetaFields.ROUTING, term.length);
      }
      root.add(MetaFields.ROUTING_COLUMN, term);
    }
    value(mapping.root, Dynamic.TRUE, root);
    json.expectEnd();
    root.checkPositions();
    nested.forEach(FieldValues::checkPositions);
    expectedValues = Math.min(root.size, 64);
    return new ParsedDocument(MetaFields.idTerm(id), root, nested);
  }

  /** Definitions, by full name, of what the last walk could not index; null if there was none. */
  @Nullable ObjectNode newFields() {
    return unknown == null ? null : unknown.definitions();
  }

  GannetException unmappable(GannetException cause) {
    return json.invalid("failed to parse: " + cause.reason(), cause);
  }

  private void value(Property property, Dynamic dynamic, FieldValues document) {
    if (property instanceof Leaf leaf) {
      leafValue(leaf, document);
    } else if (!(property instanceof ObjectType object)) {
      throw json.invalid("Cannot write to a field alias [" + property.path() + "].", null);
    } else if (!object.enabled) {
      json.skip();
    } else if (json.peek() == '{') {
      FieldValues inner = open(object, document);
      members(object, object.dynamic(dynamic), inner);
      close(object, inner, document);
    } else if (json.peek() == '[') {
      for (boolean more = json.firstElement(); more; more = json.nextElement()) {
        value(object, dynamic, document);
      }
    } else if (json.scalar() != null) {
      throw json.invalid(
          "object mapping for [%s] tried to parse field [%s] as object, but found a concrete value"
              .formatted(
                  object.path(), object.path().substring(object.path().lastIndexOf('.') + 1)),
          null);
    }
  }

  private void members(ObjectType object, Dynamic dynamic, FieldValues document) {
    for (boolean more = json.firstKey(); more; more = json.nextKey()) {
      Property child = object.child(json.key.bytes, json.key.offset, json.key.length, json.keyHash);
      if (child != null) {
        value(child, dynamic, document);
      } else {
        dotted(object, dynamic, 0, document);
      }
    }
  }

  /** Follows the current key from {@code from} on, as if each dot opened an object. */
  private void dotted(ObjectType object, Dynamic dynamic, int from, FieldValues document) {
    Scalar key = json.key;
    int dot = from;
    while (dot < key.length && key.bytes[key.offset + dot] != '.') {
      dot++;
    }
    Property child =
        object.child(
            key.bytes,
            key.offset + from,
            dot - from,
            ObjectType.hash(key.bytes, key.offset + from, dot - from));
    if (child == null) {
      unmapped(
          object,
          dynamic,
          new String(key.bytes, key.offset + from, dot - from, UTF_8),
          dot < key.length);
    } else if (dot == key.length) {
      value(child, dynamic, document);
    } else if (child instanceof Leaf leaf) {
      String rest = new String(key.bytes, key.offset + dot + 1, key.length - dot - 1, UTF_8);
      index(leaf, Json.object().set(rest, json.tree()), document);
    } else if (child instanceof ObjectType inner && inner.enabled) {
      FieldValues values = open(inner, document);
      dotted(inner, inner.dynamic(dynamic), dot + 1, values);
      close(inner, values, document);
    } else {
      value(child, dynamic, document);
    }
  }

  private void unmapped(ObjectType object, Dynamic dynamic, String name, boolean isPrefix) {
    if (object.path().isEmpty() && MetaFields.isReserved(name)) {
      throw json.invalid(
          "Field ["
              + name
              + "] is a metadata field and cannot be added inside a document. Use the index API"
              + " request parameters.",
          null);
    } else if (dynamic == Dynamic.FALSE) {
      json.skip();
      return;
    }
    try {
      PropertyParser.split(json.key.text());
    } catch (GannetException e) {
      throw unmappable(e);
    }
    refuseIfStrict(object, dynamic, name);
    String path = ObjectType.join(object.path(), name);
    if (isPrefix) {
      unknown().defineObject(path);
      json.skip();
    } else {
      define(path);
    }
  }

  private void refuseIfStrict(ObjectType object, Dynamic dynamic, String name) {
    if (dynamic == Dynamic.STRICT) {
      throw Errors.of(
          "strict_dynamic_mapping_exception",
          json.place()
              + "mapping set to strict, dynamic introduction of ["
              + name
              + "] within ["
              + (object.path().isEmpty() ? "_doc" : object.path())
              + "] is not allowed");
    }
  }

  private void define(String path) {
    if (json.peek() == '{') {
      unknown().defineObject(path);
      json.skip();
    } else if (json.peek() == '[') {
      for (boolean more = json.firstElement(); more; more = json.nextElement()) {
        define(path);
      }
    } else {
      Scalar value = json.scalar();
      if (value != null) {
        unknown().defineValue(path, value);
      }
    }
  }

  private DynamicFields unknown() {
    Settings settings = mapping.settings.index();
    if (unknown == null) {
      unknown = new DynamicFields(mapping.options);
    } else if (unknown.definitions().size() > settings.get(MappingSettings.TOTAL_FIELDS)) {
      throw unmappable(FieldIndex.tooManyFields(settings));
    }
    return unknown;
  }

  private FieldValues open(ObjectType object, FieldValues document) {
    return object.nested ? document.child(object) : document;
  }

  private void close(ObjectType object, FieldValues inner, FieldValues outer) {
    if (!object.nested) {
      return;
    }
    int limit = mapping.settings.index().get(MappingSettings.NESTED_OBJECTS);
    if (nested.size() >= limit) {
      throw json.invalid(
          ("The number of nested documents has exceeded the allowed limit of [%s]. This limit can"
                  + " be set by changing the [%s] index level setting.")
              .formatted(limit, MappingSettings.NESTED_OBJECTS.name()),
          null);
    }
    if (object.includeInParent) {
      outer.addAll(inner);
    }
    if (object.includeInRoot && !(object.includeInParent && outer.reachesRoot)) {
      outer.enclosing("").addAll(inner);
    }
    inner.add(MetaFields.NESTED_PATH_COLUMN, object.path());
    inner.add(MetaFields.NESTED_PATH_COLUMN, "");
    if (nested.isEmpty()) {
      nested = new ArrayList<>();
    }
    nested.add(inner);
  }

  private void leafValue(Leaf leaf, FieldValues document) {
    byte first = json.peek();
    if (first == '{') {
      index(leaf, json.tree(), document);
    } else if (first != '[') {
      Scalar value = json.scalar();
      index(leaf, value == null ? Json.NODES.nullNode() : value, document);
    } else {
      if (leaf.type().inspectsArrays()) {
        JsonNode array = json.tree();
        if (leaf.type().isOneValue(array)) {
          index(leaf, array, document);
          return;
        }
        json.rewind();
      }
      for (boolean more = json.firstElement(); more; more = json.nextElement()) {
        leafValue(leaf, document);
      }
    }
  }

  /** Here and below, a value is a {@link Scalar} or a {@code JsonNode}. */
  private void index(Leaf leaf, Object value, FieldValues document) {
    indexWithMultiFields(leaf, value, document);
    for (int i = 0; i < leaf.copyTo().size(); i++) {
      copy(leaf.copyTo().get(i), value, document);
    }
  }

  private void indexWithMultiFields(Leaf leaf, Object value, FieldValues document) {
    indexOne(leaf, value, document);
    for (int i = 0; i < leaf.multiFields().size(); i++) {
      indexWithMultiFields(leaf.multiFields().get(i), value, document);
    }
  }

  private void indexOne(Leaf leaf, Object value, FieldValues document) {
    FieldType type = leaf.type();
    if (type instanceof ConstantKeywordType constant
        && constant.awaitsValue()
        && value instanceof Scalar first) {
      unknown().define(leaf.path(), leaf.toJson().put("value", first.text()));
      return;
    }
    int before = document.size;
    try {
      if (!(value instanceof JsonNode node && node.isNull())) {
        type.indexAny(value, document);
      } else if (leaf.nullValue() != null) {
        type.indexNull(leaf.nullValue(), document);
      }
    } catch (GannetException e) {
      if (e.status() == 429) {
        throw e;
      }
      if (!leaf.ignoresMalformed() || (value instanceof ObjectNode && !type.inspectsArrays())) {
        throw json.invalid(
            ("failed to parse field [%s] of type [%s] in document with id '%s'. Preview of field's"
                    + " value: '%s'")
                .formatted(
                    type.name(),
                    type.typeName(),
                    document.origin.id(),
                    Errors.preview(
                        value instanceof Scalar scalar ? scalar.text() : Json.text(value))),
            e);
      }
      document.size = before;
      document.markIgnored(type.name());
      return;
    }
    if (document.size > before
        && !type.provesExistence()
        && document.fields[before] != MetaFields.IGNORED_COLUMN) {
      document.add(MetaFields.FIELD_NAMES_COLUMN, type.name());
    }
  }

  private void copy(String target, Object value, FieldValues document) {
    if (mapping.index.property(target) instanceof Leaf leaf) {
      indexWithMultiFields(leaf, value, document.enclosing(mapping.index.scopeOf(target)));
    } else if (value instanceof Scalar scalar) {
      ObjectType object = mapping.root;
      Dynamic dynamic = object.dynamic(Dynamic.TRUE);
      for (String name : PropertyParser.split(target)) {
        if (!(object.child(name) instanceof ObjectType inner)) {
          refuseIfStrict(object, dynamic, name);
          break;
        }
        object = inner;
        dynamic = inner.dynamic(dynamic);
      }
      if (dynamic == Dynamic.TRUE) {
        unknown().defineValue(target, scalar);
      }
    }
  }
}
