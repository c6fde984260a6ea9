package io.gannet.shard.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.script.Script;
import io.gannet.script.ScriptValues;
import io.gannet.task.Task;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Works out what an update makes of a document. */
final class Updates {
  /** What is to be done. */
  sealed interface Effect {
    record Store(BytesRef source) implements Effect {}

    record Keep() implements Effect {}

    record Delete() implements Effect {}
  }

  private Updates() {}

  /** The effect on an existing document. */
  static Effect on(
      StoredDocument current,
      Write.Revision revision,
      String index,
      long nowMillis,
      Runnable check) {
    ObjectNode source = object(current.source());
    return switch (revision) {
      case Write.Update update ->
          merge(source, object(update.doc())) || !update.detectNoop()
              ? new Effect.Store(Json.bytes(source))
              : new Effect.Keep();
      case Write.Scripted scripted -> {
        Map<String, @Nullable Object> facts = facts(scripted, index, nowMillis);
        facts.put("_version", current.version());
        facts.put("_routing", current.routing());
        yield run(scripted.script(), facts, source, List.of("index", "delete", "noop"), check);
      }
    };
  }

  /** The effect where there is no document. */
  static Effect onUpsert(
      BytesRef upsert, Write.Revision revision, String index, long nowMillis, Runnable check) {
    if (revision instanceof Write.Scripted scripted && scripted.scriptedUpsert()) {
      Map<String, @Nullable Object> facts = facts(scripted, index, nowMillis);
      return run(scripted.script(), facts, object(upsert), List.of("create", "noop"), check);
    }
    return new Effect.Store(upsert);
  }

  private static Map<String, @Nullable Object> facts(Write write, String index, long nowMillis) {
    return new HashMap<>(Map.of("_index", index, "_id", write.id(), "_now", nowMillis));
  }

  /**
   * Runs a script on {@code ctx}.
   *
   * @param facts the entries that it may only read
   * @param ops what it may leave in {@code ctx.op}, starting with what it finds there
   */
  private static Effect run(
      Script script,
      Map<String, @Nullable Object> facts,
      ObjectNode source,
      List<String> ops,
      Runnable check) {
    Map<String, @Nullable Object> ctx = new HashMap<>(facts);
    ctx.put("op", ops.getFirst());
    ctx.put("_source", ScriptValues.mutableMap(source));
    try {
      script.run(Map.of("ctx", ctx), Map.of(), check);
      Object chosen = ctx.remove("op");
      String op = chosen instanceof String name ? name.equals("none") ? "noop" : name : "";
      if (!ops.contains(op)) {
        throw GannetException.illegalArgument("[ctx.op] must be one of " + ops);
      }
      Object result = ctx.remove("_source");
      if (!facts.equals(ctx)) {
        throw GannetException.illegalArgument("only [ctx.op] and [ctx._source] can be changed");
      }
      if (!(result instanceof Map)) {
        throw GannetException.illegalArgument("[ctx._source] must be a map");
      }
      return switch (op) {
        case "noop" -> new Effect.Keep();
        case "delete" -> new Effect.Delete();
        default -> new Effect.Store(Json.bytes(ScriptValues.toJson(result)));
      };
    } catch (GannetException e) {
      throw e.status() == 429 || e.is(Task.CANCELLED) || e.is(Task.TIMED_OUT)
          ? e
          : new GannetException(400, "illegal_argument_exception", "failed to execute script", e);
    }
  }

  private static ObjectNode object(BytesRef json) {
    if (Json.parse(json) instanceof ObjectNode object) {
      return object;
    }
    throw GannetException.parsing("[doc] must be an object");
  }

  /** Objects merge field by field; anything else, an array included, is replaced. */
  private static boolean merge(ObjectNode into, ObjectNode changes) {
    boolean changed = false;
    for (Map.Entry<String, JsonNode> change : changes.properties()) {
      if (into.get(change.getKey()) instanceof ObjectNode inner
          && change.getValue() instanceof ObjectNode innerChanges) {
        changed |= merge(inner, innerChanges);
      } else {
        changed |= !change.getValue().equals(into.replace(change.getKey(), change.getValue()));
      }
    }
    return changed;
  }
}
