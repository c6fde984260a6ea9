package io.gannet.bench;

import io.gannet.common.Json;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Does the same to an index on each engine. */
record Indices(List<Servers> engines) {
  /** With a shard for each node. */
  void create(String index, Corpus corpus) throws IOException, InterruptedException {
    create(index, corpus, engines.getFirst().size());
  }

  /** Both engines fsync before they answer, refresh each second, and cache no answers. */
  void create(String index, Corpus corpus, int shards) throws IOException, InterruptedException {
    for (Servers servers : engines) {
      Map<String, Object> settings = new LinkedHashMap<>();
      settings.put("number_of_shards", shards);
      settings.put("number_of_replicas", servers.size() > 1 ? 1 : 0);
      settings.put("refresh_interval", "1s");
      settings.put("requests.cache.enable", false);
      if (!servers.isGannet()) {
        // The peer's default scores lack Elasticsearch's factor of k1 + 1.
        settings.put("similarity.default.type", "LegacyBM25");
      }
      servers.ask(
          "PUT",
          "/" + index,
          Json.text(Map.of("settings", settings, "mappings", corpus.mappings())));
      servers.awaitGreen();
    }
  }

  boolean exists(String index) throws IOException {
    return engines.getFirst().ask("GET", "/" + index + "*", "").has(index);
  }

  void requireCount(String index, int count) throws IOException {
    requireCount(index, Map.of("match_all", Map.of()), count);
  }

  void requireCount(String index, Map<String, ?> query, int count) throws IOException {
    for (Servers servers : engines) {
      String body = Json.text(Map.of("query", query));
      long found = servers.ask("POST", "/" + index + "/_count", body).path("count").asLong();
      if (found != count) {
        throw new IOException(servers + " holds " + found + " of " + count + " in " + index);
      }
    }
  }

  void refresh(String index) throws IOException {
    for (Servers servers : engines) {
      servers.ask("POST", "/" + index + "/_refresh", "");
    }
  }

  void flush() throws IOException {
    for (Servers servers : engines) {
      servers.ask("POST", "/_flush", "");
    }
  }

  void delete(String indices) throws IOException {
    for (Servers servers : engines) {
      servers.ask("DELETE", "/" + indices, "");
    }
  }
}
