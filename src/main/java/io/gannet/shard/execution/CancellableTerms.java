package io.gannet.shard.execution;

import io.gannet.task.Task;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.lucene.index.FilterLeafReader;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.AutomatonQuery;
import org.apache.lucene.search.FilterWeight;
import org.apache.lucene.search.MultiTermQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.QueryVisitor;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.AttributeSource;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.automaton.ByteRunAutomaton;
import org.jspecify.annotations.Nullable;

/** A prefix, wildcard or regexp that looks at its task while it lists its terms. */
final class CancellableTerms extends MultiTermQuery {
  private final AutomatonQuery pattern;
  private final Task task;

  private CancellableTerms(AutomatonQuery pattern, Task task) {
    super(pattern.getField(), pattern.getRewriteMethod());
    this.pattern = pattern;
    this.task = task;
  }

  /** The weight of a rewritten query, or null if it is not one of a pattern. */
  static @Nullable Weight weigh(ShardSearcher shard, Query query, ScoreMode mode, float boost)
      throws IOException {
    if (!QueryFacts.isSetOfTerms(query)) {
      return null;
    }
    List<Query> inside = new ArrayList<>(1);
    query.visit(
        new QueryVisitor() {
          @Override
          public void consumeTermsMatching(
              Query of, String field, Supplier<ByteRunAutomaton> terms) {
            inside.add(of);
          }
        });
    if (inside.isEmpty() || !(inside.getFirst() instanceof AutomatonQuery pattern)) {
      return null;
    }
    Query cancellable = new CancellableTerms(pattern, shard.task()).rewrite(shard);
    // The filter cache must know it by the original query, which holds no task.
    return new FilterWeight(query, cancellable.createWeight(shard, mode, boost)) {};
  }

  @Override
  protected TermsEnum getTermsEnum(Terms terms, AttributeSource attributes) throws IOException {
    return new FilterLeafReader.FilterTermsEnum(pattern.getTermsEnum(terms)) {
      private int steps;

      @Override
      public @Nullable BytesRef next() throws IOException {
        if ((steps++ & 0xFF) == 0) {
          task.check();
        }
        return in.next();
      }
    };
  }

  @Override
  public void visit(QueryVisitor visitor) {
    pattern.visit(visitor);
  }

  @Override
  public String toString(String defaultField) {
    return pattern.toString(defaultField);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CancellableTerms that && pattern.equals(that.pattern);
  }

  @Override
  public int hashCode() {
    return pattern.hashCode();
  }
}
