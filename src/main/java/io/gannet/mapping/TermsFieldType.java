package io.gannet.mapping;

import io.gannet.analysis.RecordedTokens;
import io.gannet.common.AutomatonLimit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.lucene.document.SortedSetDocValuesField;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.AutomatonQuery;
import org.apache.lucene.search.FuzzyQuery;
import org.apache.lucene.search.MultiTermQuery;
import org.apache.lucene.search.PrefixQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.RegexpQuery;
import org.apache.lucene.search.TermInSetQuery;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.TermRangeQuery;
import org.apache.lucene.search.WildcardQuery;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.automaton.Automata;
import org.apache.lucene.util.automaton.Automaton;
import org.apache.lucene.util.automaton.Operations;
import org.apache.lucene.util.automaton.RegExp;
import org.apache.lucene.util.automaton.TooComplexToDeterminizeException;
import org.jspecify.annotations.Nullable;

/** A field whose values are terms. Without postings, its queries scan the doc values. */
abstract class TermsFieldType extends FieldType {
  TermsFieldType(Definition definition, boolean indexed, boolean hasDocValues) {
    super(definition, indexed, hasDocValues);
  }

  /** A query's value as it would have been indexed. */
  BytesRef term(String value) {
    return new BytesRef(value);
  }

  /** A wildcard pattern over indexed terms. */
  String pattern(String wildcard) {
    return wildcard;
  }

  @Override
  public Query termQuery(Object value, long nowMillis) {
    requireSearchable();
    BytesRef term = term(Scalar.text(value));
    return indexed
        ? new TermQuery(new Term(luceneName(), term))
        : SortedSetDocValuesField.newSlowExactQuery(luceneName(), term);
  }

  @Override
  public Query termsQuery(List<?> values, long nowMillis) {
    List<BytesRef> terms = new ArrayList<>(values.size());
    for (Object value : values) {
      terms.add(term(Scalar.text(value)));
    }
    return new TermInSetQuery(rewrite(null), luceneName(), terms);
  }

  @Override
  public Query caseInsensitiveTermQuery(Object value) {
    return build(() -> automatonQuery(ignoringCase(term(Scalar.text(value))), null));
  }

  @Override
  public Query rangeQuery(Range range, long nowMillis) {
    BytesRef from = range.from() == null ? null : term(Scalar.text(range.from()));
    BytesRef to = range.to() == null ? null : term(Scalar.text(range.to()));
    return termRange(
        from, from == null || range.includeFrom(), to, to == null || range.includeTo());
  }

  final Query termRange(
      @Nullable BytesRef from, boolean includeFrom, @Nullable BytesRef to, boolean includeTo) {
    AutomatonLimit.checkLength(
        Math.max(from == null ? 0 : from.length, to == null ? 0 : to.length));
    return build(
        () -> new TermRangeQuery(luceneName(), from, to, includeFrom, includeTo, rewrite(null)));
  }

  @Override
  public Query prefixQuery(
      String prefix, boolean caseInsensitive, MultiTermQuery.@Nullable RewriteMethod rewrite) {
    BytesRef term = term(prefix);
    AutomatonLimit.checkLength(term.length);
    return build(
        () ->
            caseInsensitive
                ? automatonQuery(
                    Operations.concatenate(List.of(ignoringCase(term), Automata.makeAnyString())),
                    rewrite)
                : new PrefixQuery(new Term(luceneName(), term), rewrite(rewrite)));
  }

  @Override
  public Query wildcardQuery(
      String pattern, boolean caseInsensitive, MultiTermQuery.@Nullable RewriteMethod rewrite) {
    String wildcard = checkedWildcard(pattern(pattern));
    return build(
        () ->
            caseInsensitive
                ? automatonQuery(wildcardAutomaton(wildcard, true), rewrite)
                : new WildcardQuery(
                    new Term(luceneName(), wildcard),
                    Operations.DEFAULT_DETERMINIZE_WORK_LIMIT,
                    rewrite(rewrite)));
  }

