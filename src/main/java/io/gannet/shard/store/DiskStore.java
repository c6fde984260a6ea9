package io.gannet.shard.store;

import io.gannet.cluster.state.IndexMetadata;
import io.gannet.common.Account;
import io.gannet.common.Futures;
import io.gannet.common.ShardId;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A copy in a folder. Primaries and replicas install, commit and read checkpoints in the same way;
 * a primary merely has a {@link Leader} as well, which makes them.
 */
final class DiskStore implements ShardStore {
  private final StoreContext context;
  private final Path path;
  private final ShardId shard;
  private final Log log;
  private final SegmentFolders folders;
  private final LatestDocuments latest;
  private final VisibleCheckpoints visible;
  private final Object commitLock = new Object();

  /** Since searches were last shown a change. */
  private final AtomicInteger searches = new AtomicInteger();

  private volatile IndexMetadata index;
  private volatile @Nullable Checkpoint committed;
  private volatile @Nullable Leader leader;

  private DiskStore(StoreContext context, Path path, ShardId shard, IndexMetadata index, Log log) {
    this.context = context;
    this.path = path;
    this.shard = shard;
    this.index = index;
    this.log = log;
    folders = new SegmentFolders(context, path);
    latest = new LatestDocuments(log, context.budget());
    visible = new VisibleCheckpoints(context.clock(), context.background());
  }

  static DiskStore open(StoreContext context, Path path, ShardId shard, IndexMetadata index)
      throws IOException {
    Checkpoint committed = CommitFile.read(path).checkpoint();
    var log =
        new Log(context.disk(), path, committed == null ? Position.START : committed.covered());
    var store = new DiskStore(context, path, shard, index, log);
    try {
      store.folders.keepOnly(committed);
      store.committed = committed;
      if (committed != null) {
        store.install(committed);
      }
      return store;
    } catch (NoSuchFileException | FileNotFoundException e) {
      IOUtils.closeWhileHandlingException(store);
      throw new CorruptIndexException("a committed file is missing", path.toString(), e);
    } catch (IOException | RuntimeException e) {
      IOUtils.closeWhileHandlingException(store);
      throw e;
    }
  }

  @Override
  public List<Position> history() {
    return log.history();
  }

  @Override
  public long lastRecord() {
    return log.end().number();
  }

  @Override
  public long sync() throws IOException {
    return log.sync();
  }

  @Override
  public List<LogRecord> readLog(long after, int maxBytes) throws IOException {
    return log.readAfter(after, maxBytes);
  }

  @Override
  public void append(List<LogRecord> records) throws IOException {
    for (LogRecord record : records) {
      log.append(BatchRecord.parse(record.bytes()));
    }
  }

  @Override
  public void truncate(long after) throws IOException {
    latest.truncate(after);
  }

  @Override
  public List<Receipt> lead(
      long term, IndexMetadata index, Consumer<List<SegmentFile>> precopy, Runnable merged)
      throws IOException {
    follow();
    update(index);
    Checkpoint base = installed();
    if (base != null && term <= base.id().term()) {
      throw new IllegalStateException("term " + term + " is not after " + base.id());
    }
    if (base != null && lastRecord() < base.highest()) {
      throw new CorruptIndexException("the log lacks writes that segments hold", path.toString());
    }
    SegmentFolder folder = folders.claim(term, base == null ? List.of() : base.files());
    var indexer =
        new Indexer(context, folder, base, () -> index.mapping().indexSort(), precopy, merged);
    var next = new Leader(context, shard, term, log, latest, indexer);
    leader = next;
    return next.start(base, index);
  }

  @Override
  public void follow() throws IOException {
    Leader previous = leader;
    leader = null;
    IOUtils.close(previous);
  }

  private Leader leader() {
    Leader current = leader;
    if (current == null) {
      throw new IllegalStateException(shard + " is not leading");
    }
    return current;
  }

  @Override
  public Outcome write(
      BatchId batch,
      List<Write> writes,
      IndexMetadata index,
      Runnable check,
      Consumer<Receipt> logged)
      throws IOException {
    context.segments().admitWrite();
    return leader().write(batch, writes, index, check, logged);
  }

  @Override
  public @Nullable Checkpoint checkpoint(boolean visible, Supplier<List<Receipt>> receipts)
      throws IOException {
    return leader().checkpoints().next(visible, receipts, index.settings().gcDeletesMillis());
  }

  @Override
  public void release(Checkpoint checkpoint) throws IOException {
    Leader current = leader;
    if (current != null) {
      current.checkpoints().release(checkpoint.id());
    }
  }

  @Override
  public void forceMerge(int maxSegments, boolean onlyExpungeDeletes) throws IOException {
    leader().indexer().forceMerge(maxSegments, onlyExpungeDeletes);
  }

  @Override
  public BytesRef read(SegmentFile file, long offset, int length) throws IOException {
    return leader().indexer().folder().read(file.name(), offset, length);
  }

