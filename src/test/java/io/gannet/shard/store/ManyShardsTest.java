package io.gannet.shard.store;

import static io.gannet.shard.store.Rig.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gannet.common.Disk;
import io.gannet.common.GannetException;
import io.gannet.common.ShardId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.apache.lucene.document.LongPoint;
import org.apache.lucene.document.SortedSetDocValuesField;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManyShardsTest {
  private static final String MAPPING =
      "{'properties':{'k':{'type':'keyword'},'n':{'type':'long'}}}";

  @TempDir Path folder;

  @Test
  void aSmallSegmentIsTwoFilesAndSharesItsListOfFields() throws IOException {
    try (var rig = new Rig(folder, MAPPING)) {
      List<Rig.Copy> copies = List.of(written(rig), written(rig));
      assertThat(Rig.filesUnder(copies.getFirst().data))
          .map(file -> file.getFileName().toString())
          .filteredOn(name -> name.startsWith("_"))
          .containsExactly("_0.cfs", "_0.si");
      try (ShardReader one = copies.getFirst().store.acquire();
          ShardReader other = copies.getLast().store.acquire()) {
        assertThat(one.reader().leaves().getFirst().reader().getFieldInfos())
            .isSameAs(other.reader().leaves().getFirst().reader().getFieldInfos());
      }
    }
  }

  private static Rig.Copy written(Rig rig) throws IOException {
    Rig.Copy copy = rig.newCopy();
    copy.lead();
    copy.write(put("a", "{'k':'x','n':1}"));
    copy.checkpoint(true);
    return copy;
  }

  @Test
  void packedSegmentsGiveTheirMemoryBackAndStillAnswer() throws IOException {
    var random = new Random(7);
    var model = new TreeMap<String, Set<Integer>>();
    try (var rig = new Rig(folder, MAPPING)) {
      Rig.Copy copy = rig.newCopy();
      copy.lead();
      for (int round = 0; round < 30; round++) {
        List<Write> writes = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
          String id = "" + random.nextInt(100);
          Set<Integer> values = Set.copyOf(random.ints(random.nextInt(3), 0, 5).boxed().toList());
          boolean deletes = random.nextInt(5) == 0;
          model.put(id, deletes ? Set.of() : values);
          writes.add(
              deletes ? Rig.delete(id) : put(id, "{'k':%s,'n':%s}".formatted(values, values)));
        }
        copy.write(writes.toArray(Write[]::new));
        copy.checkpoint(true);
        try (ShardReader shard = copy.store.acquire()) {
          var searcher = new IndexSearcher(shard.reader());
          searcher.setQueryCache(null);
          for (int value = 0; value < 5; value++) {
            int wanted = value;
            assertThat(
                    List.of(
                        searcher.count(new TermQuery(new Term("k", "" + value))),
                        searcher.count(LongPoint.newExactQuery("n", value)),
                        searcher.count(
                            SortedSetDocValuesField.newSlowExactQuery(
                                "k", new BytesRef("" + value)))))
                .containsOnly(
                    (int) model.values().stream().filter(each -> each.contains(wanted)).count());
            long used = rig.budget.used();
            assertThatThrownBy(() -> rig.budget.charge(rig.budget.limit(), "all"))
                .isInstanceOf(GannetException.class);
            assertThat(rig.budget.used()).isLessThan(used);
          }
        }
      }
    }
  }

  @Test
  void amongManyShardsOnlyThoseWithOneBatchToARefreshFlushAtOnce() throws IOException {
    try (var rig = new Rig(folder, MAPPING)) {
      var stores = new DiskStores(folder, Disk.REAL, rig, rig.budget, Runnable::run);
      List<ShardStore> shards = new ArrayList<>();
      for (int i = 0; i <= IndexingBuffers.MANY; i++) {
        shards.add(stores.open(new ShardId("books", "uuid", i), rig.index()));
        shards.getLast().lead(1, rig.index(), _ -> {}, () -> {});
        if (i < IndexingBuffers.MANY) {
          write(rig, shards.getLast(), "a");
        }
      }
      ShardStore last = shards.getLast();
      List<Integer> segments = new ArrayList<>();
      for (int round = 0; round < 2; round++) {
        for (int batch = 0; batch < 3; batch++) {
          write(rig, last, round + "-" + batch);
        }
        last.install(last.checkpoint(true, List::of));
        segments.add(last.stats().segments());
      }
      assertThat(segments).containsExactly(2, 3);
      assertThat(last.stats().documents()).isEqualTo(6);
      IOUtils.close(shards);
    }
  }

  private static void write(Rig rig, ShardStore shard, String id) throws IOException {
    var batch = new ShardStore.BatchId(id, 1, 1, 1);
    shard.write(batch, List.of(put(id, "{}")), rig.index(), () -> {}, _ -> {});
  }

  @Test
  void aForceMergeWithNothingToDoTakesNoMemory() throws IOException {
    try (var rig = new Rig(folder, MAPPING)) {
      Rig.Copy copy = written(rig);
      copy.store.forceMerge(1, false);
      copy.flush();
      copy.restart();
      copy.lead();
      copy.flush();
      long before = rig.budget.used();
      copy.store.forceMerge(1, false);
      copy.flush();
      assertThat(rig.budget.used()).isEqualTo(before);
    }
  }

  @Test
  void writesAreRefusedWhileSegmentsFillHalfTheBudget() throws IOException {
    try (var rig = new Rig(folder, MAPPING, 512 << 10)) {
      Rig.Copy copy = written(rig);
      List<ShardReader> held = new ArrayList<>();
      assertThatThrownBy(
              () -> {
                while (held.size() < 200) {
                  held.add(copy.store.acquire());
                  copy.write(put("id" + held.size(), "{'k':'x','n':1}"));
                  copy.checkpoint(true);
                }
              })
          .isInstanceOfSatisfying(
              GannetException.class, refusal -> assertThat(refusal.status()).isEqualTo(429))
          .hasMessageContaining("[open segments]");
      held.forEach(ShardReader::close);
      rig.advance(10_000);
      copy.store.forceMerge(1, false);
      copy.checkpoint(true);

      copy.write(put("next", "{}"));
      copy.checkpoint(true);
      assertThat(copy.store.stats().documents()).isEqualTo(held.size() + 1);
    }
  }
}
