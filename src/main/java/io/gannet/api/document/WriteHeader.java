package io.gannet.api.document;

import io.gannet.api.Request;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.document.DocumentWriter;
import io.gannet.document.GeneratedIds;
import io.gannet.shard.fetch.SourceFilter;
import io.gannet.shard.store.Condition;
import io.gannet.shard.store.Write;
import java.util.Map;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * All of a write but its id and body, from a URL or a bulk action line.
 *
 * @param returned the part of the source that an update answers with
 */
record WriteHeader(
    WriteAction action,
    String index,
    @Nullable String routing,
    Condition condition,
    boolean requireAlias,
    @Nullable SourceFilter returned) {

  /** A write that is ready to run. */
  record Prepared(DocumentWriter.Item item, @Nullable SourceFilter returned) {}

  /** Reads the options of one write; {@code defaults} are those of the whole request. */
  static WriteHeader read(
      WriteAction action,
      String index,
      Options options,
      Options defaults,
      @Nullable SourceFilter returned) {
    // An update runs under its document's lock, so there is never a conflict to retry.
    if (options.integer("retry_on_conflict", 0) < 0) {
      throw GannetException.validation("retry_on_conflict must not be negative");
    }
    Request.refusePipeline(options.has("pipeline") ? options : defaults);
    return new WriteHeader(
        action,
        index,
        routing(options, defaults),
        action.condition(options),
        options.bool("require_alias", defaults.bool("require_alias", false)),
        returned);
  }

  static @Nullable String routing(Options options, Options defaults) {
    String routing = options.string("routing", defaults.string("routing", ""));
    return routing.isEmpty() ? null : routing;
  }

  Prepared prepare(
      @Nullable String givenId,
      BytesRef body,
      GeneratedIds ids,
      Map<String, String> storedScripts) {
    action.checkId(givenId, condition);
    if (body.length == 0 && action != WriteAction.DELETE) {
      throw new GannetException(400, "parse_exception", "request body is required");
    }
    String id = givenId == null ? ids.next() : givenId;
    return switch (action) {
      case INDEX, CREATE ->
          prepared(new Write.Index(id, routing, body, condition, givenId == null), null);
      case DELETE -> prepared(new Write.Delete(id, routing, condition), null);
      case UPDATE -> {
        UpdateBody update = UpdateBody.parse(body, storedScripts);
        SourceFilter wanted = update.returned() == null ? returned : update.returned();
        wanted = wanted != null && wanted.enabled() ? wanted : null;
        yield prepared(update.toWrite(id, routing, wanted != null, condition), wanted);
      }
    };
  }

  private Prepared prepared(Write write, @Nullable SourceFilter wanted) {
    return new Prepared(new DocumentWriter.Item(index, write, requireAlias), wanted);
  }
}
