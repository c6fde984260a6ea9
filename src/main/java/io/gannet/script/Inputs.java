package io.gannet.script;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a script that are the same for every document of a segment, such as {@code
 * params.n}, {@code doc['f']} or {@code ZoneId.of('UTC')}. They are evaluated once, and the script
 * is compiled for the classes that they turn out to have.
 */
final class Inputs {
  /** Stands for a value that failed, or that could change or be large, and so is not kept. */
  static final Object UNKNOWN = new Object();

  private static final int MAX_TEXT = 1024;

  private final List<Expression> expressions = new ArrayList<>();
  private final List<Class<?>> classes = new ArrayList<>();

  int size() {
    return expressions.size();
  }

  /** Adds an input, and returns the value that it has in this frame. */
  @Nullable Object add(Expression expression, Frame frame) {
    Object value = evaluate(expression, frame);
    expressions.add(expression);
    classes.add(classOf(value));
    return value;
  }

  /** Their values in another frame, or null if any is of another class there. */
  @Nullable Object @Nullable [] valuesIn(Frame frame) {
    @Nullable Object[] values = new Object[size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = evaluate(expressions.get(i), frame);
      if (classOf(values[i]) != classes.get(i)) {
        return null;
      }
    }
    return values;
  }

  private static Class<?> classOf(@Nullable Object value) {
    return value == null ? Void.class : value.getClass();
  }

  private static @Nullable Object evaluate(Expression expression, Frame frame) {
    try {
      Object value = expression.evaluate(frame);
      // What a script makes can be changed; what is read from params cannot.
      boolean made =
          expression instanceof Expression.Call
              || expression instanceof Expression.Literal
              || expression instanceof Expression.NewArray;
      boolean kept =
          switch (value) {
            case null -> true;
            case String text -> text.length() <= MAX_TEXT;
            case Number _, Boolean _, FieldValues _ -> true;
            default -> !made || CallSite.hasFixedSize(value.getClass());
          };
      return kept ? value : UNKNOWN;
    } catch (RuntimeException | StackOverflowError _) {
      // It fails again, in its place, if the script gets that far.
      return UNKNOWN;
    }
  }
}
