package io.gannet.shard.execution;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.util.NumericUtils;
import org.jspecify.annotations.Nullable;

/** The best hits of one segment that lie after the page's start and beat those found elsewhere. */
final class SegmentTop {
  /** Where callers put matches, in ascending order, before they {@link #offer} them. */
  final int[] docs = new int[BlockBounds.SIZE];

  final float[] scores = new float[BlockBounds.SIZE];

  private final List<SortKey> keys;
  private final LeafReaderContext leaf;
  private final KeyQueue queue;
  private final SortKey.Reader[] readers;
  private final long[] leadKeys = new long[BlockBounds.SIZE];
  private final long[] row;
  private final long[] afterKeys;
  private final int afterDoc;
  private final long afterLead;
  private long firstKey;
  private long lastKey = Long.MAX_VALUE;
  private boolean open;

  SegmentTop(
      ShardSort sort, LeafReaderContext leaf, int wanted, @Nullable After after, TopHits elsewhere)
      throws IOException {
    keys = sort.keys();
    this.leaf = leaf;
    queue = new KeyQueue(wanted, keys.size() + 1);
    readers = new SortKey.Reader[keys.size()];
    row = new long[keys.size() + 1];
    afterKeys = new long[after == null ? 0 : after.columns().size()];
    afterDoc = after == null ? -1 : after.doc();
    if (after != null) {
      translate(after.columns(), 0, afterKeys);
    }
    afterLead = after == null ? Long.MIN_VALUE : afterKeys[0];
    firstKey = afterLead;
    if (elsewhere.size() == wanted) {
      // Later keys are dear to look up, and matter only where the leading one has many ties.
      SortColumn lead = elsewhere.columns().getFirst();
      boolean ties =
          keys.size() == 1
              || wanted < 4
              || lead.compare(wanted - 4, lead, wanted - 1, keys.getFirst().spec()) == 0;
      translate(ties ? elsewhere.columns() : List.of(lead), wanted - 1, queue.worst());
      queue.worst()[keys.size()] = elsewhere.docs()[wanted - 1];
    }
  }

  private void translate(List<SortColumn> columns, int rank, long[] target) throws IOException {
    for (int i = 0; i < columns.size(); i++) {
      target[i] = keys.get(i).keyOf(leaf, columns.get(i), rank);
    }
  }

  /** Whether no document from {@code doc} on, with this leading key or a worse one, can get in. */
  boolean isBeyond(long leadKey, int doc) {
    long[] worst = queue.worst();
    return leadKey > lastKey()
        || (leadKey == worst[0] && keys.size() == 1 && leaf.docBase + doc > worst[1]);
  }

  /** Whether documents with these first two keys, or worse ones, lose on the second. */
  boolean losesTie(long leadKey, long secondKey) {
    return leadKey == queue.worst()[0] && secondKey > queue.worst()[1];
  }

  /** Whether the documents before {@code doc} with this key or a better one were on past pages. */
  boolean isBehind(long leadKey, int doc) {
    return leadKey < firstKey
        || (leadKey == afterLead && keys.size() == 1 && leaf.docBase + doc - 1 <= afterDoc);
  }

  /** Says that only leading keys in this range are still to be offered. */
  void keepBetween(long first, long last) {
    firstKey = Math.max(firstKey, first);
    lastKey = Math.min(lastKey, last);
  }

  /** The best leading key that is still of interest. */
  long firstKey() {
    return firstKey;
  }

  /** The worst leading key that is still of interest. */
  long lastKey() {
    return Math.min(lastKey, queue.worst()[0]);
  }

  private boolean hasBar() {
    return queue.worst()[keys.size()] != Long.MAX_VALUE;
  }

  /** Under a sort that leads with the best score. A tie may still win on a later key. */
  float lowestUsefulScore() {
    queue.trim();
    return hasBar() ? (float) NumericUtils.sortableLongToDouble(~queue.worst()[0]) : 0;
  }

  /** Ends a run of ascending documents: the next offer may start anywhere. */
  void endPass() {
    queue.trim();
    open = false;
  }

  void offer(int count) throws IOException {
    offer(count, Long.MAX_VALUE);
  }

  /** Leaves out documents whose leading key is beyond {@code passEnd}: a later pass has those. */
  void offer(int count, long passEnd) throws IOException {
    if (count == 0) {
      return;
    }
    if (!open) {
      for (int i = 0; i < readers.length; i++) {
        readers[i] = keys.get(i).open(leaf);
      }
      open = true;
    }
    readers[0].ignoreBeyond(queue.worst()[0]);
    readers[0].keys(docs, scores, count, leadKeys);
    long[] worst = queue.worst();
    for (int i = 0; i < count; i++) {
      if (leadKeys[i] <= worst[0] && leadKeys[i] >= firstKey && leadKeys[i] <= passEnd) {
        consider(i);
      }
    }
  }

  private void consider(int i) throws IOException {
    row[0] = leadKeys[i];
    for (int key = 1; key < readers.length; key++) {
      row[key] = readers[key].key(docs[i], scores[i]);
    }
    row[readers.length] = (long) leaf.docBase + docs[i];
    if (row[0] > afterLead || isAfterStart()) {
      queue.offer(row);
    }
  }

  private boolean isAfterStart() {
    int order = Arrays.compare(row, 0, afterKeys.length, afterKeys, 0, afterKeys.length);
    return order == 0 ? row[readers.length] > afterDoc : order > 0;
  }

  TopHits drain() throws IOException {
    if (queue.size() == 0) {
      return TopHits.EMPTY;
    }
    queue.sort();
    long[] docKeys = queue.column(keys.size());
    int[] hitDocs = new int[docKeys.length];
    float[] hitScores = new float[docKeys.length];
    Arrays.setAll(hitDocs, rank -> (int) docKeys[rank]);
    Arrays.fill(hitScores, Float.NaN);
    List<SortColumn> columns = new ArrayList<>(keys.size());
    for (int key = 0; key < keys.size(); key++) {
      SortColumn column = keys.get(key).lazyValues(leaf, queue.column(key));
      columns.add(column);
      for (int rank = 0; keys.get(key).spec().isScore() && rank < hitScores.length; rank++) {
        hitScores[rank] = (float) NumericUtils.sortableLongToDouble(column.numbers()[rank]);
      }
    }
    return new TopHits(hitDocs, hitScores, columns, List.of());
  }
}
