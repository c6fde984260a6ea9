package io.gannet.script;

import java.lang.reflect.Constructor;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The classes that one script has been compiled to: one for each set of classes of its inputs. */
final class Variants {
  /** Interpreting this many documents costs about as much as compiling. */
  static final int RUNS_BEFORE_COMPILING = 2_000;

  private static final int MAX_VARIANTS = 16;

  private final Statement body;
  private final List<Variant> variants = new CopyOnWriteArrayList<>();
  private volatile boolean unsupported;

  /** Threads may lose each other's counts. */
  private int runs;

  record Variant(
      Inputs inputs, Constructor<? extends Compiled> constructor, boolean givesNumbers) {}

  Variants(Statement body) {
    this.body = body;
  }

  /** Returns whether the script has now run often enough to be compiled. */
  boolean countRuns(int count) {
    if (runs < RUNS_BEFORE_COMPILING) {
      runs += count;
    }
    return runs >= RUNS_BEFORE_COMPILING;
  }

  /**
   * The script for the {@code params} and {@code doc} of a frame; null if it must be interpreted.
   */
  @Nullable Compiled bind(Frame frame) {
    try {
      for (Variant variant : variants) {
        Compiled bound = bind(variant, frame);
        if (bound != null) {
          return bound;
        }
      }
      if (unsupported || variants.size() >= MAX_VARIANTS) {
        return null;
      }
      Variant variant = ScriptCompiler.compile(body, frame);
      variants.add(variant);
      return bind(variant, frame);
    } catch (Code.Unsupported _) {
      unsupported = true;
      return null;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    } finally {
      frame.releaseMemory();
    }
  }

  private static @Nullable Compiled bind(Variant variant, Frame frame)
      throws ReflectiveOperationException {
    frame.resetAllowance();
    @Nullable Object[] values = variant.inputs().valuesIn(frame);
    return values == null
        ? null
        : variant.constructor().newInstance(frame, values, variant.givesNumbers());
  }
}
