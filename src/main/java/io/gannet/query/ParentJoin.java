package io.gannet.query;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Options;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.JoinType;
import java.io.IOException;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.search.ConstantScoreQuery;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.join.JoinUtil;
import org.apache.lucene.search.join.ScoreMode;
import org.jspecify.annotations.Nullable;

/**
 * The {@code has_child} and {@code has_parent} queries, and {@code parent_id}.
 *
 * @param relation that of the documents which {@code query} is run on
 */
record ParentJoin(
    boolean findsParents,
    String relation,
    Query query,
    ScoreMode scoreMode,
    int fewest,
    int most,
    boolean ignoreUnmapped)
    implements InnerHits.Join {
  static Query parseHasChild(JsonNode body, QueryParser parser) {
    Options options = Options.of(body, "has_child");
    String child = options.requiredString("type");
    ScoreMode mode = Nested.scoreMode(options, ScoreMode.None);
    int fewest = options.integer("min_children", 1);
    int most = options.integer("max_children", Integer.MAX_VALUE);
    if (fewest < 1 || most < fewest) {
      throw options.error("requires a positive [min_children] that is at most [max_children]");
    }
    boolean ignoreUnmapped = options.bool("ignore_unmapped", false);
    return parser.parseJoin(
        options,
        child,
        query -> new ParentJoin(true, child, query, mode, fewest, most, ignoreUnmapped));
  }

  static Query parseHasParent(JsonNode body, QueryParser parser) {
    Options options = Options.of(body, "has_parent");
    String parent = options.requiredString("parent_type");
    ScoreMode mode = options.bool("score", false) ? ScoreMode.Max : ScoreMode.None;
    boolean ignoreUnmapped = options.bool("ignore_unmapped", false);
    return parser.parseJoin(
        options,
        parent,
        query -> new ParentJoin(false, parent, query, mode, 1, Integer.MAX_VALUE, ignoreUnmapped));
  }

  static Query parseParentId(JsonNode body, QueryParser parser) {
    Options options = Options.of(body, "parent_id");
    String child = options.requiredString("type");
    String id = options.requiredString("id");
    boolean ignoreUnmapped = options.bool("ignore_unmapped", false);
    return Labelled.finish(
        context -> {
          context.requireExpensive("[joining] queries");
          JoinType join = context.mapping().join();
          String parent = join == null ? null : join.parentOf(child);
          if (join == null || parent == null) {
            return QueryContext.unmapped(
                ignoreUnmapped, "[parent_id] no relation found for child [" + child + "]");
          }
          return Scopes.filtered(
              ids(join, parent, context).termQuery(id, 0), join.termQuery(child, 0));
        },
        options);
  }

  private static FieldType ids(JoinType join, String parent, QueryContext context) {
    return requireNonNull(context.field(join.idField(parent)));
  }

  @Override
  public @Nullable String path() {
    return null;
  }

  /** The parent relation of this join; null if the mapping has no such relation. */
  private @Nullable String parentIn(JoinType join) {
    return findsParents ? join.parentOf(relation) : join.isParent(relation) ? relation : null;
  }

  private List<String> found(JoinType join, String parent) {
    return findsParents ? List.of(parent) : join.childrenOf(parent);
  }

  private org.apache.lucene.search.Query sources(JoinType join, QueryContext context)
      throws IOException {
    return Scopes.filtered(context.compileWithin("", query), join.termQuery(relation, 0));
  }

  @Override
  public org.apache.lucene.search.Query toLucene(QueryContext context) throws IOException {
    context.requireExpensive("[joining] queries");
    JoinType join = context.mapping().join();
    String parent = join == null ? null : parentIn(join);
    String name = findsParents ? "has_child" : "has_parent";
    if (join == null || parent == null) {
      return QueryContext.unmapped(
          ignoreUnmapped,
          "[%s] no join field holds [%s] as a %s"
              .formatted(name, relation, findsParents ? "child" : "parent"));
    }
    var sources = sources(join, context);
    if (scoreMode != ScoreMode.None) {
      context.joinedQueries().add(sources);
    }
    FieldType ids = ids(join, parent, context);
    var targets = join.termsQuery(found(join, parent), 0);
    if (scoreMode == ScoreMode.None && fewest == 1 && most == Integer.MAX_VALUE) {
      return new DeferredQuery(
          name,
          sources,
          () -> new ConstantScoreQuery(new FamilyJoin(context, ids, sources, targets)));
    }
    return new DeferredQuery(
        name,
        sources,
        () ->
            JoinUtil.createJoinQuery(
                ids.name(),
                sources,
                targets,
                context.searcher(),
                scoreMode,
                context.columns().globalOrdinals(context.reader(), ids).map(),
                fewest,
                most));
  }

  @Override
  public org.apache.lucene.search.Query innerHitsOf(int doc, QueryContext context)
      throws IOException {
    JoinType join = context.mapping().join();
    String parent = join == null ? null : parentIn(join);
    if (join == null
        || parent == null
        || !found(join, parent).contains(value(join, doc, context))) {
      return MatchNoDocsQuery.INSTANCE;
    }
    FieldType ids = ids(join, parent, context);
    return Scopes.filtered(sources(join, context), ids.termQuery(value(ids, doc, context), 0));
  }

  private static String value(FieldType field, int doc, QueryContext context) throws IOException {
    LeafReaderContext leaf = context.leafOf(doc);
    SortedSetDocValues values = field.ordinals(leaf.reader());
    return values.advanceExact(doc - leaf.docBase)
        ? values.lookupOrd(values.nextOrd()).utf8ToString()
        : "";
  }
}
