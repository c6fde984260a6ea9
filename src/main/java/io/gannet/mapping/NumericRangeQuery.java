package io.gannet.mapping;

import org.apache.lucene.search.Query;
import org.apache.lucene.search.QueryVisitor;
import org.jspecify.annotations.Nullable;

/** The documents with a number, as stored, within bounds. */
abstract class NumericRangeQuery extends Query {
  final String field;
  final Bounds bounds;

  NumericRangeQuery(String field, Bounds bounds) {
    this.field = field;
    this.bounds = bounds;
  }

  @Override
  public final void visit(QueryVisitor visitor) {
    if (visitor.acceptField(field)) {
      visitor.visitLeaf(this);
    }
  }

  @Override
  public final String toString(String defaultField) {
    return field + ":[" + bounds.min() + " TO " + bounds.max() + "]";
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof NumericRangeQuery that
        && sameClassAs(that)
        && field.equals(that.field)
        && bounds.equals(that.bounds);
  }

  @Override
  public final int hashCode() {
    return 31 * field.hashCode() + bounds.hashCode();
  }
}
