package io.gannet.analysis;

import io.gannet.common.AutomatonLimit;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.common.Settings;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.classic.ClassicTokenizer;
import org.apache.lucene.analysis.core.KeywordTokenizer;
import org.apache.lucene.analysis.core.LetterTokenizer;
import org.apache.lucene.analysis.core.WhitespaceTokenizer;
import org.apache.lucene.analysis.email.UAX29URLEmailTokenizer;
import org.apache.lucene.analysis.ngram.EdgeNGramTokenizer;
import org.apache.lucene.analysis.ngram.NGramTokenizer;
import org.apache.lucene.analysis.path.PathHierarchyTokenizer;
import org.apache.lucene.analysis.path.ReversePathHierarchyTokenizer;
import org.apache.lucene.analysis.pattern.SimplePatternSplitTokenizer;
import org.apache.lucene.analysis.pattern.SimplePatternTokenizer;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.th.ThaiTokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.util.CharTokenizer;
import org.apache.lucene.util.automaton.Automaton;
import org.apache.lucene.util.automaton.Operations;
import org.apache.lucene.util.automaton.RegExp;
import org.jspecify.annotations.Nullable;

/** The table of tokenizers. */
final class Tokenizers {
  private static final int DEFAULT_MAX_LENGTH = 255;
  private static final int MAX_GRAM = 1024;

  private Tokenizers() {}

  static @Nullable Supplier<Tokenizer> create(String type, Options options, Settings index) {
    return switch (type) {
      case "standard" ->
          limited(options, StandardTokenizer::new, StandardTokenizer::setMaxTokenLength);
      case "classic" ->
          limited(options, ClassicTokenizer::new, ClassicTokenizer::setMaxTokenLength);
      case "uax_url_email" ->
          limited(options, UAX29URLEmailTokenizer::new, UAX29URLEmailTokenizer::setMaxTokenLength);
      case "whitespace" -> {
        int max = maxLength(options);
        yield () -> new WhitespaceTokenizer(max);
      }
      case "keyword" -> {
        options.integer("buffer_size", 0);
        yield KeywordTokenizer::new;
      }
      case "letter" -> LetterTokenizer::new;
      case "lowercase" -> LowerCaseLetters::new;
      case "thai" -> ThaiTokenizer::new;
      case "ngram", "edge_ngram" -> grams(type.equals("edge_ngram"), options, index);
      case "pattern" -> {
        Pattern pattern = Patterns.read(options, "\\W+");
        int group = options.integer("group", -1);
        yield () -> new RegexTokenizer(pattern, group);
      }
      case "simple_pattern", "simple_pattern_split" -> {
        Automaton pattern =
            Operations.determinize(
                AutomatonLimit.checked(new RegExp(options.string("pattern", ""))).toAutomaton(),
                Operations.DEFAULT_DETERMINIZE_WORK_LIMIT);
        yield () ->
            type.equals("simple_pattern")
                ? new SimplePatternTokenizer(pattern)
                : new SimplePatternSplitTokenizer(pattern);
      }
      case "char_group" -> charGroup(options);
      case "path_hierarchy" -> paths(options);
      default -> null;
    };
  }

  static int maxLength(Options options) {
    return options.integer("max_token_length", DEFAULT_MAX_LENGTH);
  }

  /** The smallest and largest gram. */
  static int[] gramSizes(boolean edge, int defaultMax, Options options, Settings index) {
    int min = options.integer("min_gram", 1);
    int max = options.integer("max_gram", defaultMax);
    int allowed = index.get(Analyzers.MAX_NGRAM_DIFF);
    if (max > MAX_GRAM) {
      throw options.error("[max_gram] must be at most " + MAX_GRAM);
    } else if (!edge && max - min > allowed) {
      throw GannetException.illegalArgument(
          ("The difference between max_gram and min_gram in NGram Tokenizer must be less than or"
                  + " equal to: [%s] but was [%s]. This limit can be set by changing the"
                  + " [index.max_ngram_diff] index level setting.")
              .formatted(allowed, max - min));
    }
    return new int[] {min, max};
  }

  private static <T extends Tokenizer> Supplier<Tokenizer> limited(
      Options options, Supplier<T> create, BiConsumer<T, Integer> limit) {
    int max = maxLength(options);
    return () -> {
      T tokenizer = create.get();
      limit.accept(tokenizer, max);
      return tokenizer;
    };
  }

