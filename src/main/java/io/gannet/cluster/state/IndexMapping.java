package io.gannet.cluster.state;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Json;
import io.gannet.common.Settings;
import io.gannet.mapping.Mapping;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One version of an index's mapping. A node compiles it when it first needs it, not at start, and
 * indices that are defined alike, as daily ones are, share the result.
 */
final class IndexMapping {
  /** An entry lasts as long as some index holds its value. */
  private static final Map<Recipe, WeakReference<Compiled>> SHARED =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final long version;
  private final String source;
  private volatile @Nullable Compiled compiled;

  private record Recipe(String source, Map<String, JsonNode> settings) {}

  private record Compiled(Recipe recipe, Mapping mapping) {}

  IndexMapping(long version, String source) {
    this.version = version;
    this.source = source;
  }

  /**
   * Takes a mapping that was compiled under these settings, so that this node need not do so again.
   */
  IndexMapping(long version, Mapping mapping, Settings settings) {
    this(version, Json.text(mapping.toJson()));
    findOr(settings, () -> mapping);
  }

  long version() {
    return version;
  }

  String source() {
    return source;
  }

  /** A change to any setting that a mapping reads makes a new version, so one result will do. */
  Mapping compile(Settings settings) {
    Compiled known = compiled;
    return known != null
        ? known.mapping()
        : findOr(settings, () -> Mapping.restore(Json.parse(source), settings));
  }

  private synchronized Mapping findOr(Settings settings, Supplier<Mapping> compiler) {
    Compiled found = compiled;
    if (found == null) {
      Map<String, JsonNode> read = new HashMap<>(settings.values());
      read.keySet().removeIf(key -> !Mapping.readsSetting(key));
      Recipe recipe = new Recipe(source, read);
      WeakReference<Compiled> shared = SHARED.get(recipe);
      found = shared == null ? null : shared.get();
      if (found == null) {
        found = new Compiled(recipe, compiler.get());
        SHARED.put(recipe, new WeakReference<>(found));
      }
      compiled = found;
    }
    return found.mapping();
  }
}
