package io.gannet.analysis;

import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.common.Settings;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.TokenFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.cjk.CJKBigramFilter;
import org.apache.lucene.analysis.commongrams.CommonGramsFilter;
import org.apache.lucene.analysis.commongrams.CommonGramsQueryFilter;
import org.apache.lucene.analysis.compound.DictionaryCompoundWordTokenFilter;
import org.apache.lucene.analysis.core.FlattenGraphFilter;
import org.apache.lucene.analysis.miscellaneous.FingerprintFilter;
import org.apache.lucene.analysis.miscellaneous.KeywordRepeatFilter;
import org.apache.lucene.analysis.miscellaneous.WordDelimiterFilter;
import org.apache.lucene.analysis.miscellaneous.WordDelimiterGraphFilter;
import org.apache.lucene.analysis.miscellaneous.WordDelimiterIterator;
import org.apache.lucene.analysis.ngram.EdgeNGramTokenFilter;
import org.apache.lucene.analysis.ngram.NGramTokenFilter;
import org.apache.lucene.analysis.pattern.PatternCaptureGroupTokenFilter;
import org.apache.lucene.analysis.shingle.ShingleFilter;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.analysis.synonym.SynonymFilter;
import org.apache.lucene.analysis.synonym.SynonymGraphFilter;
import org.apache.lucene.analysis.synonym.SynonymMap;
import org.apache.lucene.analysis.synonym.WordnetSynonymParser;
import org.apache.lucene.analysis.tokenattributes.PositionLengthAttribute;
import org.jspecify.annotations.Nullable;

/** The token filters that split, join or stack tokens. */
final class GraphFilters {
  private static final int MAX_SHINGLE = 100;

  private GraphFilters() {}

  static @Nullable UnaryOperator<TokenStream> create(
      String type, Options options, Settings index, Chain before) {
    return switch (type) {
      case "ngram", "edge_ngram" -> {
        boolean edge = type.equals("edge_ngram");
        // Named without a definition, the edge filter keeps only the first character.
        int[] sizes =
            Tokenizers.gramSizes(edge, edge && !options.has("type") ? 1 : 2, options, index);
        boolean preserve = options.bool("preserve_original", false);
        if (!options.string("side", "front").equals("front")) {
          throw options.error(
              "[side] must be [front]: put a [reverse] filter on each side instead");
        }
        yield in ->
            edge
                ? new EdgeNGramTokenFilter(in, sizes[0], sizes[1], preserve)
                : new NGramTokenFilter(in, sizes[0], sizes[1], preserve);
      }
      case "shingle" -> shingles(options, index);
      case "synonym", "synonym_graph" -> synonyms(type.equals("synonym_graph"), options, before);
      case "word_delimiter", "word_delimiter_graph" ->
          wordDelimiter(type.equals("word_delimiter_graph"), options);
      case "flatten_graph" -> FlattenGraphFilter::new;
      case "keyword_repeat" -> KeywordRepeatFilter::new;
      case "cjk_bigram" -> {
        boolean unigrams = options.bool("output_unigrams", false);
        yield in ->
            new CJKBigramFilter(
                in,
                CJKBigramFilter.HAN
                    | CJKBigramFilter.HIRAGANA
                    | CJKBigramFilter.KATAKANA
                    | CJKBigramFilter.HANGUL,
                unigrams);
      }
      case "common_grams" -> {
        options.required("common_words");
        CharArraySet words =
            Languages.words(
                options,
                "common_words",
                () -> CharArraySet.EMPTY_SET,
                options.bool("ignore_case", false));
        boolean query = options.bool("query_mode", false);
        yield in ->
            query
                ? new CommonGramsQueryFilter(new CommonGramsFilter(in, words))
                : new CommonGramsFilter(in, words);
      }
      case "pattern_capture" -> {
        Pattern[] patterns =
            options.strings("patterns").stream().map(Pattern::compile).toArray(Pattern[]::new);
        boolean preserve = options.bool("preserve_original", true);
        yield in -> {
          TokenStream guarded = in;
          for (Pattern pattern : patterns) {
            guarded = BoundedMatcher.guard(pattern, guarded);
          }
          return new PatternCaptureGroupTokenFilter(guarded, preserve, patterns);
        };
      }
      case "fingerprint" -> fingerprint(options);
      case "dictionary_decompounder" -> {
        CharArraySet words = new CharArraySet(options.commaList("word_list"), false);
        int minWord = options.integer("min_word_size", 5);
        int min = options.integer("min_subword_size", 2);
        int max = options.integer("max_subword_size", 15);
        boolean longest = options.bool("only_longest_match", false);
        yield in -> new DictionaryCompoundWordTokenFilter(in, words, minWord, min, max, longest);
      }
      default -> null;
    };
  }

