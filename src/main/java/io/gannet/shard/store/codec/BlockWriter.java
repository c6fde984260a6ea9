package io.gannet.shard.store.codec;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDictCompress;
import io.gannet.common.Account;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.codecs.CodecUtil;
import org.apache.lucene.index.IndexFileNames;
import org.apache.lucene.index.SegmentInfo;
import org.apache.lucene.store.ByteArrayDataOutput;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FlushInfo;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexOutput;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IOUtils;
import org.apache.lucene.util.packed.DirectMonotonicWriter;
import org.apache.lucene.util.packed.PackedInts;
import org.apache.lucene.util.packed.PackedLongValues;
import org.jspecify.annotations.Nullable;

/** Writes a segment's two source files. The files are created when there is something to write. */
final class BlockWriter implements Closeable {
  private static final int LEVEL = 3;

  /** What zstd holds outside the heap for one context and one dictionary. */
  private static final int COMPRESSOR_BYTES = 1 << 20;

  /** A reader keeps no longer block, so it would be decompressed again for each document. */
  private static final int SHARED_BLOCK = Account.SMALL_ARRAY - (1 << 10);

  /** A longer document is never copied whole. */
  private static final int PIECE_BYTES = 1 << 20;

  /** From this length on, a block's first id is worth reading without the rest. */
  private static final int LONG_BLOCK = 8 << 10;

  private final Directory directory;
  private final SegmentInfo segment;

  private final PackedLongValues.Builder addresses =
      PackedLongValues.monotonicBuilder(PackedInts.COMPACT);
  private final List<Run> runs = new ArrayList<>();
  private final List<byte[]> dictionaries = new ArrayList<>();
  private final ByteArrayDataOutput blockOut = new ByteArrayDataOutput();

  private IOContext context;
  private @Nullable IndexOutput data;
  private @Nullable ZstdCompressCtx compressor;
  private @Nullable ZstdDictCompress compiledDictionary;
  private int dictionary = Run.UNCOMPRESSED;
  private int docsPerBlock = 1;
  private byte[] block = BytesRef.EMPTY_BYTES;
  private byte[] compressed = BytesRef.EMPTY_BYTES;
  private int blockLength;
  private int docsInBlock;
  private int docsInRun;
  private int docsBeforeRun;
  private int blocksBeforeRun;

  BlockWriter(Directory directory, SegmentInfo segment, IOContext context) {
    this.directory = directory;
    this.segment = segment;
    this.context = context;
  }

  /**
   * Tells the directory of a flushed segment's size, if that is known before its files are made.
   */
  void expect(int docs, long bytes) {
    context = IOContext.flush(new FlushInfo(docs, bytes));
  }

  /** Sets, once, how the documents given to {@link #add} are stored. */
  void follow(Sample.Plan plan) {
    docsPerBlock = plan.docsPerBlock();
    byte[] content = plan.dictionary();
    if (content != null) {
      dictionary = addDictionary(content);
      compiledDictionary = new ZstdDictCompress(content, LEVEL);
      compressor = new ZstdCompressCtx();
      compressor.setLevel(LEVEL).setMagicless(true).setDictID(false).setContentSize(false);
      compressor.loadDict(compiledDictionary);
    }
  }

  /** Returns the dictionary's number. */
  int addDictionary(byte[] content) {
    dictionaries.add(content);
    return dictionaries.size() - 1;
  }

  void add(BytesRef document) throws IOException {
    if (document.length > PIECE_BYTES) {
      addAlone(document);
      return;
    }
    if (docsInBlock > 0 && blockLength + document.length > SHARED_BLOCK) {
      endRun();
    }
    block = ArrayUtil.grow(block, blockLength + 5 + document.length);
    blockOut.reset(block, blockLength, block.length - blockLength);
    blockOut.writeVInt(document.length);
    blockOut.writeBytes(document.bytes, document.offset, document.length);
    blockLength = blockOut.getPosition();
    docsInRun++;
    if (++docsInBlock == docsPerBlock) {
      endBlock();
    }
  }

  /** Zstd reads frames that follow each other as one. */
  private void addAlone(BytesRef document) throws IOException {
    endRun();
    IndexOutput out = data();
    addresses.add(out.getFilePointer());
    byte[] opening = new byte[SourceFormat.OPENING_BYTES];
    blockOut.reset(opening);
    blockOut.writeVInt(document.length);
    int opened = opening.length - blockOut.getPosition();
    blockOut.writeBytes(document.bytes, document.offset, opened);
    begin(out, opening, opening.length, document.length - opened);
    for (int at = opened; at < document.length; at += PIECE_BYTES) {
      write(out, document.bytes, document.offset + at, Math.min(PIECE_BYTES, document.length - at));
    }
    addRun(1, 1, dictionary);
  }

