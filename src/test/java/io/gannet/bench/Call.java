package io.gannet.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/** An HTTP request, encoded ahead of time so that sending it costs next to nothing. */
record Call(String line, byte[] bytes) {
  static Call of(String method, String path) {
    return of(method, path, "");
  }

  static Call of(String method, String path, String body) {
    byte[] content = body.getBytes(UTF_8);
    String line = method + " " + path;
    byte[] head =
        (line
                + " HTTP/1.1\r\n"
                + "Host: 127.0.0.1\r\n"
                + "Content-Type: application/json\r\n"
                + "Content-Length: "
                + content.length
                + "\r\n\r\n")
            .getBytes(UTF_8);
    return new Call(
        line, ByteBuffer.allocate(head.length + content.length).put(head).put(content).array());
  }

  String body() {
    String text = new String(bytes, UTF_8);
    return text.substring(text.indexOf("\r\n\r\n") + 4);
  }

  @Override
  public String toString() {
    return "%s %.1000s".formatted(line, body());
  }
}
