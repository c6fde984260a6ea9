package io.gannet.mapping;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.gannet.common.Account;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.BytesRef;
import org.junit.jupiter.api.Test;

class NumericRangesTest {
  private static final int DOCUMENTS = 300;

  /** Quarters are exact in every type, so the model needs no rounding of its own. */
  @Test
  void everyLayoutMatchesWhatANaiveComparisonDoes() throws IOException {
    Random random = new Random(4);
    for (String type :
        List.of(
            "'byte'",
            "'long'",
            "'unsigned_long'",
            "'half_float'",
            "'float'",
            "'double'",
            "'scaled_float','scaling_factor':4")) {
      for (String layout : List.of("", ",'index':false", ",'doc_values':false")) {
        Mapping mapping =
            DocumentParserTest.mapping("{'properties':{'n':{'type':" + type + layout + "}}}");
        boolean whole = !type.contains("float") && !type.contains("double");
        List<List<Double>> documents = new ArrayList<>();
        for (int i = 0; i < DOCUMENTS; i++) {
          documents.add(
              random
                  .ints(random.nextInt(3), type.contains("unsigned") ? 0 : -100, 100)
                  .mapToObj(n -> whole ? n : n / 4.0)
                  .toList());
        }
        check(mapping, documents, random);
      }
    }
  }

  private static void check(Mapping mapping, List<List<Double>> documents, Random random)
      throws IOException {
    DocumentColumns columns = new DocumentColumns(false);
    DocumentParser parser = new DocumentParser(mapping, Account.NONE);
    documents.forEach(
        values ->
            columns.add(
                (ParsedDocument) parser.parse("id", null, new BytesRef("{\"n\":" + values + "}"))));
    FieldType field = requireNonNull(mapping.field("n"));
    try (IndexWriter writer =
        new IndexWriter(new ByteBuffersDirectory(), new IndexWriterConfig())) {
      writer.addBatch(columns);
      try (DirectoryReader reader = DirectoryReader.open(writer)) {
        IndexSearcher searcher = new IndexSearcher(reader);
        assertThat(searcher.count(field.existsQuery())).isEqualTo(count(documents, _ -> true));
        for (int round = 0; round < 100; round++) {
          double from = random.nextInt(-600, 600) / 4.0;
          double to = from + random.nextInt(round % 2 == 0 ? 8 : 600) / 4.0;
          Range range =
              Range.of(from, random.nextBoolean(), Double.toString(to), random.nextBoolean());
          long expected =
              count(
                  documents,
                  n ->
                      (n > from || (n == from && range.includeFrom()))
                          && (n < to || (n == to && range.includeTo())));
          assertThat(searcher.search(field.rangeQuery(range, 0), DOCUMENTS).scoreDocs)
              .as("%s %s", mapping, range)
              .hasSize((int) expected);
          var numbers = (NumericFieldType) field;
          assertThat(numbers.mayMatch(numbers.bounds(range, 0), reader) || expected == 0).isTrue();
          assertThat(searcher.count(field.termsQuery(List.of(from, to), 0)))
              .isEqualTo(count(documents, n -> n == from || n == to));
        }
      }
    }
  }

  private static long count(List<List<Double>> documents, Predicate<Double> matches) {
    return documents.stream().filter(values -> values.stream().anyMatch(matches)).count();
  }
}