  @Override
  public void verify(SegmentFile file) throws IOException {
    leader().indexer().folder().verify(file);
  }

  @Override
  public List<SegmentFile> missing(long term, List<SegmentFile> files) throws IOException {
    return folders.missing(term, files);
  }

  @Override
  public boolean receive(long term, SegmentFile file, long offset, BytesRef bytes)
      throws IOException {
    return folders.receive(term, file, offset, bytes);
  }

  @Override
  public void install(Checkpoint checkpoint) throws IOException {
    OpenCheckpoint next =
        open(checkpoint, folders.claim(checkpoint.id().term(), checkpoint.files()));
    if (lastRecord() >= checkpoint.covered().number()) {
      latest.install(next);
    } else {
      synchronized (commitLock) {
        latest.install(next);
        commitInstalled();
        log.restartAt(checkpoint.covered());
      }
    }
    if (checkpoint.visible()) {
      visible.show(next);
      searches.set(0);
    }
  }

  private OpenCheckpoint open(Checkpoint checkpoint, SegmentFolder folder) throws IOException {
    Leader current = leader;
    OpenCheckpoint own = current == null ? null : current.checkpoints().acquire(checkpoint.id());
    if (own != null) {
      return own;
    }
    OpenCheckpoint previous = latest.installed();
    List<DirectoryReader> donors = previous == null ? List.of() : List.of(previous.reader());
    SegmentInfos segments = CheckpointState.decode(checkpoint.state(), folder).segments();
    return new OpenCheckpoint(checkpoint, folder, segments, donors, context);
  }

  @Override
  public @Nullable Checkpoint installed() {
    OpenCheckpoint installed = latest.installed();
    return installed == null ? null : installed.checkpoint();
  }

  @Override
  public void commit(long keepAfter) throws IOException {
    synchronized (commitLock) {
      commitInstalled();
      log.trim(Math.min(keepAfter, committedUpTo()));
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void commitInstalled() throws IOException {
    OpenCheckpoint installed = latest.holdInstalledFiles();
    if (installed == null) {
      return;
    }
    Checkpoint previous = committed;
    Checkpoint next = installed.checkpoint();
    if (next != previous) {
      // The files may hold writes above the covered record, which only the log can account for.
      log.sync();
      installed.folder().makeDurable(next.files());
      new CommitFile(shard, next).write(context.disk(), path);
      committed = next;
    }
    if (previous != null) {
      folders.of(previous.id().term()).release(previous.files());
    }
    folders.removeBefore(next.id().term());
  }

  private long committedUpTo() {
    Checkpoint last = committed;
    return last == null ? 0 : last.covered().number();
  }

  @Override
  public List<Lookup> get(List<String> ids, boolean realtime, Account account) throws IOException {
    if (realtime) {
      return latest.get(ids, account);
    }
    OpenCheckpoint shown = visible.acquire();
    if (shown == null) {
      return Collections.nCopies(ids.size(), new Lookup(null, 0));
    }
    try (OpenCheckpoint.Loan loan = shown.borrow()) {
      return loan.get(new ArrayList<>(ids), account).stream()
          .map(found -> new Lookup(found, 0))
          .toList();
    } finally {
      shown.reader().decRef();
    }
  }

  @Override
  public void update(IndexMetadata index) {
    this.index = index;
  }

  @Override
  public @Nullable ShardReader acquire() {
    return readerOf(visible.acquire());
  }

  private void noteSearch() {
    if (searches.incrementAndGet() % SettlingPolicy.SEARCHES == 0) {
      // A merge that fails closes the writer, and the next checkpoint reports why.
      Futures.call(context.background(), this::settle);
    }
  }

  private boolean settle() throws IOException {
    Leader current = leader;
    OpenCheckpoint shown = visible.peek();
    if (current == null
        || shown == null
        || shown.checkpoint().covered().number() != lastRecord()
        || !SettlingPolicy.wouldMerge(shown.reader())) {
      return false;
    }
    current.indexer().forceMerge(-1, false);
    return true;
  }

  @Override
  public @Nullable ShardReader acquire(CheckpointId checkpoint) {
    return readerOf(visible.acquire(checkpoint));
  }

  private @Nullable ShardReader readerOf(@Nullable OpenCheckpoint acquired) {
    return acquired == null
        ? null
        : new ShardReader(
            acquired.reader(),
            acquired.checkpoint().id(),
            index.mapping(),
            committed,
            this::noteSearch);
  }

  @Override
  public Stats stats() {
    OpenCheckpoint shown = visible.peek();
    OpenCheckpoint installed = latest.installed();
    return new Stats(
        shown == null ? 0 : shown.documents(),
        shown == null ? 0 : shown.deletedDocuments(),
        shown == null ? 0 : shown.segments(),
        installed == null ? 0 : installed.bytes(),
        log.bytesAfter(latest.covered()),
        log.bytesAfter(committedUpTo()));
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(this::follow, folders::abandon, visible, latest, log);
  }
}
