package io.gannet.cli.load;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/**
 * How a table lies in its file: what parts the cells, and where the header is.
 *
 * @param fit how many of the first rows are as wide as the header
 */
record Layout(char delimiter, Cells header, long fit) {
  private static final String DELIMITERS = ",;\t|";
  private static final int SAMPLE_ROWS = 200;

  /** A row that is not empty, and the line on which it starts. */
  record Cells(long line, List<String> cells) {
    long filled() {
      return cells.stream().filter(cell -> !cell.isEmpty()).count();
    }

    /** Not a title, a spreadsheet's {@code sep=} line or a row of data. */
    boolean couldBeHeader(long fullest) {
      return filled() * 2 > fullest
          && !cells.getFirst().startsWith("sep=")
          && !cells.getFirst().startsWith("# ")
          && cells.stream().filter(Layout::isTyped).count() * 2 < filled();
    }
  }

  static Layout of(Input input, @Nullable Character delimiter, int headerLine) throws IOException {
    List<Layout> layouts = new ArrayList<>();
    for (char candidate : (delimiter == null ? DELIMITERS : delimiter.toString()).toCharArray()) {
      Layout layout = sample(input, candidate, headerLine);
      if (layout != null) {
        layouts.add(layout);
      }
    }
    // Any delimiter that is absent fits perfectly, as one column; so that comes last.
    layouts.sort(
        Comparator.comparing(Layout::isTable)
            .thenComparingLong(Layout::fit)
            .thenComparingLong(layout -> layout.header().filled())
            .reversed());
    if (layouts.isEmpty()) {
      throw input.failure("found no row of column names; name it with --header-line");
    }
    Layout best = layouts.getFirst();
    if (!best.isTable()
        && delimiter == null
        && headerLine == 0
        && layouts.size() < DELIMITERS.length()) {
      throw input.failure("found no row of column names; add one, or name it with --header-line");
    }
    Layout second = layouts.size() > 1 ? layouts.get(1) : null;
    if (second != null
        && second.isTable()
        && second.fit == best.fit
        && second.header.filled() == best.header.filled()) {
      throw input.failure(
          "either ["
              + best.delimiter
              + "] or ["
              + second.delimiter
              + "] could part the cells; choose with --delimiter");
    }
    return best;
  }

  /** Gives each row that is not empty to the visitor, for as long as it returns true. */
  static void scan(Input input, char delimiter, Predicate<Cells> visitor) throws IOException {
    CSVFormat format =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(delimiter)
            .setIgnoreEmptyLines(false)
            .setIgnoreSurroundingSpaces(delimiter != '\t')
            .setTrailingData(true)
            .get();
    try (BufferedReader text = input.open();
        CSVParser parser = CSVParser.parse(text, format)) {
      Iterator<CSVRecord> records = parser.iterator();
      for (long line = 1; records.hasNext(); line = parser.getCurrentLineNumber() + 1) {
        String[] cells = records.next().values();
        boolean filled = false;
        for (int i = 0; i < cells.length; i++) {
          cells[i] = cells[i].replace("\r\n", "\n").strip();
          filled |= !cells[i].isEmpty();
        }
        if (filled && !visitor.test(new Cells(line, Arrays.asList(cells)))) {
          return;
        }
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private boolean isTable() {
    return header.filled() > 1;
  }

  private static @Nullable Layout sample(Input input, char delimiter, int headerLine)
      throws IOException {
    List<Cells> rows = new ArrayList<>();
    try {
      scan(
          input,
          delimiter,
          row -> row.line() < headerLine || (rows.add(row) && rows.size() < SAMPLE_ROWS));
    } catch (CSVException unclosedQuote) {
      // The full pass reports it, if this is the delimiter.
    }
    // The median, so that a few rows with a stray delimiter do not count.
    long usual =
        rows.stream().mapToLong(Cells::filled).sorted().skip(rows.size() / 2).findFirst().orElse(0);
    return rows.stream()
        .filter(row -> headerLine > 0 || row.couldBeHeader(usual))
        .findFirst()
        .map(
            header ->
                new Layout(
                    delimiter,
                    header,
                    rows.stream()
                        .filter(
                            row ->
                                row.line() >= header.line()
                                    && row.cells().size() == header.cells().size())
                        .count()))
        .orElse(null);
  }

  private static boolean isTyped(String cell) {
    return Arrays.stream(Reading.values()).anyMatch(reading -> reading.read(cell) != null);
  }
}
