package io.gannet.replication;

import io.gannet.cluster.state.IndexMetadata;
import io.gannet.common.Account;
import io.gannet.common.GannetException;
import io.gannet.shard.store.CheckpointId;
import io.gannet.shard.store.ShardReader;
import io.gannet.shard.store.ShardStore;
import io.gannet.shard.store.StoredDocument;
import io.gannet.shard.store.Write;
import io.gannet.shard.store.WriteResult;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.lucene.util.BytesRef;

/**
 * A store in memory that holds replication to its side of the contract. An update appends its text
 * to the document, so a write that is lost, doubled or reordered shows. Any other write conflicts.
 */
final class FakeStore implements ShardStore {
  private record Entry(Map<String, String> documents, Receipt receipt) {}

  private record Segment(Map<String, String> documents) {}

  /** What outlives a process. */
  static final class Files {
    private final List<LogRecord> log = new ArrayList<>();
    private final Set<SegmentFile> segments = new HashSet<>();
    private Position start = Position.START;
    private long synced;
    private Checkpoint committed;

    /** Loses any part of what was not synced. */
    void crash(World world) {
      long keep = synced + world.random.nextLong(start.number() + log.size() - synced + 1);
      log.subList((int) (keep - start.number()), log.size()).clear();
      segments.retainAll(committed == null ? List.of() : committed.files());
    }
  }

  private final World world;
  private final Files files;
  private final double faultRate;
  private final Set<CheckpointId> unreleased = new HashSet<>();
  private Checkpoint installed;
  private Checkpoint shown;
  private Checkpoint made;
  private Checkpoint madeVisible;
  private long term = -1;
  private boolean closed;

  FakeStore(World world, Files files, double faultRate) {
    this.world = world;
    this.files = files;
    this.faultRate = faultRate;
    installed = files.committed;
    shown = installed != null && installed.visible() ? installed : null;
  }

  Map<String, String> searchable() {
    return documentsOf(shown);
  }

  List<LogRecord> logAfter(long after) {
    world.check(after >= files.start.number(), "needed a part of the log that was trimmed");
    int from = (int) Math.max(0, after - files.start.number());
    return files.log.subList(Math.min(from, files.log.size()), files.log.size());
  }

  private Map<String, String> documentsOf(Checkpoint checkpoint) {
    Map<String, String> documents = new TreeMap<>();
    for (SegmentFile file : checkpoint == null ? List.<SegmentFile>of() : checkpoint.files()) {
      documents.putAll(world.decode(new BytesRef(file.name()), Segment.class).documents);
    }
    return documents;
  }

  private Entry entry(LogRecord record) {
    return world.decode(record.bytes(), Entry.class);
  }

  private static long covered(Checkpoint checkpoint) {
    return checkpoint == null ? 0 : checkpoint.covered().number();
  }

  private void mayFail() throws IOException {
    if (world.stormy && world.chance(faultRate)) {
      world.note("a disk fails");
      throw new IOException("No space left on device");
    }
  }

  private void requireLeading(boolean leading) {
    world.check(leading == term >= 0, leading ? "led without a writer" : "followed with a writer");
  }

  @Override
  public List<Position> history() {
    List<Position> history = new ArrayList<>(List.of(files.start));
    for (LogRecord record : files.log) {
      if (history.size() > 1 && history.getLast().term() == record.term()) {
        history.removeLast();
      }
      history.add(new Position(record.term(), record.number()));
    }
    return history;
  }

  @Override
  public long lastRecord() {
    return files.start.number() + files.log.size();
  }

  @Override
  public long sync() throws IOException {
    mayFail();
    files.synced = lastRecord();
    return files.synced;
  }

  @Override
  public List<LogRecord> readLog(long after, int maxBytes) {
    if (after < files.start.number()) {
      throw new IllegalStateException("trimmed");
    }
    List<LogRecord> rest = logAfter(after);
    return List.copyOf(rest.subList(0, Math.min(rest.size(), 1 + world.random.nextInt(8))));
  }

  @Override
  public void append(List<LogRecord> records) throws IOException {
    requireLeading(false);
    mayFail();
    world.check(records.getFirst().number() == lastRecord() + 1, "left a gap in the log");
    files.log.addAll(records);
  }

  @Override
  public void truncate(long after) {
    requireLeading(false);
    world.check(after >= covered(installed), "cut the log below a checkpoint");
    logAfter(after).clear();
    files.synced = Math.min(files.synced, after);
  }

  @Override
  public List<Receipt> lead(
      long term, IndexMetadata index, Consumer<List<SegmentFile>> precopy, Runnable merged)
      throws IOException {
    requireLeading(false);
    mayFail();
    world.check(term > history().getLast().term(), "opened a second writer in one term");
    world.check(installed == null || installed.highest() <= lastRecord(), "led with a short log");
    this.term = term;
    List<Receipt> receipts = new ArrayList<>(installed == null ? List.of() : installed.receipts());
    logAfter(covered(installed)).forEach(record -> receipts.add(entry(record).receipt));
    return receipts;
  }

  @Override
  public void follow() {
    term = -1;
    made = null;
    madeVisible = null;
    unreleased.clear();
  }

