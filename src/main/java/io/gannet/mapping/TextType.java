package io.gannet.mapping;

import io.gannet.analysis.Analyzers;
import io.gannet.analysis.PlainLetters;
import io.gannet.analysis.RecordedTokens;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.index.DocValuesType;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.search.similarities.BooleanSimilarity;
import org.apache.lucene.search.similarities.Similarity;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** {@code text} and {@code match_only_text}: values are analysed into terms. */
public class TextType extends TermsFieldType {

  private static final List<String> POSTINGS = List.of("docs", "freqs", "positions", "offsets");
  private static final List<String> TERM_VECTORS =
      List.of(
          "no",
          "yes",
          "with_positions",
          "with_offsets",
          "with_positions_offsets",
          "with_positions_payloads",
          "with_positions_offsets_payloads");

  private final Analyzer indexAnalyzer;
  private final Analyzer searchAnalyzer;
  private final Analyzer searchQuoteAnalyzer;
  private final @Nullable Similarity similarity;
  private final IndexedField tokens;
  private final IndexedField fielddata;
  private final boolean standard;

  TextType(Definition definition) {
    this(definition, UnaryOperator.identity());
  }

  /** {@code extension} adds filters to each of the field's analyzers. */
  TextType(Definition definition, UnaryOperator<Analyzer> extension) {
    super(definition, definition.flag("index", true), definition.flag("fielddata", false));
    Analyzers analyzers = definition.settings().analyzers();
    Analyzer own = analyzer(definition, "analyzer");
    definition.defaultsTo("analyzer", "default");
    Analyzer search = analyzer(definition, "search_analyzer");
    Analyzer quoted = analyzer(definition, "search_quote_analyzer");
    if (search == null) {
      search = own == null ? analyzers.defaultSearchAnalyzer() : own;
    }
    indexAnalyzer = extension.apply(own == null ? analyzers.defaultAnalyzer() : own);
    searchAnalyzer = extension.apply(search);
    searchQuoteAnalyzer = quoted == null ? searchAnalyzer : extension.apply(quoted);
    standard = Analyzers.isStandard(indexAnalyzer);

    boolean scored = !typeName().equals("match_only_text");
    similarity =
        scored ? definition.settings().similarities().of(definition) : new BooleanSimilarity();
    int postings = POSTINGS.indexOf(definition.choice("index_options", "positions", POSTINGS));
    var schema =
        IndexedField.schema(
            indexed ? IndexOptions.values()[postings + 1] : IndexOptions.NONE, DocValuesType.NONE);
    schema.setTokenized(true);
    schema.setOmitNorms(!definition.flag("norms", scored));
    int analyzerGap = Analyzers.positionGap(indexAnalyzer);
    tokens =
        IndexedField.tokens(name, schema, definition.count("position_increment_gap", analyzerGap));
    fielddata = IndexedField.keywords(name, false, true);

    // These only trade space for speed elsewhere; no answer depends on them.
    definition.choice("term_vector", "no", TERM_VECTORS);
    definition.flag("eager_global_ordinals", false);
    definition.flag("index_phrases", false);
    definition.node("index_prefixes");
  }

  static @Nullable Analyzer analyzer(Definition definition, String key) {
    String name = definition.optionalText(key);
    if (name == null) {
      return null;
    }
    Analyzer analyzer = definition.settings().analyzers().analyzer(name);
    if (analyzer == null) {
      throw Errors.mapping("analyzer [" + name + "] has not been configured in mappings");
    }
    return analyzer;
  }

  @Override
  public String familyName() {
    return typeName().equals("match_only_text") ? "text" : typeName();
  }

  @Override
  public boolean isSearchable() {
    return indexed;
  }

  @Override
  public Analyzer searchAnalyzer() {
    requireSearchable();
    return searchAnalyzer;
  }

  @Override
  public Analyzer searchQuoteAnalyzer() {
    requireSearchable();
    return searchQuoteAnalyzer;
  }

  @Override
  public Analyzer indexAnalyzer() {
    return indexAnalyzer;
  }

  @Override
  public boolean hasPositions() {
    return tokens.schema.indexOptions().compareTo(IndexOptions.DOCS_AND_FREQS_AND_POSITIONS) >= 0;
  }

  @Override
  @Nullable Similarity similarity() {
    return similarity;
  }

  @Override
  public FieldType requireDocValues() {
    if (!hasDocValues) {
      throw Errors.illegal(
          ("Fielddata is disabled on [%s]. Text fields are not optimised for operations that"
                  + " require per-document field data like aggregations and sorting, so these"
                  + " operations are disabled by default. Please use a keyword field instead."
                  + " Alternatively, set fielddata=true on [%s] when the field is first mapped.")
              .formatted(name, name));
    }
    return this;
  }

  @Override
  void index(Scalar value, FieldValues document) {
    boolean splits = standard && indexed && !hasDocValues;
    BytesRef plain =
        splits && !value.ascii && !hasOffsets()
            ? PlainLetters.lowered(value.bytes, value.offset, value.length)
            : null;
    if (splits && value.ascii) {
      // Splitting plain text cannot fail, so it waits until Lucene asks for the tokens.
      document.add(tokens, value.bytes, value.offset, value.length);
    } else if (plain != null) {
      document.add(tokens, plain);
    } else if (indexed || hasDocValues) {
      String text = value.text();
      BytesRef recorded =
          RecordedTokens.record(
              indexAnalyzer.tokenStream(name, text),
              name,
              text.length(),
              document.origin.account());
      document.add(tokens, recorded);
      if (hasDocValues) {
        RecordedTokens.terms(recorded).forEach(term -> document.add(fielddata, term));
      }
    }
  }

  private boolean hasOffsets() {
    return tokens.schema.indexOptions() == IndexOptions.DOCS_AND_FREQS_AND_POSITIONS_AND_OFFSETS;
  }

  @Override
  boolean provesExistence() {
    return indexed && !tokens.schema.omitNorms();
  }
}
