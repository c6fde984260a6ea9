package io.gannet.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Json;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.Charset;
import java.util.Locale;

/** A kept-alive HTTP connection that parses no more of an answer than its status and length. */
final class Connection implements AutoCloseable {
  private static final int USUAL_HEAD = 512;
  private static final String BLANK_LINE = "\r\n\r\n";
  private static final String LENGTH = "content-length: ";

  final SocketChannel channel;
  private ByteBuffer in = ByteBuffer.allocateDirect(1 << 16);
  private ByteBuffer out;
  private Call call;
  private int bodyStart;
  private int bodyEnd;

  Connection(int port) throws IOException {
    channel = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
  }

  /** One blocking exchange, which must succeed. */
  JsonNode ask(Call request) throws IOException {
    begin(request);
    boolean sent = write();
    while (!sent || !read()) {
      sent = sent || write();
    }
    return Json.parse(text(Integer.MAX_VALUE));
  }

  void begin(Call request) {
    call = request;
    out = ByteBuffer.wrap(request.bytes());
    in.clear();
    bodyEnd = -1;
  }

  /** True once the whole request is sent. */
  boolean write() throws IOException {
    channel.write(out);
    return !out.hasRemaining();
  }

  /** True once the whole answer is in. An answer that reports any failure throws. */
  boolean read() throws IOException {
    if (channel.read(in) < 0) {
      throw new EOFException("no answer to " + call);
    }
    if (bodyEnd < 0) {
      String start = slice(0, Math.min(in.position(), USUAL_HEAD), ISO_8859_1);
      String head = start.contains(BLANK_LINE) ? start : slice(0, in.position(), ISO_8859_1);
      if (!head.contains(BLANK_LINE)) {
        return false;
      }
      bodyStart = head.indexOf(BLANK_LINE) + BLANK_LINE.length();
      int length =
          head.substring(0, bodyStart).toLowerCase(Locale.ROOT).indexOf(LENGTH) + LENGTH.length();
      bodyEnd = bodyStart + Integer.parseInt(head, length, head.indexOf('\r', length), 10);
      if (bodyEnd > in.capacity()) {
        in = ByteBuffer.allocateDirect(2 * bodyEnd).put(in.flip());
      }
    }
    if (in.position() < bodyEnd) {
      return false;
    }
    String start = slice(bodyStart, Math.min(200, bodyEnd - bodyStart), ISO_8859_1);
    if (in.get("HTTP/1.1 ".length()) != '2'
        || start.contains("\"errors\":true")
        || start.contains("\"timed_out\":true")
        || start.contains("\"failures\"")) {
      throw new IOException(call + " was answered with " + text(1_000));
    }
    return true;
  }

  /** The start of the last answer's body. */
  String text(int limit) {
    return slice(bodyStart, Math.min(limit, bodyEnd - bodyStart), UTF_8);
  }

  /** The end of the last answer's body. */
  String lastText(int limit) {
    int start = Math.max(bodyStart, bodyEnd - limit);
    return slice(start, bodyEnd - start, UTF_8);
  }

  private String slice(int start, int length, Charset charset) {
    byte[] bytes = new byte[length];
    in.get(start, bytes);
    return new String(bytes, charset);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
