package io.gannet.script;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Options;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.Mapping;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A script as a request gives it. It can travel between nodes, and serve as a cache key. */
public record Script(String source, JsonNode params) {
  /** Reads a source, or an object with one. {@link StoredScripts} has replaced any id by now. */
  public static Script parse(JsonNode json) {
    if (json.isTextual()) {
      return new Script(json.asText(), Json.object());
    }
    Options options = Options.of(json, "script");
    String language = options.string("lang", "painless");
    if (!language.equals("painless")) {
      throw GannetException.illegalArgument("script_lang not supported [" + language + "]");
    }
    if (options.has("id") && !options.has("source")) {
      throw GannetException.notFound(
          "unable to find script [" + options.string("id") + "] in cluster state");
    }
    options.object("params");
    Script script =
        new Script(
            options.requiredString("source"),
            options.has("params") ? options.required("params") : Json.object());
    options.finish();
    return script;
  }

  /** Throws the compile error, if any, of a script that will run on documents. Returns this. */
  public Script checkedForDocuments() {
    Program.compile(source, DocumentScript.VARIABLES);
    return this;
  }

  /** Throws the compile error, if any, of a script that {@link #run} will give these variables. */
  public Script checkedFor(String... variables) {
    compile(List.of(variables));
    return this;
  }

  public boolean usesScore() {
    return Program.compile(source, DocumentScript.VARIABLES).used().contains("_score");
  }

  /** Whether it gives the same result for every document. */
  public boolean isConstant() {
    Set<String> used = Program.compile(source, DocumentScript.VARIABLES).used();
    return Set.of("params").containsAll(used) && isRepeatable(source);
  }

  /** False if it may give another result next time, so that nothing it decided may be cached. */
  public static boolean isRepeatable(String source) {
    return !source.contains("random") && !source.contains("currentTimeMillis");
  }

  /** A runner for one segment, on one thread. It calls {@code check}, which may throw, often. */
  public DocumentScript on(
      Mapping mapping, Function<FieldType, FieldCursor> cursors, Runnable check) {
    return new DocumentScript(this, mapping, cursors, check);
  }

  /**
   * Runs the script once. It may change the maps and lists that it is given.
   *
   * @param moreParams laid over the script's own {@code params}
   * @param check is called now and then in a long run, and throws to end it
   */
  public @Nullable Object run(Map<String, ?> variables, Map<String, ?> moreParams, Runnable check) {
    Map<String, Object> sorted = new TreeMap<>(variables);
    Program program = compile(sorted.keySet());
    Frame frame = new Frame(program.slots(), check);
    Map<String, @Nullable Object> parameters = ScriptValues.mutableMap(params);
    parameters.putAll(moreParams);
    frame.slots[0] = parameters;
    System.arraycopy(sorted.values().toArray(), 0, frame.slots, 1, sorted.size());
    return program.run(frame);
  }

  private Program compile(Collection<String> variables) {
    List<String> names = new ArrayList<>(variables);
    names.sort(null);
    names.addFirst("params");
    return Program.compile(source, names);
  }
}
