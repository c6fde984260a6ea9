package io.gannet.analysis;

import io.gannet.common.Options;
import java.io.Reader;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.lucene.analysis.charfilter.HTMLStripCharFilter;
import org.apache.lucene.analysis.charfilter.MappingCharFilter;
import org.apache.lucene.analysis.charfilter.NormalizeCharMap;
import org.apache.lucene.analysis.pattern.PatternReplaceCharFilter;
import org.jspecify.annotations.Nullable;

/** The table of character filters. */
final class CharFilters {
  private static final Pattern ESCAPE = Pattern.compile("\\\\(u\\p{XDigit}{4}|.)");

  private CharFilters() {}

  static @Nullable UnaryOperator<Reader> create(String type, Options options) {
    return switch (type) {
      case "html_strip" -> {
        Set<String> kept = Set.copyOf(options.commaList("escaped_tags"));
        yield in -> new HTMLStripCharFilter(in, kept);
      }
      case "mapping" -> {
        NormalizeCharMap.Builder builder = new NormalizeCharMap.Builder();
        options.required("mappings");
        rules(options, "mappings", builder::add);
        NormalizeCharMap map = builder.build();
        yield in -> new MappingCharFilter(map, in);
      }
      case "pattern_replace" -> {
        Pattern pattern = Patterns.read(options, null);
        String replacement = options.string("replacement", "");
        yield in ->
            new PatternReplaceCharFilter(
                pattern, replacement, BoundedMatcher.guard(pattern, replacement, in));
      }
      default -> null;
    };
  }

  /** Reads rules of the form {@code from => to}, with backslash escapes on either side. */
  static void rules(Options options, String key, BiConsumer<String, String> rule) {
    for (String line : options.strings(key)) {
      int arrow = line.lastIndexOf("=>");
      if (arrow < 0) {
        throw options.error("Invalid rule in [" + key + "]: [" + line + "]");
      }
      rule.accept(
          unescape(line.substring(0, arrow).trim()), unescape(line.substring(arrow + 2).trim()));
    }
  }

  static String unescape(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            match -> {
              String code = match.group(1);
              int letter = "ntrbf".indexOf(code);
              String plain =
                  code.length() == 5
                      ? Character.toString(Integer.parseInt(code.substring(1), 16))
                      : letter >= 0 ? "\n\t\r\b\f".substring(letter, letter + 1) : code;
              return Matcher.quoteReplacement(plain);
            });
  }
}
