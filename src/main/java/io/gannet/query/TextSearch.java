package io.gannet.query;

import io.gannet.common.GannetException;
import io.gannet.mapping.FieldType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.DisjunctionMaxQuery;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.MultiPhraseQuery;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.PrefixQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Turns text into queries on the fields of one shard. A null query means that analysis left no
 * terms, which a query string skips and any other query takes for no match.
 */
final class TextSearch {
  /** How the terms of a text are to match in one field. */
  enum Mode {
    TERMS,
    /** The last term is a prefix, unless the text goes on after it. */
    TERMS_PREFIX,
    /** The last term is a prefix in any case. */
    WILDCARD_PREFIX,
    PHRASE,
    PHRASE_PREFIX;

    boolean isPhrase() {
      return this == PHRASE || this == PHRASE_PREFIX;
    }
  }

  private final QueryContext context;
  private final TextOptions options;
  private final boolean lenient;
  private final @Nullable Analyzer chosenAnalyzer;

  TextSearch(QueryContext context, TextOptions options, boolean lenient) {
    this.context = context;
    this.options = options;
    this.lenient = lenient;
    chosenAnalyzer = options.analyzer() == null ? null : context.analyzer(options.analyzer());
    if (options.fuzzy() != null) {
      context.requireExpensive("[fuzzy] queries");
    }
  }

  static Query orNothing(@Nullable Query query) {
    return query == null ? new MatchNoDocsQuery("analysis left no terms") : query;
  }

  /** Null if the field takes the text as one exact value. */
  @Nullable Analyzer analyzer(FieldType type, boolean quoted) {
    if (chosenAnalyzer != null) {
      return type.indexAnalyzer() == null ? null : chosenAnalyzer;
    }
    return quoted ? type.searchQuoteAnalyzer() : type.searchAnalyzer();
  }

  /**
   * A part of a term as the field would index it: folded in case, say, but not split or stemmed.
   */
  String normalized(FieldType type, String text) {
    Analyzer analyzer = analyzer(type, false);
    return analyzer == null || text.isEmpty()
        ? text
        : analyzer.normalize(type.name(), text).utf8ToString();
  }

  /** Normalizes what lies between a pattern's wildcards and escapes. */
  String normalizedPattern(FieldType type, String pattern) {
    StringBuilder result = new StringBuilder();
    int start = 0;
    for (int i = 0; i < pattern.length(); i++) {
      char c = pattern.charAt(i);
      if (c == '*' || c == '?' || c == '\\') {
        int end = Math.min(pattern.length(), c == '\\' ? i + 2 : i + 1);
        result.append(normalized(type, pattern.substring(start, i))).append(pattern, i, end);
        start = end;
        i = end - 1;
      }
    }
    return result.append(normalized(type, pattern.substring(start))).toString();
  }

  @Nullable Query match(Mode mode, List<WeightedField> fields, Object text, float tieBreaker) {
    return inAny(fields, tieBreaker, type -> match(mode, type, text));
  }

  /** The best of the fields' scores, plus a share of the others. */
  @Nullable Query inAny(
      List<WeightedField> fields, float tieBreaker, Function<FieldType, @Nullable Query> queryOf) {
    List<Query> queries = new ArrayList<>(fields.size());
    for (WeightedField field : fields) {
      Query query = leniently(field.type(), queryOf);
      if (query != null) {
        queries.add(query instanceof MatchNoDocsQuery ? query : field.boosted(query));
      }
    }
    return fields.isEmpty()
        ? new MatchNoDocsQuery("no field is mapped")
        : best(queries, tieBreaker);
  }

  /** Matches each term in whichever field has it, among the fields that analyse text alike. */
  @Nullable Query acrossFields(List<WeightedField> fields, Object text, float tieBreaker) {
    Map<Analyzer, List<WeightedField>> groups = new LinkedHashMap<>();
    List<WeightedField> exact = new ArrayList<>();
    for (WeightedField field : fields) {
      Analyzer analyzer = field.type().isIndexed() ? analyzer(field.type(), false) : null;
      (analyzer == null ? exact : groups.computeIfAbsent(analyzer, _ -> new ArrayList<>()))
          .add(field);
    }
    List<@Nullable Query> queries = new ArrayList<>();
    if (!exact.isEmpty() || groups.isEmpty()) {
      queries.add(match(Mode.TERMS, exact, text, tieBreaker));
    }
    groups.forEach(
        (analyzer, group) ->
            queries.add(
                asOneField(
                    group,
                    analyzer,
                    text,
                    terms -> BlendedQuery.bestField(group, terms, tieBreaker))));
    return best(queries.stream().filter(Objects::nonNull).toList(), tieBreaker);
  }

