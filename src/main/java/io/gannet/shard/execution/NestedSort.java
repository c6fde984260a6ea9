package io.gannet.shard.execution;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.mapping.Mapping;
import io.gannet.query.Query;
import io.gannet.query.QueryParser;
import io.gannet.query.Scopes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.CheckedIntConsumer;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/**
 * The {@code nested} option of a sort: which nested objects lend their values to a document.
 *
 * @param inner narrows the choice to objects nested further down
 */
public record NestedSort(
    String path, @Nullable Query filter, int maxChildren, @Nullable NestedSort inner) {
  static @Nullable NestedSort parse(Options sort, QueryParser queries) {
    if (!sort.has("nested")) {
      return null;
    }
    Options options = sort.object("nested");
    JsonNode filter = options.node("filter");
    NestedSort nested =
        new NestedSort(
            options.requiredString("path"),
            filter == null ? null : queries.parse(filter),
            options.integer("max_children", Integer.MAX_VALUE),
            parse(options, queries));
    options.finish();
    return nested;
  }

  /** Finds the documents that hold a document's values. It is asked in ascending order. */
  interface Holders {
    void forEach(int doc, CheckedIntConsumer<IOException> holder) throws IOException;
  }

  /** Binds a sort's holders to one segment. */
  interface Source {
    Holders open(LeafReaderContext leaf) throws IOException;
  }

  /** A whole document has no value for a field of its nested objects, unless told which to take. */
  static void requireFor(Mapping mapping, SortSpec sort) {
    if (sort.nested() == null
        && mapping.field(sort.field()) != null
        && mapping.nestedParent(sort.field()) != null) {
      throw GannetException.illegalArgument(
          "it is mandatory to set the [nested] option on the nested sort field: ["
              + sort.field()
              + "].");
    }
  }

  static Source bind(ShardSearcher shard, SortSpec sort) {
    NestedSort nested = sort.nested();
    if (nested == null) {
      return _ -> (doc, holder) -> holder.accept(doc);
    }
    if (sort.unmappedType() == null && !shard.mapping().isNested(nested.path)) {
      throw new GannetException(
          400,
          "query_shard_exception",
          "[nested] failed to find nested object under path [" + nested.path + "]");
    }
    return leaf -> nested.open(shard, leaf);
  }

  /** One level of nesting in a segment. An object comes after those nested in it. */
  private record Level(DocIdSetIterator objects, DocIdSetIterator chosen) {
    boolean admits(int doc) throws IOException {
      int owner = seek(objects, doc);
      return owner != DocIdSetIterator.NO_MORE_DOCS && seek(chosen, owner) == owner;
    }
  }

  private Holders open(ShardSearcher shard, LeafReaderContext leaf) throws IOException {
    List<Level> levels = new ArrayList<>();
    for (NestedSort level = this; level != null; level = level.inner) {
      var objects = shard.mapping().nestedDocuments(level.path);
      var chosen =
          level.filter == null
              ? objects
              : Scopes.filtered(objects, shard.context().compileWithin(level.path, level.filter));
      levels.add(new Level(shard.matches(objects, leaf), shard.matches(chosen, leaf)));
    }
    DocIdSetIterator children = levels.removeLast().chosen;
    FixedBitSet owners = NestedObject.documents(shard, leaf, null);
    return (doc, holder) -> {
      int first = doc == 0 ? 0 : owners.prevSetBit(doc - 1) + 1;
      int taken = 0;
      for (int child = seek(children, first); child < doc; child = children.nextDoc()) {
        boolean admitted = taken < maxChildren;
        for (Level level : levels) {
          admitted &= level.admits(child);
        }
        if (admitted) {
          taken++;
          holder.accept(child);
        }
      }
    };
  }

  private static int seek(DocIdSetIterator docs, int target) throws IOException {
    return docs.docID() < target ? docs.advance(target) : docs.docID();
  }
}
