package io.gannet.query;

import io.gannet.common.UniqueQuery;
import java.io.IOException;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.util.IOSupplier;
import org.jspecify.annotations.Nullable;

/** A query that takes a search to build. That happens once, and only if it comes to be run. */
final class DeferredQuery extends UniqueQuery {
  private final String name;
  private final Query input;
  private final IOSupplier<Query> builder;
  private @Nullable Query built;

  DeferredQuery(String name, Query input, IOSupplier<Query> builder) {
    this.name = name;
    this.input = input;
    this.builder = builder;
  }

  @Override
  public Query rewrite(IndexSearcher searcher) throws IOException {
    if (built == null) {
      built = builder.get();
    }
    return built;
  }

  @Override
  public String toString(String field) {
    return name + "(" + input.toString(field) + ")";
  }
}
