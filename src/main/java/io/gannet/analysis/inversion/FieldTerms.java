package io.gannet.analysis.inversion;

import io.gannet.analysis.TokenReplay;
import java.util.Arrays;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * One field of a segment that is being built: its terms, and each document's sequence of them. A
 * field takes either whole values or text, and its documents in order.
 */
public final class FieldTerms {
  /**
   * With fewer terms than this the table is in the processor's cache, and says little of the field.
   */
  private static final int FEWEST_TO_JUDGE = 4096;

  /**
   * Null once most terms prove to be new: the sort finds the few repeats for less than hashing
   * would.
   */
  private @Nullable TermTable table;

  private final TermList terms;
  private int lookups;
  private @Nullable SortedTerms sorted;
  private boolean isText;

  /** Within the last document, the position of its last token, and that plus the gap after it. */
  private long lastPosition;

  private long position;

  /**
   * Terms by number, and once they are sorted by ordinal. Each stands one position after the last,
   * unless the complement of another distance comes before it.
   */
  int[] tokens = new int[4];

  int tokenCount;

  /** The documents that have the field. */
  int[] docs = new int[4];

  int docCount;
  private int[] firstTokens = new int[4];

  FieldTerms() {
    table = new TermTable();
    terms = table.terms;
  }

  /** Adds a whole value. */
  public void addTerm(int doc, byte[] bytes, int offset, int length) {
    if (length > IndexWriter.MAX_TERM_LENGTH) {
      throw new IllegalArgumentException("a value of " + length + " bytes is too long for a term");
    }
    enter(doc);
    append(number(bytes, offset, length));
  }

  /** Adds the tokens of one value. */
  public void addText(int doc, TokenReplay text) {
    enter(doc);
    isText = true;
    BytesRef term = text.term();
    while (text.incrementToken()) {
      position += text.increment();
      // What is wrong must be found now: at flush it would close the writer.
      if (position > IndexWriter.MAX_POSITION) {
        throw new IllegalArgumentException(
            "position " + position + " is too large: lower the field's position_increment_gap");
      } else if (position != lastPosition + 1) {
        append(~(int) (position - lastPosition));
      }
      lastPosition = position;
      append(number(term.bytes, term.offset, term.length));
    }
    text.end();
    position += text.increment();
  }

  private int number(byte[] bytes, int offset, int length) {
    if (table == null) {
      return terms.add(bytes, offset, length);
    }
    int number = table.add(bytes, offset, length);
    if (++lookups < 2L * number && number >= FEWEST_TO_JUDGE) {
      table = null;
    }
    return number;
  }

  private void enter(int doc) {
    if (docCount > 0 && docs[docCount - 1] == doc) {
      return;
    } else if (docCount == docs.length) {
      docs = Arrays.copyOf(docs, docCount * 2);
      firstTokens = Arrays.copyOf(firstTokens, docCount * 2);
    }
    docs[docCount] = doc;
    firstTokens[docCount++] = tokenCount;
    position = -1;
    lastPosition = -1;
  }

  private void append(int token) {
    if (tokenCount == tokens.length) {
      tokens = Arrays.copyOf(tokens, Math.multiplyExact(tokenCount, 2));
    }
    tokens[tokenCount++] = token;
  }

  /** Where the tokens of the field's nth document start, and those of the one before end. */
  int start(int nth) {
    return nth < docCount ? firstTokens[nth] : tokenCount;
  }

  /** A token stacked on another, as a synonym is, does not lengthen a document. */
  int length(int nth) {
    int length = 0;
    for (int i = start(nth), end = start(nth + 1); i < end; i++) {
      length += tokens[i] >= 0 ? 1 : tokens[i] == ~0 ? -1 : 0;
    }
    return length;
  }

  /** Ends all adding. Whole values are left in order within a document, and each only once. */
  SortedTerms sort() {
    if (sorted == null) {
      sorted = terms.sort();
      toOrdinals(sorted.ordinals);
      if (!isText && tokenCount > docCount) {
        toSets();
      }
    }
    return sorted;
  }

  private void toOrdinals(int[] ordinals) {
    for (int i = 0; i < tokenCount; i++) {
      if (tokens[i] >= 0) {
        tokens[i] = ordinals[tokens[i]];
      }
    }
  }

  private void toSets() {
    int kept = 0;
    for (int nth = 0; nth < docCount; nth++) {
      int from = start(nth);
      int to = start(nth + 1);
      Arrays.sort(tokens, from, to);
      firstTokens[nth] = kept;
      for (int i = from; i < to; i++) {
        if (i == from || tokens[i] != tokens[kept - 1]) {
          tokens[kept++] = tokens[i];
        }
      }
    }
    tokenCount = kept;
  }

  /** Tokens count twice, since a flush needs eight bytes for each, and two keys for each term. */
  long ramBytesUsed() {
    long ofTerms =
        table == null
            ? terms.ramBytesUsed() + 2L * Long.BYTES * terms.size()
            : table.ramBytesUsed();
    return ofTerms + (2L * docs.length + tokens.length + tokenCount) * Integer.BYTES;
  }
}
