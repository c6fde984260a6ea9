package io.gannet.shard.fetch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.common.Account;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Options;
import io.gannet.mapping.SourcePatterns;
import java.util.List;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Which parts of {@code _source} to return. What it keeps, it copies byte for byte. */
public record SourceFilter(boolean enabled, List<String> includes, List<String> excludes) {
  public static final SourceFilter ALL = new SourceFilter(true, List.of(), List.of());
  public static final SourceFilter NONE = new SourceFilter(false, List.of(), List.of());

  /** The URL parameters that {@link #fromParameters} reads. */
  public static final List<String> PARAMETERS =
      List.of("_source", "_source_includes", "_source_excludes", "_source_exclude_vectors");

  /** Reads a flag, a pattern, a list of patterns, or an object of includes and excludes. */
  public static SourceFilter parse(JsonNode json) {
    if (json.isBoolean()) {
      return json.booleanValue() ? ALL : NONE;
    }
    if (json.isNumber()) {
      throw GannetException.parsing("[_source] must be a boolean, a string, a list or an object");
    }
    Options options =
        Options.of(json.isObject() ? json : Json.object().set("includes", json), "_source");
    List<String> includes = options.strings(options.has("include") ? "include" : "includes");
    List<String> excludes = options.strings(options.has("exclude") ? "exclude" : "excludes");
    // No field type holds vectors, so there is nothing for this to exclude.
    options.bool("exclude_vectors", false);
    options.finish();
    return new SourceFilter(true, includes, excludes);
  }

  /** Null if the URL says nothing about the source. */
  public static @Nullable SourceFilter fromParameters(Options parameters) {
    String source = parameters.string("_source");
    List<String> includes = parameters.commaList("_source_includes");
    List<String> excludes = parameters.commaList("_source_excludes");
    parameters.bool("_source_exclude_vectors", false);
    if (source == null && includes.isEmpty() && excludes.isEmpty()) {
      return null;
    }
    if ("false".equals(source)) {
      return NONE;
    }
    boolean isList = source != null && !source.equals("true") && includes.isEmpty();
    return new SourceFilter(true, isList ? parameters.commaList("_source") : includes, excludes);
  }

  public JsonNode toJson() {
    if (!enabled) {
      return Json.NODES.booleanNode(false);
    }
    ObjectNode json = Json.object();
    includes.forEach(json.putArray("includes")::add);
    excludes.forEach(json.putArray("excludes")::add);
    return json;
  }

  /** The source itself, unparsed, if there are no patterns. */
  public BytesRef apply(BytesRef source, Account account) {
    return new SourcePatterns(includes, excludes).apply(source, account);
  }
}
