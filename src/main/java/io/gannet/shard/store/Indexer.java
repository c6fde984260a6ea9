package io.gannet.shard.store;

import io.gannet.common.Futures;
import io.gannet.common.MemoryBudget;
import io.gannet.shard.store.ShardStore.Checkpoint;
import io.gannet.shard.store.ShardStore.SegmentFile;
import io.gannet.shard.store.codec.Gannet1Codec;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexCommit;
import org.apache.lucene.index.IndexDeletionPolicy;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.SegmentCommitInfo;
import org.apache.lucene.index.SegmentReader;
import org.apache.lucene.index.StandardDirectoryReader;
import org.apache.lucene.search.Sort;
import org.apache.lucene.store.AlreadyClosedException;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IOFunction;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Lucene's writer for one term, opened at the first write. It never commits: what is durable is a
 * checkpoint, which may be committed only once every copy has its writes.
 */
final class Indexer implements Closeable {
  /** Replicas copy a smaller merge fast enough when its checkpoint comes. */
  private static final long PRECOPIED_BYTES = 8 << 20;

  /** A shard that has buffered this much again when its flush ends is being loaded. */
  private static final long LOADING_BYTES = 2 << 20;

  /** A smaller flush is not worth another thread. */
  private static final long BYTES_PER_HELPER = 4 << 20;

  private static final int MOST_HELPER_TRIES = 10;
  private static final long HELPER_PAUSE_NANOS = 500_000;

  private final IndexingBuffers buffers;
  private final MergeSlots mergeSlots;
  private final OpenSegments openSegments;
  private final IdFilters filters;
  private final MemoryBudget budget;

  /** Charged for the ids that the writer holds until its next whole flush. */
  private final AtomicLong deletedIdBytes = new AtomicLong();

  private final Executor background;

  private final SegmentFolder folder;
  private final @Nullable Checkpoint base;
  private final Consumer<List<SegmentFile>> precopy;
  private final Runnable merged;

  /** Asked for at the first write, since compiling the mapping would slow a node's start. */
  private final Supplier<@Nullable Sort> order;

  private final AtomicInteger applying = new AtomicInteger();

  /** The most batches at once since the last flush, which is how many segments are being built. */
  private final AtomicInteger mostApplying = new AtomicInteger();

  private volatile @Nullable IndexWriter writer;

  /** Since the last whole flush. */
  private final AtomicInteger batches = new AtomicInteger();

  /** Whether the last flush that had any batch had no more, as the next may not either. */
  private volatile boolean hadOneBatch = true;

  private volatile long writerBytes;
  private boolean closed;

  /** Takes over a hold on the files of {@code base} in {@code folder}. */
  Indexer(
      StoreContext context,
      SegmentFolder folder,
      @Nullable Checkpoint base,
      Supplier<@Nullable Sort> order,
      Consumer<List<SegmentFile>> precopy,
      Runnable merged) {
    buffers = context.buffers();
    mergeSlots = context.mergeSlots();
    openSegments = context.segments();
    filters = context.filters();
    budget = context.budget();
    background = context.background();
    this.folder = folder;
    this.base = base;
    this.order = order;
    this.precopy = precopy;
    this.merged = merged;
  }

  SegmentFolder folder() {
    return folder;
  }

  private CheckpointState baseState() throws IOException {
    return base == null ? CheckpointState.empty() : CheckpointState.decode(base.state(), folder);
  }

  private IndexWriter writer() throws IOException {
    IndexWriter open = writer;
    return open != null ? open : openWriter();
  }

  private synchronized IndexWriter openWriter() throws IOException {
    if (closed) {
      throw new AlreadyClosedException("the term is over");
    }
    IndexWriter open = writer;
    if (open == null) {
      var segments = baseState().segments();
      segments.files(false).forEach(folder::giveToWriter);
      segments.commit(folder);
      open = new IndexWriter(folder, config());
      writer = open;

      folder.release(base == null ? List.of() : base.files());
    }
    return open;
  }

  private IndexWriterConfig config() {
    var config = new IndexWriterConfig();
    config.setOpenMode(IndexWriterConfig.OpenMode.APPEND);
    config.setCodec(new Gannet1Codec());
    config.setCommitOnClose(false);
    config.setIndexDeletionPolicy(new KeepNoCommit());
    config.setRAMBufferSizeMB(IndexingBuffers.MOST_MEGABYTES_PER_WRITER);
    var policy = new SegmentPolicy(openSegments);
    config.setMergePolicy(new SettlingPolicy(new LoadingPolicy(policy, this::isLoading)));
    config.setMergeScheduler(new Merges(mergeSlots, merged));
    config.setMergedSegmentWarmer(this::precopy);
    // A refresh waits for no merge, and no write waits for a refresh.
    config.setMaxFullFlushMergeWaitMillis(0);
    config.setCheckPendingFlushUpdate(false);
    Sort sort = order.get();
    if (sort != null) {
      config.setIndexSort(sort);
    }
    return config;
  }

  /** Asked after a flush or a merge. The next flush asks again, so no merge is put off for good. */
  private boolean isLoading() {
    IndexWriter open = writer;
    return open != null && open.isOpen() && open.ramBytesUsed() >= LOADING_BYTES;
  }

  /**
   * Applies a batch. A reader sees the old or the new document of each id, never both or neither.
   *
   * @throws IllegalArgumentException if Lucene rejects a document, and then nothing has changed
   */
  void apply(IndexBatch batch) throws IOException {
    mostApplying.accumulateAndGet(applying.incrementAndGet(), Math::max);
    try {
      use(open -> apply(batch, open));
    } finally {
      applying.decrementAndGet();
    }
  }