  /** Takes over another segment's run as it is, under the number its dictionary has here. */
  void copy(SourceFile from, Run run, int dictionaryHere) throws IOException {
    endRun();
    IndexOutput out = data();
    long start = from.address(run.firstBlock());
    long shift = out.getFilePointer() - start;
    for (int i = 0; i < run.blocks(); i++) {
      addresses.add(from.address(run.firstBlock() + i) + shift);
    }
    out.copyBytes(from.streamFrom(start), from.bytesOf(run));
    addRun(run.docs(), run.docsPerBlock(), dictionaryHere);
  }

  private void endBlock() throws IOException {
    IndexOutput out = data();
    addresses.add(out.getFilePointer());
    int opening = blockLength < LONG_BLOCK ? 0 : SourceFormat.OPENING_BYTES;
    begin(out, block, opening, blockLength - opening);
    write(out, block, opening, blockLength - opening);
    blockLength = 0;
    docsInBlock = 0;
  }

  /** Writes a block's first bytes as they are, and says how many follow. */
  private void begin(IndexOutput out, byte[] plain, int opening, int rest) throws IOException {
    if (compressor != null && opening > 0) {
      out.writeByte(SourceFormat.PLAIN_OPENING);
    }
    out.writeBytes(plain, opening);
    if (compressor != null) {
      out.writeVInt(rest);
    }
  }

  private void write(IndexOutput out, byte[] plain, int offset, int length) throws IOException {
    if (compressor == null) {
      out.writeBytes(plain, offset, length);
      return;
    }
    // More than zstd's worst case, and cheaper than asking it.
    compressed = ArrayUtil.growNoCopy(compressed, length + (length >> 7) + 128);
    out.writeBytes(
        compressed,
        compressor.compressByteArray(compressed, 0, compressed.length, plain, offset, length));
  }

  private void endRun() throws IOException {
    if (docsInBlock > 0) {
      endBlock();
    }
    if (docsInRun > 0) {
      addRun(docsInRun, docsPerBlock, dictionary);
      docsInRun = 0;
    }
  }

  private void addRun(int docs, int perBlock, int dictionaryNumber) {
    var run = new Run(docsBeforeRun, docs, blocksBeforeRun, perBlock, dictionaryNumber);
    runs.add(run);
    docsBeforeRun += docs;
    blocksBeforeRun += run.blocks();
  }

  void finish(int expectedDocs) throws IOException {
    endRun();
    if (docsBeforeRun != expectedDocs) {
      throw new IllegalStateException("stored " + docsBeforeRun + " of " + expectedDocs + " docs");
    }
    IndexOutput out = data();
    addresses.add(out.getFilePointer());
    try (IndexOutput meta = create(SourceFormat.META_EXTENSION, SourceFormat.META_NAME)) {
      meta.writeVInt(runs.size());
      for (Run run : runs) {
        meta.writeVInt(run.docs());
        meta.writeVInt(run.docsPerBlock());
        meta.writeZInt(run.dictionary());
      }
      meta.writeVInt(dictionaries.size());
      for (byte[] content : dictionaries) {
        meta.writeVLong(out.getFilePointer());
        meta.writeVInt(content.length);
        out.writeBytes(content, content.length);
      }
      writeAddresses(meta, out);
      CodecUtil.writeFooter(meta);
    }
    CodecUtil.writeFooter(out);
  }

  private void writeAddresses(IndexOutput meta, IndexOutput out) throws IOException {
    meta.writeVLong(out.getFilePointer());
    PackedLongValues values = addresses.build();
    var writer =
        DirectMonotonicWriter.getInstance(
            meta, out, values.size(), SourceFormat.ADDRESS_BLOCK_SHIFT);
    for (PackedLongValues.Iterator each = values.iterator(); each.hasNext(); ) {
      writer.add(each.next());
    }
    writer.finish();
  }

  private IndexOutput data() throws IOException {
    if (data == null) {
      data = create(SourceFormat.DATA_EXTENSION, SourceFormat.DATA_NAME);
    }
    return data;
  }

  private IndexOutput create(String extension, String formatName) throws IOException {
    IndexOutput out =
        directory.createOutput(
            IndexFileNames.segmentFileName(segment.name, "", extension), context);
    CodecUtil.writeIndexHeader(out, formatName, SourceFormat.VERSION, segment.getId(), "");
    return out;
  }

  long ramBytesUsed() {
    return addresses.ramBytesUsed()
        + block.length
        + compressed.length
        + (compressor == null ? 0 : COMPRESSOR_BYTES);
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(data, compressor, compiledDictionary);
  }
}
