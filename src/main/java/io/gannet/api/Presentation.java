package io.gannet.api;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.filter.FilteringGeneratorDelegate;
import com.fasterxml.jackson.core.filter.TokenFilter;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import io.gannet.common.Account;
import io.gannet.common.ChargedStream;
import io.gannet.common.Json;
import io.gannet.common.JsonBytes;
import io.gannet.common.Options;
import io.gannet.security.Privilege;
import io.gannet.task.Task;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** What {@code pretty} and {@code filter_path} do to a JSON answer. */
public record Presentation(boolean pretty, List<String> filterPaths) {
  public static final Presentation PLAIN = new Presentation(false, List.of());

  /** Past this, an answer goes on unindented: deep JSON would swell a thousandfold. */
  private static final int MOST_INDENTED_BYTES = 16 << 20;

  public static Presentation of(Options parameters) {
    return new Presentation(parameters.bool("pretty", false), parameters.commaList("filter_path"));
  }

  public boolean changes(Response response) {
    return (pretty || (!filterPaths.isEmpty() && !response.filtered()))
        && response.contentType().equals(Response.JSON)
        && response.body().length > 0;
  }

  /** Only a read's answer is charged, and so may be refused: anything else has had its effect. */
  public Response apply(Response response, @Nullable Task task) {
    boolean reads = task != null && task.access().privilege() == Privilege.READ;
    Account account = task != null && reads && response.status() < 400 ? task : Account.NONE;
    BytesRef body = response.body();
    int expected = filterPaths.isEmpty() ? body.length + Math.min(body.length, 1 << 20) : 256;
    ChargedStream bytes = new ChargedStream(expected, account, "a reformatted response");
    try (JsonParser parser = Json.FACTORY.createParser(body.bytes, body.offset, body.length);
        JsonGenerator out = generator(bytes)) {
      while (parser.nextToken() != null) {
        copyToken(parser, body, out);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (bytes.length() == 0) {
      bytes.write(new byte[] {'{', '}'}, 0, 2);
    }
    if (pretty) {
      bytes.write('\n');
    }
    return Response.json(response.status(), bytes.finish());
  }

  /** A long string is copied as its bytes, since decoding it would take four times its size. */
  private static void copyToken(JsonParser parser, BytesRef body, JsonGenerator out)
      throws IOException {
    if (body.length > Account.SMALL_ARRAY && parser.currentToken() == JsonToken.VALUE_STRING) {
      int start = body.offset + (int) parser.currentTokenLocation().getByteOffset();
      int length = JsonBytes.endOfString(body.bytes, start) - start;
      if (length > Account.SMALL_ARRAY) {
        out.writeRawUTF8String(body.bytes, start + 1, length - 2);
        return;
      }
    }
    Json.copyToken(parser, out);
  }

  private JsonGenerator generator(ChargedStream bytes) throws IOException {
    JsonGenerator out = Json.FACTORY.createGenerator(bytes);
    if (pretty) {
      DefaultIndenter lines =
          new DefaultIndenter("  ", "\n") {
            @Override
            public void writeIndentation(JsonGenerator into, int level) throws IOException {
              if (bytes.length() < MOST_INDENTED_BYTES) {
                super.writeIndentation(into, level);
              }
            }
          };
      out.setPrettyPrinter(
          new DefaultPrettyPrinter().withObjectIndenter(lines).withArrayIndenter(lines));
    }
    for (PathFilter filter : PathFilter.parse(filterPaths)) {
      out =
          new FilteringGeneratorDelegate(
              out, filter, TokenFilter.Inclusion.INCLUDE_ALL_AND_PATH, true);
    }
    return out;
  }
}
