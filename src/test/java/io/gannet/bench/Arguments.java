package io.gannet.bench;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** A program's options, whose names and defaults are read from its usage text. */
final class Arguments {
  private static final Pattern OPTION = Pattern.compile("(?m)^ +(--\\w+) (\\S+)");

  private final Map<String, String> values = new HashMap<>();

  /** Prints the usage and exits unless the arguments are pairs of a known option and its value. */
  Arguments(String usage, String[] args) {
    OPTION.matcher(usage).results().forEach(each -> values.put(each.group(1), each.group(2)));
    for (int i = 0; i < args.length; i += 2) {
      if (i + 1 == args.length || values.put(args[i], args[i + 1]) == null) {
        System.err.print(usage);
        System.exit(args[i].equals("--help") ? 0 : 2);
      }
    }
  }

  String text(String name) {
    return values.get(name);
  }

  int number(String name) {
    return Integer.parseInt(text(name));
  }
}
