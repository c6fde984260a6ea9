package io.gannet.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.DoubleField;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.IntField;
import org.apache.lucene.document.KeywordField;
import org.apache.lucene.document.LatLonDocValuesField;
import org.apache.lucene.document.LatLonPoint;
import org.apache.lucene.document.LongField;
import org.apache.lucene.document.LongPoint;
import org.apache.lucene.document.NumericDocValuesField;
import org.apache.lucene.document.SortedNumericDocValuesField;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IOUtils;

/**
 * Plain Lucene indexing the fields that the peer gives it, with no HTTP, parsing, log or id lookup:
 * the most that an engine could reach by leaving the indexing itself to Lucene.
 */
public final class BareLucene {
  private static final int THREADS = 2;
  private static final int BUFFER_MEGABYTES = 200;
  private static final Field.Store NO = Field.Store.NO;

  private static final int MOST_DOCUMENTS = 300_000;
  private static final int RUNS = 4;

  private BareLucene() {}

  /** Prints the best rate of a few runs for each corpus in the folder. */
  public static void main(String[] args) throws Exception {
    System.out.printf("| corpus | bare Lucene |%n|---|---|%n");
    for (String name : List.of("events", "text", "packages", "places")) {
      Corpus corpus = Corpus.read(Path.of(args.length > 0 ? args[0] : "target/corpora"), name);
      List<String> lines = corpus.lines().subList(0, Math.min(corpus.size(), MOST_DOCUMENTS));
      long best = Long.MAX_VALUE;
      for (int run = 0; run < RUNS; run++) {
        best = Math.min(best, nanos(lines, corpus.mappings()));
      }
      System.out.printf(Locale.ROOT, "| %s | %,.0f per s |%n", name, 1e9 * lines.size() / best);
    }
  }

  /**
   * Nanoseconds from the first document until all can be searched. The documents are parsed first,
   * and take about 1.5 kB of heap each. Call it more than once, since the first call is cold.
   */
  static long nanos(List<String> lines, JsonNode mappings)
      throws IOException, InterruptedException {
    List<List<Field>> documents = new ArrayList<>();
    for (String line : lines) {
      documents.add(document(documents.size(), line, mappings));
    }
    Path folder = Files.createTempDirectory("bare-lucene");
    var config = new IndexWriterConfig(new StandardAnalyzer());
    config.setRAMBufferSizeMB(BUFFER_MEGABYTES).setCommitOnClose(false);
    try (Directory directory = FSDirectory.open(folder);
        IndexWriter writer = new IndexWriter(directory, config);
        ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
      var next = new AtomicInteger();
      Callable<Boolean> work =
          () -> {
            for (int at; (at = next.getAndIncrement()) < documents.size(); ) {
              writer.addDocument(documents.get(at));
            }
            // Each thread writes out a segment, so that no core is idle at the end.
            return writer.flushNextBuffer();
          };
      long start = System.nanoTime();
      for (Future<Boolean> thread : threads.invokeAll(Collections.nCopies(THREADS, work))) {
        thread.get();
      }
      try (DirectoryReader reader = DirectoryReader.open(writer)) {
        if (reader.numDocs() != lines.size()) {
          throw new IOException("indexed " + reader.numDocs() + " of " + lines.size());
        }
        return System.nanoTime() - start;
      }
    } catch (ExecutionException e) {
      throw new IOException(e.getCause());
    } finally {
      IOUtils.rm(folder);
    }
  }

  private static List<Field> document(int number, String line, JsonNode mappings) {
    List<Field> fields = new ArrayList<>();
    BytesRef id = new BytesRef(Corpus.id(number));
    fields.add(new StringField("_id", id, Field.Store.YES));
    fields.add(new StoredField("_source", new BytesRef(line)));
    fields.add(new LongPoint("_seq_no", number));
    fields.add(new NumericDocValuesField("_seq_no", number));
    fields.add(new NumericDocValuesField("_primary_term", 1));
    fields.add(new NumericDocValuesField("_version", 1));
    add("", Json.parse(line), mappings, fields);
    return fields;
  }

  private static void add(String path, JsonNode value, JsonNode mapping, List<Field> fields) {
    if (value.isArray()) {
      value.forEach(element -> add(path, element, mapping, fields));
    } else if (!value.isNull() && !value.isMissingNode()) {
      String prefix = path.isEmpty() ? "" : path + ".";
      for (Map.Entry<String, JsonNode> inner : mapping.path("properties").properties()) {
        add(prefix + inner.getKey(), value.path(inner.getKey()), inner.getValue(), fields);
      }
      for (Map.Entry<String, JsonNode> other : mapping.path("fields").properties()) {
        add(prefix + other.getKey(), value, other.getValue(), fields);
      }
      fields.addAll(fields(path.intern(), mapping.path("type").asText("object"), value));
    }
  }

  private static List<Field> fields(String name, String type, JsonNode value) {
    return switch (type) {
      case "object" -> List.of();
      case "text" -> List.of(new TextField(name, value.asText(), NO));
      case "keyword" -> List.of(new KeywordField(name, new BytesRef(value.asText()), NO));
      case "integer" -> List.of(new IntField(name, value.asInt(), NO));
      case "long" -> List.of(new LongField(name, value.asLong(), NO));
      case "double" -> List.of(new DoubleField(name, value.asDouble(), NO));
      case "date" -> {
        String date = value.asText().contains("T") ? value.asText() : value.asText() + "T00:00:00Z";
        yield List.of(new LongField(name, Instant.parse(date).toEpochMilli(), NO));
      }
      case "boolean" ->
          List.of(
              new StringField(name, value.asBoolean() ? "T" : "F", NO),
              new SortedNumericDocValuesField(name, value.asBoolean() ? 1 : 0));
      case "geo_point" -> {
        double lat = value.path("lat").asDouble();
        double lon = value.path("lon").asDouble();
        yield List.of(new LatLonPoint(name, lat, lon), new LatLonDocValuesField(name, lat, lon));
      }
      default -> throw new IllegalArgumentException("no field is made for the type " + type);
    };
  }
}
