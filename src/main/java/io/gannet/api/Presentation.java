package io.gannet.api;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.filter.FilteringGeneratorDelegate;
import com.fasterxml.jackson.core.filter.TokenFilter;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import io.gannet.common.Json;
import io.gannet.common.Options;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.lucene.util.BytesRef;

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

  public Response apply(Response response) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    BytesRef body = response.body();
    try (JsonParser parser = Json.FACTORY.createParser(body.bytes, body.offset, body.length);
        JsonGenerator out = generator(bytes)) {
      parser.nextToken();
      Json.copy(parser, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (bytes.size() == 0) {
      bytes.writeBytes(new byte[] {'{', '}'});
    }
    if (pretty) {
      bytes.write('\n');
    }
    return Response.json(response.status(), new BytesRef(bytes.toByteArray()));
  }

  private JsonGenerator generator(ByteArrayOutputStream bytes) throws IOException {
    JsonGenerator out = Json.FACTORY.createGenerator(bytes);
    if (pretty) {
      DefaultIndenter lines =
          new DefaultIndenter("  ", "\n") {
            @Override
            public void writeIndentation(JsonGenerator into, int level) throws IOException {
              if (bytes.size() < MOST_INDENTED_BYTES) {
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
