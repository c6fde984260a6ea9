package io.gannet.aggregation.core;

import io.gannet.query.column.Column;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.BulkScorer;
import org.apache.lucene.search.Collector;
import org.apache.lucene.search.ConstantScoreQuery;
import org.apache.lucene.search.DocIdStream;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.Scorable;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Weight;
import org.jspecify.annotations.Nullable;

/** Gathers a query's matches into blocks, and hands those to aggregators as owner 0. */
public final class BlockCollector implements Collector {
  /** Fewer matches than this in a page are not worth decoding the page for. */
  private static final int SPARSE_PAGE = 512;

  /** Shorter runs of matches join the other documents of their block. */
  private static final int SHORTEST_RUN = 256;

  private static final int SCORING_WINDOW = 4 * Column.PAGE_SIZE;

  private final AggregationContext context;
  private final Aggregators aggregators;
  private final boolean needsScores;
  private final Block block = new Block();
  private final int[] docs = new int[Block.ROWS];
  private int[] streamed = {};
  private @Nullable Leaf current;
  private long matches;

  public BlockCollector(AggregationContext context, Level level, Aggregators aggregators) {
    this.context = context;
    this.aggregators = aggregators;
    this.needsScores = level.needsScores();
  }

  /** Collects the matches of a query, from index statistics where it can, and counts them. */
  public long run(Query query) throws IOException {
    IndexSearcher searcher = context.queries().searcher();
    Query rewritten = searcher.rewrite(needsScores ? query : new ConstantScoreQuery(query));
    Weight weight = searcher.createWeight(rewritten, scoreMode(), 1);
    RangeScan range = needsScores ? null : RangeScan.of(context, rewritten);
    for (LeafReaderContext segment : searcher.getIndexReader().leaves()) {

      List<RangeScan.Stretch> stretches = range != null ? range.plan(segment) : null;
      if (range != null && stretches != null) {
        runRange(range, stretches, segment);
      } else if (!needsScores && weight.count(segment) == segment.reader().numDocs()) {
        runWhole(segment);
      } else {
        runScorer(weight.bulkScorer(segment), segment);
      }
    }
    flush();
    return matches;
  }

  private void runScorer(@Nullable BulkScorer scorer, LeafReaderContext segment)
      throws IOException {
    if (scorer == null) {
      return;
    }
    LeafCollector leaf = getLeafCollector(segment);
    int limit = segment.reader().maxDoc();
    for (int doc = 0; doc < limit; ) {
      context.checkpoint();
      int end = doc + Math.min(SCORING_WINDOW, limit - doc);
      doc = scorer.score(leaf, segment.reader().getLiveDocs(), doc, end);
    }
  }

  private void runRange(
      RangeScan range, List<RangeScan.Stretch> stretches, LeafReaderContext segment)
      throws IOException {
    if (stretches.equals(List.of(new RangeScan.Stretch(0, segment.reader().maxDoc(), true)))) {
      runWhole(segment);
      return;
    }
    Leaf leaf = open(segment);
    for (RangeScan.Stretch stretch : stretches) {
      range.collect(segment, stretch, leaf::collectLive);
    }
  }

  private void runWhole(LeafReaderContext segment) throws IOException {
    flush();
    List<Aggregator> wanting = new ArrayList<>();
    for (int i = 0; i < aggregators.size(); i++) {
      if (!aggregators.get(i).collectWhole(segment)) {
        wanting.add(aggregators.get(i));
      }
    }
    if (wanting.isEmpty()) {
      matches += segment.reader().numDocs();
      return;
    }
    current = new Leaf(segment, new Aggregators(context, wanting.toArray(Aggregator[]::new)));
    current.collectLive(0, segment.reader().maxDoc());
  }

  /** Hands on what is still buffered. */
  public void flush() throws IOException {
    if (current != null) {
      current.finish();
      current = null;
    }
  }

  @Override
  public LeafCollector getLeafCollector(LeafReaderContext segment) throws IOException {
    return open(segment);
  }

  private Leaf open(LeafReaderContext segment) throws IOException {
    flush();
    current = new Leaf(segment, aggregators);
    return current;
  }

