package io.gannet.shard.store;

import io.gannet.common.Disk;
import io.gannet.shard.store.codec.PackFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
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

/**
 * Keeps the files of a small segment in memory until it is finished. Such a segment is packed, so
 * its fifteen parts, which would cost the kernel more than all their content, never reach the disk.
 */
final class SegmentDrafts extends FilterDirectory {
  static final long SMALL_BYTES = 1 << 20;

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

  private final class Draft extends ByteArrayOutputStream {
    private final String name;

    Draft(String name) {
      this.name = name;
    }

    @Override
    public void close() throws IOException {
      ByteBuffer content = ByteBuffer.wrap(buf, 0, count);
      if (FINAL.contains(IndexFileNames.getExtension(name))) {
        SegmentDrafts.this.write(name, content);
      } else {
        drafts.put(name, content);
      }
    }
  }
}
