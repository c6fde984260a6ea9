package io.gannet.shard.execution;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Settings;
import io.gannet.mapping.DocValuesKind;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.Mapping;

/** Chooses the kind of key that a sort needs in one shard. */
final class SortKeys {
  private SortKeys() {}

  static SortKey bind(SortSpec spec, ShardSearcher shard, long firstDocValue) {
    if (!spec.isField()) {
      return new BuiltInKey(spec, firstDocValue);
    }
    if (spec.computed() instanceof ScriptSort script && script.type() == ScriptSort.Type.STRING) {
      return new ScriptedTermKey(spec, script, shard);
    }
    FieldType type = shard.context().field(spec.field());
    NestedSort.Source holders = NestedSort.bind(shard, spec);
    if (spec.computed() != null) {
      return new ComputedKey(spec, spec.computed().on(shard, spec), holders);
    }
    if (type == null) {
      type = standIn(spec);
    }
    if (isNumeric(type.requireDocValues())) {
      return new NumberKey(spec, type, holders, shard);
    }
    if (type.docValues() != DocValuesKind.ORDINALS) {
      throw GannetException.illegalArgument(
          "Can't sort on field [" + spec.field() + "] of type [" + type.typeName() + "]");
    }
    return new TermKey(spec, type, holders);
  }

  static boolean isNumeric(FieldType type) {
    return type.docValues() == DocValuesKind.LONG || type.docValues() == DocValuesKind.DOUBLE;
  }

  /** A field of the sort's {@code unmapped_type}, for which no document has a value. */
  private static FieldType standIn(SortSpec spec) {
    if (spec.unmappedType() == null) {
      throw new GannetException(
          400,
          "query_shard_exception",
          "No mapping found for [" + spec.field() + "] in order to sort on");
    }
    ObjectNode mappings = Json.object();
    mappings.putObject("properties").putObject(spec.field()).put("type", spec.unmappedType());
    FieldType type = Mapping.parse(mappings, Settings.EMPTY).field(spec.field());
    if (type == null) {
      throw GannetException.illegalArgument(
          "No mapper found for type [" + spec.unmappedType() + "]");
    }
    return type;
  }
}
