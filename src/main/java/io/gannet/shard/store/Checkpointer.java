package io.gannet.shard.store;

import io.gannet.shard.store.ShardStore.Checkpoint;
import io.gannet.shard.store.ShardStore.Receipt;
import io.gannet.shard.store.ShardStore.SegmentFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.index.StandardDirectoryReader;
import org.jspecify.annotations.Nullable;

/** Makes the checkpoints of one term, without stopping its writes. */
final class Checkpointer implements Closeable {
  private final StoreContext context;
  private final long term;
  private final Journal journal;
  private final Indexer indexer;
  private final IdLocks locks;
  private final Tombstones tombstones;

  /** Each with a reference to its reader and a hold on its files. */
  private final Map<CheckpointId, OpenCheckpoint> unreleased = new HashMap<>();

  /** With a reference to its reader, whose segments the next one shares. */
  private @Nullable OpenCheckpoint previous;

  private Set<String> previousFiles = Set.of();

  Checkpointer(
      StoreContext context,
      long term,
      Journal journal,
      Indexer indexer,
      IdLocks locks,
      Tombstones tombstones) {
    this.context = context;
    this.term = term;
    this.journal = journal;
    this.indexer = indexer;
    this.locks = locks;
    this.tombstones = tombstones;
  }

  /** See {@link ShardStore#checkpoint}. */
  @Nullable Checkpoint next(boolean visible, Supplier<List<Receipt>> receipts, long gcDeletesMillis)
      throws IOException {
    Journal.Cut cut = journal.cut();
    List<Receipt> kept = receipts.get();
    try (DirectoryReader flushed = indexer.flush()) {
      SegmentInfos segments = ((StandardDirectoryReader) flushed).getSegmentInfos();
      Set<String> names = Set.copyOf(segments.files(false));
      if (previous != null
          && previous.checkpoint().covered().equals(cut.covered())
          && names.equals(previousFiles)
          && (previous.checkpoint().visible() || !visible)) {
        return null;
      }
      // The flush may have caught batches that are indexed but not yet logged.
      locks.awaitCurrent();
      journal.checkWhole();
      long highest = journal.lastRecord();

      var id =
          new CheckpointId(term, previous == null ? 1 : previous.checkpoint().id().number() + 1);
      long expired = context.clock().epochMillis() - gcDeletesMillis;
      List<SegmentFile> files = new ArrayList<>(tombstones.advance(cut.deletes(), id, expired));
      indexer.folder().hold(files);
      files.addAll(indexer.folder().holdWritten(names));
      var state = new CheckpointState(journal.nextSeqNo(), segments);
      var checkpoint =
          new Checkpoint(id, visible, cut.covered(), highest, files, state.encode(), kept);
      open(checkpoint, segments, flushed);
      previousFiles = names;
      return checkpoint;
    }
  }

  /**
   * Opens the checkpoint from its files as a replica would, so that every copy sees the same, and a
   * long search does not keep the writer from deleting files.
   */
  private void open(Checkpoint checkpoint, SegmentInfos segments, DirectoryReader flushed)
      throws IOException {
    OpenCheckpoint before = previous;
    List<DirectoryReader> donors =
        before == null ? List.of(flushed) : List.of(flushed, before.reader());
    var opened = new OpenCheckpoint(checkpoint, indexer.folder(), segments, donors, context);
    opened.reader().incRef();
    synchronized (this) {
      unreleased.put(checkpoint.id(), opened);
    }
    previous = opened;
    if (before != null) {
      before.reader().decRef();
    }
  }

  /** An unreleased checkpoint, with a reference to its reader for the caller. */
  synchronized @Nullable OpenCheckpoint acquire(CheckpointId id) {
    OpenCheckpoint found = unreleased.get(id);
    if (found != null) {
      found.reader().incRef();
    }
    return found;
  }

  void release(CheckpointId id) throws IOException {
    OpenCheckpoint released;
    synchronized (this) {
      released = unreleased.remove(id);
    }
    if (released != null) {
      released.reader().decRef();
      released.folder().release(released.checkpoint().files());
    }
  }

  @Override
  public void close() throws IOException {
    List<CheckpointId> ids;
    synchronized (this) {
      ids = List.copyOf(unreleased.keySet());
    }
    if (previous != null) {
      previous.reader().decRef();
      previous = null;
    }
    for (CheckpointId id : ids) {
      release(id);
    }
  }
}
