package io.gannet.search;

import io.gannet.cluster.state.IndexSettings;
import io.gannet.common.GannetException;
import io.gannet.common.Setting;
import io.gannet.shard.SearchSource;
import io.gannet.shard.execution.QuerySpec;
import io.gannet.shard.execution.Rescore;

/**
 * The limits that an index sets on a search body. They are checked before anything is allocated.
 */
final class SearchLimits {
  private static final String WINDOW =
      "Result window is too large, from + size must be less than or equal to: [%2$d] but was"
          + " [%1$d]. See the scroll api for a more efficient way to request large data sets. To"
          + " page deeper, use [search_after].";
  private static final String BATCH =
      "Batch size is too large, size must be less than or equal to: [%2$d] but was [%1$d]."
          + " Scroll batch sizes cost as much memory as result windows so they are controlled by"
          + " the [index.max_result_window] index level setting.";
  private static final String RESCORE =
      "Rescore window [%d] is too large. It must be less than [%d].";
  private static final String FIELDS =
      "Trying to retrieve too many docvalue_fields. Must be less than or equal to: [%2$d] but was"
          + " [%1$d].";
  private static final String SCRIPTS =
      "Trying to retrieve too many script_fields. Must be less than or equal to: [%2$d] but was"
          + " [%1$d].";
  private static final String SLICES =
      "The number of slices [%d] is too large. It must be less than [%d].";

  private SearchLimits() {}

  static void check(SearchSource source, boolean scrolls, IndexSettings settings) {
    QuerySpec spec = source.query();
    long window = (long) spec.from() + spec.size();
    if (window > settings.maxResultWindow()) {
      limit(window, settings, IndexSettings.MAX_RESULT_WINDOW, scrolls ? BATCH : WINDOW);
    }
    for (Rescore rescore : spec.rescore()) {
      // Unless it is set, it follows the result window.
      if (settings.values().has(IndexSettings.MAX_RESCORE_WINDOW)
          || rescore.window() > settings.maxResultWindow()) {
        limit(rescore.window(), settings, IndexSettings.MAX_RESCORE_WINDOW, RESCORE);
      }
    }
    if (source.fetch().docValueFields() > 0) {
      limit(source.fetch().docValueFields(), settings, IndexSettings.MAX_DOCVALUE_FIELDS, FIELDS);
    }
    if (source.fetch().scriptFields() > 0) {
      limit(source.fetch().scriptFields(), settings, IndexSettings.MAX_SCRIPT_FIELDS, SCRIPTS);
    }
    if (spec.slice() != null) {
      limit(spec.slice().max(), settings, IndexSettings.MAX_SLICES, SLICES);
    }
  }

  private static void limit(
      long asked, IndexSettings settings, Setting<Integer> limit, String complaint) {
    int most = settings.get(limit);
    if (asked > most) {
      throw GannetException.illegalArgument(
          complaint.formatted(asked, most)
              + " This limit can be set by changing the ["
              + limit.name()
              + "] index level setting.");
    }
  }
}
