package io.gannet.rest;

import io.gannet.api.Response;
import io.gannet.common.Account;
import io.gannet.common.ChargedStream;
import io.gannet.common.Units;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.io.OutputStream;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.lucene.util.BytesRef;

/** Compression of answers. */
final class Gzip {
  /** A smaller answer leaves in the first flight of packets anyway. */
  private static final int SMALLEST = 8 * 1024;

  private static final Pattern ACCEPTED =
      Pattern.compile("gzip(\\s*;\\s*q=.*[1-9].*)?", Pattern.CASE_INSENSITIVE);

  private Gzip() {}

  /** Never under TLS, where the length of a compressed answer gives away what it holds. */
  static boolean suits(HttpServerRequest http, Response response) {
    if (response.body().length < SMALLEST
        || http.isSSL()
        || http.method().equals(HttpMethod.HEAD)) {
      return false;
    }
    String accepted = http.getHeader(HttpHeaders.ACCEPT_ENCODING);
    return accepted != null
        && Units.commaList(accepted).stream().anyMatch(ACCEPTED.asMatchPredicate());
  }

  static Response apply(Response response, Account account) throws IOException {
    BytesRef body = response.body();
    ChargedStream zipped = new ChargedStream(body.length / 3, account, "a compressed response");
    try (OutputStream out =
        new GZIPOutputStream(zipped, SMALLEST) {
          {
            def.setLevel(Deflater.BEST_SPEED);
          }
        }) {
      out.write(body.bytes, body.offset, body.length);
    }
    return new Response(response.status(), response.contentType(), zipped.finish());
  }

  /** No UTF-8 text starts with these two bytes. */
  static boolean isApplied(BytesRef body) {
    return body.length > 1
        && body.bytes[body.offset] == 0x1f
        && body.bytes[body.offset + 1] == (byte) 0x8b;
  }
}
