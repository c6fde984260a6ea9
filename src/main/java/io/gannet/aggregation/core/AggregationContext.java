package io.gannet.aggregation.core;

import io.gannet.query.QueryContext;
import io.gannet.query.column.Column;
import io.gannet.query.column.ColumnCache;
import io.gannet.task.Task;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.IOSupplier;
import org.jspecify.annotations.Nullable;

/** What aggregators may use of one shard, and the account of their memory. For one thread. */
public final class AggregationContext {
  static final String PURPOSE = "aggregations";

  private static final long CHARGE_STEP = 64 << 10;

  private final QueryContext queries;
  private final Query aggregated;
  private final Query everything;
  private final ColumnCache columns;
  private final HitLoader hits;
  private final Task task;
  private long charged;
  private long working;
  private long results;
  private float[] scores = {};
  private long expectedMatches = -1;

  /**
   * @param everything the documents that the search could see without its query: those that pass
   *     the alias's filter and are not nested
   */
  public AggregationContext(
      QueryContext queries,
      Query aggregated,
      Query everything,
      ColumnCache columns,
      HitLoader hits,
      Task task) {
    this.queries = queries;
    this.aggregated = aggregated;
    this.everything = everything;
    this.columns = columns;
    this.hits = hits;
    this.task = task;
  }

  public QueryContext queries() {
    return queries;
  }

  /** All that the search could see: whole documents, or given a path, its nested objects. */
  public Query everything(String nestedPath) {
    return nestedPath.isEmpty() ? everything : queries.mapping().nestedDocuments(nestedPath);
  }

  /** Roughly how many documents the aggregators that are made now will be given. */
  public long expectedMatches() {
    if (expectedMatches < 0) {
      try {
        IndexSearcher searcher = queries.searcher();
        Weight weight =
            searcher.createWeight(searcher.rewrite(aggregated), ScoreMode.COMPLETE_NO_SCORES, 1);
        expectedMatches = 0;
        for (LeafReaderContext segment : queries.reader().leaves()) {
          ScorerSupplier matches = weight.scorerSupplier(segment);
          expectedMatches +=
              matches == null ? 0 : Math.min(matches.cost(), segment.reader().maxDoc());
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return expectedMatches;
  }

  /** Makes aggregators that will be given other documents than the query's matches. */
  public <T> T beyondMatches(IOSupplier<T> making) throws IOException {
    long before = expectedMatches;
    expectedMatches = queries.reader().maxDoc();
    try {
      return making.get();
    } finally {
      expectedMatches = before;
    }
  }

  public ColumnCache columns() {
    return columns;
  }

  public HitLoader hits() {
    return hits;
  }

  /** Throws if the search has been cancelled or is overdue. */
  public void checkpoint() {
    task.check();
  }

  /** The scores of the block being collected, by document, if any aggregation needs scores. */
  public float[] scores() {
    if (scores.length == 0) {
      charge(4L * Column.PAGE_SIZE);
      scores = new float[Column.PAGE_SIZE];
    }
    return scores;
  }

  /** Accounts for memory that is needed until the shard's results are built. */
  public void charge(long bytes) {
    working += bytes;
    settle();
  }

  /** Accounts for memory of the results, which is needed until the task ends. */
  public void chargeResult(long bytes) {
    results += bytes;
    settle();
  }

  /** Gives back all but the results' memory. */
  public void releaseWorkingMemory() {
    task.release(Math.max(0, charged - results));
    charged = Math.min(charged, results);
    working = 0;
  }

  private void settle() {
    if (working + results > charged) {
      long more = Math.max(CHARGE_STEP, working + results - charged);
      task.charge(more, PURPOSE);
      charged += more;
    }
  }

  public long[] grow(long[] array, int size) {
    return size <= array.length ? array : Arrays.copyOf(array, enlarge(array.length, size, 8));
  }

  public int[] grow(int[] array, int size) {
    return size <= array.length ? array : Arrays.copyOf(array, enlarge(array.length, size, 4));
  }

  public <T extends @Nullable Object> T[] grow(T[] array, int size) {
    return size <= array.length ? array : Arrays.copyOf(array, enlarge(array.length, size, 8));
  }

  public double[] grow(double[] array, int size) {
    return size <= array.length ? array : Arrays.copyOf(array, enlarge(array.length, size, 8));
  }

  private int enlarge(int length, int size, int width) {
    int enlarged = (int) Math.min(ArrayUtil.MAX_ARRAY_LENGTH, Math.max(size, length * 3L / 2));
    // The old array lives on while it is copied.
    charge((long) enlarged * width);
    working -= (long) length * width;
    return enlarged;
  }
}
