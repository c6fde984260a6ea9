package io.gannet.query;

import java.io.IOException;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.QueryVisitor;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Weight;
import org.jspecify.annotations.Nullable;

/** A Lucene query that needs no rewriting, with facts about it that Lucene keeps to itself. */
abstract class AnnotatedQuery extends Query {
  private final Query plain;

  AnnotatedQuery(Query plain) {
    this.plain = plain;
  }

  @Override
  public Weight createWeight(IndexSearcher searcher, ScoreMode mode, float boost)
      throws IOException {
    return plain.createWeight(searcher, mode, boost);
  }

  @Override
  public final void visit(QueryVisitor visitor) {
    plain.visit(visitor);
  }

  @Override
  public final String toString(String field) {
    return plain.toString(field);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof AnnotatedQuery that && plain.equals(that.plain);
  }

  @Override
  public final int hashCode() {
    return plain.hashCode();
  }
}
