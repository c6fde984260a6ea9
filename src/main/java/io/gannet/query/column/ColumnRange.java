package io.gannet.query.column;

import io.gannet.mapping.Bounds;
import io.gannet.mapping.FieldType;
import java.io.IOException;
import org.apache.lucene.index.DocValuesSkipper;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.search.AbstractDocIdSetIterator;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.TwoPhaseIterator;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/** The documents of a segment with a number in a range, read from decoded pages 64 at a time. */
public final class ColumnRange extends AbstractDocIdSetIterator {
  /**
   * Where another clause leads with fewer than one document in this many, each is checked alone.
   */
  private static final int SPARSE = 32;

  /** Reading fewer than one document in this many is no reason to decode. */
  private static final int TOO_SPARSE_TO_DECODE = 512;

  private static final int IN_PAGE = Column.PAGE_SIZE - 1;

  /** Null where the skip index shows that a page has no match. */
  private final @Nullable Column[] pages;

  private final long min;
  private final long max;
  private final int maxDoc;
  private final long cost;

  /** If not, every document of a zone that may hold a match is given. */
  private final boolean exact;

  private int word = -1;
  private long bits;
  private int runEnd;

  private ColumnRange(
      @Nullable Column[] pages, Bounds bounds, int maxDoc, long cost, boolean exact) {
    this.pages = pages;
    min = bounds.min();
    max = bounds.max();
    this.maxDoc = maxDoc;
    this.cost = cost;
    this.exact = exact;
  }

  /** Null unless every page that may hold a match is decoded. */
  public static @Nullable DocIdSetIterator of(
      ColumnCache cache, LeafReader segment, FieldType field, Bounds bounds, long cost, long lead)
      throws IOException {
    int maxDoc = segment.maxDoc();
    DocValuesSkipper skipper = segment.getDocValuesSkipper(field.name());
    if (skipper == null) {
      return null;
    }
    @Nullable Column[] pages = new @Nullable Column[((maxDoc - 1) >> Column.PAGE_SHIFT) + 1];
    boolean complete = true;
    for (int page = 0; page < pages.length; page++) {
      pages[page] = cache.ifDecoded(segment, field, page);
      if (pages[page] == null && mayMatch(skipper, bounds, page)) {
        if (lead < maxDoc / TOO_SPARSE_TO_DECODE) {
          return null;
        }
        pages[page] = cache.ifWantedAgain(segment, field, page);
        complete &= pages[page] != null;
      }
    }
    if (!complete) {
      return null;
    }
    ColumnRange range = new ColumnRange(pages, bounds, maxDoc, cost, lead >= maxDoc / SPARSE);
    return range.exact ? range : TwoPhaseIterator.asDocIdSetIterator(range.checked());
  }

  private static boolean mayMatch(DocValuesSkipper skipper, Bounds bounds, int page)
      throws IOException {
    if (skipper.maxDocID(0) < page << Column.PAGE_SHIFT) {
      skipper.advance(page << Column.PAGE_SHIFT);
    }
    skipper.advance(bounds.min(), bounds.max());
    return skipper.minDocID(0) >> Column.PAGE_SHIFT <= page;
  }

  private TwoPhaseIterator checked() {
    return new TwoPhaseIterator(this) {
      @Override
      public boolean matches() {
        Column page = pages[doc >> Column.PAGE_SHIFT];
        return page != null
            && (isFull(page, (doc & IN_PAGE) >> Column.ZONE_SHIFT)
                || page.hasBetween(doc & IN_PAGE, min, max));
      }

      @Override
      public float matchCost() {
        return 2;
      }
    };
  }

  /** A bit for this document and for each of the rest of its 64. */
  private long from(int first) {
    if (first >> 6 != word) {
      word = first >> 6;
      int start = word << 6;
      int count = Math.min(64, maxDoc - start);
      Column page = pages[start >> Column.PAGE_SHIFT];
      int zone = (start & IN_PAGE) >> Column.ZONE_SHIFT;
      if (page == null || page.zoneMax(zone) < min || page.zoneMin(zone) > max) {
        bits = 0;
      } else if (!exact || isFull(page, zone)) {
        bits = -1L >>> -count;
      } else {
        bits = page.between(start & IN_PAGE, count, min, max);
      }
    }
    return bits >>> first;
  }

  private boolean isFull(Column page, int zone) {
    return page.isDense() && page.zoneMin(zone) >= min && page.zoneMax(zone) <= max;
  }

  @Override
  public int nextDoc() {
    return advance(doc + 1);
  }

  @Override
  public int advance(int target) {
    for (doc = target; doc < maxDoc; ) {
      long ahead = from(doc);
      if (ahead != 0) {
        doc += Long.numberOfTrailingZeros(ahead);
        return doc;
      }
      Column page = pages[doc >> Column.PAGE_SHIFT];
      doc = 1 + (doc | (page == null || page.max() < min || page.min() > max ? IN_PAGE : 63));
    }
    doc = NO_MORE_DOCS;
    return doc;
  }

  @Override
  public void intoBitSet(int upTo, FixedBitSet target, int offset) {
    long[] words = target.getBits();
    int end = Math.min(upTo, maxDoc);
    for (int first = doc; first < end; first = (first | 63) + 1) {
      long ahead = from(first) & (-1L >>> -Math.min(64, end - first));
      int at = first - offset;
      if (ahead != 0) {
        words[at >> 6] |= ahead << at;
        long spilt = ahead >>> 1 >>> ~at;
        if (spilt != 0) {
          words[(at >> 6) + 1] |= spilt;
        }
      }
    }
    if (doc < upTo) {
      advance(end);
    }
  }

  @Override
  public int docIDRunEnd() {
    runEnd = Math.max(runEnd, doc);
    while (exact && runEnd < maxDoc) {
      Column page = pages[runEnd >> Column.PAGE_SHIFT];
      if (page == null || !isFull(page, (runEnd & IN_PAGE) >> Column.ZONE_SHIFT)) {
        break;
      }
      runEnd = 1 + (runEnd | ((1 << Column.ZONE_SHIFT) - 1));
    }
    return Math.clamp(runEnd, doc + 1, maxDoc);
  }

  @Override
  public long cost() {
    return cost;
  }
}
