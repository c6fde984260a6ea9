package io.gannet.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs the common commands against the node of a {@link Rehearsal}, for a start-up cache of their
 * own. The node's cache would make them load its classes too.
 */
public final class CommandRehearsal {
  private static final int ROWS = 2_000;

  private CommandRehearsal() {}

  /** Takes the node's URL and a scratch folder. */
  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[1]);
    Path lines = folder.resolve("rows.ndjson");
    Path table = folder.resolve("rows.csv");
    Path export = folder.resolve("export.ndjson.gz");
    Files.writeString(lines, "{\"name\":\"tea\",\"n\":1}\n".repeat(ROWS));
    Files.writeString(
        table, "name,n,price,at\n" + "\"tea, green\",1,0.25,2001-01-13 08:30\n".repeat(ROWS));
    for (List<?> command :
        List.of(
            List.of("load", "--index", "rows", lines, table),
            List.of("export", "rows", "-o", export),
            List.of("load", "--index", "copy", export),
            List.of("search", "rows", "tea"),
            List.of("status"))) {
      String[] words =
          Stream.concat(command.stream().map(String::valueOf), Stream.of("--url", args[0]))
              .toArray(String[]::new);
      if (Commands.create().execute(words) != 0) {
        throw new IOException("failed: " + command);
      }
    }
  }
}
