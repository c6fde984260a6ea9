package io.gannet.search.node;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.script.Script;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells from its text whether a search gives the same answer on the same reader every time. It errs
 * towards no: the word "now" counts wherever it stands, since only a mapping says what is a date.
 */
public final class Repeatable {
  private Repeatable() {}

  static boolean test(SearchJob job, ShardTarget target) {
    for (List<Object> values : job.lookups().values()) {
      for (Object value : values) {
        if (value instanceof String text && !test(text)) {
          return false;
        }
      }
    }
    return test(job.body()) && test(target.filter());
  }

  public static boolean test(@Nullable JsonNode json) {
    if (json == null) {
      return true;
    } else if (json.isTextual()) {
      return test(json.textValue());
    }
    for (Map.Entry<String, JsonNode> member : json.properties()) {
      if (varies(member.getKey(), member.getValue())) {
        return false;
      }
    }
    for (JsonNode child : json) {
      if (!test(child)) {
        return false;
      }
    }
    return true;
  }

  private static boolean varies(String name, JsonNode options) {
    return switch (name) {
      // The first hides its query in Base64, and the second runs the code of a plugin.
      case "wrapper", "ext" -> true;
      // The time stands in for a missing seed or origin.
      case "random_score" -> !options.hasNonNull("seed");
      case "gauss", "exp", "linear" ->
          !options.findPath("origin").isValueNode() || options.findPath("origin").isNull();
      default -> false;
    };
  }

  private static boolean test(String text) {
    for (int at = text.indexOf("now"); at >= 0; at = text.indexOf("now", at + 1)) {
      if (!isLetter(text, at - 1) && !isLetter(text, at + 3)) {
        return false;
      }
    }
    // A query string can spell any word with escapes.
    return text.indexOf('\\') < 0 && Script.isRepeatable(text);
  }

  private static boolean isLetter(String text, int at) {
    return at >= 0 && at < text.length() && Character.isLetter(text.charAt(at));
  }
}
