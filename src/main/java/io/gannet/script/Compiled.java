package io.gannet.script;

import org.jspecify.annotations.Nullable;

/** What the class that the {@link ScriptCompiler} writes for a script extends. */
abstract class Compiled {
  final Frame frame;

  /** The values of the script's {@link Inputs}. */
  final @Nullable Object[] inputs;

  final boolean givesNumbers;

  Compiled(Frame frame, @Nullable Object[] inputs, boolean givesNumbers) {
    this.frame = frame;
    this.inputs = inputs;
    this.givesNumbers = givesNumbers;
  }

  abstract @Nullable Object run(int doc, double score, @Nullable Object value);

  abstract double runAsDouble(int doc, double score, @Nullable Object value);
}
