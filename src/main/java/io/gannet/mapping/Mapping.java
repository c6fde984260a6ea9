package io.gannet.mapping;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.analysis.Analyzers;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Setting;
import io.gannet.common.Settings;
import io.gannet.common.Wildcards;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.ConstantScoreQuery;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.Sort;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.similarities.Similarity;
import org.jspecify.annotations.Nullable;

/**
 * An index's fields, analyzers and scoring. It is immutable, and the same JSON and settings give
 * the same mapping on every node.
 */
public final class Mapping {
  /** The index settings that a mapping reads. */
  public static final List<Setting<?>> SETTINGS =
      List.of(
          MappingSettings.TOTAL_FIELDS,
          MappingSettings.DEPTH,
          MappingSettings.NESTED_FIELDS,
          MappingSettings.NESTED_OBJECTS,
          MappingSettings.NAME_LENGTH,
          MappingSettings.IGNORE_ABOVE,
          MappingSettings.COERCE,
          MappingSettings.IGNORE_MALFORMED,
          IndexSort.FIELD,
          IndexSort.ORDER,
          IndexSort.MODE,
          IndexSort.MISSING,
          Similarities.SETTING,
          Analyzers.ANALYSIS,
          Analyzers.MAX_NGRAM_DIFF,
          Analyzers.MAX_SHINGLE_DIFF,
          Analyzers.MAX_TOKEN_COUNT);

  final MappingSettings settings;
  final RootOptions options;
  final ObjectType root;
  final FieldIndex index;
  private final Similarity similarity;
  private final @Nullable Sort indexSort;

  private Mapping(MappingSettings settings, RootOptions options, ObjectType root) {
    this.settings = settings;
    this.options = options;
    this.root = root;
    this.index = new FieldIndex(root);
    this.similarity = index.similarity(settings.similarities().standard());
    this.indexSort = IndexSort.of(settings.index(), index);
  }

  /** Whether a change to the setting calls for the mapping to be {@linkplain #restore rebuilt}. */
  public static boolean readsSetting(String key) {
    return SETTINGS.stream().anyMatch(setting -> setting.covers(key));
  }

  /** The mapping of a new index. A missing or null node is the empty mapping. */
  public static Mapping parse(JsonNode mappings, Settings indexSettings) {
    Mapping mapping = restore(mappings, indexSettings);
    mapping.index.checkLimits(indexSettings);
    return mapping;
  }

  /** As {@link #parse} for an index that exists, which may be over limits lowered since. */
  public static Mapping restore(JsonNode mappings, Settings indexSettings) {
    MappingSettings settings = MappingSettings.of(indexSettings);
    JsonNode json = unwrap(mappings);
    try {
      return new Mapping(
          settings, new RootOptions(json, settings), new PropertyParser(settings).object("", json));
    } catch (GannetException e) {
      throw new GannetException(
          400, "mapper_parsing_exception", "Failed to parse mapping: " + e.reason(), e);
    }
  }

  /** Adds fields and changes what may change; anything else is a 400. */
  public Mapping merge(JsonNode update) {
    return merge(unwrap(update), false);
  }

  /**
   * Adds the fields of a {@link MappingUpdate}. Where another document mapped one first, that
   * stands, so racing updates never conflict.
   */
  public Mapping mergeDynamic(JsonNode update) {
    return merge(update, true);
  }

  private Mapping merge(JsonNode update, boolean existingWins) {
    Mapping merged =
        new Mapping(
            settings,
            options.merge(update, settings),
            root.merge(new PropertyParser(settings).object("", update), existingWins));
    if (merged.index.size() > index.size()) {
      merged.index.checkLimits(settings.index());
    }
    return merged;
  }

  private static JsonNode unwrap(JsonNode mappings) {
    JsonNode json = mappings.size() == 1 && mappings.has("_doc") ? mappings.path("_doc") : mappings;
    if (!json.isObject() && !json.isMissingNode() && !json.isNull()) {
      throw Errors.mapping("Failed to parse mapping: expected an object");
    }
    return json;
  }

  /** A fresh copy of the form that is shown and stored: sorted, and without defaults. */
  public ObjectNode toJson() {
    return options.toJson().setAll(root.toJson());
  }

  /** The field of that name, through aliases; null for an object or an unmapped name. */
  public @Nullable FieldType field(String name) {
    return index.field(name);
  }

