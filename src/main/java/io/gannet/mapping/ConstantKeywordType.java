package io.gannet.mapping;

import static org.apache.lucene.search.DocIdSetIterator.NO_MORE_DOCS;

import io.gannet.common.AutomatonLimit;
import java.util.List;
import java.util.function.Supplier;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.SortedDocValues;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.MultiTermQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.automaton.Automaton;
import org.apache.lucene.util.automaton.LevenshteinAutomata;
import org.apache.lucene.util.automaton.Operations;
import org.apache.lucene.util.automaton.RegExp;
import org.jspecify.annotations.Nullable;

/**
 * A keyword with one value for the whole index, taken from the mapping or the first document that
 * has one. Nothing is indexed: a query matches every document or none.
 */
final class ConstantKeywordType extends FieldType {
  private final @Nullable String value;

  ConstantKeywordType(Definition definition) {
    this(definition, definition.optionalText("value"));
  }

  ConstantKeywordType(Definition definition, @Nullable String value) {
    super(definition, false, true);
    this.value = value;
  }

  boolean awaitsValue() {
    return value == null;
  }

  @Override
  public String familyName() {
    return name.equals(MetaFields.INDEX) ? name : "keyword";
  }

  @Override
  public Query termQuery(Object term, long nowMillis) {
    return allIf(Scalar.text(term).equals(value));
  }

  @Override
  public Query termsQuery(List<?> terms, long nowMillis) {
    return allIf(terms.stream().anyMatch(term -> Scalar.text(term).equals(value)));
  }

  @Override
  public Query caseInsensitiveTermQuery(Object term) {
    return allIf(Scalar.text(term).equalsIgnoreCase(value));
  }

  @Override
  public Query rangeQuery(Range range, long nowMillis) {
    if (value == null) {
      return allIf(false);
    }
    BytesRef own = new BytesRef(value);
    int low = range.from() == null ? 1 : own.compareTo(new BytesRef(Scalar.text(range.from())));
    int high = range.to() == null ? -1 : own.compareTo(new BytesRef(Scalar.text(range.to())));
    return allIf(
        (low > 0 || (low == 0 && range.includeFrom()))
            && (high < 0 || (high == 0 && range.includeTo())));
  }

  @Override
  public Query prefixQuery(
      String prefix, boolean caseInsensitive, MultiTermQuery.@Nullable RewriteMethod rewrite) {
    return allIf(
        value != null && value.regionMatches(caseInsensitive, 0, prefix, 0, prefix.length()));
  }

  @Override
  public Query wildcardQuery(
      String pattern, boolean caseInsensitive, MultiTermQuery.@Nullable RewriteMethod rewrite) {
    return allIfAccepted(
        () ->
            TermsFieldType.wildcardAutomaton(
                TermsFieldType.checkedWildcard(pattern), caseInsensitive),
        Operations.DEFAULT_DETERMINIZE_WORK_LIMIT);
  }

  @Override
  public Query regexpQuery(String pattern, RegexpOptions options) {
    return allIfAccepted(
        () ->
            AutomatonLimit.checked(new RegExp(pattern, options.syntaxFlags(), options.matchFlags()))
                .toAutomaton(),
        options.maxStates());
  }

  @Override
  public Query fuzzyQuery(String term, Edits edits) {
    int split = Math.clamp(edits.prefixLength(), 0, term.length());
    return allIfAccepted(
        () ->
            new LevenshteinAutomata(term.substring(split), edits.transpositions())
                .toAutomaton(edits.count(), term.substring(0, split)),
        Operations.DEFAULT_DETERMINIZE_WORK_LIMIT);
  }

  @Override
  public Query existsQuery() {
    return allIf(value != null);
  }

  @Override
  public DocValuesKind docValues() {
    return DocValuesKind.ORDINALS;
  }

  @Override
  public SortedSetDocValues ordinals(LeafReader reader) {
    return value == null
        ? DocValues.emptySortedSet()
        : DocValues.singleton(new Constant(new BytesRef(value), reader.maxDoc()));
  }

  @Override
  public boolean isPlainLuceneField() {
    return false;
  }

  @Override
  void index(Scalar given, FieldValues document) {
    if (!given.text().equals(value)) {
      throw Errors.illegal(
          ("[constant_keyword] field [%s] only accepts values that are equal to the value defined"
                  + " in the mappings [%s], but got [%s]")
              .formatted(name, value, given.text()));
    }
  }

  @Override
  FieldType updatedBy(FieldType replacement) {
    ConstantKeywordType next = (ConstantKeywordType) super.updatedBy(replacement);
    if (value != null && next.value != null && !value.equals(next.value)) {
      throw Errors.conflict(name, Errors.unchangeable("value", value, next.value));
    }
    return next.value == null ? this : next;
  }

  private Query allIfAccepted(Supplier<Automaton> automaton, int maxStates) {
    return TermsFieldType.build(
        () ->
            allIf(
                value != null
                    && Operations.run(Operations.determinize(automaton.get(), maxStates), value)));
  }

  private static Query allIf(boolean matches) {
    return matches ? MatchAllDocsQuery.INSTANCE : MatchNoDocsQuery.INSTANCE;
  }

  private static final class Constant extends SortedDocValues {
    private final BytesRef value;
    private final int maxDoc;
    private int doc = -1;

    Constant(BytesRef value, int maxDoc) {
      this.value = value;
      this.maxDoc = maxDoc;
    }

    @Override
    public int ordValue() {
      return 0;
    }

    @Override
    public BytesRef lookupOrd(int ord) {
      return value;
    }

    @Override
    public int getValueCount() {
      return 1;
    }

    @Override
    public boolean advanceExact(int target) {
      return advance(target) == target;
    }

    @Override
    public int docID() {
      return doc;
    }

    @Override
    public int nextDoc() {
      return advance(doc + 1);
    }

    @Override
    public int advance(int target) {
      doc = target < maxDoc ? target : NO_MORE_DOCS;
      return doc;
    }

    @Override
    public long cost() {
      return maxDoc;
    }
  }
}