  private long apply(IndexBatch batch, IndexWriter open) throws IOException {
    if (!batch.replacedIds().isEmpty()) {
      open.updateDocuments(charged(batch.replacedIds()), batch.columns());
    } else if (batch.hasDocuments()) {
      open.addBatch(batch.columns());
    }
    return batch.deletedIds().isEmpty() ? 0 : open.deleteDocuments(charged(batch.deletedIds()));
  }

  private DeletedIds charged(List<BytesRef> ids) {
    var query = new DeletedIds(ids, filters);
    budget.force(query.ramBytesUsed());
    deletedIdBytes.addAndGet(query.ramBytesUsed());
    return query;
  }

  /** Writes out a buffer if the node holds too much. Call it with no id locked. */
  void relieveMemory() throws IOException {
    if (writer != null) {
      use(
          open -> {
            if (writerBytes == 0) {
              chargeWriter(open);
            }
            buffers.relieve(open, batches.incrementAndGet() == 1 && hadOneBatch);
            return open;
          });
    }
  }

  /** A writer remembers every field that it has seen. */
  private synchronized void chargeWriter(IndexWriter open) {
    if (!closed) {
      long bytes = OpenSegments.bytesOf(open);
      openSegments.add(bytes - writerBytes);
      writerBytes = bytes;
    }
  }

  /** Writes out all that was applied, and opens a reader on it that the caller closes. */
  DirectoryReader flush() throws IOException {
    synchronized (this) {
      if (writer == null) {
        return StandardDirectoryReader.open(folder, baseState().segments(), List.of(), null, null);
      }
    }
    int flushed = batches.getAndSet(0);
    if (flushed > 0) {
      hadOneBatch = flushed == 1;
    }
    long applied = deletedIdBytes.getAndSet(0);
    try {
      return use(open -> buffers.flush(open, this::flushAll));
    } finally {
      budget.release(applied);
    }
  }

  /** Each writing thread has filled a segment, and Lucene would write them one after another. */
  private DirectoryReader flushAll(IndexWriter open) throws IOException {
    chargeWriter(open);
    long helpers = Math.min(mostApplying.getAndSet(0) - 1, open.ramBytesUsed() / BYTES_PER_HELPER);
    var wanted = new AtomicBoolean(true);
    for (int i = 0; i < helpers; i++) {
      Futures.call(background, () -> help(open, wanted));
    }
    try {
      DirectoryReader flushed = DirectoryReader.open(open, true, true);
      // That waited for the other threads' segments, but not for one that failed to close the
      // writer.
      if (open.getTragicException() != null) {
        IOUtils.closeWhileHandlingException(flushed);
        throw new AlreadyClosedException("a segment was not written");
      }
      return flushed;
    } finally {
      wanted.set(false);
    }
  }

  /** Lucene offers no segment while it waits for the batches under way, so this asks again. */
  private static boolean help(IndexWriter open, AtomicBoolean wanted) throws IOException {
    for (int tries = 0; tries < MOST_HELPER_TRIES && wanted.get(); tries++) {
      if (open.flushNextBuffer()) {
        return true;
      }
      LockSupport.parkNanos(HELPER_PAUSE_NANOS);
    }
    return false;
  }

  void forceMerge(int maxSegments, boolean onlyExpungeDeletes) throws IOException {
    if (isMergedWithoutWriter()) {
      return;
    }
    use(
        open -> {
          if (onlyExpungeDeletes) {
            open.forceMergeDeletes(true);
          } else if (maxSegments < 0) {
            open.maybeMerge();
          } else {
            open.forceMerge(maxSegments, true);
          }
          return open;
        });
  }

  /** A writer that was opened for nothing would hold its memory to the end of the term. */
  private synchronized boolean isMergedWithoutWriter() throws IOException {
    if (writer != null) {
      return false;
    }
    List<SegmentCommitInfo> segments = baseState().segments().asList();
    return segments.size() <= 1 && segments.stream().noneMatch(SegmentCommitInfo::hasDeletions);
  }

  private <T> T use(IOFunction<IndexWriter, T> action) throws IOException {
    IndexWriter open = writer();
    try {
      open.getConfig().setUseCompoundFile(SegmentPolicy.packs(open.ramBytesUsed()));
      return action.apply(open);
    } catch (IOException | RuntimeException e) {
      // What closed the writer says whether the disk is full or the copy damaged.
      Throwable cause = open.getTragicException();
      if (cause == null) {
        throw e;
      }
      throw cause instanceof IOException known ? known : new IOException(cause);
    } finally {
      buffers.update(open);
    }
  }

  private void precopy(LeafReader mergedSegment) throws IOException {
    SegmentCommitInfo segment = ((SegmentReader) mergedSegment).getSegmentInfo();
    if (segment.sizeInBytes() >= PRECOPIED_BYTES) {
      List<SegmentFile> files = folder.holdWritten(segment.info.files());
      try {
        precopy.accept(files);
      } finally {
        folder.release(files);
      }
    }
  }

  @Override
  public synchronized void close() throws IOException {
    IndexWriter open = closed ? null : writer;
    closed = true;
    if (open != null) {
      try {
        open.rollback();
      } finally {
        openSegments.add(-writerBytes);
        budget.release(deletedIdBytes.getAndSet(0));
        buffers.update(open);
      }
    }
  }

  /** Drops the commit that the writer is opened on, or it would keep merged segments on disk. */
  private static final class KeepNoCommit extends IndexDeletionPolicy {
    @Override
    public void onInit(List<? extends IndexCommit> commits) {
      commits.forEach(IndexCommit::delete);
    }

    @Override
    public void onCommit(List<? extends IndexCommit> commits) {
      onInit(commits);
    }
  }
}
