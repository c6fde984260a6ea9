package io.gannet.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.SortedNumericDocValues;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.ConstantScoreQuery;
import org.apache.lucene.search.FieldExistsQuery;
import org.apache.lucene.search.MultiTermQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.similarities.Similarity;
import org.jspecify.annotations.Nullable;

/**
 * One mapped field: how its values are indexed, searched and read back. Query values may be
 * strings, numbers, booleans, {@code BytesRef}s or JSON scalars. Whatever a type cannot do is
 * refused with a 400.
 */
public abstract class FieldType {
  final String name;
  final boolean indexed;
  final boolean hasDocValues;
  private final String typeName;
  private final boolean stored;
  private final Definition definition;

  FieldType(Definition definition, boolean indexed, boolean hasDocValues) {
    this.definition = definition;
    this.name = definition.name();
    this.typeName = definition.typeName();
    this.indexed = indexed;
    this.hasDocValues = hasDocValues;
    this.stored = definition.flag("store", false);
  }

  /** The full name, which is also the Lucene field's; for an alias, that of its target. */
  public final String name() {
    return name;
  }

  public final String typeName() {
    return typeName;
  }

  /** The type that field capabilities report: types that search alike share one. */
  public String familyName() {
    return typeName;
  }

  /** Whether the values themselves are indexed: as terms or, for numbers and dates, as points. */
  public final boolean isIndexed() {
    return indexed;
  }

  public boolean isSearchable() {
    return indexed || hasDocValues;
  }

  /** Whether {@code stored_fields} returns the field. Its values are read from the source. */
  public final boolean isStored() {
    return stored;
  }

  /** The mapping's {@code meta} object; missing if there is none. */
  public final JsonNode meta() {
    return definition.json().path("meta");
  }

  // Searching

  /** Matches one exact value. {@code nowMillis} anchors date math. */
  public Query termQuery(Object value, long nowMillis) {
    throw unsupported("term");
  }

  /** Matches any of the values, with a constant score. */
  public Query termsQuery(List<?> values, long nowMillis) {
    BooleanQuery.Builder any = new BooleanQuery.Builder();
    for (Object value : values) {
      any.add(termQuery(value, nowMillis), BooleanClause.Occur.SHOULD);
    }
    return new ConstantScoreQuery(any.build());
  }

  public Query caseInsensitiveTermQuery(Object value) {
    throw needsTerms("case-insensitive term");
  }

  public Query rangeQuery(Range range, long nowMillis) {
    throw unsupported("range");
  }

  /** A null {@code rewrite} means a constant score, here and below. */
  public Query prefixQuery(
      String prefix, boolean caseInsensitive, MultiTermQuery.@Nullable RewriteMethod rewrite) {
    throw needsTerms("prefix");
  }

  public Query wildcardQuery(
      String pattern, boolean caseInsensitive, MultiTermQuery.@Nullable RewriteMethod rewrite) {
    throw needsTerms("wildcard");
  }

  public Query regexpQuery(String pattern, RegexpOptions options) {
    throw needsTerms("regexp");
  }

  public Query fuzzyQuery(String value, Edits edits) {
    throw needsTerms("fuzzy");
  }

  public Query existsQuery() {
    return provesExistence()
        ? new FieldExistsQuery(name)
        : new ConstantScoreQuery(new TermQuery(new Term(MetaFields.FIELD_NAMES, name)));
  }

  /** Splits query text into terms. Null unless the field is analysed: use {@link #termQuery}. */
  public @Nullable Analyzer searchAnalyzer() {
    return null;
  }

  /** The analyzer for quoted phrases. */
  public @Nullable Analyzer searchQuoteAnalyzer() {
    return searchAnalyzer();
  }

  /** What turns a value into its indexed terms, for text and keyword fields; otherwise null. */
  public @Nullable Analyzer indexAnalyzer() {
    return null;
  }

  public boolean hasPositions() {
    return false;
  }

  /** The field's own scoring model; null for the index's default. */
  @Nullable Similarity similarity() {
    return null;
  }

  // Reading

  public DocValuesKind docValues() {
    return DocValuesKind.NONE;
  }

  /** Returns this field if it can be sorted and aggregated on, and says why not otherwise. */
  public FieldType requireDocValues() {
    if (docValues() == DocValuesKind.NONE) {
      throw Errors.illegal(
          ("Can't load fielddata on [%s] because fielddata is unsupported on fields of type [%s]."
                  + " Use doc values instead.")
              .formatted(name, typeName));
    }
    return this;
  }

  /** Unwraps with {@code DocValues.unwrapSingleton} where no document has two values. */
  public SortedNumericDocValues numbers(LeafReader reader) throws IOException {
    return DocValues.getSortedNumeric(reader, name);
  }

