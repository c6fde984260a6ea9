package io.gannet.query.column;

import io.gannet.mapping.FieldType;
import io.gannet.mapping.KeywordType;
import io.gannet.mapping.TextType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IntsRefBuilder;

/**
 * The terms of a field in one segment, as a tree of code points. Finding those a few edits from a
 * word takes a few bit operations for each node, and no automaton has to be built first.
 */
public final class TermTrie {
  /** The states of a walk are the bits of a long, one more than the word has characters. */
  private static final int LONGEST_WORD = 60;

  private static final int MOST_EDITS = 2;

  /** Building more would hold up the search that does it. */
  private static final int MOST_TERMS = 1 << 19;

  private static final int MOST_NODES_A_TERM = 10;
  private static final long NODE_BYTES = 12;

  /** The nodes at each depth, so that the children of a node lie side by side. */
  private final Level[] levels = new Level[LONGEST_WORD + MOST_EDITS + 2];

  /** A term near a word. Its similarity is that of Lucene's fuzzy queries. */
  public record Spelling(BytesRef term, float similarity, int docFreq) {}

  private static final class Level {
    int size;
    int[] labels = new int[1];
    int[] firstChildren = new int[1];

    /** Zero where no term ends. */
    int[] docFreqs = new int[1];

    void add(int label, int firstChild) {
      if (size == labels.length) {
        resize(2 * size);
      }
      labels[size] = label;
      firstChildren[size++] = firstChild;
    }

    void resize(int length) {
      labels = Arrays.copyOf(labels, length);
      firstChildren = Arrays.copyOf(firstChildren, length);
      docFreqs = Arrays.copyOf(docFreqs, length);
    }
  }

  TermTrie(Terms terms) throws IOException {
    Arrays.setAll(levels, _ -> new Level());
    levels[0].add(0, 0);
    IntsRefBuilder last = new IntsRefBuilder();
    IntsRefBuilder term = new IntsRefBuilder();
    TermsEnum each = terms.iterator();
    long room = mostNodes(terms);
    while (each.next() != null) {
      term.copyUTF8Bytes(each.term());
      int length = term.length();
      if (length <= LONGEST_WORD + MOST_EDITS) {
        int shared = Arrays.mismatch(last.ints(), 0, last.length(), term.ints(), 0, length);
        room -= length - shared;
        if (room < 0) {
          Arrays.setAll(levels, _ -> new Level());
          return;
        }
        for (int i = Math.max(0, shared); i < length; i++) {
          levels[i + 1].add(term.intAt(i), levels[i + 2].size);
        }
        levels[length].docFreqs[levels[length].size - 1] = each.docFreq();
        last.copyInts(term.get());
      }
    }
    for (int depth = 0; depth + 1 < levels.length; depth++) {
      Level level = levels[depth];
      level.resize(level.size + 1);
      level.firstChildren[level.size] = levels[depth + 1].size;
    }
  }

  /** Whether the field's terms are text, and the word is short enough to look for. */
  public static boolean suits(FieldType field, String word) {
    return (field instanceof TextType || field instanceof KeywordType)
        && !word.isEmpty()
        && word.length() <= LONGEST_WORD;
  }

  static boolean suits(Terms terms) throws IOException {
    return terms.size() >= 0 && terms.size() <= MOST_TERMS;
  }

  /** While building, when arrays may be half empty. */
  static long mostBytes(Terms terms) throws IOException {
    return 8192 + 2 * NODE_BYTES * mostNodes(terms);
  }

  private static long mostNodes(Terms terms) throws IOException {
    return 1024 + MOST_NODES_A_TERM * terms.size();
  }

  /** Whether the terms proved too long and unlike each other, as hashes are. */
  boolean isAbandoned() {
    return levels[0].size == 0;
  }

  long bytes() {
    return Arrays.stream(levels).mapToLong(level -> 96 + NODE_BYTES * level.size).sum();
  }

  /** The terms within one or two edits of a word that share its first characters, in order. */
  public List<Spelling> near(String word, int edits, int prefixLength, boolean transpositions) {
    Walk walk = new Walk(word.codePoints().toArray(), edits, prefixLength, transpositions);
    walk.enter(0, 0, 1, 0, 0, 0, 0);
    return walk.found;
  }

  /** Bit {@code i} of a state says that the path so far spells the word's first {@code i}. */
  private final class Walk {
    final List<Spelling> found = new ArrayList<>();
    private final int[] word;
    private final int edits;
    private final int prefix;
    private final long swaps;
    private final long inWord;
    private final long[] asciiPlaces = new long[128];
    private final int[] path = new int[levels.length];

    Walk(int[] word, int edits, int prefixLength, boolean transpositions) {
      this.word = word;
      this.edits = edits;
      prefix = Math.min(prefixLength, word.length);
      swaps = transpositions ? -1 : 0;
      inWord = (2L << word.length) - 1;
      Arrays.setAll(asciiPlaces, this::places);
    }

    /** The states that a character leads to without an edit. */
    private long places(int character) {
      long places = 0;
      for (int i = 0; i < word.length; i++) {
        places |= word[i] == character ? 2L << i : 0;
      }
      return places;
    }

    /** Takes the states within 0, 1 and 2 edits, and those that a swap would reach with 1 and 2. */
    void enter(int depth, int node, long exact, long one, long two, long swapOne, long swapTwo) {
      if (depth == prefix) {
        one = exact | exact << 1;
        two = one | one << 1;
      }
      long whole = 1L << word.length;
      int docFreq = levels[depth].docFreqs[node];
      if (((edits == 1 ? one : two) & whole) != 0 && docFreq > 0) {
        add(depth, (exact & whole) != 0 ? 0 : (one & whole) != 0 ? 1 : 2, docFreq);
      }
      int[] labels = levels[depth + 1].labels;
      int[] children = levels[depth].firstChildren;
      for (int child = children[node], end = children[node + 1]; child < end; child++) {
        int label = labels[child];
        long places = label < asciiPlaces.length ? asciiPlaces[label] : places(label);
        long nextExact = (exact << 1) & places;
        path[depth] = label;
        if (depth < prefix) {
          if (nextExact != 0) {
            enter(depth + 1, child, nextExact, 0, 0, 0, 0);
          }
          continue;
        }
        long nextOne = step(one, swapOne, exact, nextExact, places);
        long nextTwo = step(two, swapTwo, one, nextOne, places);
        if (((edits == 1 ? nextOne : nextTwo) & inWord) != 0) {
          long swapped = places & swaps;
          enter(
              depth + 1,
              child,
              nextExact,
              nextOne,
              nextTwo,
              (exact << 2) & swapped,
              (one << 2) & swapped);
        }
      }
    }

    /** By a match, the end of a swap, or with one more edit: insertion, change and deletion. */
    private static long step(long same, long swap, long fewer, long nextFewer, long places) {
      return ((same << 1) & places) | (swap & (places << 1)) | fewer | fewer << 1 | nextFewer << 1;
    }

    private void add(int length, int distance, int docFreq) {
      float similarity = distance == 0 ? 1 : 1 - distance / (float) Math.min(length, word.length);
      found.add(new Spelling(new BytesRef(new String(path, 0, length)), similarity, docFreq));
    }
  }
}
