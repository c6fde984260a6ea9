package io.gannet.cli.load;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.cli.client.TextTable;
import io.gannet.cli.load.Layout.Cells;
import io.gannet.common.Json;
import io.gannet.common.JsonOut;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** CSV or TSV. A first pass over every row decides the types, so a late cell cannot be misread. */
final class TableDocuments implements Documents {
  private static final Set<String> WHOLE_TYPES = Set.of("long", "integer", "short", "byte");
  private static final Set<String> TEXT_TYPES = Set.of("text", "keyword");

  private final Input input;
  private final Layout layout;
  private final PrintWriter notes;
  private final List<Column> columns = new ArrayList<>();
  private final int idColumn;
  private final Map<Long, String> notData = new HashMap<>();

  TableDocuments(Input input, TableOptions options, @Nullable String idField, PrintWriter notes)
      throws IOException {
    this.input = input;
    this.notes = notes;
    layout = Layout.of(input, options.delimiter, options.headerLine);
    List<String> names = names();
    for (String name : names) {
      Column column = new Column(name);
      column.readings.removeIf(options::rulesOut);
      if (options.textColumns.contains(name)) {
        column.keepAsText();
      }
      columns.add(column);
    }
    List<String> named = new ArrayList<>(options.textColumns);
    named.add(idField == null ? names.getFirst() : idField);
    named.stream()
        .filter(name -> !names.contains(name))
        .findAny()
        .ifPresent(
            name -> {
              throw input.failure("there is no column [" + name + "] among " + names);
            });
    idColumn = names.indexOf(idField == null ? "_id" : idField);
    survey();
    settle();
  }

  @Override
  public void describe(ObjectNode definition, Map<String, JsonNode> existing) {
    ObjectNode properties =
        definition.withObjectProperty("mappings").withObjectProperty("properties");
    List<String> shown = new ArrayList<>();
    for (Column column : columns) {
      if (!column.hasValues() || column.name.equals("_id")) {
        continue;
      }
      JsonNode mapped = existing.get(column.name);
      String before =
          (mapped != null ? mapped : properties.path(column.name)).path("type").asText();
      if (TEXT_TYPES.contains(before)) {
        column.keepAsText();
      } else if (mapped != null
          && WHOLE_TYPES.contains(before)
          && column.fieldType().equals("double")) {
        throw input.failure(
            "column ["
                + column.name
                + "] has fractions, which the index's ["
                + before
                + "] field would drop");
      } else if (mapped == null
          && !(before.equals("double") && column.fieldType().equals("long"))) {
        properties.set(column.name, field(column.fieldType()));
      }
      shown.add(column.name + " (" + column.fieldType() + ")");
      if (column.spoiler != null) {
        note(column.spoiler + " makes that column text");
      } else if (column.looksLikeDayNumbers()) {
        note(
            "["
                + column.name
                + "] is loaded as numbers; if they are dates, format them as dates and save again");
      }
    }
    note("header on line " + layout.header().line() + ": " + String.join(", ", shown));
    columns.stream()
        .map(column -> QueryParser.escape(column.name).replace(" ", "\\ "))
        .filter(escaped -> escaped.contains("\\"))
        .findFirst()
        .ifPresent(
            escaped ->
                note("in a query, escape spaces and signs in a name: '" + escaped + ":value'"));
  }

  @Override
  public void read(Consumer<Row> rows) throws IOException {
    eachRow(row -> rows.accept(document(row)));
  }

  private Row document(Cells row) {
    String id = idColumn < 0 || !fits(row) ? null : row.cells().get(idColumn);
    String problem =
        !fits(row)
            ? "it has " + row.cells().size() + " cells, but the header has " + columns.size()
            : "".equals(id) ? "its id is empty" : notData.get(row.line());
    if (problem != null) {
      return rejected(row, problem);
    }
    JsonOut out = new JsonOut(512).object();
    for (int i = 0; i < Math.min(columns.size(), row.cells().size()); i++) {
      Column column = columns.get(i);
      Object value = column.value(row.cells().get(i));
      if (value != null && !column.name.equals("_id")) {
        out.name(column.jsonName).any(value);
      }
    }
    return id == null && out.length() == 1
        ? rejected(row, "it has no values")
        : new Row(input.name(), row.line(), id, null, out.end().finish(), null);
  }

  private Row rejected(Cells row, String problem) {
    String text = String.join(String.valueOf(layout.delimiter()), row.cells());
    return Row.rejected(input, row.line(), new BytesRef(text), problem);
  }

