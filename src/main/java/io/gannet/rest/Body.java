package io.gannet.rest;

import static io.gannet.common.Lines.BYTE_ORDER_MARK;

import io.gannet.api.Request;
import io.gannet.common.GannetException;
import io.gannet.common.MemoryBudget;
import io.gannet.task.Task;
import io.vertx.core.buffer.Buffer;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.StringHelper;
import org.jspecify.annotations.Nullable;

/** A request body as it arrives, held within the size limit and the memory budget. */
final class Body {
  /**
   * An announced length is believed only this far, so a stalled upload holds little. With the
   * array's header, it and its multiples just fit the collector's regions.
   */
  private static final int FIRST_ALLOCATION = (1 << 20) - 64;

  private static final String PURPOSE = "request body";

  private final Task task;
  private final long limit;
  private final long announced;
  private final BytesRef content = new BytesRef();

  Body(Task task, long limit, long announced) {
    this.task = task;
    this.limit = limit;
    this.announced = announced;
    Request.checkSize(announced, limit);
    task.budget().checkEverFits(announced, PURPOSE);
    admit(announced);
  }

  void append(Buffer chunk) {
    if (content.length > 0) {
      // An upload that only trickles ends at the request's deadline.
      task.check();
    }
    try {
      reserve(chunk.length());
    } catch (GannetException refused) {
      // At once, or uploads that grow in step would all be refused for each other's sake.
      task.release(MemoryBudget.arrayBytes(content.bytes.length));
      content.bytes = BytesRef.EMPTY_BYTES;
      content.length = 0;
      throw refused;
    }
    chunk.getBytes(content.bytes, content.length);
    content.length += chunk.length();
  }

  int length() {
    return content.length;
  }

  /** The content, unzipped and without a byte-order mark. */
  BytesRef decode(@Nullable String encoding) {
    boolean plain =
        encoding == null || content.length == 0 || encoding.equalsIgnoreCase("identity");
    BytesRef bytes = plain ? content : unzip(encoding);
    int skipped = StringHelper.startsWith(bytes, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
    return new BytesRef(bytes.bytes, skipped, bytes.length - skipped);
  }

  private BytesRef unzip(@Nullable String encoding) {
    boolean gzip = "gzip".equalsIgnoreCase(encoding) || "x-gzip".equalsIgnoreCase(encoding);
    if (!gzip && !"deflate".equalsIgnoreCase(encoding)) {
      throw new GannetException(
          415,
          "media_type_header_exception",
          "Content-Encoding [" + encoding + "] is not supported");
    }
    Body unzipped = new Body(task, limit, 0);
    BytesRef into = unzipped.content;
    InputStream zipped = new ByteArrayInputStream(content.bytes, 0, content.length);
    try (InputStream in =
        gzip ? new GZIPInputStream(zipped, 1 << 16) : new InflaterInputStream(zipped)) {
      for (int first; (first = in.read()) >= 0; ) {
        unzipped.reserve(1);
        into.bytes[into.length++] = (byte) first;
        into.length += in.readNBytes(into.bytes, into.length, into.bytes.length - into.length);
      }
    } catch (IOException e) {
      throw GannetException.illegalArgument(
          "the body is not valid "
              + encoding
              + ": "
              + (e instanceof EOFException ? "it ends too early" : e.getMessage()));
    }
    return into;
  }

  private void reserve(int more) {
    long needed = (long) content.length + more;
    int held = content.bytes.length;
    if (needed > held) {
      Request.checkSize(needed, limit);
      long wanted =
          announced > 0 ? Math.min(announced, Math.max(FIRST_ALLOCATION, 8L * held)) : 2L * held;
      int size = Math.toIntExact(Math.clamp(wanted, needed, limit));
      task.budget().checkEverFits((long) size + held, PURPOSE);
      admit(size - held);
      task.charge(MemoryBudget.arrayBytes(size), PURPOSE);
      content.bytes = Arrays.copyOf(content.bytes, size);
      task.release(MemoryBudget.arrayBytes(held));
    }
  }

  private void admit(long bytes) {
    if (bytes > FIRST_ALLOCATION) {
      task.budget().admit(bytes, PURPOSE);
    }
  }
}
