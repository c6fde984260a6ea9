package io.gannet.shard.fetch;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Account;
import io.gannet.common.Json;
import io.gannet.common.JsonOut;
import io.gannet.common.JsonPaths;
import io.gannet.shard.execution.NestedObject;
import io.gannet.shard.store.StoredDocument;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.util.BytesRef;

/** The part of a source that belongs to one nested object. */
final class NestedSource {
  private NestedSource() {}

  /** The source with nothing in it but the object, which keeps its full path. */
  static StoredDocument narrow(StoredDocument whole, NestedObject nested, Account account) {
    JsonNode object = account.parseDocument(whole.source());
    for (NestedObject.Place place : nested.places()) {
      List<JsonNode> objects = new ArrayList<>();
      JsonPaths.visit(object, place.field(), 0, node -> JsonPaths.flatten(node, objects::add));
      objects.removeIf(node -> !node.isObject());
      object = place.offset() < objects.size() ? objects.get(place.offset()) : Json.object();
    }
    for (NestedObject.Place place : nested.places().reversed()) {
      object = Json.object().set(place.field(), object);
    }
    return new StoredDocument(
        whole.id(),
        whole.routing(),
        whole.version(),
        whole.seqNo(),
        whole.term(),
        Json.bytes(object));
  }

  /** The object itself, out of a narrowed source that may since have been filtered. */
  static BytesRef unwrap(BytesRef narrowed, NestedObject nested) {
    JsonNode object = Json.parse(narrowed);
    for (NestedObject.Place place : nested.places()) {
      object = object.path(place.field());
    }
    return Json.bytes(object.isObject() ? object : Json.object());
  }

  static void writeIdentity(JsonOut out, NestedObject nested) {
    for (NestedObject.Place place : nested.places()) {
      out.object("_nested").field("field", place.field()).field("offset", place.offset());
    }
    nested.places().forEach(_ -> out.end());
  }
}
