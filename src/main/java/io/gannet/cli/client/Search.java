package io.gannet.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.common.Json;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A search from the terminal. */
@Command(
    name = "search",
    description =
        "Searches and prints the hits as a table. Exits with 3 if a shard did not answer.")
public final class Search extends ClientCommand {
  private static final int COLUMNS = 8;

  @Parameters(
      index = "0",
      paramLabel = "INDEX",
      description = "An index, alias, pattern or comma-separated list.")
  private String index = "";

  @Parameters(
      index = "1..*",
      paramLabel = "QUERY",
      description = "In Lucene's syntax, such as: level:error AND timeout")
  private List<String> words = new ArrayList<>();

  @Option(
      names = {"-n", "--size"},
      description = "How many hits to show (default: 10).")
  private int size = 10;

  @Option(
      names = "--sort",
      paramLabel = "FIELD[:desc]",
      split = ",",
      description = "Sorts by these fields instead of relevance.")
  private List<String> sorts = new ArrayList<>();

  @Option(
      names = "--fields",
      paramLabel = "FIELD",
      split = ",",
      description = "The columns to show (default: the first 8).")
  private List<String> fields = new ArrayList<>();

  @Override
  public Integer call() {
    ObjectNode body = Json.object().put("size", size).put("track_total_hits", true);
    body.putObject("query")
        .putObject("query_string")
        .put("query", words.isEmpty() ? "*:*" : String.join(" ", words));
    for (String sort : sorts) {
      body.withArrayProperty("sort")
          .addObject()
          .put(
              sortable(sort.replaceAll("(?i):(asc|desc)$", "")),
              sort.matches("(?i).*:desc") ? "desc" : "asc");
    }
    JsonNode found = server.call("POST", Server.segment(index) + "/_search", body).json();
    List<Map<String, String>> rows =
        found.at("/hits/hits").valueStream().map(Search::cells).toList();
    List<String> columns =
        fields.isEmpty()
            ? rows.stream().flatMap(row -> row.keySet().stream()).distinct().limit(COLUMNS).toList()
            : fields;
    if (!rows.isEmpty()) {
      TextTable table = new TextTable(columns);
      rows.forEach(
          row -> table.add(columns.stream().map(column -> row.getOrDefault(column, "")).toList()));
      table.print(out());
    }
    out()
        .printf(
            "%d of %,d hits, in %s ms%n",
            rows.size(), found.at("/hits/total/value").asLong(), found.path("took"));
    if (found.path("timed_out").asBoolean() || found.at("/_shards/failed").asInt() > 0) {
      err()
          .println(
              "This answer is incomplete: "
                  + TextTable.printable(Json.text(found.path("_shards"))));
      return INCOMPLETE;
    }
    return 0;
  }

  /** Text cannot be sorted, but the copy that {@code load} and dynamic mapping give it can. */
  private String sortable(String field) {
    String copy = field + ".keyword";
    JsonNode types =
        server
            .get(
                Server.segment(index)
                    + "/_field_caps?fields="
                    + URLEncoder.encode(field + "," + copy, UTF_8))
            .path("fields");
    return types.path(field).has("text") && types.has(copy) ? copy : field;
  }

  private static Map<String, String> cells(JsonNode hit) {
    Map<String, String> cells = new LinkedHashMap<>();
    hit.path("_source").forEachEntry((name, value) -> flatten(name, value, cells));
    cells.put("_id", hit.path("_id").asText());
    return cells;
  }

  private static void flatten(String path, JsonNode value, Map<String, String> cells) {
    if (value.isObject()) {
      value.forEachEntry((name, member) -> flatten(path + "." + name, member, cells));
    } else {
      cells.put(path, value.isArray() ? Json.text(value) : value.asText(""));
    }
  }
}
