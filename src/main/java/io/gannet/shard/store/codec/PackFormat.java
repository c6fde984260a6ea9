package io.gannet.shard.store.codec;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Set;
import org.apache.lucene.codecs.CodecUtil;
import org.apache.lucene.codecs.CompoundDirectory;
import org.apache.lucene.codecs.CompoundFormat;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.index.IndexFileNames;
import org.apache.lucene.index.SegmentInfo;
import org.apache.lucene.store.BufferedChecksumIndexInput;
import org.apache.lucene.store.ChecksumIndexInput;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.IndexOutput;
import org.apache.lucene.util.IOUtils;

/**
 * Packs a segment's files into one. Lucene's own format takes a second file for the table of
 * contents, and six times the heap. {@code docs/storage.md} gives the layout.
 */
public final class PackFormat extends CompoundFormat {
  public static final String EXTENSION = "cfs";

  private static final String NAME = "GannetPack";
  private static final int VERSION = 1;

  /** Formats align their content from the start of their own file. */
  private static final int ALIGNMENT = Long.BYTES;

  PackFormat() {}

  @Override
  public void write(Directory directory, SegmentInfo segment, IOContext context)
      throws IOException {
    String[] parts = segment.files().toArray(String[]::new);
    Arrays.sort(parts);
    try (IndexOutput out = directory.createOutput(fileOf(segment), context)) {
      CodecUtil.writeIndexHeader(out, NAME, VERSION, segment.getId(), "");
      out.writeVInt(parts.length);
      for (String part : parts) {
        out.writeString(IndexFileNames.stripSegmentName(part));
        out.writeVLong(directory.fileLength(part));
      }
      out.writeInt((int) out.getChecksum());
      for (String part : parts) {
        out.alignFilePointer(ALIGNMENT);
        try (IndexInput in = directory.openInput(part, IOContext.READONCE)) {
          CodecUtil.checksumEntireFile(in);
          out.copyBytes(in, in.length());
        }
      }
      CodecUtil.writeFooter(out);
    }
  }

  private static String fileOf(SegmentInfo segment) {
    return IndexFileNames.segmentFileName(segment.name, "", EXTENSION);
  }

  @Override
  public CompoundDirectory getCompoundReader(Directory directory, SegmentInfo segment)
      throws IOException {
    IndexInput file = directory.openInput(fileOf(segment), IOContext.DEFAULT);
    try {
      return new Pack(file, segment);
    } catch (IOException | RuntimeException e) {
      IOUtils.closeWhileHandlingException(file);
      throw e;
    }
  }

  /** Its inputs are slices of one mapping, so they need no closing. */
  static final class Pack extends CompoundDirectory {
    private final IndexInput file;
    private final String segment;
    private final String[] parts;
    private final long[] lengths;
    private final long tableEnd;

    private Pack(IndexInput file, SegmentInfo segment) throws IOException {
      this.file = file;
      this.segment = segment.name;
      ChecksumIndexInput table = new BufferedChecksumIndexInput(file.clone());
      CodecUtil.checkIndexHeader(table, NAME, 1, VERSION, segment.getId(), "");
      parts = new String[table.readVInt()];
      lengths = new long[parts.length];
      for (int i = 0; i < parts.length; i++) {
        parts[i] = table.readString().intern();
        lengths[i] = table.readVLong();
      }
      if ((int) table.getChecksum() != table.readInt()) {
        throw new CorruptIndexException("the table of contents is damaged", file);
      }
      tableEnd = table.getFilePointer();
      CodecUtil.retrieveChecksum(file.clone());
    }

    @Override
    public IndexInput openInput(String name, IOContext context) throws IOException {
      int wanted = find(name);
      long start = IndexOutput.alignOffset(tableEnd, ALIGNMENT);
      for (int i = 0; i < wanted; i++) {
        start = IndexOutput.alignOffset(start + lengths[i], ALIGNMENT);
      }
      return file.slice(name, start, lengths[wanted]);
    }

    @Override
    public long fileLength(String name) throws IOException {
      return lengths[find(name)];
    }

    private int find(String name) throws IOException {
      int found = Arrays.binarySearch(parts, IndexFileNames.stripSegmentName(name));
      if (found < 0) {
        throw new NoSuchFileException(name + " in " + file);
      }
      return found;
    }

    @Override
    public String[] listAll() {
      return Arrays.stream(parts).map(part -> segment + part).toArray(String[]::new);
    }

    @Override
    public Set<String> getPendingDeletions() {
      return Set.of();
    }

    @Override
    public void checkIntegrity() throws IOException {
      CodecUtil.checksumEntireFile(file);
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }
}
