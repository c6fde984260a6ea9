package io.gannet.shard.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Command;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.StateMachine;
import io.gannet.common.Account;
import io.gannet.common.Clock;
import io.gannet.common.Disk;
import io.gannet.common.Json;
import io.gannet.common.MemoryBudget;
import io.gannet.shard.store.ShardStore.BatchId;
import io.gannet.shard.store.ShardStore.Checkpoint;
import io.gannet.shard.store.ShardStore.Outcome;
import io.gannet.shard.store.ShardStore.Receipt;
import io.gannet.shard.store.ShardStore.SegmentFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.lucene.index.MultiBits;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.BytesRef;

/**
 * Real stores of one shard on a clock that the test moves, and the steps that replication takes.
 */
final class Rig implements Clock, AutoCloseable {
  final MemoryBudget budget;
  Executor background = Runnable::run;
  private final Path root;
  private final List<Copy> copies = new ArrayList<>();
  private final AtomicLong batches = new AtomicLong();
  private volatile ClusterState state;
  private volatile long millis = 1_700_000_000_000L;
  private long term;

  Rig(Path root, String mappings) {
    this(root, mappings, 256 << 20);
  }

  Rig(Path root, String mappings, long budgetBytes) {
    this.root = root;
    budget = new MemoryBudget(budgetBytes);
    state = ClusterState.EMPTY;
    apply(new Command.CreateIndex("books", "uuid", json("{'mappings':" + mappings + "}"), false));
  }

  static JsonNode json(String text) {
    return Json.parse(text.replace('\'', '"'));
  }

  static Write put(String id, String source) {
    return new Write.Index(
        id, null, new BytesRef(source.replace('\'', '"')), Condition.ALWAYS, false);
  }

  static Write delete(String id) {
    return new Write.Delete(id, null, Condition.ALWAYS);
  }

  /** The live documents, in the order of their numbers. */
  static List<StoredDocument> documents(ShardReader reader) throws IOException {
    Bits live = MultiBits.getLiveDocs(reader.reader());
    DocumentLoader loader = reader.loader();
    List<StoredDocument> documents = new ArrayList<>();
    for (int doc = 0; doc < reader.reader().maxDoc(); doc++) {
      if (live == null || live.get(doc)) {
        documents.add(loader.load(doc, Account.NONE));
      }
    }
    return documents;
  }

  static List<Path> filesUnder(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  IndexMetadata index() {
    return state.requireIndex("books");
  }

  synchronized void apply(Command command) {
    state = StateMachine.apply(state, command, millis);
  }

  /** For a copy whose folder was written in earlier terms. */
  void skipTerms(int count) {
    term += count;
  }

  void putMapping(String update) {
    apply(new Command.PutMapping("books", index().uuid(), json(update)));
  }

  Copy newCopy() throws IOException {
    return new Copy(root.resolve("node" + copies.size()));
  }

  synchronized void advance(long byMillis) {
    millis += byMillis;
  }

  @Override
  public long nanos() {
    return millis * 1_000_000;
  }

  @Override
  public long epochMillis() {
    return millis;
  }

  @Override
  public Timer schedule(Duration delay, Runnable action) {
    return () -> {};
  }

  @Override
  public void close() throws IOException {
    for (Copy copy : copies) {
      copy.store.close();
    }
    assertThat(budget.used()).as("memory still charged").isZero();
  }

  final class Copy {
    final Path data;
    ShardStore store;

    private Copy(Path data) throws IOException {
      this.data = data;
      open();
      copies.add(this);
    }

    void open() throws IOException {
      store =
          new DiskStores(data, Disk.REAL, Rig.this, budget, background)
              .open(index().shardId(0), index());
    }

    /** Closing commits and syncs nothing, so to the next opening this is a killed process. */
    void restart() throws IOException {
      store.close();
      open();
    }

    List<Receipt> lead() throws IOException {
      return store.lead(++term, index(), _ -> {}, () -> {});
    }

    long term() {
      return term;
    }

    List<WriteResult> write(Write... writes) throws IOException {
      return write(List.of(writes));
    }

    List<WriteResult> write(List<Write> writes) throws IOException {
      long number = batches.incrementAndGet();
      while (true) {
        switch (store.write(
            new BatchId("node", 1, number, number), writes, index(), () -> {}, _ -> {})) {
          case Outcome.Applied(List<WriteResult> results) -> {
            return results;
          }
          case Outcome.NeedsMapping(String update) -> putMapping(update);
        }
      }
    }

    void shipLog(Copy replica) throws IOException {
      while (replica.store.lastRecord() < store.lastRecord()) {
        replica.store.append(store.readLog(replica.store.lastRecord(), 2000));
      }
    }

    void checkpoint(boolean visible, Copy... replicas) throws IOException {
      Checkpoint checkpoint = store.checkpoint(visible, List::of);
      if (checkpoint == null) {
        return;
      }
      store.install(checkpoint);
      for (Copy replica : replicas) {
        shipFiles(checkpoint, replica);
        replica.store.install(checkpoint);
      }
      store.release(checkpoint);
    }

    private void shipFiles(Checkpoint checkpoint, Copy replica) throws IOException {
      long from = checkpoint.id().term();
      for (SegmentFile file : replica.store.missing(from, checkpoint.files())) {
        int part = (int) file.length() / 2 + 1;
        for (long at = 0; at < file.length(); at += part) {
          BytesRef bytes = store.read(file, at, part);
          assertThat(replica.store.receive(from, file, at, bytes)).isTrue();
          assertThat(replica.store.receive(from, file, at, bytes)).as("repeated").isTrue();
        }
      }
    }

    void flush() throws IOException {
      checkpoint(true);
      store.commit(Long.MAX_VALUE);
    }

    StoredDocument get(String id) throws IOException {
      return store.get(List.of(id), true, Account.NONE).getFirst().document();
    }

    List<StoredDocument> searchable() throws IOException {
      try (ShardReader reader = store.acquire()) {
        return documents(reader);
      }
    }
  }
}
