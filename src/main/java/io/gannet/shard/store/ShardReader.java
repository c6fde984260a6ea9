package io.gannet.shard.store;

import io.gannet.mapping.Mapping;
import io.gannet.shard.store.ShardStore.Checkpoint;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.lucene.index.IndexReader;
import org.jspecify.annotations.Nullable;

/**
 * One hold on one checkpoint of a shard. It keeps working until it is closed, whatever happens to
 * the copy it came from. Any number of threads may share it.
 */
public final class ShardReader implements AutoCloseable {
  private final IndexReader reader;
  private final CheckpointId checkpoint;
  private final Mapping mapping;
  private final @Nullable Checkpoint committed;
  private final Runnable searched;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** Takes over one reference to {@code reader}. */
  ShardReader(
      IndexReader reader,
      CheckpointId checkpoint,
      Mapping mapping,
      @Nullable Checkpoint committed,
      Runnable searched) {
    this.searched = searched;
    this.committed = committed;
    this.reader = reader;
    this.checkpoint = checkpoint;
    this.mapping = mapping;
  }

  /** The same object for every hold on this checkpoint on this copy. */
  public IndexReader reader() {
    return reader;
  }

  public CheckpointId checkpoint() {
    return checkpoint;
  }

  /** The index's mapping when the hold was taken. */
  public Mapping mapping() {
    return mapping;
  }

  /** Whether the segment was in the copy's durable checkpoint when the hold was taken. */
  public boolean isCommitted(String segment) {
    return committed != null
        && committed.files().stream().anyMatch(file -> file.name().equals(segment + ".si"));
  }

  /**
   * Tells the copy that a query runs on it. One that is only searched merges its small segments.
   */
  public void noteSearch() {
    searched.run();
  }

  /** A new loader, for use by one thread at a time. It is cheap to make and needs no closing. */
  public DocumentLoader loader() {
    return new DocumentLoader(reader);
  }

  /** A second hold on the same checkpoint, closed on its own. */
  public ShardReader retain() {
    reader.incRef();
    return new ShardReader(reader, checkpoint, mapping, committed, searched);
  }

  /** Gives up this hold. Closing it again does nothing. */
  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      try {
        reader.decRef();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
