package io.gannet.shard.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.apache.lucene.search.IndexSearcher;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Opens copies that earlier formats wrote. Never replace an archive: after changing a format, run
 * {@link #main} to add another.
 */
class OldFormatsTest {
  private static final String MAPPINGS =
      "{'properties':{'n':{'type':'long'},'tag':{'type':'keyword'},'text':{'type':'text'},"
          + "'filler':{'type':'object','enabled':false}}}";

  /** Writes the present format to the archive named by the argument. */
  public static void main(String[] arguments) throws IOException {
    try (var rig = new Rig(Files.createTempDirectory("format"), MAPPINGS);
        OutputStream file = Files.newOutputStream(Path.of(arguments[0]));
        var zip = new ZipOutputStream(file)) {
      Path data = fill(rig, true).data;
      for (Path each : Rig.filesUnder(data)) {
        zip.putNextEntry(new ZipEntry(data.relativize(each).toString()));
        Files.copy(each, zip);
      }
    }
  }

  /** A segment of each kind, deletions, a tombstone, and a log above the commit. */
  private static Rig.Copy fill(Rig rig, boolean withLongDocuments) throws IOException {
    Rig.Copy copy = rig.newCopy();
    copy.lead();
    for (int count : new int[] {700, 30, 3}) {
      List<Write> writes = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        writes.add(document(count + "-" + i, i));
      }
      copy.write(writes);
      copy.checkpoint(true);
    }
    if (withLongDocuments) {
      for (int length : new int[] {10_000, 100_000, 1_200_000}) {
        copy.write(
            Rig.put("long" + length, "{'filler':{'x':'" + "long ".repeat(length / 5) + "'}}"));
      }
      copy.checkpoint(true);
    }
    copy.write(Rig.delete("30-1"));
    copy.flush();
    copy.write(document("700-5", -1), Rig.delete("3-0"), Rig.put("bad", "{'n':'x'}"));
    return copy;
  }

  private static Write document(String id, int n) {
    String filler = "{'x':'" + ("lorem " + n % 7).repeat(300) + "'}";
    return Rig.put(
        id,
        "{'n':"
            + n
            + ",'tag':'t"
            + n % 3
            + "','text':'word"
            + n % 5
            + "','filler':"
            + filler
            + "}");
  }

  @ParameterizedTest
  @CsvSource({"format-1.zip,false", "format-1-packed.zip,false", "format-1-long.zip,true"})
  void anOldCopyAnswersLikeANewOne(String archive, boolean withLongDocuments, @TempDir Path folder)
      throws IOException {
    try (var zip = new ZipInputStream(getClass().getResourceAsStream(archive))) {
      for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
        Path file = folder.resolve("old/node0").resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip, file);
      }
    }
    try (var old = new Rig(folder.resolve("old"), MAPPINGS);
        var fresh = new Rig(folder.resolve("fresh"), MAPPINGS)) {
      old.skipTerms(1);
      assertThat(answers(old, old.newCopy()))
          .isEqualTo(answers(fresh, fill(fresh, withLongDocuments)));
    }
  }

  private static List<Object> answers(Rig rig, Rig.Copy copy) throws IOException {
    List<Object> answers = new ArrayList<>();
    answers.add(copy.lead().size());
    answers.add(copy.write(document("30-1", 1), document("3-0", 1), document("700-0", 1)));
    copy.store.forceMerge(1, false);
    copy.checkpoint(true);
    answers.add(Set.copyOf(copy.searchable()));
    try (ShardReader reader = copy.store.acquire()) {
      var searcher = new IndexSearcher(reader.reader());
      for (var term : Map.of("n", 1, "tag", "t1", "text", "word1").entrySet()) {
        int count =
            searcher.count(
                rig.index().mapping().field(term.getKey()).termQuery(term.getValue(), 0));
        assertThat(count).isPositive();
        answers.add(count);
      }
    }
    return answers;
  }
}
