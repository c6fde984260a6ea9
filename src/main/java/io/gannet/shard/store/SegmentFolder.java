package io.gannet.shard.store;

import io.gannet.common.Disk;
import io.gannet.shard.store.ShardStore.SegmentFile;
import io.gannet.shard.store.codec.OpenParts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FilterDirectory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexOutput;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The segment files of one term. Two terms can write different files of one name, so each has a
 * folder. A file is deleted when its last holder lets go; open readers need no hold, because a
 * mapped file outlives its name.
 *
 * <p>Lucene's writer is one holder among others: to it, the directory has only the files that it
 * holds, and deleting one merely lets go. It never commits, so its syncs do nothing.
 */
final class SegmentFolder extends FilterDirectory implements OpenParts.Holder {
  private static final class Entry {
    int holders;
    boolean durable;
    @Nullable SegmentFile identity;
  }

  private final Disk disk;
  private final Path path;
  private final OpenParts parts;
  private final Map<String, Entry> entries = new HashMap<>();
  private final Set<String> writerFiles = new HashSet<>();
  private boolean removed;

  SegmentFolder(Disk disk, Path path, OpenParts parts) throws IOException {
    super(new SegmentDrafts(disk, path));
    this.disk = disk;
    this.path = path;
    this.parts = parts;
  }

  @Override
  public OpenParts parts() {
    return parts;
  }

  Path pathOf(String name) {
    Path file = path.resolve(name);
    if (name.startsWith(".") || !path.equals(file.getParent())) {
      throw new IllegalArgumentException("[" + name + "] is no name of a segment file");
    }
    return file;
  }

  /** Holds files that are whole in this folder. */
  synchronized void hold(Collection<SegmentFile> files) {
    for (SegmentFile file : files) {
      hold(file.name()).identity = file;
    }
  }

  private Entry hold(String name) {
    Entry entry = entries.computeIfAbsent(name, _ -> new Entry());
    entry.holders++;
    return entry;
  }

  /** Holds finished files of the writer, and says what they are. */
  synchronized List<SegmentFile> holdWritten(Collection<String> names) throws IOException {
    List<SegmentFile> files = new ArrayList<>(names.size());
    for (String name : names) {
      Entry entry = entries.get(name);
      if (entry == null) {
        throw new NoSuchFileException(pathOf(name).toString());
      }
      files.add(entry.identity != null ? entry.identity : identify(name));
    }
    hold(files);
    return files;
  }

  private SegmentFile identify(String name) throws IOException {
    long length = Files.size(pathOf(name));
    // Every Lucene file ends in its checksum.
    BytesRef footer = read(name, length - Long.BYTES, Long.BYTES);
    return new SegmentFile(name, length, ByteBuffer.wrap(footer.bytes).getLong());
  }

  synchronized boolean has(SegmentFile file) {
    Entry entry = entries.get(file.name());
    return entry != null && file.equals(entry.identity);
  }

  /** Holds a file for the caller if it is here. */
  synchronized boolean tryHold(SegmentFile file) {
    if (!has(file)) {
      return false;
    }
    hold(file.name());
    return true;
  }

  void release(Collection<SegmentFile> files) throws IOException {
    for (SegmentFile file : files) {
      release(file.name());
    }
  }

  private void release(String name) throws IOException {
    synchronized (this) {
      Entry entry = entries.get(name);
      if (removed || entry == null || --entry.holders > 0) {
        return;
      }
      entries.remove(name);
    }
    in.deleteFile(name);
  }

  /** Gives the file of another folder a name here, and holds it. */
  void link(SegmentFolder from, SegmentFile file) throws IOException {
    Path link = pathOf(file.name());
    Files.deleteIfExists(link);
    Files.createLink(link, from.pathOf(file.name()));
    hold(List.of(file));
  }

  /** Hands the writer a file that the caller holds. */
  synchronized void giveToWriter(String name) {
    if (writerFiles.add(name)) {
      hold(name);
    }
  }

  /** Deletes what a crash left behind, once the committed files are held. */
  void deleteUnheld() throws IOException {
    for (String name : in.listAll()) {
      if (entry(name) == null) {
        Files.delete(path.resolve(name));
      }
    }
  }

  private synchronized @Nullable Entry entry(String name) {
    return entries.get(name);
  }

  /** Makes held files durable. One thread at a time calls this. */
  void makeDurable(Collection<SegmentFile> files) throws IOException {
    for (SegmentFile file : files) {
      Entry entry = entry(file.name());
      if (entry != null && !entry.durable) {
        in.sync(List.of(file.name()));
        entry.durable = true;
      }
    }
    disk.syncFolder(path);
    disk.syncFolder(path.resolveSibling(""));
  }

  BytesRef read(String name, long offset, int length) throws IOException {
    try (FileChannel channel = FileChannel.open(pathOf(name))) {
      ByteBuffer buffer = ByteBuffer.allocate(Math.clamp(channel.size() - offset, 0, length));
      while (buffer.hasRemaining()) {
        if (channel.read(buffer, offset + buffer.position()) < 0) {
          throw new CorruptIndexException("cut short", pathOf(name).toString());
        }
      }
      return new BytesRef(buffer.array());
    }
  }

  /** Reads the whole file, and throws {@link CorruptIndexException} unless it is as described. */
  void verify(SegmentFile file) throws IOException {
    Path stored = pathOf(file.name());
    try (InputStream input = Files.newInputStream(stored)) {
      var crc = new CRC32();
      byte[] buffer = new byte[Math.clamp(file.length(), 1, 128 << 10)];
      long left = file.length() - Long.BYTES;
      for (int read = 1; left > 0 && read > 0; left -= read) {
        read = input.readNBytes(buffer, 0, (int) Math.min(left, buffer.length));
        crc.update(buffer, 0, read);
      }
      if (crc.getValue() != file.checksum() || !identify(file.name()).equals(file)) {
        throw new CorruptIndexException("checksum failed", stored.toString());
      }
    } catch (NoSuchFileException e) {
      throw new CorruptIndexException("the file is missing", stored.toString(), e);
    }
  }

  /** Deletes the folder, whoever holds files in it. */
  void remove() throws IOException {
    abandon();
    IOUtils.rm(path);
  }

  /** Stops deleting, since whoever opens the copy next owns the files. */
  synchronized void abandon() {
    removed = true;
  }

  /** For files beside the segments, which the writer must not take for its own. */
  Directory plain() {
    return in;
  }

  @Override
  public synchronized String[] listAll() {
    return writerFiles.stream().sorted().toArray(String[]::new);
  }

  @Override
  public IndexOutput createOutput(String name, IOContext context) throws IOException {
    return ownedByWriter(in.createOutput(name, context));
  }

  @Override
  public IndexOutput createTempOutput(String prefix, String suffix, IOContext context)
      throws IOException {
    return ownedByWriter(in.createTempOutput(prefix, suffix, context));
  }

  private IndexOutput ownedByWriter(IndexOutput output) {
    giveToWriter(output.getName());
    return output;
  }

  @Override
  public void deleteFile(String name) throws IOException {
    synchronized (this) {
      if (!writerFiles.remove(name)) {
        return;
      }
    }
    release(name);
  }

  @Override
  public void rename(String source, String target) throws IOException {
    in.rename(source, target);
    giveToWriter(target);
    deleteFile(source);
  }

  @Override
  public void sync(Collection<String> names) {}

  @Override
  public void syncMetaData() {}
}