  @Override
  public ScoreMode scoreMode() {
    return needsScores ? ScoreMode.COMPLETE : ScoreMode.COMPLETE_NO_SCORES;
  }

  private final class Leaf implements LeafCollector {
    private final LeafReaderContext segment;
    private final Aggregators targets;
    private @Nullable LiveDocuments live;
    private @Nullable Scorable scorer;
    private @Nullable Page page;
    private int pageStart;
    private int pageEnd;
    private int size;

    Leaf(LeafReaderContext segment, Aggregators targets) {
      this.segment = segment;
      this.targets = targets;
    }

    @Override
    public void setScorer(Scorable scorable) {
      scorer = needsScores ? scorable : null;
    }

    @Override
    public void collect(int doc) throws IOException {
      if (doc >= pageEnd) {
        turnTo(doc);
      }
      if (scorer != null) {
        context.scores()[doc - pageStart] = scorer.score();
      }
      docs[size++] = doc - pageStart;
      if (size == docs.length) {
        emitBuffered();
      }
    }

    @Override
    public void collectRange(int from, int to) throws IOException {
      if (needsScores || to - from < SHORTEST_RUN) {
        for (int doc = from; doc < to; doc++) {
          collect(doc);
        }
        return;
      }
      for (int doc = from; doc < to; ) {
        if (doc >= pageEnd) {
          turnTo(doc);
        }
        emitBuffered();
        int rows = Math.min(Block.ROWS, Math.min(to, pageEnd) - doc);
        emit(block.run(page(), doc - pageStart, rows));
        doc += rows;
      }
    }

    /** Collects those of the documents that are not deleted. */
    void collectLive(int from, int to) throws IOException {
      if (!segment.reader().hasDeletions()) {
        collectRange(from, to);
        return;
      }
      live = live == null ? new LiveDocuments(segment.reader()) : live;
      streamed = Block.room(streamed, Block.ROWS);
      for (int doc = from; doc < to; ) {
        if (doc >= pageEnd) {
          turnTo(doc);
        }
        int rows = Math.min(docs.length - size, Math.min(to, pageEnd) - doc);
        int count = live.list(pageStart, doc - pageStart, doc - pageStart + rows, true, streamed);
        System.arraycopy(streamed, 0, docs, size, count);
        size += count;
        doc += rows;
        if (size > docs.length / 2) {
          emitBuffered();
        }
      }
    }

    @Override
    public void collect(DocIdStream stream) throws IOException {
      if (needsScores) {
        stream.forEach(this::collect);
        return;
      }
      streamed = Block.room(streamed, Block.ROWS);
      for (int count; (count = stream.intoArray(streamed)) > 0; ) {
        if (streamed[count - 1] >= pageEnd) {
          for (int i = 0; i < count; i++) {
            collect(streamed[i]);
          }
          continue;
        }
        if (count >= docs.length - size) {
          emitBuffered();
        }
        for (int i = 0; i < count; i++) {
          docs[size + i] = streamed[i] - pageStart;
        }
        size += count;
        if (size == docs.length) {
          emitBuffered();
        }
      }
    }

    @Override
    public void finish() throws IOException {
      if (page == null && size > 0 && size < SPARSE_PAGE) {
        page = new Page(segment, pageStart >> Column.PAGE_SHIFT, Arrays.copyOf(docs, size));
      }
      emitBuffered();
      page = null;
    }

    private void turnTo(int doc) throws IOException {
      finish();
      pageStart = doc & -Column.PAGE_SIZE;
      pageEnd = (int) Math.min(Integer.MAX_VALUE, (long) pageStart + Column.PAGE_SIZE);
    }

    private Page page() {
      if (page == null) {
        context.checkpoint();
        page = new Page(segment, pageStart >> Column.PAGE_SHIFT, null);
      }
      return page;
    }

    private void emitBuffered() throws IOException {
      int rows = size;
      size = 0;
      if (rows > 0) {
        boolean consecutive = docs[rows - 1] - docs[0] == rows - 1;
        emit(consecutive ? block.run(page(), docs[0], rows) : block.of(page(), docs, rows));
      }
    }

    private void emit(Block full) throws IOException {
      matches += full.size();
      targets.collect(full);
    }
  }
}
