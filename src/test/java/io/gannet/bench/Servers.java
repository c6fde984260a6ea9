package io.gannet.bench;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One engine's nodes, started through its launcher and watched through {@code /proc}. */
final class Servers implements AutoCloseable {
  private static final long NANOS_PER_TICK = 10_000_000;
  private static final long PATIENCE_NANOS = 300_000_000_000L;

  private final String name;
  private final String launcher;
  private final Path folder;
  private final int firstPort;
  private final int size;
  private final List<Process> processes = new CopyOnWriteArrayList<>();

  Servers(String name, String launcher, Path folder, int firstPort, int size) {
    this.name = name;
    this.launcher = launcher;
    this.folder = folder.resolve(name + "-" + size);
    this.firstPort = firstPort;
    this.size = size;
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  boolean isGannet() {
    return name.equals("gannet");
  }

  int size() {
    return size;
  }

  int port(int node) {
    return firstPort + 4 * node;
  }

  /** Starts the nodes; returns the nanoseconds until each has answered a search of everything. */
  long start() throws IOException, InterruptedException {
    Files.createDirectories(folder);
    long start = System.nanoTime();
    for (int node = 0; node < size; node++) {
      List<String> command =
          new ArrayList<>(
              List.of(
                  launcher,
                  "-Epath.data=" + data(node),
                  "-Enode.name=n" + node,
                  "-Ecluster.name=" + name,
                  "-Ehttp.port=" + port(node),
                  "-Etransport.port=" + (port(node) + 1)));
      if (isGannet()) {
        // A checkout may have been given certificates and users.
        command.add("-Epath.security=");
      }
      if (size > 1) {
        command.add(
            "-Ediscovery.seed_hosts="
                + IntStream.range(0, size)
                    .mapToObj(each -> "127.0.0.1:" + (port(each) + 1))
                    .collect(joining(",")));
        command.add(
            "-Ecluster.initial_master_nodes="
                + IntStream.range(0, size).mapToObj(each -> "n" + each).collect(joining(",")));
      }
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.appendTo(new File(data(node) + ".log")));
      builder.environment().put("HEAP", "2g");
      processes.add(builder.start());
    }
    for (int node = 0; node < size; node++) {
      await(
          node,
          "/_cluster/health?wait_for_status=yellow",
          health -> health.path("number_of_nodes").asInt() == size);
      await(
          node,
          "/_search?size=1",
          found -> found.at("/_shards/total").equals(found.at("/_shards/successful")));
    }
    return System.nanoTime() - start;
  }

  void awaitGreen() throws IOException, InterruptedException {
    for (int node = 0; node < size; node++) {
      await(
          node,
          "/_cluster/health?wait_for_status=green&wait_for_no_relocating_shards=true",
          _ -> true);
    }
  }

  private void await(int node, String path, Predicate<JsonNode> test)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (true) {
      try {
        if (test.test(ask(node, Call.of("GET", path)))) {
          return;
        }
      } catch (IOException notYet) {
        // It is still starting.
      }
      if (!processes.get(node).isAlive() || System.nanoTime() - start > PATIENCE_NANOS) {
        throw new IOException(this + " did not answer " + path + "; see " + data(node) + ".log");
      }
      Thread.sleep(10);
    }
  }

  /** Runs one of the launcher's commands against the first node. */
  void command(String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(launcher));
    command.addAll(List.of(arguments));
    command.add("--url=127.0.0.1:" + port(0));
    if (new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start()
            .waitFor()
        != 0) {
      throw new IOException(command + " failed");
    }
  }

  JsonNode ask(String method, String path, String body) throws IOException {
    return ask(0, Call.of(method, path, body));
  }

  JsonNode ask(int node, Call call) throws IOException {
    try (Connection connection = new Connection(port(node))) {
      return connection.ask(call);
    }
  }

  /** Waits for merges and compilers to end, so that they do not slow the other engine. */
  void awaitQuiet() throws InterruptedException {
    for (int tries = 0; tries < 600; tries++) {
      long before = cpuNanos();
      Thread.sleep(100);
      if (cpuNanos() - before <= size * NANOS_PER_TICK) {
        return;
      }
    }
  }

  long cpuNanos() {
    return processes.stream()
        .mapToLong(process -> process.info().totalCpuDuration().orElseThrow().toNanos())
        .sum();
  }

  /** The CPU that the JIT compilers' threads have used. */
  long compilerNanos() throws IOException {
    long ticks = 0;
    for (Process process : processes) {
      for (File thread : new File("/proc/" + process.pid() + "/task").listFiles()) {
        try {
          String stat = Files.readString(thread.toPath().resolve("stat"));
          String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
          ticks +=
              stat.contains("CompilerThre")
                  ? Long.parseLong(fields[11]) + Long.parseLong(fields[12])
                  : 0;
        } catch (IOException threadEnded) {
          // Compilers do not end on so few cores.
        }
      }
    }
    return ticks * NANOS_PER_TICK;
  }

  double residentMegabytesPerNode() throws IOException {
    long kilobytes = 0;
    for (Process process : processes) {
      for (String line : Files.readAllLines(Path.of("/proc/" + process.pid() + "/status"))) {
        kilobytes += line.startsWith("VmRSS") ? Long.parseLong(line.replaceAll("\\D", "")) : 0;
      }
    }
    return kilobytes * 1024 / 1e6 / size;
  }

  double diskMegabytes() throws IOException {
    long bytes = 0;
    for (int node = 0; node < size; node++) {
      try (Stream<Path> files = Files.walk(data(node))) {
        bytes += files.map(Path::toFile).filter(File::isFile).mapToLong(File::length).sum();
      }
    }
    return bytes / 1e6;
  }

  private Path data(int node) {
    return folder.resolve("n" + node);
  }

  /** {@code kill -9} of every node. */
  @Override
  public void close() {
    processes.forEach(Process::destroyForcibly);
    processes.forEach(process -> process.onExit().join());
    processes.clear();
  }

  @Override
  public String toString() {
    return name;
  }
}
