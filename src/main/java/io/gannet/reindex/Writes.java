package io.gannet.reindex;

import io.gannet.common.Account;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.RandomIds;
import io.gannet.document.DocumentIds;
import io.gannet.document.DocumentWriter.Item;
import io.gannet.script.Script;
import io.gannet.script.ScriptValues;
import io.gannet.shard.store.Condition;
import io.gannet.shard.store.Write;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Works out the write that a change makes of a document. */
record Writes(Change change, long nowMillis, Runnable check, Account account) {

  /** A document on its way: without a source it is a delete, and without an id it gets one. */
  private record Draft(
      String index,
      @Nullable String id,
      @Nullable String routing,
      @Nullable Long version,
      @Nullable BytesRef source) {
    static Draft of(Found found) {
      return new Draft(
          found.index(), found.id(), found.routing(), found.version(), found.requiredSource());
    }

    Draft withSource(@Nullable BytesRef other) {
      return new Draft(index, id, routing, version, other);
    }
  }

  /** Null if a script chose to leave the document alone. */
  @Nullable Item of(Found found) {
    return switch (change) {
      case Change.Delete _ -> inPlace(found, null);
      case Change.Update update -> update(found, update.script());
      case Change.Copy copy -> copy(found, copy);
    };
  }

  private @Nullable Item update(Found found, @Nullable Script script) {
    if (script == null) {
      return inPlace(found, found.requiredSource());
    }
    Draft before = Draft.of(found);
    Draft after = run(script, before);
    if (after != null && !after.withSource(null).equals(before.withSource(null))) {
      throw GannetException.illegalArgument(
          "an update by query cannot change [_index], [_id], [_routing] or [_version]");
    }
    return after == null ? null : inPlace(found, after.source);
  }

  private Item inPlace(Found found, @Nullable BytesRef source) {
    Condition unchanged = new Condition.Unchanged(found.seqNo(), found.term());
    return new Item(found.index(), write(found.id(), found.routing(), source, unchanged), false);
  }

  private @Nullable Item copy(Found found, Change.Copy copy) {
    Draft before = Draft.of(found);
    Draft after = copy.script() == null ? before : run(copy.script(), before);
    if (after == null) {
      return null;
    }
    // Whatever the script has changed wins over the request's destination.
    String index = after.index.equals(before.index) ? copy.index() : after.index;
    boolean rerouted = !Objects.equals(after.routing, before.routing);
    String routing = rerouted || copy.keepsRouting() ? after.routing : copy.routing();
    Write write = write(after.id, routing, after.source, condition(copy, before, after));
    return new Item(index, write, copy.requireAlias());
  }

  private static Condition condition(Change.Copy copy, Draft before, Draft after) {
    Change.Overwrite overwrite = copy.overwrite();
    if (overwrite == Change.Overwrite.NONE && after.source != null) {
      return Condition.ABSENT;
    } else if (after.version == null) {
      return Condition.ALWAYS;
    } else if (overwrite == Change.Overwrite.OLDER
        || overwrite == Change.Overwrite.OLDER_OR_EQUAL) {
      return new Condition.External(after.version, overwrite == Change.Overwrite.OLDER_OR_EQUAL);
    } else if (!after.version.equals(before.version)) {
      throw GannetException.illegalArgument("setting [_version] needs an external [version_type]");
    }
    return Condition.ALWAYS;
  }

  private Write write(
      @Nullable String id, @Nullable String routing, @Nullable BytesRef source, Condition when) {
    if (source != null) {
      return new Write.Index(id == null ? RandomIds.next() : id, routing, source, when, id == null);
    } else if (id == null) {
      throw GannetException.illegalArgument("a delete needs an [_id]");
    }
    return new Write.Delete(id, routing, when);
  }

  private @Nullable Draft run(Script script, Draft draft) {
    Map<String, @Nullable Object> ctx = new HashMap<>();
    ctx.put("op", "index");
    ctx.put("_index", draft.index);
    ctx.put("_id", draft.id);
    ctx.put("_routing", draft.routing);
    ctx.put("_version", draft.version);
    ctx.put("_now", nowMillis);
    ctx.put(
        "_source",
        ScriptValues.mutableMap(account.parseDocument(Objects.requireNonNull(draft.source))));
    script.run(Map.of("ctx", ctx), Map.of(), check);
    ctx.remove("_now");
    String op = String.valueOf(ctx.remove("op"));
    Object source = ctx.remove("_source");
    Draft after =
        new Draft(
            Objects.toString(ctx.remove("_index"), ""),
            Objects.toString(ctx.remove("_id"), null),
            Objects.toString(ctx.remove("_routing"), null),
            version(ctx.remove("_version")),
            null);
    if (after.id != null) {
      DocumentIds.check(after.id);
    }
    if (!ctx.isEmpty()) {
      throw GannetException.illegalArgument("Invalid fields added to context " + ctx.keySet());
    } else if (!(source instanceof Map)) {
      throw GannetException.illegalArgument("[ctx._source] must be a map");
    }
    return switch (op) {
      case "index" -> after.withSource(Json.bytes(ScriptValues.toJson(source)));
      case "delete" -> after;
      case "noop" -> null;
      default ->
          throw GannetException.illegalArgument(
              "[op] must be one of delete, index, noop, not [" + op + "]");
    };
  }

  private static @Nullable Long version(@Nullable Object value) {
    if (value == null) {
      return null;
    } else if (value instanceof Number number && number.longValue() >= 0) {
      return number.longValue();
    }
    throw GannetException.illegalArgument("[ctx._version] must be a number of 0 or more, or null");
  }
}
