package io.gannet.shard.store;

import io.gannet.cluster.state.IndexMetadata;
import io.gannet.common.Account;
import io.gannet.common.Json;
import io.gannet.mapping.DocumentParser;
import io.gannet.mapping.Mapping;
import io.gannet.mapping.ParsedDocument;
import io.gannet.shard.store.ShardStore.BatchId;
import io.gannet.shard.store.ShardStore.Checkpoint;
import io.gannet.shard.store.ShardStore.Receipt;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Indexes the records above a checkpoint again, each with the mapping that it was written under.
 */
final class Replay {
  private final Journal journal;
  private final Indexer indexer;
  private final IndexMetadata index;
  private final Map<BytesRef, Mapping> mappings = new HashMap<>();
  private final List<Receipt> receipts = new ArrayList<>();
  private @Nullable Mapping mapping;

  Replay(Journal journal, Indexer indexer, IndexMetadata index) {
    this.journal = journal;
    this.indexer = indexer;
    this.index = index;
  }

  /** Returns the receipts of the checkpoint and the records that a retry may still ask for. */
  List<Receipt> run(Log log, @Nullable Checkpoint base) throws IOException {
    long covered = base == null ? 0 : base.covered().number();
    long highest = base == null ? 0 : base.highest();
    if (base != null) {
      receipts.addAll(base.receipts());
    }
    for (long number = covered + 1; number <= log.end().number(); number++) {
      BatchRecord record = BatchRecord.read(log.read(number));
      if (record.mapping() != null) {
        mapping = mappings.computeIfAbsent(BytesRef.deepCopyOf(record.mapping()), this::compile);
      }
      apply(record, number <= highest);
      BatchId batch = record.receipt().batch();
      receipts.removeIf(
          old ->
              old.batch().coordinator().equals(batch.coordinator())
                  && old.batch().session() == batch.session()
                  && old.batch().number() < batch.floor());
      receipts.add(record.receipt());
    }
    return receipts;
  }

  private Mapping compile(BytesRef json) {
    return json.utf8ToString().equals(index.mappingSource())
        ? index.mapping()
        : Mapping.restore(Json.parse(json), index.settings().values());
  }

  private void apply(BatchRecord record, boolean mayBeInSegments) throws IOException {
    if (mapping == null) {
      throw new IllegalStateException("the first record after a checkpoint has no mapping");
    }
    var parser = new DocumentParser(mapping, Account.NONE);
    var batch = new IndexBatch(mapping);
    for (LoggedWrite write : record.writes()) {
      StoredDocument document = write.document();
      boolean replaces = write.replaces() || mayBeInSegments;
      journal.skipSeqNosBelow(document.seqNo() + 1);
      if (write.isDelete()) {
        journal.noteDelete(write);
        if (replaces) {
          batch.delete(document.id());
        }
      } else if (parser.parse(document.id(), document.routing(), document.source())
          instanceof ParsedDocument parsed) {
        batch.add(parsed, write.stamp(), write.envelope(), replaces);
      } else {
        throw new IllegalStateException("[" + document.id() + "] does not fit its own mapping");
      }
    }
    indexer.apply(batch);
    indexer.relieveMemory();
  }
}