  static UnaryOperator<TokenStream> fingerprint(Options options) {
    int max = options.integer("max_output_size", 255);
    char separator = Tokenizers.oneChar(options, "separator", ' ');
    return in -> new FingerprintFilter(in, max, separator);
  }

  private static UnaryOperator<TokenStream> shingles(Options options, Settings index) {
    int min = options.integer("min_shingle_size", 2);
    int max = options.integer("max_shingle_size", 2);
    boolean unigrams = options.bool("output_unigrams", true);
    boolean unigramsIfNone = options.bool("output_unigrams_if_no_shingles", false);
    String separator = options.string("token_separator", " ");
    String filler = options.string("filler_token", "_");
    int spread = max - min + (unigrams ? 1 : 0);
    int allowed = index.get(Analyzers.MAX_SHINGLE_DIFF);
    if (max > MAX_SHINGLE) {
      throw options.error("[max_shingle_size] must be at most " + MAX_SHINGLE);
    } else if (spread > allowed) {
      throw GannetException.illegalArgument(
          ("In Shingle TokenFilter the difference between max_shingle_size and min_shingle_size"
                  + " (and +1 if outputting unigrams) must be less than or equal to: [%s] but was"
                  + " [%s]. This limit can be set by changing the [index.max_shingle_diff] index"
                  + " level setting.")
              .formatted(allowed, spread));
    }
    return in -> {
      ShingleFilter filter = new ShingleFilter(in, min, max);
      filter.setOutputUnigrams(unigrams);
      filter.setOutputUnigramsIfNoShingles(unigramsIfNone);
      filter.setTokenSeparator(separator);
      filter.setFillerToken(filler);
      return spread > 0 ? new Flat(filter) : filter;
    };
  }