  private static Supplier<Tokenizer> grams(boolean edge, Options options, Settings index) {
    int[] sizes = gramSizes(edge, 2, options, index);
    List<String> classes = options.commaList("token_chars");
    String custom = options.string("custom_token_chars", "");
    IntPredicate kept = _ -> classes.isEmpty();
    for (String name : classes) {
      kept =
          kept.or(name.equals("custom") ? c -> custom.indexOf(c) >= 0 : charClass(name, options));
    }
    IntPredicate inToken = kept;
    return () ->
        edge
            ? new EdgeNGramTokenizer(sizes[0], sizes[1]) {
              @Override
              protected boolean isTokenChar(int c) {
                return inToken.test(c);
              }
            }
            : new NGramTokenizer(sizes[0], sizes[1]) {
              @Override
              protected boolean isTokenChar(int c) {
                return inToken.test(c);
              }
            };
  }

  private static Supplier<Tokenizer> charGroup(Options options) {
    IntPredicate separates = _ -> false;
    for (String given : options.strings("tokenize_on_chars")) {
      String name = CharFilters.unescape(given);
      separates =
          separates.or(name.length() == 1 ? c -> c == name.charAt(0) : charClass(name, options));
    }
    IntPredicate inToken = separates.negate();
    int max = maxLength(options);
    return () ->
        new CharTokenizer(TokenStream.DEFAULT_TOKEN_ATTRIBUTE_FACTORY, max) {
          @Override
          protected boolean isTokenChar(int c) {
            return inToken.test(c);
          }
        };
  }

  private static IntPredicate charClass(String name, Options options) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "letter" -> Character::isLetter;
      case "digit" -> Character::isDigit;
      case "whitespace" -> Character::isWhitespace;
      case "punctuation" ->
          c ->
              switch (Character.getType(c)) {
                case Character.START_PUNCTUATION,
                    Character.END_PUNCTUATION,
                    Character.OTHER_PUNCTUATION,
                    Character.CONNECTOR_PUNCTUATION,
                    Character.DASH_PUNCTUATION,
                    Character.INITIAL_QUOTE_PUNCTUATION,
                    Character.FINAL_QUOTE_PUNCTUATION ->
                    true;
                default -> false;
              };
      case "symbol" ->
          c ->
              switch (Character.getType(c)) {
                case Character.CURRENCY_SYMBOL,
                    Character.MATH_SYMBOL,
                    Character.OTHER_SYMBOL,
                    Character.MODIFIER_SYMBOL ->
                    true;
                default -> false;
              };
      default ->
          throw options.error(
              "Unknown token type: '"
                  + name
                  + "', must be one of [letter, digit, whitespace, punctuation, symbol]");
    };
  }

  private static Supplier<Tokenizer> paths(Options options) {
    char delimiter = oneChar(options, "delimiter", '/');
    char replacement = oneChar(options, "replacement", delimiter);
    int skip = options.integer("skip", 0);
    boolean reverse = options.bool("reverse", false);
    options.integer("buffer_size", 0);
    return () ->
        reverse
            ? new ReversePathHierarchyTokenizer(delimiter, replacement, skip)
            : new PathHierarchyTokenizer(delimiter, replacement, skip);
  }

  static char oneChar(Options options, String key, char fallback) {
    String text = options.string(key, String.valueOf(fallback));
    if (text.length() != 1) {
      throw options.error("[" + key + "] must be one character");
    }
    return text.charAt(0);
  }

  /** Lucene's own is final in the step that would lower the case, so this one wraps it. */
  private static final class LowerCaseLetters extends Tokenizer {
    private final LetterTokenizer letters = new LetterTokenizer();
    private final TokenStream lowered = new LowerCaseFilter(letters);
    private final CharTermAttribute term = addAttribute(CharTermAttribute.class);

    @Override
    public boolean incrementToken() throws IOException {
      clearAttributes();
      boolean found = lowered.incrementToken();
      lowered.copyTo(this);
      return found && !term.isEmpty();
    }

    @Override
    public void reset() throws IOException {
      super.reset();
      letters.setReader(input);
      lowered.reset();
    }

    @Override
    public void end() throws IOException {
      lowered.end();
      lowered.copyTo(this);
    }

    @Override
    public void close() throws IOException {
      lowered.close();
      super.close();
    }
  }
}
