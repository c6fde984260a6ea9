package io.gannet.common;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexOutput;
import org.apache.lucene.store.MMapDirectory;
import org.apache.lucene.store.NoLockFactory;
import org.apache.lucene.store.OutputStreamIndexOutput;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IOUtils;

/** Every write to the data folder goes through here, so that a test can fill or break the disk. */
public interface Disk {
  Disk REAL = new Disk() {};

  /** Opens a file for reading and writing, creating it if need be. */
  default FileChannel open(Path file) throws IOException {
    return FileChannel.open(
        file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
  }

  /** A Lucene directory with no lock of its own: the node has locked the whole data folder. */
  default Directory directory(Path folder) throws IOException {
    return new MMapDirectory(folder, NoLockFactory.INSTANCE) {
      // Lucene writes 8 kB at a time, and the calls cost the kernel more than the bytes do.
      @Override
      public IndexOutput createOutput(String name, IOContext context) throws IOException {
        OutputStream file =
            Files.newOutputStream(folder.resolve(name), StandardOpenOption.CREATE_NEW);
        return new OutputStreamIndexOutput(name, name, file, 64 << 10);
      }
    };
  }

  /** Makes the creation, renaming and deletion of a folder's files durable. */
  default void syncFolder(Path folder) throws IOException {
    IOUtils.fsync(folder, true);
  }

  default long usableBytes(Path folder) throws IOException {
    return Files.getFileStore(folder).getUsableSpace();
  }

  default long totalBytes(Path folder) throws IOException {
    return Files.getFileStore(folder).getTotalSpace();
  }

  /** Creates a folder and its missing parents, durably. */
  default void createFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Path parent = folder.toAbsolutePath().resolveSibling("");
      createFolder(parent);
      Files.createDirectories(folder);
      syncFolder(parent);
    }
  }

  /** Replaces a file durably. After a crash it holds either the old content or the new. */
  default void replace(Path file, BytesRef content) throws IOException {
    Path next = file.resolveSibling(file.getFileName() + ".next");
    try (FileChannel channel = open(next)) {
      channel.truncate(0);
      ByteBuffer buffer = ByteBuffer.wrap(content.bytes, content.offset, content.length);
      while (buffer.hasRemaining()) {
        channel.write(buffer);
      }
      channel.force(true);
    }
    Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    syncFolder(file.toAbsolutePath().resolveSibling(""));
  }
}