  /** Unwraps with {@code DocValues.unwrapSingleton} where no document has two values. */
  public SortedSetDocValues ordinals(LeafReader reader) throws IOException {
    return DocValues.getSortedSet(reader, name);
  }

  /**
   * Whether Lucene's field of this name holds exactly this field's values, so that its terms,
   * points and doc values may be read directly.
   */
  public boolean isPlainLuceneField() {
    return true;
  }

  /** The number that a long from {@link #numbers} stands for; for dates, in milliseconds. */
  public double toDouble(long stored) {
    return (double) stored;
  }

  /** Shows doc values as a request asks; both arguments null give the field's own format. */
  public ValueFormat valueFormat(@Nullable String format, @Nullable ZoneId zone) {
    refuseFormat(format);
    refuseZone(zone);
    return new ValueFormat.Raw();
  }

  /**
   * One value of the source as the {@code fields} option returns it: a string, number, boolean or
   * JSON tree. Null if the value was not indexed.
   */
  public final @Nullable Object fetchValue(JsonNode sourceValue, @Nullable String format) {
    JsonNode value = sourceValue.isNull() ? definition.json().get("null_value") : sourceValue;
    checkFetchFormat(format);
    try {
      return value == null ? null : fetch(value, format);
    } catch (GannetException malformed) {
      return null;
    }
  }

  void checkFetchFormat(@Nullable String format) {
    refuseFormat(format);
  }

  @Nullable Object fetch(JsonNode value, @Nullable String format) {
    return value.isValueNode() ? value.asText() : null;
  }

  // Indexing

  /** Adds one string, number or boolean to a document, or throws the reason it does not fit. */
  abstract void index(Scalar value, FieldValues document);

  /** Adds a JSON object, or an array for which {@link #isOneValue} holds. */
  void index(JsonNode value, FieldValues document) {
    throw Errors.illegal(
        "Expected a value for the [" + typeName + "] field [" + name + "] but found an object");
  }

  /** Adds a {@link Scalar} or any JSON node but null. */
  final void indexAny(Object value, FieldValues document) {
    if (value instanceof Scalar scalar) {
      index(scalar, document);
    } else if (value instanceof JsonNode tree && tree.isContainerNode()) {
      index(tree, document);
    } else {
      index(Scalar.of(value), document);
    }
  }

  /** Adds the mapping's stand-in for a null. */
  void indexNull(JsonNode nullValue, FieldValues document) {
    indexAny(nullValue, document);
  }

  /** Whether an array is a single value of this type, as {@code [lon, lat]} is, and not a list. */
  public boolean isOneValue(JsonNode array) {
    return false;
  }

  /** Whether {@link #isOneValue} can hold at all, so that arrays must be looked at whole. */
  boolean inspectsArrays() {
    return false;
  }

  /** Whether Lucene can tell which documents have the field without a marker term. */
  boolean provesExistence() {
    return hasDocValues;
  }

  /** Fields that the type indexes beside its own, searchable under their own names. */
  List<FieldType> companions() {
    return List.of();
  }

  /** The field under a key inside this one, for types that index whole objects. */
  @Nullable FieldType inner(String key) {
    return null;
  }

  /** The field after an update; one that changes the meaning of what is indexed is refused. */
  FieldType updatedBy(FieldType replacement) {
    definition.checkUpdate(replacement.definition);
    return replacement;
  }

  final Definition definition() {
    return definition;
  }

  final void requireSearchable() {
    if (!isSearchable()) {
      throw Errors.query(
          "Cannot search on field [" + name + "] since it is not indexed nor has doc values.");
    }
  }

  /** Reads a query's value, so that a bad one is reported as the query's fault. */
  static <T> T inQuery(Supplier<T> read) {
    try {
      return read.get();
    } catch (GannetException e) {
      throw Errors.inQuery(e);
    }
  }

  final void refuseFormat(@Nullable String format) {
    if (format != null) {
      throw Errors.illegal(
          "Field [" + name + "] of type [" + typeName + "] does not support custom formats");
    }
  }

  final void refuseZone(@Nullable ZoneId zone) {
    if (zone != null) {
      throw Errors.illegal(
          "Field [" + name + "] of type [" + typeName + "] does not support custom time zones");
    }
  }

  private GannetException unsupported(String query) {
    return Errors.query(
        "Field [" + name + "] of type [" + typeName + "] does not support " + query + " queries");
  }

  private GannetException needsTerms(String query) {
    return Errors.query(
        "Can only use %s queries on keyword and text fields - not on [%s] which is of type [%s]"
            .formatted(query, name, typeName));
  }

  @Override
  public final String toString() {
    return name + " (" + typeName + ")";
  }
}
