package io.gannet.script;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.Mapping;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs a script on the documents of one segment. It is quickest in ascending order.
 *
 * <p>A script that is run often is compiled. Where the compiled code fails, the interpreter runs
 * the document again and has the last word, so errors and their positions come from one place. That
 * is safe because such a script changes nothing outside itself.
 */
public final class DocumentScript {
  static final List<String> VARIABLES = List.of("params", "doc", "_score", "_value");
  static final int SCORE = 2;
  static final int VALUE = 3;

  /** Counted in effort, not documents, since one document may take a million turns of a loop. */
  private static final long EFFORT_BETWEEN_CHECKS = 1024;

  /** A script with long loops is worth compiling after fewer documents. */
  private static final long EFFORT_OF_A_RUN = 32;

  private final Program program;
  private final Frame frame;
  private final Document document;
  private final Map<String, @Nullable Object> params;
  private final Map<String, @Nullable Object> readOnlyParams;
  private final boolean usesSource;
  private final Runnable check;
  private long effort;
  private boolean mayCompile;
  private @Nullable Compiled compiled;

  DocumentScript(
      Script script, Mapping mapping, Function<FieldType, FieldCursor> cursors, Runnable check) {
    this.check = check;
    program = Program.compile(script.source(), VARIABLES);
    frame = new Frame(program.slots(), check);
    document = new Document(mapping, cursors);
    params = new HashMap<>(ScriptValues.map(script.params(), false));
    readOnlyParams = Collections.unmodifiableMap(params);
    usesSource = script.source().contains("_source");
    mayCompile = !usesSource;
  }

  /** Whether the caller must call {@link #setSource} for each document. */
  public boolean usesSource() {
    return usesSource;
  }

  /** Gives the next run its {@code params._source}. */
  public void setSource(JsonNode source) {
    params.put("_source", ScriptValues.mutableMap(source));
  }

  /** Adds to {@code params}, before the first run. */
  public void setParameter(String name, Object value) {
    params.put(name, value);
  }

  /** Whether it is known by now that every result is a number, so that none need be boxed. */
  public boolean givesNumbers() {
    return compiled != null && compiled.givesNumbers;
  }

  /**
   * The result may be the document's own values, which change with the next run.
   *
   * @param value {@code _value}: the field's value, in an aggregation that names a field too
   */
  public @Nullable Object run(int doc, double score, @Nullable Object value) {
    Compiled code = begin(doc);
    if (code != null) {
      try {
        return code.run(doc, score, value);
      } catch (RuntimeException | StackOverflowError _) {
        compiled = null;
      } finally {
        frame.releaseMemory();
      }
    }
    return interpret(score, value);
  }

  public double runAsDouble(int doc, double score) {
    Compiled code = begin(doc);
    if (code != null) {
      try {
        return code.runAsDouble(doc, score, null);
      } catch (RuntimeException | StackOverflowError _) {
        compiled = null;
      } finally {
        frame.releaseMemory();
      }
    }
    return ScriptValues.toDouble(interpret(score, null));
  }

  public boolean runAsBoolean(int doc) {
    Object result = run(doc, 0, null);
    if (result instanceof Boolean matches) {
      return matches;
    } else if (compiled != null) {
      compiled = null;
      return runAsBoolean(doc);
    }
    throw program.failure("Cannot cast from [" + Type.nameOf(result) + "] to [boolean].", frame);
  }

  boolean isCompiled() {
    return compiled != null;
  }

  private @Nullable Compiled begin(int doc) {
    effort += 1 + frame.effort();
    if (effort >= EFFORT_BETWEEN_CHECKS) {
      effort = 0;
      check.run();
    }
    document.moveTo(doc);
    if (mayCompile && program.variants().countRuns(1 + (int) (frame.effort() / EFFORT_OF_A_RUN))) {
      mayCompile = false;
      setVariables(0, null);
      compiled = program.variants().bind(frame);
    }
    frame.resetAllowance();
    return compiled;
  }

  private @Nullable Object interpret(double score, @Nullable Object value) {
    setVariables(score, value);
    return program.run(frame);
  }

  private void setVariables(double score, @Nullable Object value) {
    frame.slots[0] = readOnlyParams;
    frame.slots[1] = document;
    frame.slots[SCORE] = score;
    frame.slots[VALUE] = value;
  }
}