  /** The older synonym filter lays multi-word synonyms over the text, and indices rely on that. */
  @SuppressWarnings("deprecation")
  private static UnaryOperator<TokenStream> synonyms(boolean graph, Options options, Chain before) {
    options.required("synonyms");
    options.bool("updateable", false);
    boolean ignoreCase = options.bool("ignore_case", false);
    boolean expand = options.bool("expand", true);
    boolean lenient = options.bool("lenient", false);
    boolean wordnet = options.choice("format", RuleFormat.SOLR) == RuleFormat.WORDNET;
    List<String> rules = options.strings("synonyms");
    List<Chain.Step<Chain.Filter>> steps =
        new ArrayList<>(
            before.filters().stream().filter(step -> step.part().readsRules()).toList());
    if (ignoreCase) {
      steps.add(new Chain.Step<>("lowercase", new Chain.Filter(LowerCaseFilter::new, true, true)));
    }
    try (Chain analyzer = before.withFilters(steps)) {
      SynonymMap.Parser parser =
          wordnet
              ? new WordnetSynonymParser(true, expand, analyzer)
              : new SolrSynonymParser(true, expand, analyzer);
      for (String rule : wordnet ? List.of(String.join("\n", rules)) : rules) {
        try {
          parser.parse(new StringReader(rule));
        } catch (ParseException e) {
          if (!lenient) {
            throw options.error(
                "failed to build synonyms: invalid rule ["
                    + rule
                    + "]: "
                    + (e.getCause() == null ? e : e.getCause()).getMessage());
          }
        }
      }
      SynonymMap map = parser.build();
      return in ->
          map.fst == null
              ? in
              : graph
                  ? new SynonymGraphFilter(in, map, ignoreCase)
                  : new SynonymFilter(in, map, ignoreCase);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private enum RuleFormat {
    SOLR,
    WORDNET
  }

  @SuppressWarnings("deprecation")
  private static UnaryOperator<TokenStream> wordDelimiter(boolean graph, Options options) {
    int flags =
        flag(options, "generate_word_parts", true, WordDelimiterGraphFilter.GENERATE_WORD_PARTS)
            | flag(
                options,
                "generate_number_parts",
                true,
                WordDelimiterGraphFilter.GENERATE_NUMBER_PARTS)
            | flag(options, "catenate_words", false, WordDelimiterGraphFilter.CATENATE_WORDS)
            | flag(options, "catenate_numbers", false, WordDelimiterGraphFilter.CATENATE_NUMBERS)
            | flag(options, "catenate_all", false, WordDelimiterGraphFilter.CATENATE_ALL)
            | flag(
                options,
                "split_on_case_change",
                true,
                WordDelimiterGraphFilter.SPLIT_ON_CASE_CHANGE)
            | flag(options, "preserve_original", false, WordDelimiterGraphFilter.PRESERVE_ORIGINAL)
            | flag(options, "split_on_numerics", true, WordDelimiterGraphFilter.SPLIT_ON_NUMERICS)
            | flag(
                options,
                "stem_english_possessive",
                true,
                WordDelimiterGraphFilter.STEM_ENGLISH_POSSESSIVE)
            | flag(options, "ignore_keywords", false, WordDelimiterGraphFilter.IGNORE_KEYWORDS);
    boolean adjustOffsets = options.bool("adjust_offsets", true);
    CharArraySet kept = new CharArraySet(options.commaList("protected_words"), false);
    byte[] types = charTypes(options);
    return in ->
        graph
            ? new WordDelimiterGraphFilter(in, adjustOffsets, types, flags, kept)
            : new WordDelimiterFilter(in, types, flags, kept);
  }

  private static byte[] charTypes(Options options) {
    SortedMap<Character, Byte> custom = new TreeMap<>();
    CharFilters.rules(
        options,
        "type_table",
        (character, name) -> {
          int bits =
              List.of("", "LOWER", "UPPER", "ALPHA", "DIGIT", "", "", "ALPHANUM", "SUBWORD_DELIM")
                  .indexOf(name);
          if (character.length() != 1 || bits <= 0) {
            throw options.error(
                "Invalid rule in [type_table]: [" + character + " => " + name + "]");
          }
          custom.put(character.charAt(0), (byte) bits);
        });
    byte[] defaults = WordDelimiterIterator.DEFAULT_WORD_DELIM_TABLE;
    byte[] types =
        Arrays.copyOf(
            defaults, Math.max(defaults.length, custom.isEmpty() ? 0 : custom.lastKey() + 1));
    for (int c = defaults.length; c < types.length; c++) {
      types[c] = WordDelimiterIterator.getType(c);
    }
    custom.forEach((character, type) -> types[character] = type);
    return types;
  }

  private static int flag(Options options, String name, boolean fallback, int bit) {
    return options.bool(name, fallback) ? bit : 0;
  }

  /** Stacks shingles of several sizes: as a graph, a query would try every way through them. */
  private static final class Flat extends TokenFilter {
    private final PositionLengthAttribute length = addAttribute(PositionLengthAttribute.class);

    Flat(TokenStream in) {
      super(in);
    }

    @Override
    public boolean incrementToken() throws IOException {
      boolean found = input.incrementToken();
      length.setPositionLength(1);
      return found;
    }
  }
}
