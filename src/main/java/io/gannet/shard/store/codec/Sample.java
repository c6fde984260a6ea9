package io.gannet.shard.store.codec;

import com.github.luben.zstd.ZstdDictTrainer;
import com.github.luben.zstd.ZstdException;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Chooses how to compress documents from some of them, spending effort in step with their size. */
final class Sample {
  /** From this many bytes of documents on, training (about 15 ms) pays off. */
  static final int TRAINING_THRESHOLD = 2 << 20;

  /** How much an excerpt is drawn from. */
  static final int WANTED_BYTES = 256 << 10;

  /** How much the trainer is shown. Three times as much takes twice as long and gains 2%. */
  private static final int TRAINING_BYTES = 80 << 10;

  private static final int COMPRESSION_THRESHOLD = 32 << 10;
  private static final int DICTIONARY_BYTES = 64 << 10;
  private static final int LONGEST_PIECE = 4 << 10;

  /** A block of this size decompresses in one or two microseconds. */
  private static final int BLOCK_BYTES = 1400;

  private static final int MOST_DOCS_PER_BLOCK = 16;

  /** How to store a run. Without a dictionary it is not compressed. */
  @SuppressWarnings("ArrayRecordComponent")
  record Plan(int docsPerBlock, byte @Nullable [] dictionary) {}

  private final Statistics statistics;
  private final List<byte[]> pieces = new ArrayList<>();
  private int pieceBytes;
  private long documentBytes;

  Sample(Statistics statistics) {
    this.statistics = statistics;
  }

  void add(BytesRef document) {
    int length = Math.min(document.length, LONGEST_PIECE);
    pieces.add(Arrays.copyOfRange(document.bytes, document.offset, document.offset + length));
    pieceBytes += length;
    documentBytes += document.length;
  }

  /** The plan for {@code docs} documents like those that were added. */
  Plan plan(int docs) {
    long average = documentBytes / Math.max(1, pieces.size());
    long total = average * docs;
    if (total < COMPRESSION_THRESHOLD) {
      return new Plan(1, null);
    }
    int docsPerBlock = Math.clamp(BLOCK_BYTES / average, 1, MOST_DOCS_PER_BLOCK);
    // The threshold is halved because the total is an estimate.
    if (total >= TRAINING_THRESHOLD / 2 && docs >= 64 && statistics.isDue(total)) {
      train();
    }
    return new Plan(docsPerBlock, excerpt(Math.min(DICTIONARY_BYTES, total / 32)));
  }

  private void train() {
    var trainer = new ZstdDictTrainer(pieceBytes, TRAINING_BYTES / 4);
    for (int i = 0; i < pieces.size(); i += Math.max(1, pieceBytes / TRAINING_BYTES)) {
      trainer.addSample(pieces.get(i));
    }
    try {
      statistics.learn(trainer.trainSamples());
    } catch (ZstdException tooFewOrTooAlike) {
      statistics.learn(statistics.header());
    }
  }

  /** Evenly spaced documents, which zstd accepts as a dictionary with no training at all. */
  private byte[] excerpt(long bytes) {
    var out = new ByteArrayOutputStream();
    out.writeBytes(statistics.header());
    // zstd needs eight bytes, and would take some others at the start for a trained dictionary.
    out.writeBytes(new byte[8]);
    int step = (int) Math.max(1, pieceBytes / bytes);
    for (int i = 0; i < pieces.size() && out.size() < bytes; i += step) {
      out.writeBytes(pieces.get(i));
    }
    return out.toByteArray();
  }
}
