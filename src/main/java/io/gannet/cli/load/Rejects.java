package io.gannet.cli.load;

import io.gannet.cli.client.CommandFailure;
import io.gannet.common.Json;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** The rows that were not loaded, one JSON object a line. The file exists only if there are any. */
final class Rejects implements Closeable {
  private final Path file;
  private @Nullable Writer out;
  private long count;
  private String first = "";

  Rejects(Path file) {
    this.file = file;
  }

  synchronized void add(Row row, String reason) {
    // The row may have been rejected for not being UTF-8.
    BytesRef source = row.source();
    String text = new String(source.bytes, source.offset, source.length, StandardCharsets.UTF_8);
    try {
      if (out == null) {
        out = Files.newBufferedWriter(file);
        first = row.file() + " line " + row.line() + ": " + reason;
      }
      out.append(
              Json.write(
                      line ->
                          line.object()
                              .field("file", row.file())
                              .field("line", row.line())
                              .field("reason", reason)
                              .field("row", text)
                              .end())
                  .utf8ToString())
          .append('\n');
      count++;
    } catch (IOException e) {
      throw new CommandFailure(
          "cannot write rejected rows to %s (%s); name another file with --rejects"
              .formatted(file, e));
    }
  }

  synchronized boolean isEmpty() {
    return count == 0;
  }

  synchronized String summary() {
    return "%,d rejected; see %s. One of them: %s".formatted(count, file, first);
  }

  @Override
  public synchronized void close() throws IOException {
    if (out != null) {
      out.close();
    }
  }
}
