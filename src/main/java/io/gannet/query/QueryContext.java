package io.gannet.query;

import io.gannet.common.GannetException;
import io.gannet.mapping.Bounds;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.Mapping;
import io.gannet.mapping.MetaFields;
import io.gannet.mapping.NumericFieldType;
import io.gannet.query.column.ColumnCache;
import io.gannet.script.DocumentScript;
import io.gannet.script.Script;
import io.gannet.task.Task;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.ReaderUtil;
import org.apache.lucene.search.AutomatonQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.jspecify.annotations.Nullable;

/** What a query needs to know of one shard and one request. For one thread. */
public final class QueryContext {
  private static final long FREE_PATTERN_BYTES = 1 << 20;

  private final String index;
  private final int shard;
  private final Mapping mapping;
  private final IndexSearcher searcher;
  private final long nowMillis;
  private final Map<Lookup, List<Object>> lookups;
  private final ColumnCache columns;
  private final Task task;
  private long patternBytes;
  private final Map<String, org.apache.lucene.search.Query> named = new LinkedHashMap<>();
  private final List<org.apache.lucene.search.Query> joined = new ArrayList<>();

  private QueryLimits limits = QueryLimits.DEFAULT;
  private String nestedPath = "";

  public QueryContext(
      String index,
      int shard,
      Mapping mapping,
      IndexSearcher searcher,
      long nowMillis,
      Map<Lookup, List<Object>> lookups,
      ColumnCache columns,
      Task task) {
    this.index = index;
    this.shard = shard;
    this.mapping = mapping;
    this.searcher = searcher;
    this.nowMillis = nowMillis;
    this.lookups = lookups;
    this.columns = columns;
    this.task = task;
  }

  /** Applies the index's own limits instead of the defaults. */
  public QueryContext limitedBy(QueryLimits own) {
    limits = own;
    return this;
  }

  public QueryLimits limits() {
    return limits;
  }

  public String index() {
    return index;
  }

  int shard() {
    return shard;
  }

  public Mapping mapping() {
    return mapping;
  }

  /** Null if the field is not mapped. */
  public @Nullable FieldType field(String name) {
    return name.equals(MetaFields.INDEX) ? MetaFields.indexField(index) : mapping.field(name);
  }

  Analyzer analyzer(String name) {
    Analyzer analyzer = mapping.analyzer(name);
    if (analyzer == null) {
      throw failure("analyzer [" + name + "] not found");
    }
    return analyzer;
  }

  public IndexSearcher searcher() {
    return searcher;
  }

  public IndexReader reader() {
    return searcher.getIndexReader();
  }

  LeafReaderContext leafOf(int doc) {
    return reader().leaves().get(ReaderUtil.subIndex(doc, reader().leaves()));
  }

  public ColumnCache columns() {
    return columns;
  }

  /** False only on proof that the shard has no such value. */
  boolean mayHold(NumericFieldType field, Bounds wanted) throws IOException {
    return columns.span(reader(), field).overlaps(wanted) && field.mayMatch(wanted, reader());
  }

  /** A runner of the script for one segment. */
  public DocumentScript runner(Script script, LeafReaderContext leaf) {
    return script.on(mapping, field -> columns.cursor(leaf.reader(), field), task::check);
  }

  /** Counts a pattern's automaton. Shards take turns, so the task pays for the largest total. */
  org.apache.lucene.search.Query charged(org.apache.lucene.search.Query pattern) {
    if (pattern instanceof AutomatonQuery automaton) {
      patternBytes += automaton.ramBytesUsed();
      if (patternBytes > FREE_PATTERN_BYTES) {
        task.cover(patternBytes, "the patterns of a query");
      }
    }
    return pattern;
  }

  Task task() {
    return task;
  }

  /** The request's one {@code now}. */
  public long nowMillis() {
    return nowMillis;
  }

  List<Object> valuesOf(Lookup lookup) {
    List<Object> values = lookups.get(lookup);
    if (values == null) {
      throw GannetException.illegalArgument(
          "a lookup of document [" + lookup.id() + "] is not supported in this part of a request");
    }
    return values;
  }

  /** The queries with a {@code _name} that have been compiled in this context. */
  public Map<String, org.apache.lucene.search.Query> namedQueries() {
    return named;
  }

  /** The compiled queries that score behind a join, where a visitor of the whole does not go. */
  public List<org.apache.lucene.search.Query> joinedQueries() {
    return joined;
  }

  /** Compiles a query that runs on the nested objects at a path, or on documents if it is empty. */
  public org.apache.lucene.search.Query compileWithin(String path, Query query) throws IOException {
    String outer = nestedPath;
    nestedPath = path;
    try {
      return query.toLucene(this);
    } finally {
      nestedPath = outer;
    }
  }

  String nestedPath() {
    return nestedPath;
  }

  void requireExpensive(String queries) {
    if (!limits.allowsExpensive()) {
      throw tooExpensive(queries, "");
    }
  }

  static GannetException tooExpensive(String queries, String advice) {
    return new GannetException(
        400,
        "exception",
        queries
            + " cannot be executed when 'search.allow_expensive_queries' is set to false."
            + advice);
  }

  /** A query that does not suit this index. */
  static GannetException failure(String reason) {
    return new GannetException(400, "query_shard_exception", "failed to create query: " + reason);
  }

  /** What {@code ignore_unmapped} decides: no match, or a failure. */
  static org.apache.lucene.search.Query unmapped(boolean ignored, String reason) {
    if (!ignored) {
      throw failure(reason);
    }
    return new MatchNoDocsQuery(reason);
  }
}
