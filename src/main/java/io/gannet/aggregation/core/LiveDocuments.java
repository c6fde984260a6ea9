package io.gannet.aggregation.core;

import org.apache.lucene.index.LeafReader;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/** Lists the live or the deleted documents of a segment, a block at a time. */
final class LiveDocuments {
  private final @Nullable Bits live;
  private final FixedBitSet window = new FixedBitSet(Block.ROWS);

  LiveDocuments(LeafReader segment) {
    live = segment.getLiveDocs();
  }

  /**
   * Lists those of a page's documents {@code [from, to)}, at most a block of them, that are live
   * or, with {@code wanted} false, deleted. Returns how many they are.
   */
  int list(int firstDoc, int from, int to, boolean wanted, int[] out) {
    window.clear();
    window.set(0, to - from);
    if (live != null) {
      live.applyMask(window, firstDoc + from);
    }
    if (!wanted) {
      window.flip(0, to - from);
    }
    return window.intoArray(0, to - from, from, out);
  }
}
