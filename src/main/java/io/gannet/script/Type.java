package io.gannet.script;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A type that a script declares or casts to. Values are checked when they are stored. */
record Type(String name, Class<?> holder, boolean primitive) {
  static final Type DEF = new Type("def", Object.class, false);

  /** From narrowest to widest, each with the conversion to it. */
  private static final List<Class<?>> NUMBERS =
      List.of(Byte.class, Short.class, Integer.class, Long.class, Float.class, Double.class);

  private static final List<Function<Number, Object>> CONVERSIONS =
      List.of(
          Number::byteValue,
          Number::shortValue,
          Number::intValue,
          Number::longValue,
          Number::floatValue,
          Number::doubleValue);

  static @Nullable Type named(String name) {
    Class<?> primitive =
        switch (name) {
          case "byte" -> Byte.class;
          case "short" -> Short.class;
          case "int" -> Integer.class;
          case "long" -> Long.class;
          case "float" -> Float.class;
          case "double" -> Double.class;
          case "boolean" -> Boolean.class;
          case "char" -> Character.class;
          default -> null;
        };
    Class<?> holder =
        primitive != null
            ? primitive
            : name.equals("def") || name.equals("void") ? Object.class : Library.classNamed(name);
    return holder == null ? null : new Type(name, holder, primitive != null);
  }

  static String nameOf(@Nullable Object value) {
    return value == null ? "null" : value.getClass().getSimpleName();
  }

  /** An array is a list here, so that {@code String[] parts = text.splitOnToken(' ')} works. */
  Type array() {
    return new Type(name + "[]", List.class, false);
  }

  /** What a variable holds before it is assigned. */
  @Nullable Object initial() {
    return !primitive ? null : holder == Boolean.class ? (Object) false : cast(0);
  }

  /** The value as this type, if it becomes one without a cast. */
  @Nullable Object assign(@Nullable Object value) {
    if (value == null ? !primitive : holder.isInstance(value)) {
      return value;
    }
    Object number = value instanceof Character letter ? (Object) (int) letter : value;
    int from = number == null ? -1 : NUMBERS.indexOf(number.getClass());
    // Literals are ints, so one may be stored in a byte or short.
    if (from >= 0
        && (NUMBERS.indexOf(holder) >= from
            || (number instanceof Integer && NUMBERS.contains(holder)))) {
      return cast(number);
    }
    throw new ClassCastException("Cannot cast from [" + nameOf(value) + "] to [" + name + "].");
  }

  @Nullable Object cast(@Nullable Object value) {
    int to = NUMBERS.indexOf(holder);
    if (to >= 0 && (value instanceof Number || value instanceof Character)) {
      return CONVERSIONS.get(to).apply(Operators.number(value));
    } else if (holder == Character.class && value instanceof Number number) {
      return (char) number.intValue();
    } else if (holder == Character.class && value instanceof String text && text.length() == 1) {
      return text.charAt(0);
    } else if (holder == String.class && value instanceof Character letter) {
      return letter.toString();
    }
    return assign(value);
  }
}
