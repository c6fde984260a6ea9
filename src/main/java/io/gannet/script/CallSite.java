package io.gannet.script;

import io.gannet.common.Spelling;
import io.gannet.mapping.GeoPoint;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One call in a script. It picks among the library's methods by the values that it is given, the
 * receiver first, and remembers its choice for the next values of the same classes.
 */
final class CallSite {
  /** These do a fixed amount of work, however large their receiver. */
  private static final Set<String> CHEAP =
      Set.of(
          "size",
          "isEmpty",
          "length",
          "getLength",
          "get",
          "getOrDefault",
          "getValue",
          "getKey",
          "containsKey",
          "put",
          "putIfAbsent",
          "set",
          "charAt",
          "hasNext",
          "next",
          "iterator",
          "keySet",
          "values",
          "entrySet",
          "append",
          "merge",
          "compute",
          "computeIfAbsent",
          "computeIfPresent");

  /** These may compare each part of one value with each part of the other. */
  private static final Set<String> QUADRATIC =
      Set.of(
          "containsAll",
          "removeAll",
          "retainAll",
          "contains",
          "indexOf",
          "lastIndexOf",
          "replace",
          "splitOnToken");

  private static final Set<String> PRINTING = Set.of("toString", "valueOf", "append");
  private static final Set<String> COPYING =
      Set.of("addAll", "putAll", "stream", Library.CONSTRUCTOR);
  private static final List<Class<?>> WIDENING =
      List.of(
          Byte.class,
          Short.class,
          Character.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class);
  private static final int NO_FIT = 1_000;

  private final String name;
  private final List<Executable> candidates;
  private final int offset;
  private final boolean cheap;
  private final boolean quadratic;
  private final boolean printing;
  private final boolean copying;
  private volatile @Nullable Choice choice;

  /** A {@code plain} member does a little work on values of a fixed size, which is not counted. */
  record Choice(
      @Nullable Class<?>[] classes,
      Executable member,
      Class<?>[] takes,
      Form form,
      boolean plain) {}

  /** How a member takes the values of a call. */
  enum Form {
    STATIC,
    INSTANCE,
    EXTENSION
  }

  private CallSite(String name, List<Executable> candidates, int offset) {
    this.name = name;
    this.candidates = candidates;
    this.offset = offset;
    cheap = CHEAP.contains(name);
    quadratic = QUADRATIC.contains(name);
    printing = PRINTING.contains(name);
    copying = COPYING.contains(name);
  }

  /** A call on a value, or null if no class has such a method. */
  static @Nullable CallSite onValue(String name, int values, int offset) {
    List<Executable> found =
        Library.members(name).stream()
            .filter(member -> formOf(member) != Form.STATIC && takes(member).length == values)
            .toList();
    return found.isEmpty() ? null : new CallSite(name, found, offset);
  }

  /** A static method or constructor. */
  static CallSite onClass(Class<?> owner, String name, int values, int offset) {
    List<Executable> found =
        Library.members(name).stream()
            .filter(member -> takes(member).length == values)
            .filter(
                member ->
                    member.getDeclaringClass() == owner
                        ? formOf(member) == Form.STATIC
                        : owner == String.class && name.equals("join"))
            .toList();
    if (found.isEmpty()) {
      throw unknown(name, values, offset);
    }
    return new CallSite(name, found, offset);
  }

  static ScriptFault unknown(String name, int arguments, int offset) {
    String nearest =
        Library.memberNames().contains(name)
            ? ""
            : Spelling.didYouMean(name, Library.memberNames());
    return new ScriptFault(
        "method [" + name + "] with [" + arguments + "] arguments is not supported" + nearest,
        offset);
  }

  @Nullable Object call(Frame frame, @Nullable Object[] values) {
    frame.offset = offset;
    Choice chosen = choice;
    if (chosen == null || !sameClasses(chosen.classes(), values)) {
      @Nullable Class<?>[] classes = new Class<?>[values.length];
      Arrays.setAll(classes, i -> values[i] == null ? null : values[i].getClass());
      chosen = choose(classes);
      if (chosen == null) {
        String reason =
            "cannot call ["
                + name
                + "] on values of types "
                + Arrays.stream(values).map(Type::nameOf).toList();
        throw values.length > 0 && values[0] == null
            ? new NullPointerException(reason)
            : new IllegalArgumentException(reason);
      }
      choice = chosen;
    }
    if (chosen.plain()) {
      return invoke(frame, chosen, values);
    }
    charge(frame, chosen, values);
    Object result = invoke(frame, chosen, values);
    frame.allocate(result instanceof String text && !cheap ? 2L * text.length() : 0);
    frame.allocate(result instanceof Exception ? Frame.EXCEPTION_BYTES : 0);
    return result;
  }

