package io.gannet.cli.load;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.cli.client.ClientCommand;
import io.gannet.cli.client.Server;
import io.gannet.cli.client.TextTable;
import io.gannet.common.Json;
import io.gannet.common.SystemClock;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.apache.lucene.util.IORunnable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Loads files into an index. */
@Command(
    name = "load",
    description =
        "Loads NDJSON, a JSON array, CSV, TSV or an export, gzipped or not. Exits with 3 if a row"
            + " was rejected.")
public final class Load extends ClientCommand {
  private static final int BAR_WIDTH = 30;

  @Option(
      names = {"-i", "--index"},
      required = true,
      paramLabel = "NAME",
      description = "It is created if it does not exist.")
  private String index = "";

  @Parameters(arity = "1..*", paramLabel = "FILE", description = "- is standard input.")
  private List<String> files = new ArrayList<>();

  @Option(
      names = "--id",
      paramLabel = "FIELD",
      description = "Takes each document's id from this field, so that loading twice does no harm.")
  private @Nullable String idField;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "Such as windows-1252 or UTF-16 (default: UTF-8).")
  private Charset encoding = StandardCharsets.UTF_8;

  @Option(
      names = "--rejects",
      paramLabel = "FILE",
      description = "Where rejected rows go (default: INDEX.rejected.ndjson).")
  private @Nullable Path rejectsFile;

  @Mixin private TableOptions table = new TableOptions();

  @Override
  public Integer call() throws IOException {
    // Every file is looked over first, so that an ambiguous one stops the load before it starts.
    Map<Input, Documents> sources = new LinkedHashMap<>();
    for (String file : files) {
      Input input = new Input(file, encoding);
      explained(input, () -> sources.put(input, open(input)));
    }
    prepareIndex(sources);
    long start = System.nanoTime();
    try (Rejects rejects =
        new Rejects(rejectsFile == null ? Path.of(index + ".rejected.ndjson") : rejectsFile)) {
      BulkSender sender = new BulkSender(server, index, rejects::add);
      try {
        for (Map.Entry<Input, Documents> source : sources.entrySet()) {
          send(source.getKey(), source.getValue(), sender);
        }
      } finally {
        finish(sender, rejects, start);
      }
      // Without the privilege for this, the next periodic refresh shows them.
      server.call("POST", Server.segment(index) + "/_refresh", null);
      return rejects.isEmpty() ? 0 : INCOMPLETE;
    }
  }

  /** Says what was stored, however the load ends. */
  private void finish(BulkSender sender, Rejects rejects, long startNanos) {
    try {
      sender.finish();
      out()
          .printf(
              "Loaded %,d documents into %s in %.1f s.%n",
              sender.loaded(), index, (System.nanoTime() - startNanos) / 1e9);
    } catch (CompletionException stopped) {
      err()
          .printf(
              "Stopped after %,d documents; some more may have been stored. Rows without an id are"
                  + " stored twice if you load them again.%n",
              sender.loaded());
      throw stopped;
    } finally {
      if (!rejects.isEmpty()) {
        err().println(TextTable.printable(rejects.summary()));
      }
    }
  }

  private Documents open(Input input) throws IOException {
    CharBuffer buffer = CharBuffer.allocate(1 << 16);
    try (BufferedReader text = input.open()) {
      while (buffer.hasRemaining() && text.read(buffer) >= 0) {
        // Fill the buffer.
      }
    }
    String start = buffer.flip().toString().strip();
    if (start.isEmpty() || start.chars().filter(c -> c == 0).count() * 20 > start.length()) {
      throw input.failure(
          start.isEmpty()
              ? "the file is empty"
              : "this is not "
                  + encoding
                  + " text; save it as CSV or JSON, or name its --encoding");
    }
    return JsonDocuments.isJson(start)
        ? new JsonDocuments(input, start, idField)
        : new TableDocuments(input, table, idField, err());
  }

  private void prepareIndex(Map<Input, Documents> sources) {
    Server.Answer found = server.call("GET", Server.segment(index) + "/_mapping", null);
    Map<String, JsonNode> existing = new HashMap<>();
    if (found.status() != 404) {
      found.json().forEach(each -> addFields("", each.path("mappings"), existing));
    }
    ObjectNode definition = Json.object();
    sources.forEach(
        (input, source) -> explained(input, () -> source.describe(definition, existing)));
    if (found.status() == 404 && !definition.isEmpty()) {
      server.call("PUT", Server.segment(index), definition).ok();
    } else if (!definition.at("/mappings/properties").isEmpty()) {
      server.call("PUT", Server.segment(index) + "/_mapping", definition.path("mappings")).ok();
    }
  }

  private static void addFields(String prefix, JsonNode object, Map<String, JsonNode> fields) {
    object
        .path("properties")
        .forEachEntry(
            (name, field) -> {
              fields.put(prefix + name, field);
              addFields(prefix + name + ".", field, fields);
            });
  }

  private void send(Input input, Documents documents, BulkSender sender) {
    boolean terminal = Server.onTerminal();
    try (SystemClock clock = new SystemClock()) {
      if (terminal) {
        clock.repeat(
            Duration.ofMillis(200),
            () -> {
              int done = (int) (input.progress() * BAR_WIDTH);
              err()
                  .printf(
                      "\r[%s%s] %3.0f%%  %,d documents",
                      "#".repeat(done),
                      " ".repeat(BAR_WIDTH - done),
                      input.progress() * 100,
                      sender.loaded());
            });
      }
      explained(input, () -> documents.read(sender));
    } finally {
      err().printf(terminal ? "\r\033[K" : "");
    }
  }

  private void explained(Input input, IORunnable step) {
    try {
      step.run();
    } catch (CharacterCodingException e) {
      throw input.failure(
          "this is not " + encoding + " text; name its --encoding, such as windows-1252 or UTF-16");
    } catch (IOException e) {
      throw input.failure(String.valueOf(e.getMessage()));
    }
  }
}
