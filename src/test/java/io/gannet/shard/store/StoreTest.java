package io.gannet.shard.store;

import static io.gannet.shard.store.Rig.delete;
import static io.gannet.shard.store.Rig.put;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gannet.common.Disk;
import io.gannet.common.Json;
import io.gannet.common.ShardId;
import io.gannet.shard.store.ShardStore.Checkpoint;
import io.gannet.shard.store.ShardStore.Receipt;
import io.gannet.shard.store.ShardStore.SegmentFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.util.BytesRef;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
  @TempDir Path folder;
  private Rig rig;
  private Rig.Copy primary;

  @BeforeEach
  void open() throws IOException {
    rig = new Rig(folder, "{'properties':{'n':{'type':'long'},'parts':{'type':'nested'}}}");
    primary = rig.newCopy();
    primary.lead();
  }

  @AfterEach
  void close() throws IOException {
    rig.close();
  }

  @Test
  void concurrentIncrementsAllCountAndNoCheckpointLosesOrDoublesADocument() throws Exception {
    primary.write(put("a", "{'n':0}"), put("b", "{'n':0}"));
    try (var threads = Executors.newFixedThreadPool(3)) {
      List<Future<?>> writers = new ArrayList<>();
      for (int thread = 0; thread < 3; thread++) {
        writers.add(threads.submit(() -> increment(100)));
      }
      while (!writers.stream().allMatch(Future::isDone)) {
        primary.flush();
        assertThat(primary.searchable())
            .map(StoredDocument::id)
            .containsExactlyInAnyOrder("a", "b");
      }
      for (Future<?> writer : writers) {
        writer.get();
      }
    }
    primary.restart();
    primary.lead();
    primary.checkpoint(true);
    assertThat(primary.searchable()).hasSize(2);
    assertThat(primary.get("a").source().utf8ToString()).isEqualTo("{\"n\":300}");
  }

  /** Segments this large are flushed in parallel, and share the header of a trained dictionary. */
  @Test
  void largeConcurrentOverwritesLeaveEachDocumentOnceAndNoOldText() throws Exception {
    try (var threads = Executors.newCachedThreadPool();
        var own = new Rig(folder.resolve("own"), "{'properties':{'t':{'type':'text'}}}")) {
      own.background = threads;
      Rig.Copy copy = own.newCopy();
      copy.lead();
      copy.write(wordy(0, 400, "secret"));
      copy.checkpoint(true);
      for (int round = 0; round < 3; round++) {
        List<Future<?>> writers = new ArrayList<>();
        for (int first = 0; first < 400; first += 100) {
          List<Write> batch = wordy(first, Math.min(400, first + 200), "round" + round);
          writers.add(threads.submit(() -> copy.write(batch)));
        }
        // The others may still be writing.
        writers.get(0).get();
        writers.get(1).get();
        copy.checkpoint(true);
        assertThat(copy.searchable()).map(StoredDocument::id).hasSize(400).doesNotHaveDuplicates();
        for (Future<?> writer : writers) {
          writer.get();
        }
      }
      copy.flush();
      assertThat(copy.searchable())
          .hasSize(400)
          .allMatch(document -> document.source().utf8ToString().contains("round2"));
      // Ends any merge, which would delete files as they are listed.
      copy.store.follow();
      for (Path file : Rig.filesUnder(copy.data)) {
        assertThat(Files.readString(file, ISO_8859_1).contains("secret")).as("%s", file).isFalse();
      }
    }
  }

  private static List<Write> wordy(int first, int end, String mark) {
    Random random = new Random(first);
    List<Write> writes = new ArrayList<>();
    for (int id = first; id < end; id++) {
      String words = random.ints(500).mapToObj(Integer::toHexString).collect(joining(" "));
      writes.add(put("id" + id, "{'t':'" + mark + " " + words + "'}"));
    }
    return writes;
  }

  @Test
  void aDisabledSourceLeavesOnlyStoredFieldsInSegments() throws IOException {
    String mappings =
        "{'_source':{'enabled':false},'properties':{'o':{'properties':{"
            + "'kept':{'type':'keyword','store':true},'n':{'type':'long'}}}}}";
    try (var own = new Rig(folder.resolve("own"), mappings)) {
      Rig.Copy copy = own.newCopy();
      copy.lead();
      copy.write(put("replayed", "{'o':[{'kept':'a','n':1}],'text':'gone'}"));
      copy.restart();
      copy.lead();
      copy.write(put("direct", "{'o.kept':'b','o.n':2}"));
      copy.flush();
      assertThat(copy.searchable())
          .map(document -> Rig.json(document.source().utf8ToString()))
          .containsExactlyInAnyOrder(Rig.json("{'o':[{'kept':'a'}]}"), Rig.json("{'o.kept':'b'}"));
    }
  }

  @Test
  void updatesThatOutgrowTheMemoryBudgetFailAlone() throws IOException {
    try (var own = new Rig(folder.resolve("own"), "{'dynamic':false}", 2 << 20)) {
      Rig.Copy copy = own.newCopy();
      copy.lead();
      copy.write(put("big", "{'text':'" + "x".repeat(100_000) + "'}"));
      var touch =
          new Write.Update("big", null, new BytesRef("{}"), null, false, false, Condition.ALWAYS);
      List<WriteResult> results = copy.write(Collections.<Write>nCopies(50, touch));
      assertThat(results.getFirst()).isInstanceOf(WriteResult.Done.class);
      assertThat(((WriteResult.Failed) results.getLast()).error().status()).isEqualTo(429);
      assertThat(copy.write(touch).getFirst()).isInstanceOf(WriteResult.Done.class);
    }
  }

  @Test
  void aDocumentOfMoreValuesThanTheBudgetHoldsFailsAlone() throws IOException {
    try (var own = new Rig(folder.resolve("own"), "{'dynamic':false}", 2 << 20)) {
      Rig.Copy copy = own.newCopy();
      copy.lead();
      List<WriteResult> results =
          copy.write(put("dense", "{'n':[" + "1,".repeat(100_000) + "1]}"), put("plain", "{}"));
      assertThat(((WriteResult.Failed) results.getFirst()).error().status()).isEqualTo(429);
      assertThat(results.getLast()).isInstanceOf(WriteResult.Done.class);
    }
  }

  private Void increment(int times) throws IOException {
    while (times > 0) {
      StoredDocument read = primary.get("a");
      var next = new BytesRef("{\"n\":" + (Json.parse(read.source()).get("n").asInt() + 1) + "}");
      var unchanged = new Condition.Unchanged(read.seqNo(), read.term());
      var results =
          primary.write(new Write.Index("a", null, next, unchanged, false), put("b", "{}"));
      times -= results.getFirst() instanceof WriteResult.Done ? 1 : 0;
    }
    return null;
  }

  @Test
  void aHeldReaderOutlivesMergesPromotionAndTheCopyItself() throws IOException {
    primary.write(put("a", "{'n':1}"));
    primary.flush();
    try (ShardReader held = primary.store.acquire()) {
      primary.write(delete("a"), put("b", "{'n':2}"));
      primary.lead();
      primary.store.forceMerge(1, false);
      rig.advance(60_000);
      primary.flush();
      rig.advance(60_000);
      primary.write(put("c", "{}"));
      primary.flush();
      try (ShardReader again = primary.store.acquire(held.checkpoint())) {
        assertThat(again.reader()).isSameAs(held.reader());
      }
      primary.store.close();
      var stores = new DiskStores(primary.data, Disk.REAL, rig, rig.budget, Runnable::run);
      stores.delete(rig.index().shardId(0));
      assertThat(stores.list()).isEmpty();
      assertThat(Rig.documents(held)).map(StoredDocument::id).containsExactly("a");
    }
  }

  @Test
  void aReplacedCheckpointCanBeNamedOnlyForAWhile() throws IOException {
    primary.checkpoint(true);
    CheckpointId first = primary.store.installed().id();
    primary.write(put("a", "{}"));
    primary.checkpoint(true);
    try (ShardReader recent = primary.store.acquire(first)) {
      assertThat(recent.reader().numDocs()).isZero();
    }
    rig.advance(60_000);
    primary.write(put("b", "{}"));
    primary.checkpoint(true);
    assertThat(primary.store.acquire(first)).isNull();
  }

  @Test
  void replayUsesTheMappingThatARecordWasWrittenUnder() throws IOException {
    rig.putMapping("{'dynamic':false}");
    primary.write(put("a", "{'later':'no number'}"));
    rig.putMapping("{'dynamic':'strict','properties':{'later':{'type':'long'}}}");
    primary.write(put("b", "{'later':2}"));
    primary.restart();
    primary.lead();
    primary.checkpoint(true);
    assertThat(primary.searchable()).map(StoredDocument::id).containsExactly("a", "b");
  }

  @Test
  void aReceiptSurvivesARestartWithItsFailuresAndSources() throws IOException {
    var doc = new BytesRef("{\"n\":1}");
    List<WriteResult> results =
        primary.write(
            new Write.Update("a", "route", doc, doc, true, true, Condition.ALWAYS),
            put("b", "{'n':'no number'}"));
    primary.restart();
    List<Receipt> receipts = primary.lead();
    assertThat(receipts).hasSize(1);
    List<WriteResult> replayed = receipts.getFirst().results();
    assertThat(replayed.getFirst()).isEqualTo(results.getFirst());
    assertThat(errorOf(replayed.getLast())).isEqualTo(errorOf(results.getLast()));
    assertThat(primary.get("a").routing()).isEqualTo("route");
  }

  private static String errorOf(WriteResult result) {
    var error = ((WriteResult.Failed) result).error();
    return error.status() + Json.write(error::write).utf8ToString();
  }

  @Test
  void nestedObjectsAreReplacedAndDeletedWithTheirRoot() throws IOException {
    primary.write(put("a", "{'parts':[{'x':1},{'x':2}]}"), put("b", "{'parts':[{'x':3}]}"));
    primary.checkpoint(true);
    assertThat(primary.store.stats().documents()).isEqualTo(5);
    primary.write(put("a", "{'parts':[{'x':4}]}"), delete("b"));
    primary.checkpoint(true);
    assertThat(primary.store.stats().documents()).isEqualTo(2);
    assertThat(primary.get("a").version()).isEqualTo(2);
    assertThat(primary.get("b")).isNull();
  }

  @Test
  void anEmptyCopyStartsFromACheckpointAndCanThenLead() throws IOException {
    primary.write(put("a", "{}"), put("b", "{}"), delete("b"));
    Rig.Copy joiner = rig.newCopy();
    primary.checkpoint(true, joiner);
    joiner.restart();
    assertThat(joiner.store.history()).containsExactly(primary.store.history().getLast());
    joiner.lead();
    var recreated = (WriteResult.Done) joiner.write(put("b", "{}")).getFirst();
    assertThat(recreated.version()).as("the tombstone came along").isEqualTo(3);
    assertThat(joiner.get("a")).isEqualTo(primary.get("a"));
  }

  @Test
  void aFileThatArrivesDamagedIsDropped() throws IOException {
    primary.write(put("a", "{}"));
    Checkpoint checkpoint = primary.store.checkpoint(true, List::of);
    SegmentFile file = checkpoint.files().getFirst();
    BytesRef bytes = primary.store.read(file, 0, (int) file.length());
    bytes.bytes[bytes.length / 2] ^= 1;
    ShardStore replica = rig.newCopy().store;
    assertThat(replica.receive(primary.term(), file, 0, bytes)).isFalse();
    assertThat(replica.missing(primary.term(), List.of(file))).containsExactly(file);
  }

  @Test
  void aFlushLeavesNoLogAndAChangedOrMissingSegmentFileIsDamage() throws IOException {
    primary.write(put("a", "{}"));
    primary.flush();
    primary.store.close();
    List<Path> files = Rig.filesUnder(primary.data);
    assertThat(files).noneMatch(file -> file.getFileName().toString().startsWith("log-"));
    Path sources = files.stream().filter(file -> file.toString().endsWith(".cfs")).findAny().get();
    byte[] bytes = Files.readAllBytes(sources);
    bytes[bytes.length - 20] ^= 1;
    Files.write(sources, bytes);
    assertThatThrownBy(primary::open).isInstanceOf(CorruptIndexException.class);
    Files.delete(sources);
    assertThatThrownBy(primary::open).isInstanceOf(CorruptIndexException.class);
  }

  @Test
  void manyShardsShareOneAllowanceForTheirBuffers() throws IOException {
    long limit = 12 << 20;
    try (var small =
        new Rig(folder.resolve("small"), "{'properties':{'t':{'type':'text'}}}", limit)) {
      var stores =
          new DiskStores(folder.resolve("small"), Disk.REAL, small, small.budget, Runnable::run);
      List<ShardStore> shards = new ArrayList<>();
      for (int i = 0; i < 30; i++) {
        shards.add(stores.open(new ShardId("books", "uuid", i), small.index()));
        shards.getLast().lead(1, small.index(), _ -> {}, () -> {});
      }
      long most = 0;
      for (int batch = 0; batch < 90; batch++) {
        List<Write> writes = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
          var source = new BytesRef("{\"t\":\"" + ("word" + batch + i + " ").repeat(40) + "\"}");
          writes.add(new Write.Index(batch + "-" + i, null, source, Condition.ABSENT, true));
        }
        var id = new ShardStore.BatchId("node", 1, batch, batch);
        shards.get(batch % 30).write(id, writes, small.index(), () -> {}, _ -> {});
        most = Math.max(most, small.budget.used());
      }
      assertThat(most).isBetween(limit / 4, limit / 2);
      for (ShardStore shard : shards) {
        shard.close();
      }
    }
  }
}
