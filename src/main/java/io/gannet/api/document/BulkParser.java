package io.gannet.api.document;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.api.Request;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.JsonBytes;
import io.gannet.common.Lines;
import io.gannet.common.Options;
import io.gannet.document.GeneratedIds;
import io.gannet.shard.fetch.SourceFilter;
import io.gannet.task.Task;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Splits a bulk body into writes. A line that cannot be understood refuses the whole request, since
 * what follows it is unknown; any other fault fails its item alone.
 */
final class BulkParser {
  private static final Pattern PLAIN_ID =
      Pattern.compile("[{,]\\s*\"_id\"\\s*:\\s*\"([^\"\\\\]*)\"");
  private static final Pattern ACTION =
      Pattern.compile("\\s*\\{\\s*\"(index|create|update|delete)\"\\s*:\\s*\\{");
  private static final List<String> METADATA =
      List.of(
          "_index",
          "_id",
          "op_type",
          "routing",
          "_source",
          "pipeline",
          "require_alias",
          "retry_on_conflict");

  /** The heap that one item takes beside its source, from parsing to the answer. */
  private static final int BYTES_PER_ITEM = 600;

  private static final int CHARGE_STEP = 32 << 10;

  /** A slice's sources and items take about this fraction of the memory budget. */
  private static final int SLICES_PER_BUDGET = 32;

  /**
   * Each slice costs every shard that it touches a sync, and often a segment. So one that touches
   * many indices grows, up to a larger fraction.
   */
  private static final int SLICE_BYTES_PER_INDEX = 64 << 10;

  private static final int WIDE_SLICES_PER_BUDGET = 6;

  private final Options defaults;
  private final @Nullable SourceFilter returned;
  private final GeneratedIds ids;
  private final Map<String, String> storedScripts;
  private final Task task;
  private final int bodyBytes;
  private BytesRef body;
  private Lines lines;
  private @Nullable ActionLine last;

  /** Of the current slice, beside its sources. */
  private long sliceBytes;

  /** Every slice uses the same charge, so a second reading is never refused. */
  private long charged;

  /** One item: either a write or the reason why there is none. */
  record Entry(
      WriteAction action,
      String index,
      @Nullable String id,
      WriteHeader.@Nullable Prepared prepared,
      @Nullable GannetException error) {}

  /** A parsed action line, with the place of its id, or an empty place if it has no plain one. */
  private record ActionLine(
      BytesRef text,
      int idStart,
      int idEnd,
      WriteAction action,
      String index,
      @Nullable String id,
      @Nullable WriteHeader header,
      @Nullable GannetException error) {}

  BulkParser(Request request, GeneratedIds ids, Map<String, String> storedScripts) {
    this.storedScripts = storedScripts;
    this.ids = ids;
    defaults = request.parameters();
    returned = SourceFilter.fromParameters(defaults);
    task = request.task();
    body = request.body();
    bodyBytes = body.length;
    lines = new Lines(body);
  }

  int bodyBytes() {
    return bodyBytes;
  }

  boolean isAtEnd() {
    BytesRef next = lines.next();
    if (next != null) {
      lines.unread(next);
    }
    return next == null;
  }

  void rewind() {
    lines = new Lines(body);
    last = null;
  }

  void forgetBody() {
    body = new BytesRef();
    rewind();
  }

  List<Entry> nextSlice() {
    List<Entry> entries = new ArrayList<>();
    long budget = task.budget().limit();
    long room = budget / SLICES_PER_BUDGET;
    Set<String> indices = new HashSet<>();
    long sourceBytes = 0;
    sliceBytes = 0;
    for (BytesRef text; sliceBytes + sourceBytes < room && (text = lines.next()) != null; ) {
      need(BYTES_PER_ITEM);
      int number = lines.number();
      ActionLine line = last;
      String id = line == null ? null : idIfOtherwiseSame(line, text);
      if (line == null || (id == null && !line.text().bytesEquals(text))) {
        needTree(text);
        line = parseLine(text, number);
        last = line;
        if (indices.add(line.index())) {
          room =
              Math.clamp(
                  (long) indices.size() * SLICE_BYTES_PER_INDEX,
                  room,
                  budget / WIDE_SLICES_PER_BUDGET);
        }
      }
      BytesRef source = line.action() == WriteAction.DELETE ? new BytesRef() : lines.next();
      if (source == null) {
        throw GannetException.illegalArgument(
            "the bulk request ends after the action on line ["
                + number
                + "], which needs a document");
      }
      if (lines.number() > number + 1 && ACTION.matcher(latin1(source)).lookingAt()) {
        // The document was the blank line. The next action must not be stored in its place.
        lines.unread(source);
        source = new BytesRef();
      }
      if (line.action() == WriteAction.UPDATE) {
        needTree(source);
      }
      sourceBytes += source.length;
      entries.add(entry(line, id == null ? line.id() : id, source));
    }
    return entries;
  }

