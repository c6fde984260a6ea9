package io.gannet.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Reads a document's JSON as slices of its bytes. It accepts exactly RFC 8259 in well-formed UTF-8
 * with no repeated key, because the source is later sent to clients as it is.
 */
final class JsonCursor {
  private static final int LONG_KEY_BYTES = 10_000;

  /** The key that {@link #nextKey} last read, and its hash. */
  final Scalar key = new Scalar();

  int keyHash;

  private final Scalar value = new Scalar();
  private final SeenKeys seen = new SeenKeys();
  private byte[] bytes = BytesRef.EMPTY_BYTES;
  private int start;
  private int end;
  private int at;
  private int valueStart;
  private int depth;

  void reset(BytesRef source) {
    bytes = source.bytes;
    start = source.offset;
    end = start + source.length;
    at = start;
    valueStart = start;
    depth = 0;
    seen.clear();
  }

  /** The first byte of the next token. */
  byte peek() {
    if (atEnd()) {
      throw malformed(at, "Unexpected end-of-input");
    }
    return bytes[at];
  }

  boolean atEnd() {
    while (at < end) {
      byte b = bytes[at];
      if (b > ' ' || (b != ' ' && b != '\n' && b != '\r' && b != '\t')) {
        return false;
      }
      at++;
    }
    return true;
  }

  void expectEnd() {
    if (!atEnd()) {
      throw malformed(at, "Malformed content, found extra data after parsing");
    }
  }

  /** Enters the object that {@link #peek} saw, and reads its first key if it has one. */
  boolean firstKey() {
    enter();
    seen.open();
    if (peek() == '}') {
      return closeObject();
    }
    return readKey();
  }

  boolean nextKey() {
    byte next = peek();
    if (next == '}') {
      return closeObject();
    } else if (next != ',') {
      throw unexpected("a comma or the end of the object");
    }
    at++;
    return readKey();
  }

  /** Enters the array that {@link #peek} saw; false if it is empty. */
  boolean firstElement() {
    enter();
    return peek() != ']' || leave();
  }

  boolean nextElement() {
    byte next = peek();
    if (next == ']') {
      return leave();
    } else if (next != ',') {
      throw unexpected("a comma or the end of the array");
    }
    at++;
    return true;
  }

  /** Reads a string, number or boolean, valid until the next one is read; null for a null. */
  @Nullable Scalar scalar() {
    byte first = peek();
    valueStart = at;
    switch (first) {
      case '"' -> {
        value.kind = Scalar.Kind.STRING;
        string(value);
        return value;
      }
      case 't' -> literal("true");
      case 'f' -> literal("false");
      case 'n' -> {
        literal("null");
        return null;
      }
      default -> number();
    }
    value.kind = first > '9' ? Scalar.Kind.BOOLEAN : Scalar.Kind.NUMBER;
    value.slice(bytes, valueStart, at - valueStart, true);
    return value;
  }

  /** Checks the next value and moves past it. */
  void skip() {
    byte first = peek();
    if (first == '{') {
      for (boolean more = firstKey(); more; more = nextKey()) {
        skip();
      }
    } else if (first == '[') {
      for (boolean more = firstElement(); more; more = nextElement()) {
        skip();
      }
    } else {
      scalar();
    }
  }

  /** Reads the next value as a tree, for the few types whose values have parts. */
  JsonNode tree() {
    peek();
    int from = at;
    skip();
    valueStart = from;
    return Json.parse(new BytesRef(bytes, from, at - from));
  }

  /** Goes back to the start of the tree just read. */
  void rewind() {
    at = valueStart;
  }

  /** A failure at the value last read. */
  GannetException invalid(String reason, @Nullable GannetException cause) {
    return new GannetException(400, "document_parsing_exception", place() + reason, cause);
  }

  /** The line and column of the value or key last read. */
  String place() {
    return place(valueStart);
  }

