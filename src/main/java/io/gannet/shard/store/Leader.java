package io.gannet.shard.store;

import io.gannet.cluster.state.IndexMetadata;
import io.gannet.common.GannetException;
import io.gannet.common.ShardId;
import io.gannet.shard.store.ShardStore.BatchId;
import io.gannet.shard.store.ShardStore.Checkpoint;
import io.gannet.shard.store.ShardStore.LogRecord;
import io.gannet.shard.store.ShardStore.Outcome;
import io.gannet.shard.store.ShardStore.Receipt;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A primary for one term. A batch is locked, decided, numbered, indexed and logged, in that order.
 */
final class Leader implements Closeable {
  private final StoreContext context;
  private final ShardId shard;
  private final long term;
  private final Log log;
  private final LatestDocuments latest;
  private final Indexer indexer;
  private final Journal journal;
  private final IdLocks locks = new IdLocks();
  private final Tombstones tombstones;
  private final Checkpointer checkpoints;

  Leader(
      StoreContext context,
      ShardId shard,
      long term,
      Log log,
      LatestDocuments latest,
      Indexer indexer) {
    this.context = context;
    this.shard = shard;
    this.term = term;
    this.log = log;
    this.latest = latest;
    this.indexer = indexer;
    journal = new Journal(log, context.budget());
    tombstones = new Tombstones(indexer.folder(), context.budget());
    checkpoints = new Checkpointer(context, term, journal, indexer, locks, tombstones);
  }

  /** Takes up where a checkpoint and the log above it leave off. */
  List<Receipt> start(@Nullable Checkpoint base, IndexMetadata index) throws IOException {
    if (base != null) {
      journal.skipSeqNosBelow(CheckpointState.nextSeqNo(base.state()));
      tombstones.load(base.files());
    }
    return new Replay(journal, indexer, index).run(log, base);
  }

  Indexer indexer() {
    return indexer;
  }

  Checkpointer checkpoints() {
    return checkpoints;
  }

  /** See {@link ShardStore#write}. */
  Outcome write(
      BatchId batch,
      List<Write> writes,
      IndexMetadata index,
      Runnable check,
      Consumer<Receipt> logged)
      throws IOException {
    // A generated id is new, so it needs neither a lock nor a lookup.
    List<@Nullable String> ids = new ArrayList<>(writes.size());
    for (Write write : writes) {
      ids.add(write instanceof Write.Index whole && whole.generatedId() ? null : write.id());
    }
    Outcome outcome;
    try (IdLocks.Lock lock = locks.lock(ids);
        var memory = new BatchMemory(context.budget())) {
      outcome =
          commit(batch, decide(writes, ids, lock.mayRepeat(), index, memory, check), index, logged);
    }
    indexer.relieveMemory();
    return outcome;
  }

  private BatchPlan decide(
      List<Write> writes,
      List<@Nullable String> ids,
      boolean mayRepeat,
      IndexMetadata index,
      BatchMemory memory,
      Runnable check)
      throws IOException {
    long now = context.clock().epochMillis();
    long expired = now - index.settings().gcDeletesMillis();
    try (var before = new PriorStates(latest, tombstones, ids, expired, memory)) {
      var parser = new BatchParser(index.mapping(), memory);
      var plan =
          new BatchPlan(
              shard,
              term,
              journal.nextSeqNo(),
              now,
              parser,
              memory,
              check,
              writes.size(),
              mayRepeat);
      for (int i = 0; i < writes.size(); i++) {
        plan.add(writes.get(i), ids.get(i) == null ? null : before, i);
      }
      return plan;
    }
  }

  private Outcome commit(
      BatchId batch, BatchPlan plan, IndexMetadata index, Consumer<Receipt> logged)
      throws IOException {
    String mappingUpdate = plan.mappingUpdate();
    if (mappingUpdate != null) {
      return new Outcome.NeedsMapping(mappingUpdate);
    }
    if (plan.seqNos() == 0) {
      return new Outcome.Applied(plan.results());
    }
    BatchPlan.Numbered numbered = plan.number(journal.takeSeqNos(plan.seqNos()));
    var receipt = new Receipt(batch, plan.results());
    numbered.record().add(receipt);
    boolean consistent = false;
    try {
      try {
        indexer.apply(numbered.changes());
      } catch (IllegalArgumentException e) {
        // The parser should have refused the document. Lucene has taken none of the batch.
        consistent = true;
        throw GannetException.illegalArgument(String.valueOf(e.getMessage()));
      }
      LogRecord record =
          journal.append(
              numbered.record(), numbered.deletes(), index, () -> logged.accept(receipt));
      consistent = true;
      if (plan.hasGivenIds()) {
        latest.offer(record);
      }
    } finally {
      if (!consistent) {
        journal.markBroken();
      }
    }
    return new Outcome.Applied(receipt.results());
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(indexer, checkpoints, tombstones::close, journal::close);
  }
}
