package io.gannet.shard.store;

import io.gannet.common.Clock;
import io.gannet.common.Disk;
import io.gannet.shard.store.ShardStore.Checkpoint;
import io.gannet.shard.store.ShardStore.SegmentFile;
import io.gannet.shard.store.codec.OpenParts;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** A copy's folders of segments, one for each term, and the files that arrive for them. */
final class SegmentFolders {
  private static final String PREFIX = "segments-";

  /** A file may arrive for a merge that is then abandoned, so it does not wait for ever. */
  private static final long UNCLAIMED_NANOS = Duration.ofMinutes(10).toNanos();

  private static final long BYTES_VERIFIED_AT_OPENING = 256 << 20;

  private record Arrival(long term, SegmentFile file) {}

  private final Disk disk;
  private final Clock clock;
  private final OpenParts parts;
  private final Path shardFolder;
  private final NavigableMap<Long, SegmentFolder> folders = new TreeMap<>();

  /** Whole files held for a coming checkpoint, with the time they were last asked for. */
  private final Map<Arrival, Long> unclaimed = new HashMap<>();

  SegmentFolders(StoreContext context, Path shardFolder) {
    disk = context.disk();
    clock = context.clock();
    parts = context.parts();
    this.shardFolder = shardFolder;
  }

  /** Holds a commit's files, and deletes all others: they were never synced and may be torn. */
  void keepOnly(@Nullable Checkpoint committed) throws IOException {
    for (Path folder : Folders.list(shardFolder, PREFIX)) {
      if (committed == null || !folder.equals(pathOf(committed.id().term()))) {
        IOUtils.rm(folder);
      }
    }
    if (committed != null) {
      SegmentFolder folder = of(committed.id().term());
      folder.hold(committed.files());
      folder.deleteUnheld();
      verifySmallest(folder, committed.files());
    }
  }

  /** Reading a large copy through would delay its start; merges and shipping check the rest. */
  private static void verifySmallest(SegmentFolder folder, List<SegmentFile> files)
      throws IOException {
    long bytes = 0;
    for (SegmentFile file :
        files.stream().sorted(Comparator.comparingLong(SegmentFile::length)).toList()) {
      bytes += file.length();
      if (bytes <= BYTES_VERIFIED_AT_OPENING) {
        folder.verify(file);
      }
    }
  }

  private Path pathOf(long term) {
    return shardFolder.resolve(PREFIX + term);
  }

  synchronized SegmentFolder of(long term) throws IOException {
    SegmentFolder folder = folders.get(term);
    if (folder == null) {
      folder = new SegmentFolder(disk, pathOf(term), parts);
      folders.put(term, folder);
    }
    return folder;
  }

  /** Sets aside for a term those files that are here under any term, and returns the rest. */
  synchronized List<SegmentFile> missing(long term, List<SegmentFile> files) throws IOException {
    SegmentFolder folder = of(term);
    List<SegmentFile> missing = new ArrayList<>();
    for (SegmentFile file : files) {
      if (folder.has(file)) {
        unclaimed.replace(new Arrival(term, file), clock.nanos());
      } else if (linkFromAnotherTerm(folder, file)) {
        unclaimed.put(new Arrival(term, file), clock.nanos());
      } else {
        missing.add(file);
      }
    }
    return missing;
  }

  private boolean linkFromAnotherTerm(SegmentFolder to, SegmentFile file) throws IOException {
    for (SegmentFolder from : folders.values()) {
      if (from.tryHold(file)) {
        try {
          to.link(from, file);
          return true;
        } finally {
          from.release(List.of(file));
        }
      }
    }
    return false;
  }

  /** Writes part of a file. False if the file had to be dropped. */
  boolean receive(long term, SegmentFile file, long offset, BytesRef bytes) throws IOException {
    SegmentFolder folder = of(term);
    if (folder.has(file)) {
      return true;
    }
    Path path = folder.pathOf(file.name());
    boolean continues;
    try (FileChannel channel = disk.open(path)) {
      continues = offset <= channel.size();
      ByteBuffer buffer = ByteBuffer.wrap(bytes.bytes, bytes.offset, bytes.length);
      for (long at = offset; continues && buffer.hasRemaining(); ) {
        at += channel.write(buffer, at);
      }
    }
    if (continues && offset + bytes.length < file.length()) {
      return true;
    }
    if (!continues || !isIntact(folder, file)) {
      Files.delete(path);
      return false;
    }
    synchronized (this) {
      folder.hold(List.of(file));
      unclaimed.put(new Arrival(term, file), clock.nanos());
    }
    return true;
  }

  private static boolean isIntact(SegmentFolder folder, SegmentFile file) throws IOException {
    try {
      folder.verify(file);
      return true;
    } catch (CorruptIndexException e) {
      return false;
    }
  }

  /** Holds files for the caller in a term's folder, and returns that. */
  synchronized SegmentFolder claim(long term, List<SegmentFile> files) throws IOException {
    List<SegmentFile> missing = missing(term, files);
    if (!missing.isEmpty()) {
      throw new IllegalStateException("term " + term + " lacks " + missing.getFirst().name());
    }
    SegmentFolder folder = of(term);
    folder.hold(files);
    for (SegmentFile file : files) {
      if (unclaimed.remove(new Arrival(term, file)) != null) {
        folder.release(List.of(file));
      }
    }
    for (var waiting : Map.copyOf(unclaimed).entrySet()) {
      if (clock.nanos() - waiting.getValue() > UNCLAIMED_NANOS) {
        unclaimed.remove(waiting.getKey());
        of(waiting.getKey().term).release(List.of(waiting.getKey().file));
      }
    }
    return folder;
  }

  /** Deletes the folders of the terms before a committed one. */
  void removeBefore(long term) throws IOException {
    List<SegmentFolder> old;
    synchronized (this) {
      old = List.copyOf(folders.headMap(term).values());
      folders.headMap(term).clear();
      unclaimed.keySet().removeIf(arrival -> arrival.term < term);
    }
    IOUtils.applyToAll(old, SegmentFolder::remove);
  }

  synchronized void abandon() {
    folders.values().forEach(SegmentFolder::abandon);
  }
}