  private String place(int offset) {
    int line = 1;
    int lineStart = start;
    for (int i = start; i < offset; i++) {
      if (bytes[i] == '\n') {
        line++;
        lineStart = i + 1;
      }
    }
    return "[" + line + ":" + (offset - lineStart + 1) + "] ";
  }

  private void enter() {
    if (++depth > Json.MAX_DEPTH) {
      throw malformed(
          at, "Document nesting depth exceeds the maximum allowed (" + Json.MAX_DEPTH + ")");
    }
    at++;
  }

  private boolean leave() {
    depth--;
    at++;
    return false;
  }

  private boolean closeObject() {
    seen.close();
    return leave();
  }

  private boolean readKey() {
    if (peek() != '"') {
      throw unexpected("a double quote to start a field name");
    }
    valueStart = at;
    string(key);
    boolean escaped = key.length != at - valueStart - 2;
    if (escaped || key.length > LONG_KEY_BYTES) {
      checkUnusualKey();
    }
    keyHash = ObjectType.hash(key.bytes, key.offset, key.length);
    if (!seen.add(key, keyHash)) {
      throw malformed(valueStart, "Duplicate field '" + Errors.preview(key.text()) + "'");
    } else if (peek() != ':') {
      throw unexpected("a colon to separate field name and value");
    }
    at++;
    return true;
  }

  /** Jackson reads the source later, and fails on a huge key or half a surrogate pair in one. */
  private void checkUnusualKey() {
    if (key.length > LONG_KEY_BYTES || key.text().indexOf('\uFFFD') >= 0) {
      try {
        Json.parse("{" + new String(bytes, valueStart, at - valueStart, UTF_8) + ":0}");
      } catch (GannetException e) {
        throw malformed(valueStart, "a field name is too long, or has half a surrogate pair");
      }
    }
  }

  private void string(Scalar target) {
    int from = at + 1;
    int stop = JsonStrings.skipPlain(bytes, from, end);
    if (stop < end && bytes[stop] == '"') {
      target.slice(bytes, from, stop - from, true);
      at = stop + 1;
      return;
    }
    int close = JsonStrings.read(bytes, from, end, target);
    if (close < 0) {
      throw malformed(~close, JsonStrings.fault(bytes, ~close, end));
    }
    at = close + 1;
  }

  private void literal(String word) {
    for (int i = 0; i < word.length(); i++, at++) {
      if (at == end || bytes[at] != word.charAt(i)) {
        throw unexpected("[" + word + "]");
      }
    }
  }

  private void number() {
    boolean negative = accept('-');
    if (!accept('0')) {
      digits(negative ? "a digit" : "a JSON value");
    }
    if (accept('.')) {
      digits("a digit after the decimal point");
    }
    if (accept('e') || accept('E')) {
      if (!accept('+')) {
        accept('-');
      }
      digits("a digit in the exponent");
    }
    if (at - valueStart > Numbers.MAX_CHARS) {
      throw malformed(
          valueStart,
          "Number value length exceeds the maximum allowed (" + Numbers.MAX_CHARS + ")");
    }
  }

  private boolean accept(char expected) {
    boolean found = at < end && bytes[at] == expected;
    at += found ? 1 : 0;
    return found;
  }

  private void digits(String expected) {
    int from = at;
    while (at < end && bytes[at] >= '0' && bytes[at] <= '9') {
      at++;
    }
    if (at == from) {
      throw unexpected(expected);
    }
  }

  private GannetException unexpected(String expected) {
    String found =
        at == end
            ? "end-of-input"
            : bytes[at] >= ' '
                ? "character ('" + (char) bytes[at] + "')"
                : "byte (" + (bytes[at] & 0xFF) + ")";
    return malformed(at, "Unexpected " + found + ": was expecting " + expected);
  }

  private GannetException malformed(int offset, String reason) {
    String place = place(offset);
    return new GannetException(
        400,
        "document_parsing_exception",
        place + "failed to parse: " + reason,
        Errors.of("x_content_parse_exception", place + reason));
  }
}
