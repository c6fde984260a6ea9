package io.gannet.mapping;

import io.gannet.common.Setting;
import io.gannet.common.Settings;
import java.util.List;
import org.apache.lucene.search.Sort;
import org.apache.lucene.search.SortField;
import org.apache.lucene.search.SortedNumericSelector;
import org.apache.lucene.search.SortedNumericSortField;
import org.apache.lucene.search.SortedSetSelector;
import org.apache.lucene.search.SortedSetSortField;
import org.jspecify.annotations.Nullable;

/** Reads {@code index.sort.*}: the order of the documents within each segment. */
final class IndexSort {
  static final Setting<List<String>> FIELD = Setting.list("index.sort.field", "");
  static final Setting<List<String>> ORDER = Setting.list("index.sort.order", "");
  static final Setting<List<String>> MODE = Setting.list("index.sort.mode", "");
  static final Setting<List<String>> MISSING = Setting.list("index.sort.missing", "");

  private IndexSort() {}

  /** Null for an index that keeps the order of writing. */
  static @Nullable Sort of(Settings settings, FieldIndex fields) {
    List<String> names = settings.get(FIELD);
    for (Setting<List<String>> option : List.of(ORDER, MODE, MISSING)) {
      List<String> given = settings.get(option);
      if (!given.isEmpty() && given.size() != names.size()) {
        throw Errors.illegal(
            "index.sort.field:" + names + " " + option.name() + ":" + given + ", size mismatch");
      }
    }
    if (names.isEmpty()) {
      return null;
    }
    if (fields.hasNested()) {
      throw Errors.illegal("cannot have nested fields when index sort is activated");
    }
    SortField[] keys = new SortField[names.size()];
    for (int i = 0; i < keys.length; i++) {
      boolean descending = isSecond(settings, ORDER, i, "asc", "desc", false);
      keys[i] =
          key(
              sortable(names.get(i), fields),
              descending,
              isSecond(settings, MODE, i, "min", "max", descending),
              isSecond(settings, MISSING, i, "_last", "_first", false) == descending);
    }
    return new Sort(keys);
  }

  private static boolean isSecond(
      Settings settings,
      Setting<List<String>> option,
      int position,
      String first,
      String second,
      boolean fallback) {
    List<String> given = settings.get(option);
    if (given.isEmpty()) {
      return fallback;
    }
    String word = given.get(position);
    if (!word.equalsIgnoreCase(first) && !word.equalsIgnoreCase(second)) {
      throw Errors.illegal(
          "[%s] must be [%s] or [%s], not [%s]".formatted(option.name(), first, second, word));
    }
    return word.equalsIgnoreCase(second);
  }

  private static FieldType sortable(String name, FieldIndex fields) {
    if (!(fields.property(name) instanceof Leaf leaf)) {
      throw Errors.illegal("unknown index sort field:[" + name + "]");
    }
    FieldType type = leaf.type();
    if (!(type instanceof NumericFieldType
        || type instanceof KeywordType
        || type instanceof IpType)) {
      throw Errors.illegal("invalid index sort field:[" + name + "]");
    }
    if (!type.hasDocValues) {
      throw Errors.illegal("docvalues not found for index sort field:[" + name + "]");
    }
    return type;
  }

  private static SortField key(
      FieldType type, boolean descending, boolean byGreatest, boolean missingIsGreatest) {
    if (type.docValues() == DocValuesKind.ORDINALS) {
      return new SortedSetSortField(
          type.name,
          descending,
          byGreatest ? SortedSetSelector.Type.MAX : SortedSetSelector.Type.MIN,
          missingIsGreatest ? SortField.STRING_LAST : SortField.STRING_FIRST);
    }
    // Every kind of number is stored as a long of the same order.
    return new SortedNumericSortField(
        type.name,
        SortField.Type.LONG,
        descending,
        byGreatest ? SortedNumericSelector.Type.MAX : SortedNumericSelector.Type.MIN,
        missingIsGreatest ? Long.MAX_VALUE : Long.MIN_VALUE);
  }
}
