package io.gannet.script;

import io.gannet.mapping.FieldType;
import io.gannet.mapping.Mapping;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** A script's {@code doc}: the doc values of the current document, by field. */
final class Document {
  private final Mapping mapping;
  private final Function<FieldType, FieldCursor> cursors;
  private final Map<String, FieldValues> fields = new HashMap<>();
  private int doc;

  Document(Mapping mapping, Function<FieldType, FieldCursor> cursors) {
    this.mapping = mapping;
    this.cursors = cursors;
  }

  void moveTo(int doc) {
    this.doc = doc;
  }

  public FieldValues get(String name) {
    FieldValues values = fields.get(name);
    if (values == null) {
      FieldType field = mapping.field(name);
      if (field == null) {
        throw new IllegalArgumentException("No field found for [" + name + "] in mapping");
      }
      values = FieldValues.of(field, cursors.apply(field.requireDocValues()));
      fields.put(name, values);
    }
    values.load(doc);
    return values;
  }

  public boolean containsKey(String name) {
    return mapping.field(name) != null;
  }

  @Override
  public String toString() {
    return "doc";
  }
}