  /** Only empty cells may stand beyond the header, and only unnamed ones may be missing. */
  private boolean fits(Cells row) {
    List<String> header = layout.header().cells();
    List<String> longer = row.cells().size() > header.size() ? row.cells() : header;
    return row.cells().size() == header.size()
        || longer.stream()
            .skip(Math.min(header.size(), row.cells().size()))
            .allMatch(String::isEmpty);
  }

  /** The first and last rows come last, since they may be units and totals rather than data. */
  private void survey() throws IOException {
    List<Cells> edges = new ArrayList<>();
    eachRow(
        row -> {
          if (fits(row)) {
            if (edges.size() == 2) {
              observe(edges.removeLast());
            }
            edges.add(row);
          }
        });
    if (edges.size() == 2
        && edges.getLast().cells().stream()
            .filter(cell -> !cell.isEmpty())
            .limit(1)
            .anyMatch(cell -> cell.matches("(?i)(grand )?(totals?|sum):?"))) {
      notData.put(edges.removeLast().line(), "it looks like a row of totals");
    }
    for (Cells row : edges.reversed()) {
      if (row.equals(edges.getFirst()) && holdsUnits(row)) {
        notData.put(row.line(), "it looks like a row of units");
      } else {
        observe(row);
      }
    }
  }

  private boolean holdsUnits(Cells row) {
    boolean labels = false;
    for (int i = 0; i < Math.min(columns.size(), row.cells().size()); i++) {
      String cell = row.cells().get(i);
      if (columns.get(i).isLabelledBy(cell)) {
        labels = true;
      } else if (!cell.isEmpty()
          && !Column.isAbsent(cell)
          && !columns.get(i).fieldType().equals("text")) {
        return false;
      }
    }
    return labels;
  }

  private void observe(Cells row) {
    for (int i = 0; i < Math.min(columns.size(), row.cells().size()); i++) {
      columns.get(i).observe(row.cells().get(i), row.line());
    }
  }

  /** A column that allows two readings follows the columns that allow only one of them. */
  private void settle() {
    Set<Reading> proven = EnumSet.noneOf(Reading.class);
    columns.stream()
        .filter(column -> column.readings.size() == 1)
        .forEach(column -> proven.addAll(column.readings));
    for (Column column : columns) {
      if (column.hasShortDates()) {
        throw input.failure(
            column.spoiler + " has a two-digit year; save it with four, or keep it with --text");
      } else if (column.isAmbiguous()) {
        Set<Reading> likely = EnumSet.copyOf(column.readings);
        likely.retainAll(proven);
        // Where commas part the cells, a point is a decimal point.
        if (likely.isEmpty()
            && layout.delimiter() == ','
            && String.valueOf(column.ambiguousCell).matches("\\[[^,\\]]*].*")
            && column.readings.contains(Reading.DECIMAL_POINT)) {
          likely.add(Reading.DECIMAL_POINT);
        }
        if (likely.size() != 1) {
          throw input.failure(
              column.ambiguousCell
                  + " can be read in two ways; choose with "
                  + (column.fieldType().equals("date")
                      ? "--dates dmy or --dates mdy"
                      : "--decimal point or --decimal comma"));
        }
        column.readings.retainAll(likely);
      }
    }
  }

  /** Files that were joined together repeat their header. */
  private void eachRow(Consumer<Cells> visitor) throws IOException {
    Layout.scan(
        input,
        layout.delimiter(),
        row -> {
          if (row.line() > layout.header().line() && !row.cells().equals(layout.header().cells())) {
            visitor.accept(row);
          }
          return true;
        });
  }

  /** A field's name cannot start or end with a dot. */
  private List<String> names() {
    List<String> names = new ArrayList<>();
    for (String cell : layout.header().cells()) {
      String name = cell.replaceAll("\\s+", " ").replaceAll("^[. ]+|[. ]+$", "");
      if (names.contains(name)) {
        throw input.failure(
            "two columns on line " + layout.header().line() + " are named [" + name + "]");
      }
      names.add(name.isEmpty() ? "column_" + (names.size() + 1) : name);
    }
    return names;
  }

  private static JsonNode field(String type) {
    ObjectNode field = Json.object().put("type", type);
    if (type.equals("text")) {
      field
          .putObject("fields")
          .putObject("keyword")
          .put("type", "keyword")
          .put("ignore_above", 256);
    }
    return field;
  }

  private void note(String text) {
    notes.println(TextTable.printable(input.name() + ": " + text));
  }
}
