package io.gannet.shard.store;

import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

/** The memory mappings of this process. A JVM that has none left aborts. */
final class MappedFiles {
  private static final long LINUX_DEFAULT = 65_530;
  private static final long ALLOWED = allowed();
  private static final BufferPoolMXBean MAPPED =
      ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
          .filter(pool -> pool.getName().equals("mapped"))
          .findAny()
          .orElseThrow();

  private MappedFiles() {}

  /** The part of the system's limit that is in use. */
  static double share() {
    return (double) MAPPED.getCount() / ALLOWED;
  }

  private static long allowed() {
    try {
      return Long.parseLong(Files.readAllLines(Path.of("/proc/sys/vm/max_map_count")).getFirst());
    } catch (IOException notLinux) {
      return LINUX_DEFAULT;
    }
  }
}