  private void needTree(BytesRef json) {
    need(json.length > BYTES_PER_ITEM ? JsonBytes.treeBytes(json) : json.length);
  }

  private void need(long bytes) {
    sliceBytes += bytes;
    if (sliceBytes > charged) {
      long more = sliceBytes - charged + CHARGE_STEP;
      task.charge(more, "bulk items");
      charged += more;
    }
  }

  private Entry entry(ActionLine line, @Nullable String id, BytesRef source) {
    GannetException error = line.error();
    if (line.header() != null) {
      try {
        WriteHeader.Prepared prepared = line.header().prepare(id, source, ids, storedScripts);
        return new Entry(line.action(), line.index(), prepared.item().write().id(), prepared, null);
      } catch (GannetException e) {
        error = e;
      }
    }
    return new Entry(line.action(), line.index(), id, null, error);
  }

  /** Most action lines differ from the one before only in their id, and need no parsing. */
  private static @Nullable String idIfOtherwiseSame(ActionLine last, BytesRef text) {
    BytesRef model = last.text();
    int head = last.idStart();
    int tail = model.length - last.idEnd();
    int start = text.offset + head;
    int end = text.offset + text.length - tail;
    if (head == 0
        || end < start
        || !Arrays.equals(
            model.bytes, model.offset, model.offset + head, text.bytes, text.offset, start)
        || !Arrays.equals(
            model.bytes,
            model.offset + last.idEnd(),
            model.offset + model.length,
            text.bytes,
            end,
            end + tail)) {
      return null;
    }
    for (int i = start; i < end; i++) {
      if (text.bytes[i] < ' ' || text.bytes[i] == '"' || text.bytes[i] == '\\') {
        return null;
      }
    }
    return new String(text.bytes, start, end - start, StandardCharsets.ISO_8859_1);
  }

  private ActionLine parseLine(BytesRef text, int number) {
    Map.Entry<String, JsonNode> only = onlyMember(text, number);
    WriteAction action =
        Arrays.stream(WriteAction.values())
            .filter(each -> each.label.equals(only.getKey()))
            .findAny()
            .orElseThrow(
                () ->
                    malformed(
                        number,
                        "expected field [create], [delete], [index] or [update] but found ["
                            + only.getKey()
                            + "]"));
    Options options =
        Options.of(only.getValue(), "action on line " + number, "illegal_argument_exception");
    METADATA.forEach(options::has);
    WriteAction.CONDITIONS.forEach(options::has);
    options.finish();
    String index = options.string("_index", defaults.string("index", ""));
    if (index.isEmpty()) {
      throw GannetException.validation("index is missing on line [" + number + "]");
    }
    String id = options.string("_id");
    JsonNode source = options.node("_source");
    String characters = latin1(text);
    Matcher place = PLAIN_ID.matcher(characters);
    // After a slash, the match may be in a comment.
    boolean plain =
        source == null && place.find() && characters.lastIndexOf('/', place.start()) < 0;
    action = action.withOpType(options);
    WriteHeader header = null;
    GannetException error = null;
    try {
      header =
          WriteHeader.read(
              action,
              index,
              options,
              defaults,
              source == null ? returned : SourceFilter.parse(source));
    } catch (GannetException e) {
      error = e;
    }
    return new ActionLine(
        text,
        plain ? place.start(1) : 0,
        plain ? place.end(1) : 0,
        action,
        index,
        id,
        header,
        error);
  }

  /** One character for each byte. */
  private static String latin1(BytesRef text) {
    return new String(text.bytes, text.offset, text.length, StandardCharsets.ISO_8859_1);
  }

  private static Map.Entry<String, JsonNode> onlyMember(BytesRef text, int number) {
    JsonNode line;
    try {
      line = Json.parse(text);
    } catch (GannetException e) {
      throw malformed(number, e.reason());
    }
    if (!line.isObject() || line.size() != 1) {
      throw malformed(
          number,
          line.isObject() && line.isEmpty()
              ? "expected FIELD_NAME but found [END_OBJECT]"
              : "expected an object with one action");
    }
    return line.properties().iterator().next();
  }

  private static GannetException malformed(int number, String reason) {
    return GannetException.illegalArgument(
        "Malformed action/metadata line [" + number + "], " + reason);
  }
}