  private void charge(Frame frame, Choice chosen, @Nullable Object[] values) {
    boolean appends = name.equals("add") && values.length == 2;
    long product = 1;
    for (int i = chosen.form() != Form.STATIC && (cheap || appends) ? 1 : 0;
        i < values.length;
        i++) {
      long weight = frame.weigh(values[i]);
      product *= weight / 8 + 1;
      frame.allocate(
          printing ? 4 * weight : copying ? Frame.ELEMENT_BYTES * sizeOf(values[i], i) : 0);
      if (values[i] instanceof Lambda lambda) {
        values[i] = lambda.as(chosen.takes()[i]);
      }
    }
    frame.step(quadratic ? product : 0);
    frame.allocate(appends || name.startsWith("put") ? Frame.ELEMENT_BYTES : 0);
  }

  /** A number given to a constructor is a capacity. */
  private long sizeOf(@Nullable Object value, int position) {
    return switch (value) {
      case Collection<?> items -> position == 0 && name.endsWith("All") ? 0 : items.size();
      case Map<?, ?> map -> position == 0 && name.endsWith("All") ? 0 : map.size();
      case Number capacity -> Math.max(0, capacity.intValue());
      case CharSequence text -> text.length() / 16;
      case null, default -> 0;
    };
  }

  private static @Nullable Object invoke(Frame frame, Choice chosen, @Nullable Object[] values) {
    try {
      if (chosen.member() instanceof Constructor<?> constructor) {
        return constructor.newInstance(values);
      }
      Method method = (Method) chosen.member();
      return switch (chosen.form()) {
        case STATIC -> method.invoke(null, values);
        case INSTANCE -> method.invoke(values[0], Arrays.copyOfRange(values, 1, values.length));
        case EXTENSION -> {
          @Nullable Object[] withFrame = new Object[values.length + 1];
          withFrame[0] = frame;
          System.arraycopy(values, 0, withFrame, 1, values.length);
          yield method.invoke(null, withFrame);
        }
      };
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof StackOverflowError overflow) {
        throw overflow;
      }
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new IllegalStateException(String.valueOf(e.getCause()), e);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  String name() {
    return name;
  }

  /** The member for values of these classes, of which null stands for a null, if there is one. */
  @Nullable Choice choose(@Nullable Class<?>[] classes) {
    Executable best = null;
    int lowest = NO_FIT;
    for (Executable member : candidates) {
      Class<?>[] takes = takes(member);
      int cost = formOf(member) != Form.STATIC && classes[0] == null ? NO_FIT : 0;
      for (int i = 0; i < classes.length; i++) {
        cost += cost(takes[i], classes[i], i == 0 && formOf(member) != Form.STATIC);
      }
      if (cost < lowest) {
        lowest = cost;
        best = member;
      }
    }
    return best == null ? null : choiceOf(best, classes);
  }

  /** The member for values of any classes, if it has no overloads. */
  @Nullable Choice only() {
    return candidates.size() == 1 ? choiceOf(candidates.getFirst(), new Class<?>[0]) : null;
  }

  private static Choice choiceOf(Executable member, @Nullable Class<?>[] classes) {
    Class<?>[] takes = takes(member);
    boolean plain =
        member instanceof Method method
            && hasFixedSize(method.getReturnType())
            && Arrays.stream(takes).allMatch(CallSite::hasFixedSize);
    return new Choice(classes, member, takes, formOf(member), plain);
  }

  static boolean hasFixedSize(Class<?> type) {
    return type.isPrimitive()
        || type == Number.class
        || type == GeoPoint.class
        || type == FieldValues.class
        || type.getPackageName().startsWith("java.time");
  }

  /** How far a value is from a parameter's type. The nearest overload wins, as in Java. */
  private static int cost(Class<?> type, @Nullable Class<?> given, boolean receiver) {
    if (given == null) {
      return type.isPrimitive() || type.isArray() ? NO_FIT : type == Object.class ? 0 : 1;
    } else if (given == Lambda.class) {
      return Lambda.fits(type) ? 0 : NO_FIT;
    } else if (!type.isPrimitive()) {
      return !type.isAssignableFrom(given)
          ? NO_FIT
          : receiver || type == given ? 0 : type == Object.class ? 20 : 10;
    }
    Class<?> boxed = MethodType.methodType(type).wrap().returnType();
    int from = WIDENING.indexOf(given);
    int to = WIDENING.indexOf(boxed);
    return boxed == given
        ? 0
        : from < 0 || to < from || boxed == Character.class ? NO_FIT : to - from;
  }

  private static boolean sameClasses(@Nullable Class<?>[] classes, @Nullable Object[] values) {
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      if (classes[i] != (value == null ? null : value.getClass())) {
        return false;
      }
    }
    return true;
  }

  private static Form formOf(Executable member) {
    if (member.getDeclaringClass() == Extensions.class) {
      return Form.EXTENSION;
    }
    return member instanceof Method && !Modifier.isStatic(member.getModifiers())
        ? Form.INSTANCE
        : Form.STATIC;
  }

  /** The types of the values that a call supplies. */
  private static Class<?>[] takes(Executable member) {
    Class<?>[] parameters = member.getParameterTypes();
    return switch (formOf(member)) {
      case STATIC -> parameters;
      case EXTENSION -> Arrays.copyOfRange(parameters, 1, parameters.length);
      case INSTANCE ->
          MethodType.methodType(void.class, member.getDeclaringClass(), parameters)
              .parameterArray();
    };
  }
}
