package io.gannet.shard.execution;

import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.BitSetIterator;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Visits the blocks of a segment best first, and leaves out those that cannot improve the hits.
 * Blocks are taken in batches, each eight times the last and read in document order.
 *
 * @param tieBounds those of the second key, which then give the order; for a first key on whose
 *     best value many blocks tie
 */
record BlockWalk(
    ShardSearcher shard,
    LeafReaderContext leaf,
    BlockBounds bounds,
    @Nullable BlockBounds tieBounds,
    SegmentTop top) {
  void run(Scorers scorers, int wanted) throws IOException {
    int[] order = (tieBounds == null ? bounds : tieBounds).order;
    int blocks = order.length;
    FixedBitSet batch = new FixedBitSet(blocks);
    long limit = 1 + ValueWalk.withMargin(wanted) * blocks / scorers.matches();
    for (int next = 0; next < blocks && !shard.outOfTime(); limit *= 8) {
      int size = 0;
      for (; next < blocks && size < limit; next++) {
        int block = order[next];
        if (isBeyond(block)) {
          next = tieBounds == null ? blocks : next;
        } else if (!top.isBehind(bounds.worst[block], end(block))) {
          batch.set(block);
          size++;
        }
      }
      if (size > 0) {
        read(new BitSetIterator(batch, size), scorers.open((long) size << BlockBounds.SHIFT));
        batch.clear();
      }
    }
  }

  private void read(DocIdSetIterator batch, Matching matching) throws IOException {
    float[] scores = shard.sort().needsScores() ? top.scores : null;
    while (batch.nextDoc() != DocIdSetIterator.NO_MORE_DOCS && !shard.timedOut()) {
      int block = batch.docID();
      int start = block << BlockBounds.SHIFT;
      if (!isBeyond(block)) {
        top.offer(matching.read(start, end(block), top.docs, scores));
      }
    }
    top.endPass();
  }

  private boolean isBeyond(int block) {
    return top.isBeyond(bounds.best[block], block << BlockBounds.SHIFT)
        || (tieBounds != null && top.losesTie(bounds.best[block], tieBounds.best[block]));
  }

  private int end(int block) {
    return Math.min(leaf.reader().maxDoc(), (block + 1) << BlockBounds.SHIFT);
  }
}
