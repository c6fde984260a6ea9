package io.gannet.api.index;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.api.cluster.RootApi;
import io.gannet.api.cluster.SettingsView;
import io.gannet.cluster.state.Block;
import io.gannet.cluster.state.IndexDefinition;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexResolver;
import io.gannet.cluster.state.IndexSettings;
import io.gannet.common.JsonOut;
import io.gannet.common.Settings;
import io.gannet.common.Wildcards;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.apache.lucene.util.BytesRef;

/** The parts of an index as the get operations show them. */
final class IndexView {

  private IndexView() {}

  /** Answers with an object for each index, under its name. */
  static CompletableFuture<Response> each(
      List<IndexMetadata> indices, BiConsumer<JsonOut, IndexMetadata> members) {
    return Response.ok(
            out -> {
              out.object();
              for (IndexMetadata index : indices) {
                index.checkNotBlocked(Block.METADATA);
                members.accept(out.object(index.name()), index);
                out.end();
              }
              out.end();
            })
        .now();
  }

  static void writeAliases(JsonOut out, IndexMetadata index, Request request) {
    out.name("aliases")
        .tree(IndexDefinition.toJson(IndexResolver.aliases(index, request.task().access())));
  }

  static void writeMappings(JsonOut out, IndexMetadata index) {
    out.name("mappings").raw(new BytesRef(index.mappingSource()));
  }

  /** Writes the settings whose names match the request's {@code name}, and perhaps the defaults. */
  static void writeSettings(JsonOut out, IndexMetadata index, Request request) {
    out.name("settings").tree(SettingsView.of(request, settings(index, request)));
    if (request.parameters().bool("include_defaults", false)) {
      Settings defaults = SettingsView.defaults(IndexSettings.KNOWN, index.settings().values());
      out.name("defaults").tree(SettingsView.of(request, named(defaults, request)));
    }
  }

  static Settings settings(IndexMetadata index, Request request) {
    Map<String, String> facts = new HashMap<>();
    facts.put("index.uuid", index.uuid());
    facts.put("index.provided_name", index.name());
    facts.put("index.creation_date", String.valueOf(index.creationMillis()));
    facts.put("index.version.created", String.valueOf(RootApi.INDEX_VERSION));
    if (request.parameters().bool("human", false)) {
      facts.put(
          "index.creation_date_string", Instant.ofEpochMilli(index.creationMillis()).toString());
      facts.put("index.version.created_string", RootApi.API_VERSION);
    }
    return named(index.settings().values().merge(Settings.of(facts)), request);
  }

  private static Settings named(Settings settings, Request request) {
    List<String> names = request.parameters().commaList("name");
    if (names.isEmpty() || names.contains("_all")) {
      return settings;
    }
    ObjectNode flat = settings.toFlatJson();
    flat.properties().removeIf(setting -> !Wildcards.matchesAny(names, setting.getKey()));
    return Settings.of(flat);
  }
}
