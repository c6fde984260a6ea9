package io.gannet.shard.store;

import io.gannet.common.Disk;
import io.gannet.shard.store.codec.PackFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.lucene.index.IndexFileNames;
import org.apache.lucene.store.ByteBuffersDataInput;
import org.apache.lucene.store.ByteBuffersIndexInput;
import org.apache.lucene.store.FilterDirectory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.IndexOutput;
import org.apache.lucene.store.OutputStreamIndexOutput;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the files of a small segment in memory until it is finished. Such a segment is packed, so
 * its fifteen parts, which would cost the kernel more than all their content, never reach the disk.
 */
final class SegmentDrafts extends FilterDirectory {
  static final long SMALL_BYTES = 1 << 20;

  /**
   * A longer file goes to the disk after all. Lucene estimates a merge by its share of live
   * documents, which is far too little if only the small ones were deleted.
   */
  private static final long MOST_HELD_BYTES = 2 * SMALL_BYTES;

  private static final int BUFFER_BYTES = 256;

  /** The list of fields is always small, and Lucene gives no size with it. */
  private static final String FIELDS = "fnm";

  /** Lucene writes this file of a segment last. */
  private static final String DESCRIPTION = "si";

  /** The files that are never packed. */
  private static final Set<String> FINAL = Set.of(PackFormat.EXTENSION, DESCRIPTION, "liv");

  private final Disk disk;
  private final Path path;
  private final Map<String, ByteBuffer> drafts = new ConcurrentHashMap<>();

  SegmentDrafts(Disk disk, Path path) throws IOException {
    super(disk.directory(path));
    this.disk = disk;
    this.path = path;
  }

  @Override
  public IndexOutput createOutput(String name, IOContext context) throws IOException {
    if (IndexFileNames.matchesExtension(name, DESCRIPTION)) {
      save(IndexFileNames.parseSegmentName(name));
    }
    return isSmall(context) || IndexFileNames.matchesExtension(name, FIELDS)
        ? new OutputStreamIndexOutput(name, name, new Draft(name), BUFFER_BYTES)
        : in.createOutput(name, context);
  }

  private static boolean isSmall(IOContext context) {
    return context.flushInfo() != null
        ? context.flushInfo().estimatedSegmentSize() < SMALL_BYTES
        : context.mergeInfo() != null && context.mergeInfo().estimatedMergeBytes() < SMALL_BYTES;
  }

  /** Writes a segment's drafts, unless they are in its pack and about to be deleted. */
  private void save(String segment) throws IOException {
    String pack = IndexFileNames.segmentFileName(segment, "", PackFormat.EXTENSION);
    if (Files.notExists(path.resolve(pack))) {
      for (String name : List.copyOf(drafts.keySet())) {
        if (IndexFileNames.parseSegmentName(name).equals(segment)) {
          write(name, Objects.requireNonNull(drafts.remove(name)));
        }
      }
    }
  }

  private void write(String name, ByteBuffer content) throws IOException {
    try (FileChannel channel = disk.open(path.resolve(name))) {
      while (content.hasRemaining()) {
        channel.write(content);
      }
    }
  }

  @Override
  public IndexInput openInput(String name, IOContext context) throws IOException {
    ByteBuffer draft = drafts.get(name);
    return draft == null
        ? in.openInput(name, context)
        : new ByteBuffersIndexInput(
            new ByteBuffersDataInput(List.of(draft.slice().order(ByteOrder.LITTLE_ENDIAN))), name);
  }

  @Override
  public long fileLength(String name) throws IOException {
    ByteBuffer draft = drafts.get(name);
    return draft == null ? in.fileLength(name) : draft.remaining();
  }

  @Override
  public void deleteFile(String name) throws IOException {
    if (drafts.remove(name) == null) {
      Files.deleteIfExists(path.resolve(name));
    }
  }

  private final class Draft extends OutputStream {
    private final String name;
    private byte[] held = BytesRef.EMPTY_BYTES;
    private int length;
    private @Nullable IndexOutput onDisk;

    Draft(String name) {
      this.name = name;
    }

    @Override
    public void write(int one) throws IOException {
      write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int count) throws IOException {
      if (onDisk == null && count > MOST_HELD_BYTES - length) {
        onDisk = in.createOutput(name, IOContext.DEFAULT);
        onDisk.writeBytes(held, length);
        held = BytesRef.EMPTY_BYTES;
      }
      if (onDisk != null) {
        onDisk.writeBytes(bytes, offset, count);
        return;
      }
      if (count > held.length - length) {
        held = Arrays.copyOf(held, Math.max(length + count, 2 * length));
      }
      System.arraycopy(bytes, offset, held, length, count);
      length += count;
    }

    @Override
    public void close() throws IOException {
      if (onDisk != null) {
        onDisk.close();
      } else if (FINAL.contains(IndexFileNames.getExtension(name))) {
        SegmentDrafts.this.write(name, ByteBuffer.wrap(held, 0, length));
      } else {
        drafts.put(name, ByteBuffer.wrap(held, 0, length));
      }
    }
  }
}
