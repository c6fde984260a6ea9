package io.gannet.shard.store;

import io.gannet.cluster.state.IndexMetadata;
import io.gannet.common.Account;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * One copy of a shard on disk: segments up to a checkpoint, and a log of the writes since. It knows
 * nothing of other copies; replication decides when a write is safe and a checkpoint may be shown.
 *
 * <p>A store opens following: it takes log records and checkpoints made elsewhere, and indexes
 * nothing. Between {@link #lead} and {@link #follow} it makes them itself. Methods may block unless
 * they say otherwise. Any exception means that the copy has failed. {@code lead}, {@code follow},
 * {@code truncate} and {@code close} overlap only with reads and {@code forceMerge}, and no method
 * overlaps with itself except {@code write} and the reads.
 */
public interface ShardStore extends Closeable {

  /** A place in the log: a record, numbered from 1 without gaps, and the term that wrote it. */
  record Position(long term, long number) {
    public static final Position START = new Position(0, 0);
  }

  /**
   * Names one batch across its retries.
   *
   * @param session the coordinator's membership of the cluster
   * @param floor the coordinator will never again send this shard a batch numbered below this
   */
  record BatchId(String coordinator, long session, long number, long floor) {}

  /** What a batch came to, with one result per write, kept to answer a retry. */
  record Receipt(BatchId batch, List<WriteResult> results) {}

  /** One batch as the log holds it. */
  record LogRecord(long term, long number, BytesRef bytes) {}

  /** A segment file. Files that are equal here hold the same bytes. */
  record SegmentFile(String name, long length, long checksum) {}

  /**
   * The segments at one moment.
   *
   * @param visible whether searches move to it; otherwise it only shortens the log's tail
   * @param covered every record up to this one is in the files
   * @param highest no record above this is in the files or the receipts
   * @param state whatever else opening it takes: segment list, tombstones, mapping
   */
  record Checkpoint(
      CheckpointId id,
      boolean visible,
      Position covered,
      long highest,
      List<SegmentFile> files,
      BytesRef state,
      List<Receipt> receipts) {}

  /** What came of {@link #write}. */
  sealed interface Outcome {
    /** The batch ran. If it numbered any operation, its record is in the log but not yet synced. */
    record Applied(List<WriteResult> results) implements Outcome {}

    /** Nothing ran: this addition to the mapping, as JSON, must be committed first. */
    record NeedsMapping(String update) implements Outcome {}
  }

  /**
   * The newest state of an id.
   *
   * @param restsOn the record that made it so, a delete included, or any later one; 0 if an
   *     installed checkpoint shows it
   */
  record Lookup(@Nullable StoredDocument document, long restsOn) {}

  /**
   * Sizes of a copy; documents are those that searches see.
   *
   * @param tailBytes the log above the last installed checkpoint
   * @param uncommittedBytes the log above the last commit
   */
  record Stats(
      long documents,
      long deletedDocuments,
      int segments,
      long segmentBytes,
      long tailBytes,
      long uncommittedBytes) {}

  /**
   * Where the log starts (the position before its first record), then the last position of each
   * term in it, oldest first. The final entry is therefore the end of the log. Does not block.
   */
  List<Position> history();

  /** The number of the log's last record. Does not block. */
  long lastRecord();

  /** Makes the log durable, and returns the record up to which it is. Does not hold up writes. */
  long sync() throws IOException;

  /** The records after a given one, synced or not: about {@code maxBytes}, one at least. */
  List<LogRecord> readLog(long after, int maxBytes) throws IOException;

  /** Following: adds records that continue the log. Gets see them at once; not yet synced. */
  void append(List<LogRecord> records) throws IOException;

  /** Following: durably drops the records after a given one, never below the checkpoint. */
  void truncate(long after) throws IOException;

  /**
   * Opens a writer for a new term on the installed checkpoint and replays the log above it. Readers
   * stay as they are until the next {@link #install}.
   *
   * @param precopy is given a big merge's files, on the merge thread, before the merge takes
   *     effect; {@link #read} serves them until it returns
   * @param merged is run after a merge, which only a further checkpoint shows to searches and lets
   *     free its inputs; it must not block
   * @return the receipts of the checkpoint, then those of the replayed records
   */
  List<Receipt> lead(
      long term, IndexMetadata index, Consumer<List<SegmentFile>> precopy, Runnable merged)
      throws IOException;

  /** Drops the writer and whatever it has not installed. The log, gets and readers go on. */
  void follow() throws IOException;

  /**
   * Leading: checks versions, numbers, logs and indexes a batch. A bad write fails alone, in its
   * result. The record holds the receipt.
   *
   * @param check is called now and then by a long script, and throws to fail that write
   * @param logged is given the receipt of a batch that has a record, before any checkpoint can
   *     cover that record
   */
  Outcome write(
      BatchId batch,
      List<Write> writes,
      IndexMetadata index,
      Runnable check,
      Consumer<Receipt> logged)
      throws IOException;

  /**
   * Leading: flushes a checkpoint with every write that has returned, and shows it to nobody yet.
   * Its files stay until {@link #release}. Null if it would add nothing to the previous one of this
   * term (the previous visible one, if {@code visible}).
   *
   * @param receipts asked after {@code covered} is sampled and before {@code highest} is
   */
  @Nullable Checkpoint checkpoint(boolean visible, Supplier<List<Receipt>> receipts)
      throws IOException;

  /** Leading: replication is done with a checkpoint. Does nothing once the term is over. */
  void release(Checkpoint checkpoint) throws IOException;

  /** Leading: merges down to so many segments, or as the policy sees fit if that is -1. */
  void forceMerge(int maxSegments, boolean onlyExpungeDeletes) throws IOException;

  /** Leading: part of a file of an unreleased checkpoint, or of a merge being precopied. */
  BytesRef read(SegmentFile file, long offset, int length) throws IOException;

  /** Leading: throws if a file's bytes no longer match its checksum. */
  void verify(SegmentFile file) throws IOException;

  /** Following: those of a term's files that are not here, whole, under any term. */
  List<SegmentFile> missing(long term, List<SegmentFile> files) throws IOException;

  /**
   * Following: writes part of a file. Parts come in order, but any may come again, even once the
   * file is whole. A whole file is kept for a coming checkpoint, even if the next lacks it.
   *
   * @return false if this was the last part and the checksum is wrong; the file is then dropped
   */
  boolean receive(long term, SegmentFile file, long offset, BytesRef bytes) throws IOException;

  /**
   * Moves gets, the next commit and the next {@link #lead} to a checkpoint whose files are all
   * here, and searches too if it is visible. If the log ends before {@code covered}, it starts
   * afresh there, and the checkpoint is committed in the same atomic step.
   */
  void install(Checkpoint checkpoint) throws IOException;

  /** The last checkpoint installed or, after opening, the one committed. Does not block. */
  @Nullable Checkpoint installed();

  /**
   * Makes the installed checkpoint durable, then trims log that it covers, keeping every record
   * above {@code keepAfter}. Holds up neither writes nor appends.
   */
  void commit(long keepAfter) throws IOException;

  /** In real time the log's tail first, then the segments; otherwise what searches see. */
  List<Lookup> get(List<String> ids, boolean realtime, Account account) throws IOException;

  /** Passes on a newer mapping or settings. Does not block. */
  void update(IndexMetadata index);

  /** The last visible checkpoint installed, or null if there was none yet. Does not block. */
  @Nullable ShardReader acquire();

  /** A visible checkpoint that is current, recent or still held, or null. Does not block. */
  @Nullable ShardReader acquire(CheckpointId checkpoint);

  /** Does not block. */
  Stats stats();
}
