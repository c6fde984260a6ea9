package io.gannet.shard.store.codec;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.index.DocIDMerger;
import org.apache.lucene.index.MergeState;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.Bits;
import org.jspecify.annotations.Nullable;

/**
 * Merges sources. A large share of the result that has no deletions keeps its blocks and its
 * dictionary, which costs only a copy. All else is compressed again under one new dictionary drawn
 * from live documents, so no text of a deleted document survives a merge.
 */
final class SourceMerger {
  private static final long SMALLEST_KEPT_BYTES = 256 << 10;

  /** Each kept dictionary takes about 100 kB of memory in a reader, so their number is bounded. */
  private static final int MOST_KEPT_DICTIONARIES = 32;

  private static final int SAMPLED_DOCS = 1024;
  private static final int NOT_KEPT = -1;

  /** One run of an input, with its dictionary's new number if it is kept. */
  private record Part(SourceReader reader, @Nullable Bits live, Run run, int keptAs) {
    boolean isLive(int doc) {
      return live == null || live.get(doc);
    }
  }

  /** Walks one input of a sorted index. */
  private static final class Cursor extends DocIDMerger.Sub {
    final SourceReader reader;
    final int maxDoc;
    int doc = -1;

    Cursor(SourceReader reader, MergeState.DocMap places, int maxDoc) {
      super(places);
      this.reader = reader;
      this.maxDoc = maxDoc;
    }

    @Override
    public int nextDoc() {
      return ++doc == maxDoc ? DocIdSetIterator.NO_MORE_DOCS : doc;
    }
  }

  private final MergeState state;
  private final BlockWriter out;
  private final Statistics statistics;

  SourceMerger(MergeState state, BlockWriter out, Statistics statistics) {
    this.statistics = statistics;
    this.state = state;
    this.out = out;
  }

  int merge() throws IOException {
    List<Part> parts = parts();
    out.follow(planFor(parts.stream().filter(part -> part.keptAs == NOT_KEPT).toList()));
    int docs = state.needsIndexSort ? interleave() : concatenate(parts);
    out.finish(docs);
    return docs;
  }

  private int interleave() throws IOException {
    List<Cursor> cursors = new ArrayList<>();
    for (int i = 0; i < state.maxDocs.length; i++) {
      cursors.add(new Cursor(input(i), state.docMaps[i], state.maxDocs[i]));
    }
    DocIDMerger<Cursor> merger = DocIDMerger.of(cursors, true);
    int docs = 0;
    for (Cursor next; (next = merger.next()) != null; docs++) {
      out.add(next.reader.read(next.doc));
    }
    return docs;
  }

  private int concatenate(List<Part> parts) throws IOException {
    int docs = 0;
    for (Part part : parts) {
      Run run = part.run;
      if (part.keptAs != NOT_KEPT) {
        out.copy(part.reader.file(), run, part.keptAs);
        docs += run.docs();
        continue;
      }
      for (int doc = run.firstDoc(); doc < run.firstDoc() + run.docs(); doc++) {
        if (part.isLive(doc)) {
          out.add(part.reader.read(doc));
          docs++;
        }
      }
    }
    return docs;
  }

  private List<Part> parts() throws IOException {
    long total = 0;
    for (int i = 0; i < state.maxDocs.length; i++) {
      input(i).checkIntegrity();
      total += input(i).file().length();
    }
    long smallestKept = Math.max(SMALLEST_KEPT_BYTES, total / MOST_KEPT_DICTIONARIES);
    List<Part> parts = new ArrayList<>();
    for (int i = 0; i < state.maxDocs.length; i++) {
      SourceFile file = input(i).file();
      int[] keptAs = new int[file.dictionaries()];
      for (int d = 0; d < keptAs.length; d++) {
        boolean keep =
            !state.needsIndexSort
                && state.liveDocs[i] == null
                && file.bytesUnder(d) >= smallestKept;
        keptAs[d] = keep ? out.addDictionary(file.dictionaryContent(d)) : NOT_KEPT;
      }
      for (Run run : file.runs()) {
        int kept = run.dictionary() == Run.UNCOMPRESSED ? NOT_KEPT : keptAs[run.dictionary()];
        parts.add(new Part(input(i), state.liveDocs[i], run, kept));
      }
    }
    return parts;
  }

  private SourceReader input(int index) {
    return (SourceReader) state.storedFieldsReaders[index];
  }

  private Sample.Plan planFor(List<Part> parts) throws IOException {
    int liveDocs = 0;
    for (Part part : parts) {
      for (int i = 0; i < part.run.docs(); i++) {
        liveDocs += part.isLive(part.run.firstDoc() + i) ? 1 : 0;
      }
    }
    var sample = new Sample(statistics);
    int step = Math.max(1, liveDocs / SAMPLED_DOCS);
    int seen = 0;
    for (Part part : parts) {
      for (int i = 0; i < part.run.docs(); i++) {
        int doc = part.run.firstDoc() + i;
        if (part.isLive(doc) && seen++ % step == 0) {
          sample.add(part.reader.read(doc));
        }
      }
    }
    return sample.plan(liveDocs);
  }
}
