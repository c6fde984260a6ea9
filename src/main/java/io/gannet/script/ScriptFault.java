package io.gannet.script;

import io.gannet.common.GannetException;
import io.gannet.common.Json;
import org.jspecify.annotations.Nullable;

/** A fault of the user's script, at an offset in its source. */
final class ScriptFault extends RuntimeException {
  private static final int CONTEXT = 25;

  private final String reason;
  private final int offset;

  ScriptFault(String reason, int offset) {
    this(reason, offset, null);
  }

  /**
   * @param thrown the exception that the script threw
   */
  ScriptFault(String reason, int offset, @Nullable Exception thrown) {
    super(reason, thrown, false, false);
    this.reason = reason;
    this.offset = offset;
  }

  /** Elasticsearch's {@code script_exception}; the stage is {@code compile} or {@code runtime}. */
  GannetException report(String stage, String source) {
    int start = Math.max(0, offset - CONTEXT);
    int end = Math.min(source.length(), offset + CONTEXT);
    return new GannetException(
            400, "script_exception", stage + " error", GannetException.illegalArgument(reason))
        .with(
            "script_stack",
            Json.array()
                .add(source.substring(start, end))
                .add(" ".repeat(offset - start) + "^---- HERE"))
        .with("script", source)
        .with("lang", "painless")
        .with("position", Json.object().put("offset", offset).put("start", start).put("end", end));
  }
}
