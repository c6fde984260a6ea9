package io.gannet.shard.store;

import io.gannet.common.Account;
import io.gannet.shard.store.ShardStore.Checkpoint;
import io.gannet.shard.store.ShardStore.SegmentFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.index.SegmentReader;
import org.apache.lucene.index.StandardDirectoryReader;
import org.jspecify.annotations.Nullable;

/** A checkpoint with its reader. The reader's reference count decides how long it lives. */
final class OpenCheckpoint {
  private final Checkpoint checkpoint;
  private final SegmentFolder folder;
  private final DirectoryReader reader;
  private final IdFilters filters;
  private final int documents;
  private final int deletedDocuments;
  private final int segments;
  private final long bytes;
  private final Deque<IdLookup> idleLookups = new ArrayDeque<>();

  /**
   * Opens the reader, with one reference.
   *
   * @param donors open readers whose segments need not be opened again; later ones are preferred
   */
  OpenCheckpoint(
      Checkpoint checkpoint,
      SegmentFolder folder,
      SegmentInfos segments,
      Collection<DirectoryReader> donors,
      StoreContext context)
      throws IOException {
    this.checkpoint = checkpoint;
    this.folder = folder;
    filters = context.filters();
    Map<String, SegmentReader> shared = new HashMap<>();
    for (DirectoryReader donor : donors) {
      // A name means the same segment only within one folder.
      if (donor.directory().equals(folder)) {
        for (LeafReaderContext leaf : donor.leaves()) {
          var segment = (SegmentReader) leaf.reader();
          shared.put(segment.getSegmentName(), segment);
        }
      }
    }
    reader =
        StandardDirectoryReader.open(folder, segments, List.copyOf(shared.values()), null, null);
    context.segments().track(reader);
    documents = reader.numDocs();
    deletedDocuments = reader.numDeletedDocs();
    this.segments = segments.size();
    bytes = checkpoint.files().stream().mapToLong(SegmentFile::length).sum();
  }

  Checkpoint checkpoint() {
    return checkpoint;
  }

  SegmentFolder folder() {
    return folder;
  }

  DirectoryReader reader() {
    return reader;
  }

  int documents() {
    return documents;
  }

  int deletedDocuments() {
    return deletedDocuments;
  }

  int segments() {
    return segments;
  }

  long bytes() {
    return bytes;
  }

  /** Lends a lookup, which keeps the reader open. The caller has a reference meanwhile. */
  Loan borrow() throws IOException {
    IdLookup lookup;
    synchronized (idleLookups) {
      lookup = idleLookups.pollFirst();
    }
    if (lookup == null) {
      lookup = new IdLookup(reader, filters);
    }
    reader.incRef();
    return new Loan(lookup);
  }

  /** The use of a lookup by one thread. */
  final class Loan implements Closeable {
    private final IdLookup lookup;

    private Loan(IdLookup lookup) {
      this.lookup = lookup;
    }

    IdLookup lookup() {
      return lookup;
    }

    /** A document or null for each id. They are read in the index's order, which is quickest. */
    List<@Nullable StoredDocument> get(List<@Nullable String> ids, Account account)
        throws IOException {
      int[] docs = lookup.findAll(ids);
      long[] places = new long[docs.length];
      Arrays.setAll(places, i -> (long) docs[i] << Integer.SIZE | i);
      Arrays.sort(places);
      @Nullable StoredDocument[] found = new StoredDocument[docs.length];
      for (long place : places) {
        int doc = docs[(int) place];
        found[(int) place] = doc == IdLookup.ABSENT ? null : lookup.loader().load(doc, account);
      }
      return Arrays.<@Nullable StoredDocument>asList(found);
    }

    @Override
    public void close() throws IOException {
      synchronized (idleLookups) {
        idleLookups.addFirst(lookup);
      }
      reader.decRef();
    }
  }
}
