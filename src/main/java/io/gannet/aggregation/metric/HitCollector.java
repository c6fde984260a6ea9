package io.gannet.aggregation.metric;

import io.gannet.aggregation.core.AggregationContext;
import io.gannet.aggregation.core.Aggregator;
import io.gannet.aggregation.core.Block;
import io.gannet.aggregation.core.HitLoader;
import io.gannet.aggregation.core.Page;
import io.gannet.aggregation.core.Partial;
import io.gannet.aggregation.core.TopDocuments;
import io.gannet.common.GannetException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps each owner's best documents by a sort that the shard lends, and loads them at the end. */
abstract class HitCollector implements Aggregator {
  private final AggregationContext context;
  private final HitLoader.Hits hits;
  private final TopDocuments best;
  private final long[] key;
  private HitLoader.@Nullable Keys keys;
  private int segmentOrd = -1;
  private int lastDoc;

  /** A document by its number in the shard; the score is NaN if it was not computed. */
  record Hit(int doc, float score, HitLoader.Loaded loaded) {}

  HitCollector(AggregationContext context, HitLoader.Hits hits, long size) {
    int limit = context.queries().limits().maxInnerResultWindow();
    if (size > limit) {
      throw GannetException.illegalArgument(
          ("Top hits result window is too large, the top hits aggregator's from + size must be less"
                  + " than or equal to: [%s] but was [%s]. This limit can be set by changing the"
                  + " [index.max_inner_result_window] index level setting.")
              .formatted(limit, size));
    }
    this.context = context;
    this.hits = hits;
    best = new TopDocuments(context, (int) size, hits.width());
    key = new long[hits.width()];
  }

  /** The result of an owner that had {@code total} documents, of which these are the best. */
  abstract Partial found(long total, float maxScore, List<Hit> kept) throws IOException;

  @Override
  public final void collect(Block block) throws IOException {
    Page page = block.page();
    int first = page.firstDoc();
    if (keys == null || page.segment().ord != segmentOrd || first + block.doc(0) <= lastDoc) {
      keys = hits.open(page.segment());
      segmentOrd = page.segment().ord;
    }
    float[] scores = hits.needsScores() ? context.scores() : null;
    int[] docs = block.docs();
    int[] owners = block.buckets();
    int base = page.segment().docBase + first;
    for (int row = 0, size = block.size(); row < size; row++) {
      float score = scores == null ? Float.NaN : scores[docs[row]];
      if (row == 0 || docs[row] != docs[row - 1]) {
        keys.read(first + docs[row], score, key);
      }
      best.offer(owners[row], key, base + docs[row], score);
    }
    lastDoc = first + docs[block.size() - 1];
  }

  @Override
  public final Partial[] build(int[] owners) throws IOException {
    List<TopDocuments.Entry> all = new ArrayList<>();
    int[] ends = new int[owners.length];
    for (int i = 0; i < owners.length; i++) {
      all.addAll(best.of(owners[i]));
      ends[i] = all.size();
    }
    int[] docs = new int[all.size()];
    float[] scores = new float[all.size()];
    for (int i = 0; i < docs.length; i++) {
      docs[i] = all.get(i).doc();
      scores[i] = all.get(i).score();
    }
    List<HitLoader.Loaded> loaded = docs.length == 0 ? List.of() : hits.load(docs, scores);
    Partial[] found = new Partial[owners.length];
    for (int i = 0, next = 0; i < owners.length; i++) {
      List<Hit> kept = new ArrayList<>(ends[i] - next);
      for (; next < ends[i]; next++) {
        kept.add(new Hit(docs[next], scores[next], loaded.get(next)));
      }
      found[i] = found(best.offered(owners[i]), best.maxScore(owners[i]), kept);
    }
    return found;
  }
}
