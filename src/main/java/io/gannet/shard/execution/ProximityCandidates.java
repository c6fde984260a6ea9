package io.gannet.shard.execution;

import io.gannet.query.Proximity;
import io.gannet.query.column.Occurrences;
import java.io.IOException;
import java.util.List;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.search.AbstractDocIdSetIterator;
import org.apache.lucene.search.ConjunctionUtils;
import org.apache.lucene.search.DocIdSetIterator;
import org.jspecify.annotations.Nullable;

/**
 * The documents that have all the terms of a {@link Proximity}. Terms that are read from the index
 * lead, being rare as a rule. If all are decoded, documents are taken 64 at a time, and those whose
 * terms are plainly too far apart are left out.
 */
final class ProximityCandidates extends AbstractDocIdSetIterator {
  /** A wider choice of distances rules out too few documents. */
  private static final int MOST_DISTANCES = 10;

  private final Proximity proximity;
  private final Occurrences[] decoded;
  private final @Nullable DocIdSetIterator lead;
  private final int maxDoc;
  private final long cost;
  private int word = -1;
  private long inWord;

  ProximityCandidates(
      Proximity proximity,
      List<Occurrences> decoded,
      List<PostingsEnum> others,
      int maxDoc,
      long cost) {
    this.proximity = proximity;
    this.decoded = decoded.toArray(Occurrences[]::new);
    lead =
        switch (others.size()) {
          case 0 -> null;
          case 1 -> others.getFirst();
          default -> ConjunctionUtils.intersectIterators(others);
        };
    this.maxDoc = maxDoc;
    this.cost = cost;
  }

  @Override
  public int nextDoc() throws IOException {
    return lead == null ? advance(doc + 1) : follow(lead, lead.nextDoc());
  }

  @Override
  public int advance(int target) throws IOException {
    if (lead != null) {
      return follow(lead, lead.advance(target));
    }
    for (doc = target; doc < maxDoc; doc = (doc | 63) + 1) {
      if (doc >> 6 != word) {
        word = doc >> 6;
        inWord = nearEnough(inAllDecoded(word) & (-1L << doc));
      }
      if (inWord >>> doc != 0) {
        doc += Long.numberOfTrailingZeros(inWord >>> doc);
        return doc;
      }
    }
    doc = NO_MORE_DOCS;
    return doc;
  }

  private int follow(DocIdSetIterator leader, int from) throws IOException {
    doc = from;
    while (doc != NO_MORE_DOCS && (inAllDecoded(doc >> 6) & (1L << doc)) == 0) {
      doc = leader.nextDoc();
    }
    return doc;
  }

  private long inAllDecoded(int index) {
    long docs = -1;
    for (Occurrences term : decoded) {
      docs &= term.docs(index);
    }
    return docs;
  }

  private long nearEnough(long docs) {
    for (int i = 0; i + 1 < decoded.length && docs != 0; i++) {
      long nearest = proximity.nearest(i);
      long furthest = proximity.furthest(i);
      if (furthest - nearest < MOST_DISTANCES) {
        docs = decoded[i].followedBy(decoded[i + 1], word, docs, (int) nearest, (int) furthest);
      }
    }
    return docs;
  }

  @Override
  public long cost() {
    return cost;
  }
}
