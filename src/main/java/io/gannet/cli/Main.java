package io.gannet.cli;

import io.gannet.common.GannetException;
import io.gannet.common.Settings;
import io.gannet.node.Node;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs a command, or else one node in the foreground until it is told to stop. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws InterruptedException {
    List<String> arguments = List.of(args);
    if (args.length > 0 && !args[0].startsWith("-")) {
      System.exit(Commands.create().execute(args));
    } else if (arguments.contains("--help") || arguments.contains("-h")) {
      System.exit(Commands.create().execute("--help"));
    }
    Logs.install();
    try {
      Settings defaults =
          Files.exists(securityFolder())
              ? Settings.of(Map.of("path.security", securityFolder().toString()))
              : Settings.EMPTY;
      Node node = Node.start(defaults.merge(Arguments.settings(arguments, home())));
      Runtime.getRuntime().addShutdownHook(new Thread(node::close, "gannet-stop"));
    } catch (RuntimeException e) {
      GannetException failure = GannetException.of(e);
      System.getLogger(Main.class.getName())
          .log(Level.ERROR, "cannot start: " + failure.reason(), failure.getCause());
      System.exit(failure.status() == 400 ? 2 : 1);
    }
    Thread.currentThread().join();
  }

  /** The checkout or unpacked archive that the launcher is in. */
  static Path home() {
    return Path.of(System.getProperty("gannet.home", ""));
  }

  static Path securityFolder() {
    return home().resolve("conf/security");
  }
}
