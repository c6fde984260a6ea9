package io.gannet.analysis;

import io.gannet.analysis.Chain.Filter;
import io.gannet.common.Options;
import io.gannet.common.Settings;
import io.gannet.common.Units;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.StopFilter;
import org.apache.lucene.analysis.TokenFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.ar.ArabicNormalizationFilter;
import org.apache.lucene.analysis.bn.BengaliNormalizationFilter;
import org.apache.lucene.analysis.cjk.CJKWidthFilter;
import org.apache.lucene.analysis.ckb.SoraniNormalizationFilter;
import org.apache.lucene.analysis.classic.ClassicFilter;
import org.apache.lucene.analysis.core.DecimalDigitFilter;
import org.apache.lucene.analysis.core.TypeTokenFilter;
import org.apache.lucene.analysis.core.UpperCaseFilter;
import org.apache.lucene.analysis.de.GermanNormalizationFilter;
import org.apache.lucene.analysis.de.GermanStemFilter;
import org.apache.lucene.analysis.el.GreekLowerCaseFilter;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.en.KStemFilter;
import org.apache.lucene.analysis.en.PorterStemFilter;
import org.apache.lucene.analysis.fa.PersianNormalizationFilter;
import org.apache.lucene.analysis.fr.FrenchAnalyzer;
import org.apache.lucene.analysis.ga.IrishLowerCaseFilter;
import org.apache.lucene.analysis.hi.HindiNormalizationFilter;
import org.apache.lucene.analysis.in.IndicNormalizationFilter;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.apache.lucene.analysis.miscellaneous.KeepWordFilter;
import org.apache.lucene.analysis.miscellaneous.LengthFilter;
import org.apache.lucene.analysis.miscellaneous.LimitTokenCountFilter;
import org.apache.lucene.analysis.miscellaneous.PatternKeywordMarkerFilter;
import org.apache.lucene.analysis.miscellaneous.RemoveDuplicatesTokenFilter;
import org.apache.lucene.analysis.miscellaneous.ScandinavianFoldingFilter;
import org.apache.lucene.analysis.miscellaneous.ScandinavianNormalizationFilter;
import org.apache.lucene.analysis.miscellaneous.SetKeywordMarkerFilter;
import org.apache.lucene.analysis.miscellaneous.StemmerOverrideFilter;
import org.apache.lucene.analysis.miscellaneous.TrimFilter;
import org.apache.lucene.analysis.miscellaneous.TruncateTokenFilter;
import org.apache.lucene.analysis.pattern.PatternReplaceFilter;
import org.apache.lucene.analysis.reverse.ReverseStringFilter;
import org.apache.lucene.analysis.sr.SerbianNormalizationFilter;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tr.ApostropheFilter;
import org.apache.lucene.analysis.tr.TurkishLowerCaseFilter;
import org.apache.lucene.analysis.util.ElisionFilter;
import org.apache.lucene.search.suggest.analyzing.SuggestStopFilter;
import org.jspecify.annotations.Nullable;

/** The table of token filters. */
final class TokenFilters {
  private TokenFilters() {}

  /** {@code before} is the chain so far, which also analyses a synonym filter's rules. */
  static @Nullable Filter create(String type, Options options, Settings index, Chain before) {
    UnaryOperator<TokenStream> wrap = normalizing(type, options);
    if (wrap != null) {
      return new Filter(wrap, true, true);
    }
    wrap = wordByWord(type, options);
    if (wrap != null) {
      return new Filter(wrap, false, true);
    }
    wrap = GraphFilters.create(type, options, index, before);
    return wrap == null ? null : new Filter(wrap, false, false);
  }

  private static @Nullable UnaryOperator<TokenStream> normalizing(String type, Options options) {
    return switch (type) {
      case "lowercase" ->
          switch (options.string("language", "")) {
            case "" -> LowerCaseFilter::new;
            case "greek" -> GreekLowerCaseFilter::new;
            case "irish" -> IrishLowerCaseFilter::new;
            case "turkish" -> TurkishLowerCaseFilter::new;
            default -> throw options.error("[language] must be one of [greek, irish, turkish]");
          };
      case "uppercase" -> UpperCaseFilter::new;
      case "asciifolding" -> {
        boolean preserve = options.bool("preserve_original", false);
        yield in -> new ASCIIFoldingFilter(in, preserve);
      }
      case "trim" -> TrimFilter::new;
      case "elision" -> {
        CharArraySet articles =
            options.has("articles")
                ? new CharArraySet(
                    options.commaList("articles"), options.bool("articles_case", false))
                : FrenchAnalyzer.DEFAULT_ARTICLES;
        yield in -> new ElisionFilter(in, articles);
      }
      case "pattern_replace" -> {
        Pattern pattern = Patterns.read(options, null);
        String replacement = options.string("replacement", "");
        boolean all = options.bool("all", true);
        yield in ->
            new PatternReplaceFilter(
                BoundedMatcher.guard(pattern, replacement, in), pattern, replacement, all);
      }
      case "cjk_width" -> CJKWidthFilter::new;
      case "decimal_digit" -> DecimalDigitFilter::new;
      case "arabic_normalization" -> ArabicNormalizationFilter::new;
      case "bengali_normalization" -> BengaliNormalizationFilter::new;
      case "german_normalization" -> GermanNormalizationFilter::new;
      case "hindi_normalization" -> HindiNormalizationFilter::new;
      case "indic_normalization" -> IndicNormalizationFilter::new;
      case "persian_normalization" -> PersianNormalizationFilter::new;
      case "scandinavian_folding" -> ScandinavianFoldingFilter::new;
      case "scandinavian_normalization" -> ScandinavianNormalizationFilter::new;
      case "serbian_normalization" -> SerbianNormalizationFilter::new;
      case "sorani_normalization" -> SoraniNormalizationFilter::new;
      default -> null;
    };
  }

