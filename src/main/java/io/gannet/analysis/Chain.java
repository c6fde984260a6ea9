package io.gannet.analysis;

import java.io.Reader;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.miscellaneous.LimitTokenCountFilter;

/** An analyzer put together from character filters, a tokenizer and token filters. */
public final class Chain extends Analyzer {
  static final int DEFAULT_POSITION_GAP = 100;

  /** One part, under the name it was asked for. */
  public record Step<T>(String name, T part) {}

  private final List<Step<UnaryOperator<Reader>>> charFilters;
  private final Step<Supplier<Tokenizer>> tokenizer;
  private final List<Step<Filter>> filters;
  private final int positionGap;

  /**
   * A token filter.
   *
   * @param normalizes whether it maps each token to one token whatever is around it, and so also
   *     applies to normalizers, and to prefix and wildcard terms
   * @param readsRules whether it applies to the rules of a later synonym filter
   */
  public record Filter(UnaryOperator<TokenStream> wrap, boolean normalizes, boolean readsRules) {}

  Chain(
      List<Step<UnaryOperator<Reader>>> charFilters,
      Step<Supplier<Tokenizer>> tokenizer,
      List<Step<Filter>> filters,
      int positionGap) {
    this.charFilters = charFilters;
    this.tokenizer = tokenizer;
    this.filters = List.copyOf(filters);
    this.positionGap = positionGap;
  }

  public List<Step<UnaryOperator<Reader>>> charFilters() {
    return charFilters;
  }

  public String tokenizerName() {
    return tokenizer.name();
  }

  public List<Step<Filter>> filters() {
    return filters;
  }

  /** The same chain with other token filters. */
  public Chain withFilters(List<Step<Filter>> others) {
    return new Chain(charFilters, tokenizer, others, positionGap);
  }

  Chain withTokenizer(Step<Supplier<Tokenizer>> other) {
    return new Chain(charFilters, other, filters, positionGap);
  }

  @Override
  protected TokenStreamComponents createComponents(String field) {
    Tokenizer source = tokenizer.part().get();
    TokenStream stream = source;
    for (Step<Filter> filter : filters) {
      stream = filter.part().wrap().apply(stream);
    }
    return new TokenStreamComponents(source, stream);
  }

  @Override
  protected TokenStream normalize(String field, TokenStream in) {
    TokenStream stream = in;
    for (Step<Filter> filter : filters) {
      stream = filter.part().normalizes() ? filter.part().wrap().apply(stream) : stream;
    }
    return new LimitTokenCountFilter(stream, 1, true);
  }

  @Override
  protected Reader initReader(String field, Reader in) {
    return filtered(in, charFilters.size());
  }

  /** A text as the first so many character filters leave it. */
  public Reader filtered(Reader text, int count) {
    if (count == 0) {
      return text;
    }
    Lengthening lengthening = new Lengthening();
    Reader reader = lengthening.original(text);
    for (Step<UnaryOperator<Reader>> filter : charFilters.subList(0, count)) {
      reader = lengthening.bounded(filter.part().apply(reader));
    }
    return reader;
  }

  @Override
  protected Reader initReaderForNormalization(String field, Reader in) {
    return initReader(field, in);
  }

  @Override
  public int getPositionIncrementGap(String field) {
    return positionGap;
  }
}
