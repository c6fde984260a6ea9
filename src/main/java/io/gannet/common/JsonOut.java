package io.gannet.common;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Writes compact JSON into one array. Unlike a Jackson generator it splices in finished bytes, as
 * hits and sources are, with a single copy, and tells where each value starts and ends.
 */
public final class JsonOut {
  private final Account account;
  private final String purpose;
  private byte[] bytes;
  private int length;
  private byte[] closers = new byte[16];
  private int depth;
  private boolean commaDue;

  public JsonOut(int expectedBytes) {
    this(expectedBytes, Account.NONE, "JSON");
  }

  /** The array is charged to the account before it is made and before it grows. */
  public JsonOut(long expectedBytes, Account account, String purpose) {
    this.account = account;
    this.purpose = purpose;
    bytes = account.allocate(Math.clamp(expectedBytes, 32, ArrayUtil.MAX_ARRAY_LENGTH), purpose);
  }

  public JsonOut object() {
    return open('{', '}');
  }

  public JsonOut object(String name) {
    return name(name).object();
  }

  public JsonOut array() {
    return open('[', ']');
  }

  public JsonOut array(String name) {
    return name(name).array();
  }

  /** Closes the innermost object or array. */
  public JsonOut end() {
    reserve(1);
    bytes[length++] = closers[--depth];
    commaDue = depth > 0;
    return this;
  }

  public JsonOut name(String name) {
    value(name).reserve(1);
    bytes[length++] = ':';
    commaDue = false;
    return this;
  }

  /** Writes a name from {@link #encodedName}. */
  public JsonOut name(BytesRef encoded) {
    raw(encoded).commaDue = false;
    return this;
  }

  public static BytesRef encodedName(String name) {
    return new JsonOut(name.length() + 3).name(name).finish();
  }

  public JsonOut field(String name, @Nullable String value) {
    return name(name).value(value);
  }

  public JsonOut field(String name, long value) {
    return name(name).value(value);
  }

  public JsonOut field(String name, float value) {
    return name(name).value(value);
  }

  public JsonOut field(String name, double value) {
    return name(name).value(value);
  }

  public JsonOut field(String name, boolean value) {
    return name(name).value(value);
  }

  public JsonOut nullValue() {
    return literal("null");
  }

  public JsonOut value(boolean value) {
    return literal(value ? "true" : "false");
  }

  public JsonOut value(long value) {
    startValue(20);
    length = NumberOutput.outputLong(value, bytes, length);
    return this;
  }

  /** JSON has no infinity or NaN, so those are written as strings. */
  public JsonOut value(float value) {
    return Float.isFinite(value) ? literal(Float.toString(value)) : value(Float.toString(value));
  }

  public JsonOut value(double value) {
    return Double.isFinite(value) ? literal(Double.toString(value)) : value(Double.toString(value));
  }

  public JsonOut value(@Nullable String text) {
    if (text == null) {
      return nullValue();
    }
    int count = text.length();
    startValue(count + 2);
    byte[] target = bytes;
    int start = length + 1;
    for (int i = 0; i < count; i++) {
      char c = text.charAt(i);
      if (c >= 0x80 || needsEscape(c)) {
        return escaped(text);
      }
      target[start + i] = (byte) c;
    }
    return quote(count);
  }

  /** Writes valid UTF-8 as a string. */
  public JsonOut utf8(BytesRef text) {
    for (int i = 0; i < text.length; i++) {
      if (needsEscape(text.bytes[text.offset + i] & 0xff)) {
        return value(text.utf8ToString());
      }
    }
    startValue(text.length + 2);
    System.arraycopy(text.bytes, text.offset, bytes, length + 1, text.length);
    return quote(text.length);
  }

  /** Splices in finished JSON: a value, or inside an object whole {@code "name":value} members. */
  public JsonOut raw(BytesRef json) {
    return raw(json.bytes, json.offset, json.length);
  }

  public JsonOut raw(byte[] json, int offset, int count) {
    startValue(count);
    System.arraycopy(json, offset, bytes, length, count);
    length += count;
    return this;
  }

  /** Writes a scalar, tree, map or iterable. A {@link BytesRef} is taken as UTF-8 text. */
  public JsonOut any(@Nullable Object value) {
    return switch (value) {
      case null -> nullValue();
      case String text -> value(text);
      case BytesRef text -> utf8(text);
      case Boolean flag -> value(flag.booleanValue());
      case Float number -> value(number.floatValue());
      case Double number -> value(number.doubleValue());
      case Long number -> value(number.longValue());
      case Number number -> literal(number.toString());
      case JsonNode tree -> tree(tree);
      case Map<?, ?> map -> {
        object();
        map.forEach((name, member) -> name(String.valueOf(name)).any(member));
        yield end();
      }
      case Iterable<?> items -> items(items);
      default -> value(value.toString());
    };
  }

  public JsonOut tree(JsonNode node) {
    return switch (node.getNodeType()) {
      case OBJECT -> {
        object();
        node.forEachEntry((name, member) -> name(name).tree(member));
        yield end();
      }
      case ARRAY -> items(node);
      case NUMBER -> any(node.numberValue());
      case BOOLEAN -> value(node.booleanValue());
      case NULL, MISSING -> nullValue();
      default -> value(node.asText());
    };
  }

  /** The bytes written so far. Top-level values follow each other with nothing between them. */
  public int length() {
    return length;
  }

  public BytesRef finish() {
    return new BytesRef(bytes, 0, length);
  }

  private JsonOut items(Iterable<?> items) {
    array();
    items.forEach(this::any);
    return end();
  }

  private static boolean needsEscape(int c) {
    return c < ' ' || c == '"' || c == '\\';
  }

  private JsonOut escaped(String text) {
    StringBuilder safe = new StringBuilder(text.length() + 8);
    JsonStringEncoder.getInstance().quoteAsString(text, safe);
    reserve(UnicodeUtil.maxUTF8Length(safe.length()) + 2);
    return quote(UnicodeUtil.UTF16toUTF8(safe, 0, safe.length(), bytes, length + 1) - length - 1);
  }

  /** Puts quotes around the text that was written one byte past the end. */
  private JsonOut quote(int count) {
    bytes[length] = '"';
    length += count + 2;
    bytes[length - 1] = '"';
    return this;
  }

  private JsonOut literal(String ascii) {
    startValue(ascii.length());
    for (int i = 0; i < ascii.length(); i++) {
      bytes[length++] = (byte) ascii.charAt(i);
    }
    return this;
  }

  private JsonOut open(char opener, char closer) {
    startValue(1);
    bytes[length++] = (byte) opener;
    closers = ArrayUtil.grow(closers, depth + 1);
    closers[depth++] = (byte) closer;
    commaDue = false;
    return this;
  }

  private void startValue(int size) {
    reserve(size + 1);
    if (commaDue) {
      bytes[length++] = ',';
    }
    commaDue = depth > 0;
  }

  /** Makes room for so many more bytes in one step. */
  public void reserve(int size) {
    if (size > bytes.length - length) {
      bytes = account.grow(bytes, length, size, purpose);
    }
  }
}
