package io.gannet.script;

import java.util.Objects;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Java's operators and numeric promotion, on boxed values. */
final class Operators {
  private Operators() {}

  interface Binary {
    Object apply(Frame frame, @Nullable Object left, @Nullable Object right);
  }

  /** One operation on longs serves ints too, and one on doubles serves floats, once narrowed. */
  private record Arithmetic(char symbol) implements Binary {
    @Override
    public Object apply(Frame frame, @Nullable Object left, @Nullable Object right) {
      if (symbol == '+' && (left instanceof String || right instanceof String)) {
        return frame.text(left).concat(frame.text(right));
      }
      Number a = number(left);
      Number b = number(right);
      if (a instanceof Double || b instanceof Double) {
        return floating(a.doubleValue(), b.doubleValue());
      } else if (a instanceof Float || b instanceof Float) {
        return (float) floating(a.floatValue(), b.floatValue());
      }
      return narrowed(integral(asLong(a), asLong(b)), a, b);
    }

    private long integral(long a, long b) {
      return switch (symbol) {
        case '+' -> a + b;
        case '-' -> a - b;
        case '*' -> a * b;
        case '/' -> a / b;
        default -> a % b;
      };
    }

    private double floating(double a, double b) {
      return switch (symbol) {
        case '+' -> a + b;
        case '-' -> a - b;
        case '*' -> a * b;
        case '/' -> a / b;
        default -> a % b;
      };
    }
  }

  /** What the comparison gives in each of the three orders. With a NaN it is false. */
  private record Comparison(boolean less, boolean same, boolean greater) implements Binary {
    static final Comparison EQUAL = new Comparison(false, true, false);

    @Override
    public Boolean apply(Frame frame, @Nullable Object left, @Nullable Object right) {
      Number a = number(left);
      Number b = number(right);
      double order =
          (isFloating(a) || isFloating(b))
              ? order(a.doubleValue(), b.doubleValue())
              : Long.compare(asLong(a), asLong(b));
      return (less && order < 0) || (same && order == 0) || (greater && order > 0);
    }

    private static double order(double a, double b) {
      return a == b ? 0 : a - b;
    }
  }

  static Binary binary(String symbol) {
    return switch (symbol) {
      case "+", "-", "*", "/", "%" -> new Arithmetic(symbol.charAt(0));
      case "&" -> bitwise((a, b) -> a & b);
      case "|" -> bitwise((a, b) -> a | b);
      case "^" -> bitwise((a, b) -> a ^ b);
      case "<<" -> shift((a, b) -> a << b, (a, b) -> a << b);
      case ">>" -> shift((a, b) -> a >> b, (a, b) -> a >> b);
      case ">>>" -> shift((a, b) -> a >>> b, (a, b) -> a >>> b);
      case "<", "<=", ">", ">=" ->
          new Comparison(symbol.startsWith("<"), symbol.endsWith("="), symbol.startsWith(">"));
      case "==" -> Operators::equal;
      case "!=" -> (frame, a, b) -> !equal(frame, a, b);
      case "=~" -> (frame, text, pattern) -> Regexes.matcher(frame, pattern, text).find();
      case "==~" -> (frame, text, pattern) -> Regexes.matcher(frame, pattern, text).matches();
      case "===" -> Operators::identical;
      case "!==" -> (frame, a, b) -> !identical(frame, a, b);
      default -> throw new IllegalArgumentException(symbol);
    };
  }

  static boolean truth(@Nullable Object value) {
    if (value instanceof Boolean flag) {
      return flag;
    }
    throw new ClassCastException("Cannot cast from [" + Type.nameOf(value) + "] to [boolean].");
  }

  static Number number(@Nullable Object value) {
    if (value instanceof Number number) {
      return number;
    } else if (value instanceof Character letter) {
      return (int) letter;
    }
    throw new ClassCastException("Cannot cast from [" + Type.nameOf(value) + "] to a number.");
  }

  static long whole(@Nullable Object value) {
    Number number = number(value);
    if (isFloating(number)) {
      throw new ClassCastException(
          "Cannot cast from [" + Type.nameOf(value) + "] to a whole number.");
    }
    return number.longValue();
  }

  /** Naming the two usual classes spares them a virtual call. */
  private static long asLong(Number number) {
    return number instanceof Long wide
        ? wide
        : number instanceof Integer narrow ? narrow : number.longValue();
  }

  private static Binary bitwise(LongBinaryOperator operator) {
    return (_, left, right) ->
        left instanceof Boolean a && right instanceof Boolean b
            ? operator.applyAsLong(a ? 1 : 0, b ? 1 : 0) != 0
            : narrowed(operator.applyAsLong(whole(left), whole(right)), left, right);
  }

  private static Binary shift(IntBinaryOperator onInt, LongBinaryOperator onLong) {
    return (_, left, right) ->
        left instanceof Long wide
            ? (Object) onLong.applyAsLong(wide, whole(right))
            : (Object) onInt.applyAsInt((int) whole(left), (int) whole(right));
  }

  private static Object narrowed(long result, @Nullable Object left, @Nullable Object right) {
    return left instanceof Long || right instanceof Long ? (Object) result : (Object) (int) result;
  }

  private static boolean equal(Frame frame, @Nullable Object left, @Nullable Object right) {
    if ((left instanceof Number || left instanceof Character)
        && (right instanceof Number || right instanceof Character)) {
      return Comparison.EQUAL.apply(frame, left, right);
    }
    if (left != null && right != null) {
      frame.weigh(left);
      frame.weigh(right);
    }
    return Objects.equals(left, right);
  }

  @SuppressWarnings("ReferenceEquality")
  private static boolean identical(Frame frame, @Nullable Object left, @Nullable Object right) {
    return (left instanceof Number || left instanceof Boolean)
        ? equal(frame, left, right)
        : left == right;
  }

  private static boolean isFloating(Number number) {
    return number instanceof Double || number instanceof Float;
  }
}