  private static @Nullable UnaryOperator<TokenStream> wordByWord(String type, Options options) {
    return switch (type) {
      case "stop" -> {
        CharArraySet words =
            Languages.words(
                options,
                "stopwords",
                EnglishAnalyzer::getDefaultStopSet,
                options.bool("ignore_case", false));
        boolean trailing = options.bool("remove_trailing", true);
        yield in -> trailing ? new StopFilter(in, words) : new SuggestStopFilter(in, words);
      }
      case "keep" -> {
        options.required("keep_words");
        CharArraySet words =
            new CharArraySet(
                options.commaList("keep_words"), options.bool("keep_words_case", false));
        yield in -> new KeepWordFilter(in, words);
      }
      case "keep_types" -> {
        Set<String> types = Set.copyOf(options.commaList("types"));
        boolean include = options.choice("mode", Mode.INCLUDE) == Mode.INCLUDE;
        yield in -> new TypeTokenFilter(in, types, include);
      }
      case "length" -> {
        int min = options.integer("min", 0);
        int max = options.integer("max", Integer.MAX_VALUE);
        yield in -> new LengthFilter(in, min, max);
      }
      case "limit" -> {
        int max = options.integer("max_token_count", 1);
        boolean consume = options.bool("consume_all_tokens", false);
        yield in -> new LimitTokenCountFilter(in, max, consume);
      }
      case "truncate" -> {
        int length = options.integer("length", 10);
        yield in -> TruncateTokenFilter.truncateAfterChars(in, length);
      }
      case "unique" ->
          options.bool("only_on_same_position", false)
              ? RemoveDuplicatesTokenFilter::new
              : Unique::new;
      case "remove_duplicates" -> RemoveDuplicatesTokenFilter::new;
      case "reverse" -> ReverseStringFilter::new;
      case "apostrophe" -> ApostropheFilter::new;
      case "classic" -> ClassicFilter::new;
      case "keyword_marker" -> keywordMarker(options);
      case "stemmer_override" -> stemmerOverride(options);
      case "stemmer" ->
          Stemmers.named(options.string("language", options.string("name", "english")));
      case "snowball" ->
          Stemmers.snowball(options.string("language", options.string("name", "English")));
      case "porter_stem" -> PorterStemFilter::new;
      case "kstem" -> KStemFilter::new;
      case "arabic_stem",
          "brazilian_stem",
          "czech_stem",
          "dutch_stem",
          "french_stem",
          "persian_stem",
          "russian_stem" ->
          Stemmers.named(type.substring(0, type.indexOf('_')));
      case "german_stem" -> GermanStemFilter::new;
      default -> null;
    };
  }

  private enum Mode {
    INCLUDE,
    EXCLUDE
  }

  private static UnaryOperator<TokenStream> keywordMarker(Options options) {
    if (options.has("keywords_pattern")) {
      Pattern pattern = Pattern.compile(options.requiredString("keywords_pattern"));
      Pattern whole = Pattern.compile("^(?:" + pattern + ")\\z");
      return in -> new PatternKeywordMarkerFilter(BoundedMatcher.guard(whole, in), pattern);
    }
    options.required("keywords");
    CharArraySet words =
        new CharArraySet(options.commaList("keywords"), options.bool("ignore_case", false));
    return in -> new SetKeywordMarkerFilter(in, words);
  }

  private static UnaryOperator<TokenStream> stemmerOverride(Options options) {
    StemmerOverrideFilter.Builder builder = new StemmerOverrideFilter.Builder(false);
    CharFilters.rules(
        options,
        "rules",
        (words, stem) -> Units.commaList(words).forEach(word -> builder.add(word, stem)));
    try {
      StemmerOverrideFilter.StemmerOverrideMap map = builder.build();
      return in -> new StemmerOverrideFilter(in, map);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Unique extends TokenFilter {
    private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
    private final Set<String> seen = new HashSet<>();

    Unique(TokenStream in) {
      super(in);
    }

    @Override
    public boolean incrementToken() throws IOException {
      while (input.incrementToken()) {
        if (seen.add(term.toString())) {
          return true;
        }
      }
      return false;
    }

    @Override
    public void reset() throws IOException {
      super.reset();
      seen.clear();
    }
  }
}
