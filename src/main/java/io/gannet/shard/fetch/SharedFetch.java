package io.gannet.shard.fetch;

import io.gannet.common.GannetException;
import io.gannet.shard.execution.ShardSearcher;
import io.gannet.shard.execution.SpareCores;
import io.gannet.shard.execution.TopHits;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Fetches a large page in parts, which an idle core shares with the search's own thread. */
public final class SharedFetch {
  private static final int PART_HITS = 50;
  private static final int FEWEST_PARTS = 6;

  private final TopHits hits;
  private final int[] ranks;
  private final BytesRef[] rendered;
  private final int parts;
  private final AtomicInteger nextPart = new AtomicInteger();
  private final Semaphore endedParts = new Semaphore(0);
  private volatile @Nullable GannetException failure;

  private SharedFetch(TopHits hits) {
    this.hits = hits;
    ranks = hits.ranksByDoc();
    rendered = new BytesRef[ranks.length];
    parts = Math.ceilDiv(ranks.length, PART_HITS);
  }

  /** As {@link FetchPhase#run}. */
  public static List<BytesRef> run(
      ShardSearcher shard, FetchSpec spec, TopHits hits, SpareCores cores) throws IOException {
    if (hits.size() < FEWEST_PARTS * PART_HITS || !cores.hasIdleCore()) {
      return FetchPhase.run(shard, spec, hits);
    }
    FetchPhase own = new FetchPhase(shard, spec, shard.sort());
    // Sub-phases and nested objects use parts of the searcher that are for one thread.
    if (own.hasSteps() || shard.mapping().hasNested()) {
      return own.render(hits);
    }
    FetchPhase lent = new FetchPhase(shard, spec, shard.sort());
    SharedFetch fetch = new SharedFetch(hits);
    cores.lend(() -> fetch.work(lent));
    fetch.work(own);
    return fetch.finish();
  }

  /** A helper that starts late finds no part, and so never touches a reader that may be closed. */
  private void work(FetchPhase phase) {
    for (int part; (part = nextPart.getAndIncrement()) < parts; endedParts.release()) {
      try {
        if (failure == null) {
          int from = part * PART_HITS;
          phase.render(hits, ranks, from, Math.min(from + PART_HITS, ranks.length), rendered);
        }
      } catch (Throwable cause) {
        failure = GannetException.of(cause);
      }
    }
  }

  private List<BytesRef> finish() {
    endedParts.acquireUninterruptibly(parts);
    GannetException failed = failure;
    if (failed != null) {
      throw failed;
    }
    return Arrays.asList(rendered);
  }
}
