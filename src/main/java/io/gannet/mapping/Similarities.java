package io.gannet.mapping;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Setting;
import io.gannet.common.Settings;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.lucene.search.CollectionStatistics;
import org.apache.lucene.search.TermStatistics;
import org.apache.lucene.search.similarities.BM25Similarity;
import org.apache.lucene.search.similarities.BooleanSimilarity;
import org.apache.lucene.search.similarities.Similarity;
import org.jspecify.annotations.Nullable;

/** An index's scoring models: BM25 and boolean, and those that its settings define from them. */
final class Similarities {
  static final Setting<?> SETTING = Setting.group("index.similarity.");

  private static final float DEFAULT_K1 = 1.2f;
  private static final float DEFAULT_B = 0.75f;

  private final Map<String, Similarity> byName = new HashMap<>();

  Similarities(Settings index) {
    byName.put("BM25", new ScaledBm25(new BM25Similarity(DEFAULT_K1, DEFAULT_B)));
    byName.put("boolean", new BooleanSimilarity());
    byName.put("default", byName.get("BM25"));
    index
        .under("index.similarity.")
        .toNestedJson()
        .forEachEntry((name, json) -> byName.put(name, define(name, json)));
  }

  Similarity standard() {
    return requireNonNull(byName.get("default"));
  }

  /** The model that a field names, or null if it names none. */
  @Nullable Similarity of(Definition field) {
    String name = field.optionalText("similarity");
    if (name != null && !byName.containsKey(name)) {
      throw Errors.mapping(
          "Unknown Similarity type [" + name + "] for field [" + field.name() + "]");
    }
    return byName.get(name);
  }

  private static Similarity define(String name, JsonNode json) {
    String type = json.path("type").asText();
    Set<String> known =
        switch (type) {
          case "BM25", "LegacyBM25" -> Set.of("type", "k1", "b", "discount_overlaps");
          case "boolean" -> Set.of("type");
          default ->
              throw Errors.illegal(
                  "Unknown Similarity type [%s] for [%s]; the types are [BM25, boolean]"
                      .formatted(type, name));
        };
    json.forEachEntry(
        (key, value) -> {
          // Norms are always written with overlaps discounted.
          if (!known.contains(key)
              || (key.equals("discount_overlaps") && !value.asText().equals("true"))) {
            throw Errors.illegal(
                "Unsupported setting [%s] for similarity [%s] of type [%s]"
                    .formatted(key, name, type));
          }
        });
    try {
      return type.equals("boolean")
          ? new BooleanSimilarity()
          : new ScaledBm25(
              new BM25Similarity(number(json, "k1", DEFAULT_K1), number(json, "b", DEFAULT_B)));
    } catch (IllegalArgumentException e) {
      throw Errors.illegal("similarity [" + name + "]: " + e.getMessage());
    }
  }

  private static float number(JsonNode json, String key, float fallback) {
    return json.has(key) ? Float.parseFloat(json.path(key).asText()) : fallback;
  }

  /** BM25 with the factor k1 + 1, which Lucene dropped and Elasticsearch's scores still have. */
  private static final class ScaledBm25 extends Similarity {
    private final BM25Similarity bm25;

    ScaledBm25(BM25Similarity bm25) {
      this.bm25 = bm25;
    }

    @Override
    public SimScorer scorer(float boost, CollectionStatistics collection, TermStatistics... terms) {
      return bm25.scorer(boost * (1 + bm25.getK1()), collection, terms);
    }
  }
}
