package io.gannet.shard.store.codec;

import io.gannet.analysis.inversion.SegmentTerms;
import java.io.IOException;
import org.apache.lucene.codecs.StoredFieldsWriter;
import org.apache.lucene.index.FieldInfo;
import org.apache.lucene.index.MergeState;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.BytesRefBuilder;
import org.apache.lucene.util.IntsRefBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Compresses a new segment's documents two megabytes at a time. The first show how the segment is
 * best stored, and zstd is far quicker once its tables are in the processor's cache.
 */
final class SourceWriter extends StoredFieldsWriter {
  private static final int MOST_HELD_BYTES = 3 * Sample.TRAINING_THRESHOLD;
  private static final BytesRef NOTHING = new BytesRef();

  private final BlockWriter blocks;
  private final Statistics statistics;
  private final IntsRefBuilder heldEnds = new IntsRefBuilder();
  private BytesRefBuilder held = new BytesRefBuilder();
  private boolean planned;
  private boolean documentHasValue;

  private final @Nullable SegmentTerms terms;
  private int doc = -1;

  SourceWriter(BlockWriter blocks, Statistics statistics, @Nullable SegmentTerms terms) {
    this.statistics = statistics;
    this.terms = terms;
    this.blocks = blocks;
  }

  @Override
  public void startDocument() {
    doc++;
    documentHasValue = false;
  }

  @Override
  public void writeField(FieldInfo field, BytesRef value) throws IOException {
    if (documentHasValue || !field.name.equals(SourceFormat.FIELD)) {
      throw notStored(field);
    }
    documentHasValue = true;
    add(value);
    if (terms != null) {
      terms.stored(doc);
    }
  }

  @Override
  public void finishDocument() throws IOException {
    if (!documentHasValue) {
      add(NOTHING);
    }
  }

  private void add(BytesRef value) throws IOException {
    if (planned && value.length > Sample.TRAINING_THRESHOLD) {
      release();
      blocks.add(value);
      return;
    }

    if (held.length() + value.length > held.bytes().length) {
      // The builder would grow by an eighth, and so copy everything nine times.
      held.grow(2 * held.length() + value.length);
    }
    held.append(value);
    heldEnds.append(held.length());
    if (held.length() >= Sample.TRAINING_THRESHOLD
        && (planned || held.length() >= MOST_HELD_BYTES || !statistics.isLearning())) {
      release();
    }
  }

  private void release() throws IOException {
    var document = new BytesRef(held.bytes(), 0, 0);
    if (!planned) {
      var sample = new Sample(statistics);
      int step = Math.max(1, held.length() / Sample.WANTED_BYTES);
      for (int i = 0; i < heldEnds.length(); i += step) {
        sample.add(moveTo(document, i));
      }
      blocks.follow(sample.plan(heldEnds.length()));
      planned = true;
    }
    for (int i = 0; i < heldEnds.length(); i++) {
      blocks.add(moveTo(document, i));
    }
    if (held.bytes().length > MOST_HELD_BYTES) {
      held = new BytesRefBuilder();
    }
    held.clear();
    heldEnds.clear();
  }

  private BytesRef moveTo(BytesRef document, int index) {
    document.offset = index == 0 ? 0 : heldEnds.intAt(index - 1);
    document.length = heldEnds.intAt(index) - document.offset;
    return document;
  }

  @Override
  public void finish(int docs) throws IOException {
    if (!planned) {
      blocks.expect(docs, held.length());
    }
    release();
    blocks.finish(docs);
  }

  @Override
  public int merge(MergeState state) throws IOException {
    return new SourceMerger(state, blocks, statistics).merge();
  }

  @Override
  public void writeField(FieldInfo field, int value) {
    throw notStored(field);
  }

  @Override
  public void writeField(FieldInfo field, long value) {
    throw notStored(field);
  }

  @Override
  public void writeField(FieldInfo field, float value) {
    throw notStored(field);
  }

  @Override
  public void writeField(FieldInfo field, double value) {
    throw notStored(field);
  }

  @Override
  public void writeField(FieldInfo field, String value) {
    throw notStored(field);
  }

  private static IllegalStateException notStored(FieldInfo field) {
    return new IllegalStateException("only one source is stored, not [" + field.name + "]");
  }

  @Override
  public long ramBytesUsed() {
    return blocks.ramBytesUsed() + held.bytes().length + (terms == null ? 0 : terms.ramBytesUsed());
  }

  @Override
  public void close() throws IOException {
    blocks.close();
  }
}
