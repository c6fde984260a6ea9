package io.gannet.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.lucene.util.IOUtils;

/** Times Gannet beside OpenSearch, and exits with 1 if any answer differs. */
public final class Benchmark {
  private static final String USAGE =
      """
      bench/run [--option value]...
        --nodes 1,3       the cluster sizes to run
        --rows REGEX      only the rows whose "group: name" contains this
        --seconds 1       the length of each of a row's three timed turns
        --warm 15         the longest that a row waits for an engine's compilers
        --seed 1          draws other requests
        --corpora DIR     where the corpora are, or will be made (target/corpora)
        --keep DIR        keeps the nodes' data there, and loads nothing twice
        --port 19000      the first of 24 ports
        --gannet FILE     Gannet's launcher
        --peer FILE       the peer's launcher, or "none"
      """;

  private static final Map<String, String> DEFAULTS =
      Map.of(
          "--nodes",
          "1,3",
          "--rows",
          "",
          "--seconds",
          "1",
          "--warm",
          "15",
          "--seed",
          "1",
          "--corpora",
          "target/corpora",
          "--keep",
          "",
          "--port",
          "19000",
          "--gannet",
          "launcher/gannet",
          "--peer",
          "bench/opensearch");

  private Benchmark() {}

  public static void main(String[] args) throws Exception {
    Map<String, String> options = new HashMap<>(DEFAULTS);
    for (int i = 0; i < args.length; i += 2) {
      if (i + 1 == args.length || options.put(args[i], args[i + 1]) == null) {
        System.err.print(USAGE);
        System.exit(args[i].equals("--help") ? 0 : 2);
      }
    }
    Path corpora = Path.of(options.get("--corpora"));
    Corpus text = Corpus.read(corpora, "text");
    Corpus events = Corpus.read(corpora, "events");
    Corpus packages = Corpus.read(corpora, "packages");
    Corpus places = Corpus.read(corpora, "places");
    boolean keep = !options.get("--keep").isEmpty();
    // Not a private temporary folder: as root, the peer runs as another user.
    Path folder =
        keep
            ? Path.of(options.get("--keep")).toAbsolutePath()
            : Path.of(
                System.getProperty("java.io.tmpdir"),
                "gannet-bench-" + ProcessHandle.current().pid());
    Files.createDirectories(folder);
    int port = Integer.parseInt(options.get("--port"));
    int differences = 0;
    for (String nodes : options.get("--nodes").split(",", -1)) {
      int size = Integer.parseInt(nodes);
      List<Servers> engines =
          new ArrayList<>(
              List.of(new Servers("gannet", options.get("--gannet"), folder, port, size)));
      if (!options.get("--peer").equals("none")) {
        engines.add(new Servers("opensearch", options.get("--peer"), folder, port + 12, size));
      }
      Timing timing =
          new Timing(
              engines,
              new Report(size),
              Pattern.compile(options.get("--rows")),
              Double.parseDouble(options.get("--seconds")),
              Integer.parseInt(options.get("--warm")),
              Long.parseLong(options.get("--seed")));
      differences += new Contest(timing, text, events, packages, places).run();
      engines.forEach(Servers::close);
    }
    if (!keep) {
      IOUtils.rm(folder);
    }
    System.exit(differences == 0 ? 0 : 1);
  }
}