  @Override
  public Outcome write(
      BatchId batch,
      List<Write> writes,
      IndexMetadata index,
      Runnable check,
      Consumer<Receipt> logged)
      throws IOException {
    requireLeading(true);
    mayFail();
    Map<String, String> changed = new TreeMap<>();
    List<WriteResult> results = new ArrayList<>();
    for (Write write : writes) {
      if (write instanceof Write.Update update) {
        String before = changed.getOrDefault(write.id(), text(get(write.id())));
        String after = before + update.doc().utf8ToString();
        changed.put(write.id(), after);
        results.add(
            new WriteResult.Done(WriteResult.Outcome.UPDATED, 1, 0, term, new BytesRef(after)));
      } else {
        String current = text(get(write.id()));
        results.add(new WriteResult.Failed(new GannetException(409, "conflict", current)));
      }
    }
    if (!changed.isEmpty()) {
      Receipt receipt = new Receipt(batch, results);
      logged.accept(receipt);
      files.log.add(
          new LogRecord(term, lastRecord() + 1, world.encode(new Entry(changed, receipt))));
    }
    return new Outcome.Applied(results);
  }

  private static String text(Lookup lookup) {
    return lookup.document() == null ? "" : lookup.document().source().utf8ToString();
  }

  @Override
  public Checkpoint checkpoint(boolean visible, Supplier<List<Receipt>> receipts)
      throws IOException {
    requireLeading(true);
    mayFail();
    Checkpoint comparable = visible ? madeVisible : made;
    if (comparable != null && covered(comparable) == lastRecord()) {
      return null;
    }
    Checkpoint base = made == null ? installed : made;
    boolean merge = base == null || base.files().size() > 3;
    Map<String, String> documents = merge ? documentsOf(base) : new TreeMap<>();
    List<LogRecord> tail = logAfter(covered(base));
    tail.forEach(record -> documents.putAll(entry(record).documents));
    List<SegmentFile> segments = new ArrayList<>(merge ? List.of() : base.files());
    String name = world.encode(new Segment(documents)).utf8ToString();
    segments.add(new SegmentFile(name, name.length(), 0));
    files.segments.add(segments.getLast());
    // As when a batch is still being indexed: it is in the files, but not counted as covered.
    int whole = tail.size() - (history().getLast().term() == term && world.chance(0.2) ? 1 : 0);
    Position covered =
        whole > 0
            ? new Position(tail.get(whole - 1).term(), tail.get(whole - 1).number())
            : base == null ? Position.START : base.covered();
    CheckpointId id = new CheckpointId(term, made == null ? 1 : made.id().number() + 1);
    made =
        new Checkpoint(
            id, visible, covered, lastRecord(), segments, new BytesRef(), receipts.get());
    madeVisible = visible ? made : madeVisible;
    unreleased.add(id);
    return made;
  }

  @Override
  public void release(Checkpoint checkpoint) {
    world.check(unreleased.remove(checkpoint.id()), "released a checkpoint twice");
  }

  @Override
  public void forceMerge(int maxSegments, boolean onlyExpungeDeletes) {
    requireLeading(true);
  }

  @Override
  public BytesRef read(SegmentFile file, long offset, int length) {
    requireLeading(true);
    return new BytesRef(world.stormy && world.chance(0.02) ? "?" : file.name());
  }

  @Override
  public void verify(SegmentFile file) {
    requireLeading(true);
  }

  @Override
  public List<SegmentFile> missing(long term, List<SegmentFile> wanted) {
    return wanted.stream().filter(file -> !files.segments.contains(file)).toList();
  }

  @Override
  public boolean receive(long term, SegmentFile file, long offset, BytesRef bytes)
      throws IOException {
    requireLeading(false);
    mayFail();
    if (bytes.utf8ToString().equals(file.name())) {
      files.segments.add(file);
    }
    return files.segments.contains(file);
  }

  @Override
  public void install(Checkpoint checkpoint) {
    world.check(files.segments.containsAll(checkpoint.files()), "installed without the files");
    world.check(covered(checkpoint) >= covered(installed), "installed an older checkpoint");
    installed = checkpoint;
    shown = checkpoint.visible() ? checkpoint : shown;
    if (lastRecord() < covered(checkpoint)) {
      files.log.clear();
      files.start = checkpoint.covered();
      files.synced = lastRecord();
      files.committed = checkpoint;
    }
  }

  @Override
  public Checkpoint installed() {
    return installed;
  }

  @Override
  public void commit(long keepAfter) throws IOException {
    sync();
    files.committed = installed;
    while (files.start.number() < Math.min(keepAfter, covered(installed))) {
      LogRecord first = files.log.removeFirst();
      files.start = new Position(first.term(), first.number());
    }
  }

  @Override
  public List<Lookup> get(List<String> ids, boolean realtime, Account account) {
    return ids.stream().map(this::get).toList();
  }

  private Lookup get(String id) {
    if (closed) {
      throw new IllegalStateException("closed");
    }
    for (LogRecord record : logAfter(covered(installed)).reversed()) {
      String text = entry(record).documents.get(id);
      if (text != null) {
        return new Lookup(document(id, text), record.number());
      }
    }
    return new Lookup(document(id, documentsOf(installed).get(id)), 0);
  }

  private static StoredDocument document(String id, String text) {
    return text == null ? null : new StoredDocument(id, null, 1, 0, 1, new BytesRef(text));
  }

  @Override
  public void update(IndexMetadata index) {}

  @Override
  public ShardReader acquire() {
    throw new UnsupportedOperationException("the simulation reads searchable() instead");
  }

  @Override
  public ShardReader acquire(CheckpointId checkpoint) {
    return acquire();
  }

  /** Each record counts as many megabytes, so that size limits are reached within seconds. */
  @Override
  public Stats stats() {
    long recordBytes = 8L << 20;
    return new Stats(
        0,
        0,
        0,
        0,
        recordBytes * (lastRecord() - covered(installed)),
        recordBytes * (lastRecord() - covered(files.committed)));
  }

  @Override
  public void close() {
    closed = true;
    follow();
  }
}
