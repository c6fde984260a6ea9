package io.gannet.cli.load;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.cli.client.Export;
import io.gannet.common.FormatVersion;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Lines;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** NDJSON, an export, a JSON array, or objects that span lines. */
final class JsonDocuments implements Documents {
  private static final int BLOCK_BYTES = 1 << 18;
  private static final int SURVEYED_DOCUMENTS = 10_000;

  /** A first value, or a first member after a few lines of something else. */
  private static final Pattern OPENING =
      Pattern.compile("\\{|\\[\\s*[{\\[\\]\"]|(.*\\R){1,5}[\\s\\[]*\\{\\s*\"[^\"]*\"\\s*:");

  private static final Pattern OBJECT =
      Pattern.compile("\\s*\\{\\s*\".*[^,\\s]\\s*", Pattern.DOTALL);

  private final Input input;
  private final @Nullable String idField;
  private final boolean oneALine;
  private final JsonNode exportHeader;
  private long documents;

  /** {@code start} is the beginning of the text. */
  JsonDocuments(Input input, String start, @Nullable String idField) throws IOException {
    this.input = input;
    this.idField = idField;
    // Lines that end in a lone carriage return are one line to the server.
    oneALine = isOneALine(start) && (start.contains("\n") || !start.contains("\r"));
    if (start.startsWith("{")
        && start.lines().findFirst().orElseThrow().contains("\"" + Export.MARK + "\":")) {
      try (BufferedReader text = input.open()) {
        exportHeader =
            Json.parse(text.lines().filter(line -> !line.isBlank()).findFirst().orElseThrow());
      }
      FormatVersion.check(input.name(), exportHeader.path(Export.MARK).asInt(), Export.VERSION);
    } else if (start.matches(
        "(?s)\\{\\s*\"(index|create)\"\\s*:\\s*\\{\\s*(\"_index\"|\"_id\"|}\\s*}).*")) {
      throw input.failure(
          "this is the body of a _bulk request, not plain documents; send it to /_bulk");
    } else {
      exportHeader = Json.NODES.missingNode();
    }
  }

  static boolean isJson(String start) {
    return OPENING.matcher(start).lookingAt() || isOneALine(start);
  }

  /** Most lines are whole objects; the rest may be damaged ones, or a title. */
  private static boolean isOneALine(String start) {
    List<String> lines = start.lines().filter(line -> !line.isBlank()).limit(100).toList();
    long objects = lines.stream().filter(OBJECT.asMatchPredicate()).count();
    return !start.startsWith("[") && objects * 2 >= lines.size();
  }

  @Override
  public void describe(ObjectNode definition, Map<String, JsonNode> existing) throws IOException {
    if (!exportHeader.isMissingNode()) {
      definition.set("settings", exportHeader.path("settings"));
      definition.set("mappings", exportHeader.path("mappings"));
    } else if (existing.isEmpty()) {
      Fractions fractions = new Fractions();
      read(row -> fractions.observe(row.source()), SURVEYED_DOCUMENTS);
      fractions.addTo(definition);
    }
  }

  @Override
  public void read(Consumer<Row> rows) throws IOException {
    read(rows, Long.MAX_VALUE);
    if (documents != exportHeader.path("documents").asLong(documents)) {
      throw input.failure(
          "the export holds "
              + documents
              + " of its "
              + exportHeader.path("documents")
              + " documents");
    }
  }

  private void read(Consumer<Row> rows, long enough) throws IOException {
    documents = exportHeader.isMissingNode() ? 0 : -1;
    try (InputStream text = input.openUtf8()) {
      if (oneALine) {
        readLines(text, rows, enough);
      } else {
        readValues(text, rows, enough);
      }
    }
  }

  /**
   * The server checks each line, so a bad one is rejected alone. It splits a bulk as {@link Lines}
   * does here, so no line can be taken for two, or for none.
   */
  private void readLines(InputStream text, Consumer<Row> rows, long enough) throws IOException {
    long linesBefore = 0;
    BytesRef unfinished = new BytesRef();
    for (boolean more = true; more && documents < enough; ) {
      // A new array each time, since rows that wait to be sent are slices of the last.
      byte[] block = new byte[2 * unfinished.length + BLOCK_BYTES];
      System.arraycopy(unfinished.bytes, unfinished.offset, block, 0, unfinished.length);
      int filled =
          unfinished.length
              + text.readNBytes(block, unfinished.length, block.length - unfinished.length);
      more = filled == block.length;
      int end = filled;
      while (more && end > 0 && block[end - 1] != '\n') {
        end--;
      }
      Lines lines = new Lines(new BytesRef(block, 0, end));
      for (BytesRef line; (line = lines.next()) != null; ) {
        emit(linesBefore + lines.number(), line, rows);
      }
      linesBefore += lines.number();
      unfinished = new BytesRef(block, end, filled - end);
    }
  }

  private void readValues(InputStream text, Consumer<Row> rows, long enough) throws IOException {
    ByteArrayOutputStream compact = new ByteArrayOutputStream();
    try (JsonParser parser = Json.FACTORY.createParser(text);
        JsonGenerator out = Json.FACTORY.createGenerator(compact).setRootValueSeparator(null)) {
      for (JsonToken token; documents < enough && (token = parser.nextToken()) != null; ) {
        boolean outerBracket =
            token == JsonToken.END_ARRAY
                || (token == JsonToken.START_ARRAY
                    && parser.getParsingContext().getNestingDepth() == 1);
        if (!outerBracket) {
          int line = parser.currentTokenLocation().getLineNr();
          Json.copy(parser, out);
          out.flush();
          emit(line, new BytesRef(compact.toByteArray()), rows);
          compact.reset();
        }
      }
    } catch (JsonProcessingException e) {
      throw input.failure(
          "not valid JSON at " + Json.malformed(e).reason().replaceFirst(": enable `.*", ""));
    }
  }

  private void emit(long line, BytesRef json, Consumer<Row> rows) {
    if (++documents > 0) {
      rows.accept(row(line, json));
    }
  }

  private Row row(long line, BytesRef json) {
    try {
      if (!exportHeader.isMissingNode()) {
        return exported(line, json);
      }
      String id = idField == null ? null : id(json);
      return id == null && idField != null
          ? Row.rejected(input, line, json, "it has no [" + idField + "] to use as its id")
          : new Row(input.name(), line, id, null, json, null);
    } catch (GannetException e) {
      return Row.rejected(input, line, json, e.reason());
    }
  }

  /** As it was written: two long numbers can be one double. */
  private @Nullable String id(BytesRef json) {
    try (JsonParser parser = Json.FACTORY.createParser(json.bytes, json.offset, json.length)) {
      parser.nextToken();
      for (String name; (name = parser.nextFieldName()) != null; parser.skipChildren()) {
        if (parser.nextToken().isScalarValue() && name.equals(idField)) {
          return parser.getValueAsString();
        }
      }
      return null;
    } catch (IOException e) {
      throw Json.malformed(e);
    }
  }

  private Row exported(long line, BytesRef json) {
    Map<String, BytesRef> parts = new HashMap<>();
    JsonNode hit = Json.parseAround(json, Set.of("_source"), parts);
    String id = hit.path("_id").textValue();
    BytesRef source = parts.get("_source");
    return id == null || source == null
        ? Row.rejected(input, line, json, "a line of an export needs an [_id] and a [_source]")
        : new Row(input.name(), line, id, hit.path("_routing").textValue(), source, null);
  }
}
