package io.gannet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.gannet.common.Json;
import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CommandsTest {
  private static final JsonNode ORDERS =
      Json.parse(
          """
          [{"zip":"01234","item":"Tea, green","price":1234.5,"count":2,"day":"2024-02-13","paid":true},
           {"zip":"90210","item":"Café","price":0.25,"day":"2024-03-01","paid":false}]\
          """);

  @TempDir static Path folder;
  private static TestCluster cluster;
  private static TestNode node;
  private static int indices;

  private record Run(int exit, String output) {}

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(1);
    node = cluster.node(0);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  static Stream<String> savedForms() {
    return Stream.of(
        """
        zip,item,price,count,day,paid
        01234,"Tea, green",1234.5,2,2024-02-13,true
        90210,Café,0.25,,2024-03-01,false
        """,
        """
        \ufeffOrders, spring 2024;;;;;\r
        ;;;;;\r
        zip;item;price;count;day;paid\r
        01234;Tea, green;1.234,5;2;13.02.2024;TRUE\r
        ;;;;;\r
        90210;Café;0,25;N/A;01.03.2024;FALSE\
        """,
        """
        Exported orders

        zip\titem\tprice\tcount\tday\tpaid\t
        ="01234"\tTea, green\t1,234.5\t 2 \t2/13/2024\tTrue\t
        90210\tCafé\t0.25\t\t3/1/2024\tFalse\t
        """,
        """
        sep=|
        zip|item|price|count|day|paid
        01234|Tea, green|1 234,5|2|13 Feb 2024|true
        zip|item|price|count|day|paid
        90210|Café|,25|-|March 1, 2024|false
        """,
        ORDERS.toPrettyString(),
        "// exported today\n" + ORDERS.toPrettyString(),
        ORDERS.get(0).toPrettyString() + "\n" + ORDERS.get(1).toPrettyString(),
        "\n" + Json.text(ORDERS.get(0)) + "\r\n\r\n" + Json.text(ORDERS.get(1)),
        "\ufeff" + Json.text(ORDERS.get(0)) + "\r" + Json.text(ORDERS.get(1)) + "\r");
  }

  @ParameterizedTest
  @MethodSource("savedForms")
  void aFileLoadsAlikeHoweverItWasSaved(String text) throws IOException {
    Run run = load(text);
    assertThat(run.exit()).as(run.output()).isZero();
    assertThat(sources("zip.keyword")).isEqualTo(ORDERS);
  }

  @Test
  void whatIsAmbiguousStopsTheLoadAndNamesTheChoice() throws IOException {
    String dates = "name,day\na,01/02/2024\n";
    assertThat(load(dates).output()).contains("[01/02/2024] in column [day] on line 2", "--dates");
    assertThat(node.get("/i" + indices).status()).isEqualTo(404);
    load(dates, "--dates", "dmy");
    assertThat(sources("day").at("/0/day").asText()).isEqualTo("2024-02-01");
    assertThat(load("name;n\na;1.234\n").output()).contains("[1.234]", "--decimal");
    assertThat(load("name,day\na,1/2/24\n").output()).contains("two-digit year");
    assertThat(load("1,2\n3,4\n").output()).contains("no row of column names");
    assertThat(load("a,a\nx,y\n").output()).contains("two columns");
    Path latin =
        Files.writeString(folder.resolve("latin.csv"), "a,b\né,y\n", StandardCharsets.ISO_8859_1);
    assertThat(run("load", "-i", "latin", latin.toString()).output()).contains("--encoding");
  }

  @Test
  void aLateCellDecidesTheTypeAndFractionsAreNeverDropped() throws IOException {
    load("code,n\n" + "1,1\n".repeat(3_000) + "007,0.5\n");
    JsonNode fields = node.get("/i" + indices + "/_mapping").ok().findPath("properties");
    assertThat(List.of(fields.at("/code/type").asText(), fields.at("/n/type").asText()))
        .containsExactly("text", "double");
    load("name,n\na,1\n");
    indices--;
    assertThat(load("name,n\nb,1.5\n").output()).contains("[n] has fractions");
  }

  @Test
  void anAccountantsSheetGivesItsNumbersAndLeavesOutUnitsAndTotals() throws IOException {
    assertThat(load("item,sum\n,EUR\na,(7.25)\nb,3.50-\nc,€ 20.50\nTotal,9.75\n").exit())
        .isEqualTo(3);
    assertThat(sources("sum").findValuesAsText("sum")).containsExactly("-7.25", "-3.5", "20.5");
    assertThat(rejects())
        .extracting(row -> row.path("reason").asText())
        .containsExactly("it looks like a row of units", "it looks like a row of totals");
    assertThat(load("item,sum\na,$1\nb,$2\nc,€3\nd,$4\n").output()).contains("sum (text)");
  }

  @Test
  void whatIsNotDataIsNeverStoredAsDataInSilence() throws IOException {
    assertThat(load("item,sum,n\n,$,-\na,1.5,1\nb,2,2\n,-,N/A\n").exit()).isEqualTo(3);
    assertThat(sources("n"))
        .isEqualTo(
            Json.parse(
                "[{'item':'a','sum':1.5,'n':1},{'item':'b','sum':2,'n':2}]".replace('\'', '"')));
    assertThat(rejects())
        .extracting(row -> row.path("reason").asText())
        .containsExactly("it looks like a row of units", "it has no values");
    assertThat(load("```json\n" + ORDERS.toPrettyString() + "\n```").output())
        .contains("not valid JSON at [1:");
    assertThat(node.get("/i" + indices).status()).isEqualTo(404);
    assertThat(load("[[\"a\",\"b\"],\n[1,2]]").output()).contains("Loaded 0", "2 rejected");
    assertThat(load("a,seen\nx,45335.3541666667\n").output()).contains("if they are dates");
  }

  @Test
  void aWholeNumberFirstDoesNotCostAJsonFieldItsFractions() throws IOException {
    node.put(
            "/_index_template/places",
            "{\"index_patterns\":[\"i"
                + (indices + 1)
                + "\"],\"template\":{\"mappings\":{\"properties\":{\"at\":{\"type\":\"geo_point\"}}}}}")
        .ok();
    Run run =
        load("{\"o\":{\"price\":12},\"n\":1}\n{\"o\":[{\"price\":19.99}],\"at\":[1.5,2.5]}\n");
    assertThat(run.exit()).as(run.output()).isZero();
    assertThat(run("search", "i" + indices, "o.price:>19.5").output()).contains("1 of 1 hits");
    assertThat(
            node.get("/i" + indices + "/_mapping")
                .ok()
                .findPath("properties")
                .findValuesAsText("type"))
        .containsExactly("geo_point", "long", "double");
  }

  @Test
  void aSpreadsheetsColumnsCanBeSearchedAndSortedByName() throws IOException {
    assertThat(load("Sum (€),Sold to\n5,Ana\n250,Bo\n300,Cy\n").output())
        .contains("'Sum\\ \\(€\\):value'");
    assertThat(
            run("search", "i" + indices, "Sum\\ \\(€\\):>100", "--sort", "Sold to:desc").output())
        .containsSubsequence("Cy", "Bo", "2 of 2 hits");
    assertThat(load("PK\3\4").output()).contains("save the sheet as CSV");
  }

  @Test
  void rejectedRowsGoToAFileWithTheirLineAndReason() throws IOException {
    assertThat(load("{\"n\":1}\n\n{\"n\":\"x\"}\n{\"n\":\n{\"n\":2}\n").exit()).isEqualTo(3);
    assertThat(rejects()).extracting(row -> row.path("line").asInt()).containsExactly(3, 4);
    assertThat(sources("n")).hasSize(2);
    assertThat(load("a,b\n\"x\ny\",1\nx,y,z\nx,2\n").exit()).isEqualTo(3);
    assertThat(rejects()).singleElement().asString().contains("\"line\":4", "3 cells");
  }

  @Test
  void aBadLineNeitherShiftsNorSwallowsItsNeighbours() throws IOException {
    List<String> bad =
        List.of("{\"n\":", "{\"n\":1}\r{\"n\":2}", "\f", "{\"t\":\"\u00ff\"}", "[]", "{\"t\":\"a");
    Random random = new Random(1);
    StringBuilder text = new StringBuilder();
    List<Integer> goodLines = new ArrayList<>();
    List<Integer> badLines = new ArrayList<>();
    for (int line = 1; line <= 3_000; line++) {
      // The start of the file is clean, since it decides the format and the encoding.
      switch (line < 500 ? -1 : random.nextInt(10)) {
        case 0 -> text.append(random.nextBoolean() ? "" : " \t");
        case 1 -> {
          text.append(bad.get(random.nextInt(bad.size())));
          badLines.add(line);
        }
        default -> {
          String padding = " ".repeat(line == 1_000 ? 700_000 : random.nextInt(600));
          text.append("{\"index\":{},").append(padding).append("\"n\":").append(line).append('}');
          goodLines.add(line);
        }
      }
      text.append(random.nextBoolean() ? "\n" : "\r\n");
    }
    String file = "{\"n\":0}" + text.substring(text.indexOf("\n"));
    goodLines.set(0, 0);
    assertThat(load(file.getBytes(StandardCharsets.ISO_8859_1)).exit()).isEqualTo(3);
    assertThat(sources("n")).extracting(row -> row.path("n").asInt()).isEqualTo(goodLines);
    assertThat(rejects().stream().map(row -> row.path("line").asInt()).sorted())
        .isEqualTo(badLines);
  }

  @Test
  void anIdIsTakenAsItWasWrittenAndTheLastRowWithItWins() throws IOException {
    String rows =
        """
        {"o":{"k":1},"k":1.10,"n":1}
        {"k":1.1,"n":2}
        {"k":1.10,"n":3}
        {"k":null,"n":4}
        """;
    assertThat(load(rows.getBytes(StandardCharsets.UTF_16), "--id=k", "--encoding=UTF-16").exit())
        .isEqualTo(3);
    assertThat(sources("n").findValuesAsText("n")).containsExactly("2", "3");
    assertThat(node.get("/i" + indices + "/_source/1.10").text()).contains("\"n\":3");
    assertThat(rejects()).singleElement().asString().contains("\"line\":4", "no [k]");
  }

  @Test
  void aBulkThatIsTooLargeIsSplitAndOnlyARowThatIsTooLargeIsRejected() throws IOException {
    try (TestCluster small = TestCluster.start(1, Map.of("http.max_content_length", "4kb"))) {
      String rows = "{\"n\":1}\n".repeat(1_000) + "{\"t\":\"" + "x".repeat(3_000_000) + "\"}";
      assertThat(load(rows, "--url", "127.0.0.1:" + small.node(0).port()).output())
          .contains("Loaded 1,000 documents", "line 1001: it is larger than the server takes");
    }
  }

  @Test
  void anExportRestoresIdsRoutingSourcesAndMappings() throws IOException {
    node.put(
            "/from",
            "{\"settings\":{\"number_of_shards\":3,\"analysis\":{\"analyzer\":{\"a\":{\"tokenizer\":\"whitespace\"}}}},\"mappings\":{\"properties\":{\"t\":{\"type\":\"text\",\"analyzer\":\"a\"}}}}")
        .ok();
    node.post("/from/_bulk", "{\"index\":{}}\n{\"t\":\"x\"}\n".repeat(2_500)).ok();
    node.put("/from/_doc/a%2Fb?routing=r&refresh", "{\"n\": 9007199254740993,\n\"x\":1.10}").ok();
    String zipped = folder.resolve("from.ndjson.gz").toString();
    assertThat(run("export", "from", "-o", zipped).output()).contains("2,501");
    assertThat(run("load", "-i", "to", zipped).exit()).isZero();
    assertThat(node.get("/to/_source/a%2Fb?routing=r").text())
        .isEqualTo("{\"n\": 9007199254740993, \"x\":1.10}");
    assertThat(node.get("/to/_mapping").ok().path("to"))
        .isEqualTo(node.get("/from/_mapping").ok().path("from"));
    assertThat(node.get("/to/_count").text()).contains("\"count\":2501", "\"total\":3");

    Path plain = folder.resolve("from.ndjson");
    run("export", "from", "-o", plain.toString());
    List<String> lines = Files.readAllLines(plain);
    assertThat(load(String.join("\n", lines.subList(0, 10))).output())
        .contains("holds 9 of its 2501");
    assertThat(
            load("{\"documents\": 1, \"gannet_export\": 1, \"settings\": {}, \"mappings\": {}}\n"
                    + lines.get(1))
                .output())
        .contains("Loaded 1 doc")
        .doesNotContain("rejected");
    assertThat(load(lines.getFirst().replace("export\":1", "export\":2")).output())
        .contains("format version 2");
  }

  @Test
  void anExportSaysWhenTheServerKeepsOnlyPartOfEachSource() throws IOException {
    HttpServer other =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    other.createContext(
        "/",
        exchange -> {
          boolean describes = exchange.getRequestMethod().equals("GET");
          String answer =
              describes
                  ? "{'a':{'settings':{},'mappings':{'_source':{'excludes':['body']}}}}"
                  : "{'_scroll_id':'1','hits':{'hits':[]}}";
          exchange.sendResponseHeaders(200, answer.length());
          exchange.getResponseBody().write(answer.replace('\'', '"').getBytes(UTF_8));
          exchange.close();
        });
    other.start();
    try {
      String url = "http://127.0.0.1:" + other.getAddress().getPort();
      Run run = run("export", "a", "--url", url, "-o", folder.resolve("part.ndjson").toString());
      assertThat(run.exit()).as(run.output()).isEqualTo(3);
      assertThat(run.output()).contains("only part of each _source", "body");
    } finally {
      other.stop(0);
    }
  }

  @Test
  void anIndexThatTakesNoWritesFailsTheLoadAndBlamesNoRow() throws IOException {
    node.put("/blocked", "{\"settings\":{\"index.blocks.write\":true}}").ok();
    Path rows = Files.writeString(folder.resolve("rows.ndjson"), "{\"a\":1}\n");
    Path rejects = folder.resolve("blameless.ndjson");
    for (String index : List.of("blocked", "Capital")) {
      Run run = run("load", "-i", index, "--rejects", rejects.toString(), rows.toString());
      assertThat(run.exit()).as(run.output()).isEqualTo(1);
      assertThat(run.output()).contains("[" + index + "]");
      assertThat(rejects).doesNotExist();
    }
  }

  @Test
  void anExportIntoAMissingFolderNamesTheFile() {
    String file = folder.resolve("missing/out.ndjson").toString();
    assertThat(run("export", "from", "-o", file).output())
        .contains("cannot write the file " + file);
  }

  @Test
  void searchAndStatusPrintTablesThatDocumentsCannotBreak() {
    node.put("/shown/_doc/1?refresh", "{\"o\":{\"name\":\"red\\n\\u001b[31m tea\"},\"n\":1}").ok();
    assertThat(run("search", "shown", "tea", "--sort", "n:desc").output())
        .startsWith("o.name        n  _id\nred [31m tea  1  1\n1 of 1 hits");
    assertThat(run("status").output()).containsPattern("shown +yellow +1 +1 +1");
    assertThat(run("search", "absent"))
        .isEqualTo(new Run(1, "gannet: the server answered 404: no such index [absent]\n"));
    assertThat(run("search").exit()).isEqualTo(2);
  }

  @Test
  void onlyWhatTheServerHadNoRoomForIsSentAgain() throws IOException {
    List<String> bulks = new CopyOnWriteArrayList<>();
    List<String> answers = List.of("429 ", items(201, 429), "200 {'errors':false}");
    assertThat(loadInto(answers, bulks, "{\"n\":1}\n{\"n\":2}\n").output())
        .contains("Loaded 2 documents");
    assertThat(bulks).extracting(bulk -> bulk.lines().count()).containsExactly(4L, 4L, 2L);
  }

  @Test
  void aRowIsNotSentAgainOverALaterOneWithItsId() throws IOException {
    List<String> bulks = new CopyOnWriteArrayList<>();
    List<String> answers = List.of(items(429, 201, 429, 503), items(200));
    Run run = loadInto(answers, bulks, "k,n\na,1\na,2\na,3\na,4\n", "--id=k");
    assertThat(run.output()).contains("Loaded 3 documents", "line 5", "may have been stored");
    assertThat(bulks.getLast()).hasLineCount(2).contains("\"n\":3");
  }

  @Test
  void aBulkWithoutAnAnswerIsNeverSentAgain() throws IOException {
    List<String> bulks = new CopyOnWriteArrayList<>();
    Run run = loadInto(List.of(items(201, 400, 429)), bulks, "{\"n\":1}\n".repeat(3));
    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.output()).contains("Stopped after 1 documents", "1 rejected", "no answer");
    assertThat(bulks).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"401,sign in with --user", "307,redirects to /elsewhere"})
  void aRefusalOfTheCallerSaysWhatToDo(int status, String advice) throws IOException {
    List<String> bulks = new CopyOnWriteArrayList<>();
    Run run = loadInto(List.of(status + " {}"), bulks, "{\"n\":1}\n");
    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.output()).contains(advice);
    assertThat(bulks).hasSize(1);
  }

  private static String items(int... statuses) {
    return IntStream.of(statuses)
        .mapToObj(status -> "{'index':{'status':" + status + "}}")
        .collect(joining(",", "200 {'errors':true,'items':[", "]}"));
  }

  /** Its server gives the bulks these answers, each a status and a body, and then hangs up. */
  private static Run loadInto(
      List<String> answers, List<String> bulks, String text, String... options) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            String answer = "200 {}";
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            if (exchange.getRequestURI().getPath().endsWith("_bulk")) {
              bulks.add(body);
              if (bulks.size() > answers.size()) {
                return;
              }
              answer = answers.get(bulks.size() - 1);
            }
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            exchange.sendResponseHeaders(Integer.parseInt(answer.substring(0, 3)), 0);
            exchange
                .getResponseBody()
                .write(answer.substring(4).replace('\'', '"').getBytes(UTF_8));
          }
        });
    server.start();
    try {
      List<String> all = new ArrayList<>(List.of(options));
      all.addAll(List.of("--url", "127.0.0.1:" + server.getAddress().getPort()));
      return load(text, all.toArray(String[]::new));
    } finally {
      server.stop(0);
    }
  }

  private static Run load(String text, String... options) throws IOException {
    return load(text.getBytes(UTF_8), options);
  }

  private static Run load(byte[] text, String... options) throws IOException {
    Path file = Files.write(folder.resolve("file"), text);
    return run(
        Stream.concat(
                Stream.of(
                    "load",
                    "--index",
                    "i" + ++indices,
                    "--rejects",
                    folder.resolve("rejects").toString(),
                    file.toString()),
                Stream.of(options))
            .toArray(String[]::new));
  }

  private static Run run(String... arguments) {
    List<String> all = new ArrayList<>(List.of(arguments));
    if (!all.contains("--url")) {
      all.add("--url=http://127.0.0.1:" + node.port());
    }
    StringWriter output = new StringWriter();
    int exit =
        Commands.create()
            .setOut(new PrintWriter(output))
            .setErr(new PrintWriter(output))
            .execute(all.toArray(String[]::new));
    return new Run(exit, output.toString());
  }

  private static JsonNode sources(String sort) {
    return Json.array()
        .addAll(
            node.get("/i" + indices + "/_search?size=10000&sort=" + sort)
                .ok()
                .findValues("_source"));
  }

  private static List<JsonNode> rejects() throws IOException {
    return Files.readAllLines(folder.resolve("rejects")).stream().map(Json::parse).toList();
  }
}
