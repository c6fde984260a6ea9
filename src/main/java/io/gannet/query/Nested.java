package io.gannet.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Options;
import io.gannet.query.column.ColumnCache;
import java.io.IOException;
import java.util.Objects;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.join.BitSetProducer;
import org.apache.lucene.search.join.ParentChildrenBlockJoinQuery;
import org.apache.lucene.search.join.ScoreMode;
import org.apache.lucene.util.BitSet;

/** The {@code nested} query: matches a document through the objects nested in it. */
record Nested(String path, Query query, ScoreMode scoreMode, boolean ignoreUnmapped)
    implements InnerHits.Join {
  static Query parse(JsonNode body, QueryParser parser) {
    Options options = Options.of(body, "nested");
    String path = options.requiredString("path");
    ScoreMode mode = scoreMode(options, ScoreMode.Avg);
    boolean ignoreUnmapped = options.bool("ignore_unmapped", false);
    return parser.parseJoin(options, path, query -> new Nested(path, query, mode, ignoreUnmapped));
  }

  static ScoreMode scoreMode(Options options, ScoreMode fallback) {
    return "sum".equals(options.string("score_mode"))
        ? ScoreMode.Total
        : options.choice("score_mode", fallback);
  }

  @Override
  public org.apache.lucene.search.Query toLucene(QueryContext context) throws IOException {
    context.requireExpensive("[joining] queries");
    if (!context.mapping().isNested(path)) {
      return QueryContext.unmapped(
          ignoreUnmapped, "[nested] failed to find nested object under path [" + path + "]");
    }
    String outer = context.nestedPath();
    if (!outer.isEmpty() && !path.startsWith(outer + ".")) {
      throw QueryContext.failure("[nested] path [" + path + "] is not inside [" + outer + "]");
    }
    return new NestedJoinQuery(objects(context), new Level(context.columns(), outer), scoreMode);
  }

  @Override
  public org.apache.lucene.search.Query innerHitsOf(int doc, QueryContext context)
      throws IOException {
    if (!context.mapping().isNested(path)) {
      return MatchNoDocsQuery.INSTANCE;
    }
    LeafReaderContext leaf = context.leafOf(doc);
    String outer = path;
    Level level;
    do {
      outer = Objects.requireNonNullElse(context.mapping().nestedParent(outer), "");
      level = new Level(context.columns(), outer);
    } while (!outer.isEmpty() && !level.getBitSet(leaf).get(doc - leaf.docBase));
    return new ParentChildrenBlockJoinQuery(level, objects(context), doc);
  }

  private org.apache.lucene.search.Query objects(QueryContext context) throws IOException {
    return Scopes.confine(context.compileWithin(path, query), context.mapping(), path);
  }

  /** The objects at one path; the empty path stands for the documents themselves. */
  record Level(ColumnCache columns, String path) implements BitSetProducer {
    @Override
    public BitSet getBitSet(LeafReaderContext leaf) throws IOException {
      return columns.nestedDocuments(leaf.reader(), path);
    }
  }
}
