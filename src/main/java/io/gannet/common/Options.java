package io.gannet.common;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the members of a JSON object, or URL parameters, by name. Numbers and booleans may be
 * strings, and null counts as absent. {@link #finish} refuses every member that nobody asked for.
 */
public final class Options {
  private final JsonNode object;
  private final String owner;
  private final String errorType;
  private final List<String> asked = new ArrayList<>();

  private Options(JsonNode object, String owner, String errorType) {
    this.object = object;
    this.owner = owner;
    this.errorType = errorType;
  }

  /** Reads an object that errors call {@code [owner]}. Null or a missing node is an empty one. */
  public static Options of(@Nullable JsonNode object, String owner) {
    return of(object, owner, "parsing_exception");
  }

  public static Options of(@Nullable JsonNode object, String owner, String errorType) {
    if (object == null || object.isMissingNode()) {
      return new Options(Json.NODES.missingNode(), owner, errorType);
    }
    Options options = new Options(object, owner, errorType);
    if (!object.isObject()) {
      throw options.error("must be an object, but is " + describe(object));
    }
    return options;
  }

  public boolean has(String name) {
    return node(name) != null;
  }

  public @Nullable JsonNode node(String name) {
    asked.add(name);
    JsonNode value = object.get(name);
    return value == null || value.isNull() ? null : value;
  }

  public JsonNode required(String name) {
    JsonNode value = node(name);
    if (value == null) {
      throw error("requires [" + name + "]");
    }
    return value;
  }

  /** The options of a member that is itself an object; empty if it is absent. */
  public Options object(String name) {
    return of(node(name), name, errorType);
  }

  /** The items of an array; a lone value counts as an array of one. */
  public List<JsonNode> list(String name) {
    JsonNode value = node(name);
    return value == null
        ? List.of()
        : value.isArray() ? value.valueStream().toList() : List.of(value);
  }

  public @Nullable String string(String name) {
    JsonNode value = node(name);
    return value == null ? null : text(name, value);
  }

  public String string(String name, String fallback) {
    JsonNode value = node(name);
    return value == null ? fallback : text(name, value);
  }

  public String requiredString(String name) {
    return text(name, required(name));
  }

  /** An array of strings, or one string taken whole. */
  public List<String> strings(String name) {
    List<JsonNode> items = list(name);
    return items.isEmpty() ? List.of() : items.stream().map(item -> text(name, item)).toList();
  }

  /** Like {@link #strings}, but split at commas too, as lists in a URL are. */
  public List<String> commaList(String name) {
    List<String> items = new ArrayList<>();
    for (String list : strings(name)) {
      items.addAll(Units.commaList(list));
    }
    return items;
  }

  /** A parameter with no value, as in {@code ?pretty}, is true. */
  public boolean bool(String name, boolean fallback) {
    String text = string(name);
    if (text == null) {
      return fallback;
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "" -> true;
      case "false" -> false;
      default -> throw invalid(name, text, "[true] or [false]");
    };
  }

  /** As {@link #bool}, for an option whose absence means something of its own. */
  public @Nullable Boolean optionalBool(String name) {
    return has(name) ? bool(name, false) : null;
  }

  public int integer(String name, int fallback) {
    long value = longValue(name, fallback);
    if (value != (int) value) {
      throw invalid(name, String.valueOf(value), "a 32-bit whole number");
    }
    return (int) value;
  }

  public long longValue(String name, long fallback) {
    JsonNode value = node(name);
    if (value == null) {
      return fallback;
    }
    if (value.isInt() || value.isLong()) {
      return value.longValue();
    }
    try {
      return new BigDecimal(text(name, value).strip()).longValueExact();
    } catch (NumberFormatException | ArithmeticException e) {
      throw invalid(name, value.asText(), "a whole number");
    }
  }

  public double doubleValue(String name, double fallback) {
    JsonNode value = node(name);
    if (value == null) {
      return fallback;
    }
    try {
      return value.isNumber() ? value.doubleValue() : Double.parseDouble(text(name, value));
    } catch (NumberFormatException e) {
      throw invalid(name, value.asText(), "a number");
    }
  }

  public float floatValue(String name, float fallback) {
    return (float) doubleValue(name, fallback);
  }

  public @Nullable Duration duration(String name) {
    String text = string(name);
    return text == null ? null : Units.duration(text, name);
  }

  public Duration duration(String name, Duration fallback) {
    Duration value = duration(name);
    return value == null ? fallback : value;
  }

  /** How long to wait. {@code -1} leaves only the request's own deadline. */
  public Duration timeout(String name, Duration fallback) {
    Duration value = duration(name, fallback);
    return value.isNegative() ? Duration.ofDays(365) : value;
  }

  /** A constant of the fallback's enum, in any letter case. */
  public <E extends Enum<E>> E choice(String name, E fallback) {
    E chosen = choice(name, fallback.getDeclaringClass());
    return chosen == null ? fallback : chosen;
  }

  public <E extends Enum<E>> @Nullable E choice(String name, Class<E> type) {
    String text = string(name);
    if (text == null) {
      return null;
    }
    for (E constant : type.getEnumConstants()) {
      if (constant.name().equalsIgnoreCase(text)) {
        return constant;
      }
    }
    throw invalid(
        name, text, "one of " + Arrays.toString(type.getEnumConstants()).toLowerCase(Locale.ROOT));
  }

  /** Refuses the first member that no getter has asked for. */
  public void finish() {
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      if (!asked.contains(member.getKey())) {
        throw error(
            "unknown field ["
                + member.getKey()
                + "]"
                + Spelling.didYouMean(member.getKey(), asked));
      }
    }
  }

  /** A 400 whose reason starts with {@code [owner]}. */
  public GannetException error(String reason) {
    return new GannetException(400, errorType, "[" + owner + "] " + reason);
  }

  private String text(String name, JsonNode value) {
    if (!value.isValueNode() || value.isNull()) {
      throw error("[" + name + "] must be a single value, but is " + describe(value));
    }
    return value.asText();
  }

  private GannetException invalid(String name, String value, String expected) {
    return error("[" + name + "] must be " + expected + ", but is [" + value + "]");
  }

  private static String describe(JsonNode value) {
    return "of type [" + value.getNodeType().name().toLowerCase(Locale.ROOT) + "]";
  }
}