  /** Searches several fields as one, given the query for the terms at one position. */
  @Nullable Query asOneField(
      List<WeightedField> fields,
      Analyzer analyzer,
      Object text,
      Function<List<BytesRef>, Query> blend) {
    return finish(terms(TextQueryBuilder.across(fields, analyzer, blend), text));
  }

  private static @Nullable Query best(List<Query> queries, float tieBreaker) {
    if (queries.size() <= 1) {
      return queries.isEmpty() ? null : queries.getFirst();
    }
    List<Query> possible = new ArrayList<>(queries);
    possible.removeIf(query -> query instanceof MatchNoDocsQuery);
    return possible.isEmpty() ? queries.getFirst() : new DisjunctionMaxQuery(possible, tieBreaker);
  }

  private @Nullable Query leniently(FieldType type, Function<FieldType, @Nullable Query> queryOf) {
    try {
      return queryOf.apply(type);
    } catch (GannetException e) {
      if (lenient && e.status() == 400) {
        return new MatchNoDocsQuery(e.reason());
      }
      throw e;
    }
  }

  @Nullable Query match(Mode mode, FieldType type, Object text) {
    Analyzer analyzer = analyzer(type, mode.isPhrase());
    if (analyzer == null) {
      return exact(mode, type, text);
    }
    Fuzzy fuzzy = mode.isPhrase() ? null : options.fuzzy();
    var builder =
        new TextQueryBuilder(
            type,
            analyzer,
            term ->
                fuzzy == null
                    ? type.termQuery(term, context.nowMillis())
                    : fuzzy.of(type, term.utf8ToString(), context));
    if (mode.isPhrase()) {
      Query phrase = builder.createPhraseQuery(type.name(), text.toString(), options.slop());
      return phrase == null ? finish(null) : mode == Mode.PHRASE ? phrase : completed(type, phrase);
    }
    Query query = terms(builder, text);
    boolean open =
        mode == Mode.WILDCARD_PREFIX
            || (mode == Mode.TERMS_PREFIX && builder.endsInTerm(text.toString()));
    return finish(query != null && open ? builder.withLastAsPrefix(query) : query);
  }

  private @Nullable Query terms(TextQueryBuilder builder, Object text) {
    return builder.terms(text.toString(), options.operator().occur(), options.synonymPhrases());
  }

  private @Nullable Query finish(@Nullable Query query) {
    if (query == null) {
      return options.matchAllWithoutTerms() ? MatchAllDocsQuery.INSTANCE : null;
    }
    return options.minimum() == null ? query : options.minimum().applyTo(query);
  }

  private Query exact(Mode mode, FieldType type, Object text) {
    if (mode == Mode.PHRASE_PREFIX) {
      throw QueryContext.failure(
          "Can only use phrase prefix queries on text fields - not on [%s] which is of type [%s]"
              .formatted(type.name(), type.typeName()));
    }
    if (mode == Mode.WILDCARD_PREFIX
        || (mode == Mode.TERMS_PREFIX && type.indexAnalyzer() != null)) {
      return type.prefixQuery(text.toString(), false, null);
    }
    return options.fuzzy() == null
        ? type.termQuery(text, context.nowMillis())
        : options.fuzzy().of(type, text.toString(), context);
  }

  /** Replaces the end of a phrase, or of each of a synonym's phrases, by the terms it begins. */
  private Query completed(FieldType type, Query query) {
    List<Term[]> terms = new ArrayList<>();
    int[] positions = {0};
    switch (query) {
      case BooleanQuery alternatives -> {
        BooleanQuery.Builder any = new BooleanQuery.Builder();
        alternatives.forEach(clause -> any.add(completed(type, clause.query()), clause.occur()));
        return any.build();
      }
      case PhraseQuery phrase -> {
        for (Term term : phrase.getTerms()) {
          terms.add(new Term[] {term});
        }
        positions = phrase.getPositions();
      }
      case MultiPhraseQuery phrase -> {
        terms.addAll(Arrays.asList(phrase.getTermArrays()));
        positions = phrase.getPositions();
      }
      default -> terms.add(Expansions.termsIn(query).toArray(Term[]::new));
    }
    Set<Term> endings = new TreeSet<>();
    for (Term prefix : terms.getLast()) {
      endings.addAll(
          Expansions.first(
              new PrefixQuery(prefix), options.maxExpansions() - endings.size(), context));
    }
    if (!endings.isEmpty()) {
      terms.set(terms.size() - 1, endings.toArray(Term[]::new));
    }
    MultiPhraseQuery.Builder phrase = new MultiPhraseQuery.Builder().setSlop(options.slop());
    for (int i = 0; i < positions.length; i++) {
      phrase.add(terms.get(i), positions[i]);
    }
    return phrase.build();
  }
}
