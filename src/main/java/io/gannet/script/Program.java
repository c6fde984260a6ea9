package io.gannet.script;

import io.gannet.common.GannetException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A source parsed for certain variables. Threads share it; each runs it in its own frame. */
record Program(String source, Statement body, int slots, Set<String> used, Variants variants) {
  private static final int MAX_SOURCE_LENGTH = 65_535;
  private static final int MAX_CACHED = 300;
  private static final Map<Key, Program> CACHE = new ConcurrentHashMap<>();

  private record Key(String source, List<String> variables) {}

  static Program compile(String source, List<String> variables) {
    if (source.length() > MAX_SOURCE_LENGTH) {
      throw GannetException.illegalArgument(
          "a script may be at most " + MAX_SOURCE_LENGTH + " characters long");
    }
    // Parsing takes microseconds, so a full cache simply starts over.
    if (CACHE.size() >= MAX_CACHED) {
      CACHE.clear();
    }
    return CACHE.computeIfAbsent(
        new Key(source, variables),
        _ -> {
          try {
            StatementParser parser = new StatementParser(source);
            Statement body = parser.script(variables);
            return new Program(
                source, body, parser.scope().slots(), parser.scope().used(), new Variants(body));
          } catch (ScriptFault fault) {
            throw fault.report("compile", source);
          }
        });
  }

  @Nullable Object run(Frame frame) {
    frame.resetAllowance();
    frame.offset = 0;
    try {
      return body.run(frame) == Statement.Flow.RETURN ? frame.returned : null;
    } catch (UncheckedIOException ours) {
      throw ours;
    } catch (Frame.Stopped stopped) {
      throw stopped.reason;
    } catch (ScriptFault fault) {
      throw fault.report("runtime", source);
    } catch (UnsupportedOperationException e) {
      throw failure("the value is read-only", frame);
    } catch (StackOverflowError _) {
      throw failure("the script, or a regular expression in it, recursed too deeply", frame);
    } catch (RuntimeException e) {
      if (e instanceof GannetException refusal && refusal.status() == 429) {
        throw refusal;
      }
      throw failure(
          Objects.requireNonNullElse(e.getMessage(), e.getClass().getSimpleName()), frame);
    } finally {
      frame.releaseMemory();
    }
  }

  GannetException failure(String reason, Frame frame) {
    return new ScriptFault(reason, frame.offset).report("runtime", source);
  }
}
