package io.gannet.shard.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gannet.common.Futures;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.MergePolicy.OneMerge;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.junit.jupiter.api.Test;

class MergeSlotsTest {
  private final MergeSlots slots = new MergeSlots(1);

  @Test
  void aLargeMergeWaitsForAnotherUnlessAbortedAndASmallOneDoesNot() throws IOException {
    List<CompletableFuture<Boolean>> waiting = new ArrayList<>();
    OneMerge aborted = merge(1 << 30);
    slots.run(
        merge(1 << 30),
        () -> {
          waiting.add(start(merge(1 << 30)));
          assertThat(start(merge(1)).join()).isTrue();
          CompletableFuture<Boolean> closing = start(aborted);
          aborted.setAborted();
          assertThat(closing.join()).isTrue();
          assertThatThrownBy(() -> waiting.getFirst().get(50, TimeUnit.MILLISECONDS))
              .isInstanceOf(TimeoutException.class);
        });
    assertThat(waiting.getFirst().join()).isTrue();
  }

  @Test
  void writersWaitInLineWithNoThreadOnceSmallMergesQueueUp() throws IOException {
    List<OneMerge> running = List.of(merge(1), merge(1));
    List<String> started = new ArrayList<>();
    assertThat(slots.putOff("early", () -> started.add("early"))).isFalse();
    running.forEach(slots::expect);
    OneMerge next = merge(1);
    for (String writer : List.of("has none left", "first", "second", "first")) {
      Runnable start =
          () -> {
            started.add(writer);
            if (writer.equals("first")) {
              slots.expect(next);
            }
          };
      assertThat(slots.putOff(writer, start)).isTrue();
    }
    slots.run(running.getFirst(), () -> {});
    assertThat(started).containsExactly("has none left", "first");
    slots.run(next, () -> {});
    assertThat(started).containsExactly("has none left", "first", "second");
  }

  private CompletableFuture<Boolean> start(OneMerge merge) {
    return Futures.call(
        Thread::startVirtualThread,
        () -> {
          slots.run(merge, () -> {});
          return true;
        });
  }

  private static OneMerge merge(long bytes) throws IOException {
    var directory = new ByteBuffersDirectory();
    try (var writer = new IndexWriter(directory, new IndexWriterConfig())) {
      writer.addDocument(List.of());
    }
    var merge = new OneMerge(SegmentInfos.readLatestCommit(directory).asList());
    merge.estimatedMergeBytes = bytes;
    return merge;
  }
}
