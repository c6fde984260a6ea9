package io.gannet.cli.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gannet.cli.client.CommandFailure;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/** A user's file, gzipped or not, that can be read more than once. */
final class Input {
  private static final int BUFFER = 1 << 16;
  private static final byte[] BYTE_ORDER_MARK = "\ufeff".getBytes(UTF_8);
  private static final byte[] GZIP_MARK = {0x1f, (byte) 0x8b};
  private static final byte[] ZIP_MARK = {'P', 'K', 3, 4};

  private final String name;
  private final Path path;
  private final Charset charset;
  private volatile @Nullable FileChannel reading;

  Input(String name, Charset charset) throws IOException {
    this.name = name;
    this.charset = charset;
    Path given = Path.of(name);
    if (!name.equals("-") && (!Files.isReadable(given) || Files.isDirectory(given))) {
      throw new CommandFailure("cannot read the file " + name);
    }
    path =
        !name.equals("-") && Files.isRegularFile(given)
            ? given
            : spool(name.equals("-") ? System.in : Files.newInputStream(given));
  }

  String name() {
    return name;
  }

  /** The text, without a byte-order mark. Bytes that are not of the charset throw when read. */
  BufferedReader open() throws IOException {
    BufferedReader text =
        new BufferedReader(new InputStreamReader(unzipped(), charset.newDecoder()), BUFFER);
    text.mark(1);
    if (text.read() != '\ufeff') {
      text.reset();
    }
    return text;
  }

  /** The text as UTF-8, without a byte-order mark. A file that should be UTF-8 is not checked. */
  InputStream openUtf8() throws IOException {
    if (!charset.equals(UTF_8)) {
      return ReaderInputStream.builder().setReader(open()).setCharset(UTF_8).get();
    }
    InputStream bytes = new BufferedInputStream(unzipped());
    if (startsWith(bytes, BYTE_ORDER_MARK)) {
      bytes.skipNBytes(BYTE_ORDER_MARK.length);
    }
    return bytes;
  }

  private InputStream unzipped() throws IOException {
    FileChannel channel = FileChannel.open(path);
    reading = channel;
    InputStream bytes = new BufferedInputStream(Channels.newInputStream(channel));
    if (startsWith(bytes, ZIP_MARK)) {
      bytes.close();
      throw failure("this is a workbook or a zip archive; save the sheet as CSV, or unpack it");
    }
    return startsWith(bytes, GZIP_MARK) ? new GZIPInputStream(bytes, BUFFER) : bytes;
  }

  private static boolean startsWith(InputStream bytes, byte[] prefix) throws IOException {
    bytes.mark(prefix.length);
    boolean found = Arrays.equals(bytes.readNBytes(prefix.length), prefix);
    bytes.reset();
    return found;
  }

  /** How much of the file the latest reader has been through, from 0 to 1. */
  double progress() {
    FileChannel channel = reading;
    try {
      return channel == null ? 0 : (double) channel.position() / Math.max(1, channel.size());
    } catch (IOException closed) {
      return 1;
    }
  }

  CommandFailure failure(String reason) {
    return new CommandFailure(name + ": " + reason);
  }

  private static Path spool(InputStream pipe) throws IOException {
    // The folder is private to this user; the copy itself would not be.
    Path folder = Files.createTempDirectory("gannet-load");
    Path copy = folder.resolve("input");
    folder.toFile().deleteOnExit();
    copy.toFile().deleteOnExit();
    try (pipe) {
      Files.copy(pipe, copy, StandardCopyOption.REPLACE_EXISTING);
    }
    return copy;
  }
}