  /**
   * The names of the fields and aliases that a {@code *} pattern matches, in order. Metadata is
   * matched only by its exact name.
   */
  public List<String> fieldsMatching(String pattern) {
    if (!Wildcards.isPattern(pattern)) {
      return field(pattern) == null ? List.of() : List.of(pattern);
    }
    List<String> names = new ArrayList<>();
    for (String name : index.names()) {
      if (Wildcards.matches(pattern, name)) {
        names.add(name);
      }
    }
    return names;
  }

  /** A field's or alias's own part of {@link #toJson}; null if it has none. */
  public @Nullable ObjectNode definitionOf(String name, boolean withDefaults) {
    Property property = index.property(name);
    if (withDefaults && property instanceof Leaf leaf) {
      return leaf.type().definition().effective().setAll(leaf.toJson());
    }
    return property == null || property instanceof ObjectType ? null : property.toJson();
  }

  /** Matches documents that have the field, any field of the object, or any of a pattern. */
  public Query existsQuery(String name) {
    FieldType field = field(name);
    if (field != null) {
      return field.existsQuery();
    }
    BooleanQuery.Builder any = new BooleanQuery.Builder();
    for (String match : fieldsMatching(Wildcards.isPattern(name) ? name : name + ".*")) {
      any.add(requireNonNull(field(match)).existsQuery(), BooleanClause.Occur.SHOULD);
    }
    return new ConstantScoreQuery(any.build());
  }

  /** Where in the source a field's values are: its own path or its parent's, and copied fields. */
  public List<String> sourcePaths(String name) {
    return index.sourcePaths(name);
  }

  /** Whether the path is an object, nested or not. */
  public boolean isObject(String path) {
    return index.property(path) instanceof ObjectType;
  }

  public boolean isNested(String path) {
    return index.property(path) instanceof ObjectType object && object.nested;
  }

  /** Whether a document can take several Lucene documents, so that searches must keep to roots. */
  public boolean hasNested() {
    return index.hasNested();
  }

  /** The closest nested object that holds the field or object; null if that is the root. */
  public @Nullable String nestedParent(String path) {
    String scope = index.scopeOf(path);
    return scope.isEmpty() ? null : scope;
  }

  /** Whether only the nested objects at a path, or if it is empty only documents, have a field. */
  public boolean isOnlyAt(String field, String path) {
    boolean isCopiedUp =
        index.property(path) instanceof ObjectType object
            && (object.includeInParent || object.includeInRoot);
    return !isCopiedUp && !field.startsWith("_") && index.scopeOf(field).equals(path);
  }

  /** Matches the Lucene documents of one nested object. */
  public Query nestedDocuments(String path) {
    return new TermQuery(new Term(MetaFields.NESTED_PATH, path));
  }

  /** Matches every Lucene document that is not a nested object. */
  public Query rootDocuments() {
    if (!hasNested()) {
      return MatchAllDocsQuery.INSTANCE;
    }
    return new BooleanQuery.Builder()
        .add(MatchAllDocsQuery.INSTANCE, BooleanClause.Occur.FILTER)
        .add(nestedDocuments(""), BooleanClause.Occur.MUST_NOT)
        .build();
  }

  /** The index's one join field, if it has one. */
  public @Nullable JoinType join() {
    return index.join();
  }

  public boolean routingRequired() {
    return options.routingRequired;
  }

  /** False if hits and gets must leave out {@code _source}. */
  public boolean sourceEnabled() {
    return options.sourceEnabled;
  }

  /** The part of each source that can be read back. */
  public SourcePatterns sourcePatterns() {
    return options.sourcePatterns;
  }

  /** Scores each field as it is mapped; by default with Elasticsearch's BM25. */
  public Similarity similarity() {
    return similarity;
  }

  /** The order of the documents in each segment; null for the order of writing. */
  public @Nullable Sort indexSort() {
    return indexSort;
  }

  public Analyzers analyzers() {
    return settings.analyzers();
  }

  /** A built-in analyzer or one of the index's; null if there is none of that name. */
  public @Nullable Analyzer analyzer(String name) {
    return analyzers().analyzer(name);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other == this || (other instanceof Mapping that && toJson().equals(that.toJson()));
  }

  @Override
  public int hashCode() {
    return toJson().hashCode();
  }

  @Override
  public String toString() {
    return Json.text(toJson());
  }
}