  @Override
  public Query regexpQuery(String pattern, RegexpOptions options) {
    return build(
        () -> {
          Term term = new Term(luceneName(), term(pattern));
          AutomatonLimit.checked(
              new RegExp(term.text(), options.syntaxFlags(), options.matchFlags()));
          return new RegexpQuery(
              term,
              options.syntaxFlags(),
              options.matchFlags(),
              RegexpQuery.DEFAULT_PROVIDER,
              options.maxStates(),
              rewrite(options.rewrite()));
        });
  }

  @Override
  public Query fuzzyQuery(String value, Edits edits) {
    MultiTermQuery.RewriteMethod scoring =
        Objects.requireNonNullElse(
            edits.rewrite(), FuzzyQuery.defaultRewriteMethod(edits.maxExpansions()));
    return build(
        () ->
            new FuzzyQuery(
                new Term(luceneName(), term(value)),
                edits.count(),
                edits.prefixLength(),
                edits.maxExpansions(),
                edits.transpositions(),
                rewrite(scoring)));
  }

  @Override
  public DocValuesKind docValues() {
    return hasDocValues ? DocValuesKind.ORDINALS : DocValuesKind.NONE;
  }

  String luceneName() {
    return name;
  }

  /** Refuses a term that Lucene cannot hold, before it reaches the writer. */
  final void checkTermLength(int bytes) {
    if (bytes > IndexWriter.MAX_TERM_LENGTH) {
      throw RecordedTokens.immenseTerm(name, bytes);
    }
  }

  /** A run of stars matches what one does, but Lucene would join each of them to all the rest. */
  static String checkedWildcard(String pattern) {
    AutomatonLimit.checkLength(pattern.length());
    return pattern.contains("**") ? pattern.replaceAll("(?s)(\\\\.)|(\\*)\\*+", "$1$2") : pattern;
  }

  static Automaton wildcardAutomaton(String pattern, boolean caseInsensitive) {
    List<Automaton> parts = new ArrayList<>();
    int[] points = pattern.codePoints().toArray();
    for (int i = 0; i < points.length; i++) {
      if (points[i] == '*') {
        parts.add(Automata.makeAnyString());
      } else if (points[i] == '?') {
        parts.add(Automata.makeAnyChar());
      } else {
        int literal = points[i] == '\\' && i + 1 < points.length ? points[++i] : points[i];
        parts.add(
            caseInsensitive
                ? Automata.makeCaseInsensitiveChar(literal)
                : Automata.makeChar(literal));
      }
    }
    return parts.isEmpty() ? Automata.makeEmptyString() : Operations.concatenate(parts);
  }

  /** Lucene refuses patterns that are malformed or too complex in several ways; all are a 400. */
  static Query build(Supplier<Query> query) {
    try {
      return query.get();
    } catch (IllegalArgumentException | TooComplexToDeterminizeException e) {
      throw Errors.query("failed to create query: " + e.getMessage());
    }
  }

  private static Automaton ignoringCase(BytesRef term) {
    AutomatonLimit.checkLength(term.length);
    return Automata.makeCaseInsensitiveString(term.utf8ToString());
  }

  private Query automatonQuery(
      Automaton automaton, MultiTermQuery.@Nullable RewriteMethod rewrite) {
    Automaton deterministic =
        Operations.determinize(automaton, Operations.DEFAULT_DETERMINIZE_WORK_LIMIT);
    return new AutomatonQuery(new Term(luceneName()), deterministic, false, rewrite(rewrite));
  }

  private MultiTermQuery.RewriteMethod rewrite(MultiTermQuery.@Nullable RewriteMethod asked) {
    requireSearchable();
    if (!indexed) {
      return MultiTermQuery.DOC_VALUES_REWRITE;
    }
    return asked == null ? MultiTermQuery.CONSTANT_SCORE_BLENDED_REWRITE : asked;
  }
}
