package io.gannet.mapping;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.analysis.RecordedTokens;
import io.gannet.common.Json;
import io.gannet.common.Options;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.codecs.PostingsFormat;
import org.apache.lucene.search.suggest.document.CompletionAnalyzer;
import org.apache.lucene.search.suggest.document.CompletionQuery;
import org.apache.lucene.search.suggest.document.ContextQuery;
import org.apache.lucene.search.suggest.document.ContextSuggestField;
import org.apache.lucene.search.suggest.document.SuggestField;
import org.jspecify.annotations.Nullable;

/**
 * Weighted phrases for the completion suggester, in Lucene's suggest postings. Search {@link
 * #suggestField} with a {@code CompletionQuery} made with {@link #suggestAnalyzer}.
 */
public final class CompletionType extends FieldType {
  private static final String SUFFIX = "#completion";
  private static final int DEFAULT_MAX_INPUT = 50;

  private final CompletionAnalyzer indexAnalyzer;
  private final CompletionAnalyzer searchAnalyzer;
  private final int maxInputLength;
  private final List<CompletionContext> contexts;
  private final IndexedField column;

  CompletionType(Definition definition) {
    super(definition, true, false);
    boolean separators = definition.flag("preserve_separators", true);
    boolean gaps = definition.flag("preserve_position_increments", true);
    Analyzer own = TextType.analyzer(definition, "analyzer");
    Analyzer search = TextType.analyzer(definition, "search_analyzer");
    Analyzer words =
        own == null ? requireNonNull(definition.settings().analyzers().analyzer("simple")) : own;
    indexAnalyzer = new CompletionAnalyzer(words, separators, gaps);
    searchAnalyzer = new CompletionAnalyzer(search == null ? words : search, separators, gaps);
    maxInputLength = definition.count("max_input_length", DEFAULT_MAX_INPUT);
    contexts = CompletionContext.parseAll(definition.node("contexts"));
    column = IndexedField.tokens(suggestField(), SuggestField.FIELD_TYPE, 0);
  }

  /** The postings format that a codec must give a Lucene field; null for its usual one. */
  public static @Nullable PostingsFormat postingsFormat(String luceneField) {
    return isSuggestField(luceneField) ? PostingsFormat.forName("Completion104") : null;
  }

  static boolean isSuggestField(String luceneField) {
    return luceneField.endsWith(SUFFIX);
  }

  public String suggestField() {
    return name + SUFFIX;
  }

  public CompletionAnalyzer suggestAnalyzer() {
    return searchAnalyzer;
  }

  /** Narrows a query to a request's {@code contexts}, which a field that has any requires. */
  public CompletionQuery inContexts(CompletionQuery query, @Nullable JsonNode wanted) {
    Options options = Options.of(wanted, "contexts");
    ContextQuery narrowed = new ContextQuery(query);
    try {
      for (CompletionContext context : contexts) {
        if (options.has(context.name())) {
          context.addTo(narrowed, options.required(context.name()));
        }
      }
    } catch (IllegalArgumentException e) {
      throw Errors.illegal(String.valueOf(e.getMessage()));
    }
    options.finish();
    if (!contexts.isEmpty()
        && (wanted == null
            || wanted
                .valueStream()
                .allMatch(values -> values.isNull() || (values.isArray() && values.isEmpty())))) {
      throw Errors.illegal("Missing mandatory contexts in context query");
    }
    return contexts.isEmpty() ? query : narrowed;
  }

  /** The {@code contexts} of an option, from the context that Lucene reports for it. */
  public ObjectNode describeContext(CharSequence matched) {
    ObjectNode shown = Json.object();
    shown
        .putArray(contexts.get(matched.charAt(0) - contexts.getFirst().tag()).name())
        .add(matched.toString().substring(1));
    return shown;
  }

  @Override
  Object fetch(JsonNode value, @Nullable String format) {
    return value;
  }

  @Override
  void index(Scalar value, FieldValues document) {
    add(value.text(), 1, contextValues(null, document), document);
  }

  @Override
  void index(JsonNode value, FieldValues document) {
    Options options = Options.of(value, name, "illegal_argument_exception");
    int weight = options.integer("weight", 1);
    List<String> inputs = options.strings("input");
    CharSequence[] values = contextValues(options.node("contexts"), document);
    options.finish();
    if (weight < 0) {
      throw Errors.illegal(
          "weight must be in the interval [0..2147483647], but was [" + weight + "]");
    }
    inputs.forEach(input -> add(input, weight, values, document));
  }

  private CharSequence[] contextValues(@Nullable JsonNode given, FieldValues document) {
    Options named = Options.of(given, "contexts", "illegal_argument_exception");
    Set<String> values = new LinkedHashSet<>();
    contexts.forEach(
        context -> values.addAll(context.indexed(named.node(context.name()), document)));
    named.finish();
    if (values.isEmpty() && !contexts.isEmpty()) {
      throw Errors.illegal(
          "Contexts are mandatory in context enabled completion field [" + name + "]");
    }
    return values.toArray(CharSequence[]::new);
  }

  private void add(String input, int weight, CharSequence[] contextValues, FieldValues document) {
    if (input.isBlank()) {
      document.markIgnored(name);
      return;
    }
    int length = Math.min(input.length(), maxInputLength);
    length +=
        length > 0 && length < input.length() && Character.isHighSurrogate(input.charAt(length - 1))
            ? 1
            : 0;
    try {
      String text = input.substring(0, length);
      SuggestField field =
          contexts.isEmpty()
              ? new SuggestField(suggestField(), text, weight)
              : new ContextSuggestField(suggestField(), text, weight, contextValues);
      TokenStream tokens = field.tokenStream(indexAnalyzer, null);
      document.add(column, RecordedTokens.record(tokens, name, length, document.origin.account()));
    } catch (IllegalArgumentException e) {
      throw Errors.illegal(String.valueOf(e.getMessage()));
    }
  }
}
