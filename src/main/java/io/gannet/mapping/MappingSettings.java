package io.gannet.mapping;

import io.gannet.analysis.Analyzers;
import io.gannet.common.Setting;
import io.gannet.common.Settings;

/** What a mapping takes from its index's settings. */
record MappingSettings(Settings index, Analyzers analyzers, Similarities similarities) {
  static final Setting<Integer> TOTAL_FIELDS =
      Setting.integer("index.mapping.total_fields.limit", 1000, 0, Integer.MAX_VALUE).asDynamic();
  static final Setting<Integer> DEPTH =
      Setting.integer("index.mapping.depth.limit", 20, 1, Integer.MAX_VALUE).asDynamic();
  static final Setting<Integer> NESTED_FIELDS =
      Setting.integer("index.mapping.nested_fields.limit", 100, 0, Integer.MAX_VALUE).asDynamic();
  static final Setting<Integer> NESTED_OBJECTS =
      Setting.integer("index.mapping.nested_objects.limit", 10_000, 0, Integer.MAX_VALUE)
          .asDynamic();
  static final Setting<Integer> NAME_LENGTH =
      Setting.integer(
              "index.mapping.field_name_length.limit", Integer.MAX_VALUE, 1, Integer.MAX_VALUE)
          .asDynamic();
  static final Setting<Integer> IGNORE_ABOVE =
      Setting.integer("index.mapping.ignore_above", Integer.MAX_VALUE, 0, Integer.MAX_VALUE);
  static final Setting<Boolean> COERCE = Setting.bool("index.mapping.coerce", true);
  static final Setting<Boolean> IGNORE_MALFORMED =
      Setting.bool("index.mapping.ignore_malformed", false);

  static final MappingSettings DEFAULTS = of(Settings.EMPTY);

  static MappingSettings of(Settings index) {
    return new MappingSettings(index, Analyzers.of(index), new Similarities(index));
  }

  int ignoreAbove() {
    return index.get(IGNORE_ABOVE);
  }

  boolean coerce() {
    return index.get(COERCE);
  }
}
