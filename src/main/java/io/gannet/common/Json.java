package io.gannet.common;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Strict JSON reading and writing. It needs no {@code ObjectMapper}, which is slow to start. */
public final class Json {
  /** Of a request or a document. */
  public static final int MAX_DEPTH = 1_000;

  /** Leaves room for the file or the answer that holds one, even in the deepest aggregation. */
  private static final int MAX_WRAPPED_DEPTH = MAX_DEPTH + 500;

  static {
    // The only way to reach the writer behind JsonNode.toString.
    StreamWriteConstraints.overrideDefaultStreamWriteConstraints(
        StreamWriteConstraints.builder().maxNestingDepth(MAX_WRAPPED_DEPTH).build());
  }

  public static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  public static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .streamReadConstraints(nestedAtMost(MAX_WRAPPED_DEPTH))
          .build();
  private static final JsonFactory REQUESTS =
      FACTORY.rebuild().streamReadConstraints(nestedAtMost(MAX_DEPTH)).build();

  private Json() {}

  private static StreamReadConstraints nestedAtMost(int depth) {
    return StreamReadConstraints.builder()
        .maxNestingDepth(depth)
        .maxStringLength(Integer.MAX_VALUE)
        .build();
  }

  public static ObjectNode object() {
    return NODES.objectNode();
  }

  public static ArrayNode array() {
    return NODES.arrayNode();
  }

  public static JsonNode parse(String text) {
    return parse(new BytesRef(text));
  }

  /** One value, or a missing node for blank input. Anything malformed is a 400 with its place. */
  public static JsonNode parse(BytesRef bytes) {
    return parse(bytes, Json::read);
  }

  /** The same, within {@link #MAX_DEPTH}. */
  public static JsonNode parseRequest(BytesRef bytes) {
    return parse(REQUESTS, bytes, Json::read);
  }

  /** Turns the value at a parser's current token into a tree. */
  public interface Reader {
    JsonNode read(JsonParser parser) throws IOException;
  }

  public static JsonNode parse(BytesRef bytes, Reader reader) {
    return parse(FACTORY, bytes, reader);
  }

  private static JsonNode parse(JsonFactory factory, BytesRef bytes, Reader reader) {
    int overlong = JsonBytes.firstOverlong(bytes);
    if (overlong >= 0) {
      throw malformed(new IOException("Invalid UTF-8 sequence at byte [" + overlong + "]"));
    }
    try (JsonParser parser = factory.createParser(bytes.bytes, bytes.offset, bytes.length)) {
      JsonNode value = parser.nextToken() == null ? NODES.missingNode() : reader.read(parser);
      if (parser.nextToken() != null) {
        throw new JsonParseException(parser, "Unexpected content after the end of the JSON value");
      }
      return value;
    } catch (IOException e) {
      throw malformed(e);
    }
  }

  /** Reads the value that starts at the parser's current token. */
  public static JsonNode read(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        ObjectNode object = object();
        for (String name; (name = parser.nextFieldName()) != null; ) {
          parser.nextToken();
          add(object, name, read(parser), parser);
        }
        yield object;
      }
      case START_ARRAY -> {
        ArrayNode array = array();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(read(parser));
        }
        yield array;
      }
      case VALUE_STRING -> NODES.textNode(parser.getText());
      case VALUE_NUMBER_INT ->
          switch (parser.getNumberType()) {
            case INT -> NODES.numberNode(parser.getIntValue());
            case LONG -> NODES.numberNode(parser.getLongValue());
            default -> NODES.numberNode(parser.getBigIntegerValue());
          };
      case VALUE_NUMBER_FLOAT -> NODES.numberNode(parser.getDoubleValue());
      case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
      default -> NODES.nullNode();
    };
  }

  /**
   * Parses an object, except for the named members that are objects. Those go to {@code slices} as
   * the bytes that were given, and an empty object stands in their place.
   */
  public static JsonNode parseAround(
      BytesRef bytes, Set<String> names, Map<String, BytesRef> slices) {
    return parse(
        bytes,
        parser -> {
          if (parser.currentToken() != JsonToken.START_OBJECT) {
            return read(parser);
          }
          ObjectNode rest = object();
          for (String name; (name = parser.nextFieldName()) != null; ) {
            boolean sliced = parser.nextToken() == JsonToken.START_OBJECT && names.contains(name);
            if (sliced) {
              slices.put(name, slice(parser, bytes));
            }
            add(rest, name, sliced ? object() : read(parser), parser);
          }
          return rest;
        });
  }

  /** Skips the object or array that starts at the parser's current token, and returns its bytes. */
  public static BytesRef slice(JsonParser parser, BytesRef parsed) throws IOException {
    int start = (int) parser.currentTokenLocation().getByteOffset();
    int end = (int) parser.skipChildren().currentLocation().getByteOffset();
    return new BytesRef(parsed.bytes, parsed.offset + start, end - start);
  }

  /** Copies the value at the parser's current token. No digit of a number changes. */
  public static void copy(JsonParser parser, JsonGenerator out) throws IOException {
    int depth = 0;
    do {
      JsonToken token = parser.currentToken();
      copyToken(parser, out);
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
    } while (depth > 0 && parser.nextToken() != null);
  }

  /** Copies the current token alone. */
  public static void copyToken(JsonParser parser, JsonGenerator out) throws IOException {
    if (parser.currentToken().isNumeric()) {
      out.writeNumber(parser.getText());
    } else {
      out.copyCurrentEvent(parser);
    }
  }

  /** Turns line breaks, which JSON allows only between its tokens, into spaces, in place. */
  public static BytesRef onOneLine(BytesRef json) {
    for (int i = json.offset; i < json.offset + json.length; i++) {
      if (json.bytes[i] == '\n' || json.bytes[i] == '\r') {
        json.bytes[i] = ' ';
      }
    }
    return json;
  }

  private static void add(ObjectNode object, String name, JsonNode value, JsonParser parser)
      throws IOException {
    if (object.replace(name, value) != null) {
      throw new JsonParseException(parser, "Duplicate field '" + name + "'");
    }
  }

  /** A parser's complaint as a 400 that names the line and column. */
  public static GannetException malformed(IOException failure) {
    String reason = String.valueOf(failure.getMessage());
    if (failure instanceof StreamConstraintsException) {
      // The rest names the library's method, which a client cannot call.
      reason = reason.replaceFirst(", from `.*`", "");
    } else if (failure instanceof JsonProcessingException json) {
      JsonLocation at = json.getLocation();
      reason =
          (at == null ? "" : "[" + at.getLineNr() + ":" + at.getColumnNr() + "] ")
              + json.getOriginalMessage().replaceAll("\\[Source: [^;]*; ", "[");
    }
    return new GannetException(400, "x_content_parse_exception", reason);
  }

  public static BytesRef write(Consumer<JsonOut> writer) {
    return write(256, writer);
  }

  /** A good guess at the size saves growing the buffer. */
  public static BytesRef write(int expectedBytes, Consumer<JsonOut> writer) {
    JsonOut out = new JsonOut(expectedBytes);
    writer.accept(out);
    return out.finish();
  }

  /** The JSON of anything that {@link JsonOut#any} takes. */
  public static BytesRef bytes(@Nullable Object value) {
    return write(out -> out.any(value));
  }

  public static String text(@Nullable Object value) {
    return bytes(value).utf8ToString();
  }
}
