package io.gannet.script;

import io.gannet.script.Expression.Operation;
import io.gannet.script.Expression.Variable;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ConstantDesc;
import java.lang.constant.ConstantDescs;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns expressions into bytecode. Where the types are known, an operator is the JVM's instruction
 * and a plain method is called directly. Anything else boxes its operands and calls the
 * interpreter's own {@link Operation}.
 */
final class ExpressionCompiler {
  static final Code FRAME = field("frame", Frame.class);

  private static final Code INPUTS = field("inputs", Object[].class);
  private static final Code DOC = Code.local(int.class, 1);
  private static final Code NULL = Code.of(Object.class, out -> out.aconst_null());
  private static final int MAX_DEPTH = 100;

  final Inputs inputs = new Inputs();

  /** The variables that are certain to have a value at this point, by their slot in a frame. */
  final Map<Integer, Local> locals = new HashMap<>();

  private final Frame frame;
  private final Set<Integer> untyped;
  private int nextSlot = 5;
  private int depth;

  record Local(Class<?> type, int slot) {
    Code read() {
      return Code.local(type, slot);
    }
  }

  /**
   * @param untyped variables that are given values of several types; more are added as found
   */
  ExpressionCompiler(Frame frame, Set<Integer> untyped) {
    this.frame = frame;
    this.untyped = untyped;
    locals.put(DocumentScript.SCORE, new Local(double.class, 2));
    locals.put(DocumentScript.VALUE, new Local(Object.class, 4));
  }

  Code compile(Expression expression) {
    if (++depth > MAX_DEPTH) {
      throw new Code.Unsupported();
    }
    Code code =
        switch (expression) {
          case Expression.Constant(Object value) -> constant(value);
          case Variable variable ->
              variable.slot() < DocumentScript.SCORE ? input(variable) : local(variable).read();
          case Expression.Conditional(var condition, var then, var otherwise) ->
              Code.either(truth(condition), compile(then), compile(otherwise));
          case Expression.Elvis(var first, var fallback) -> {
            Code value = compile(first);
            Local held = newLocal(value.type());
            yield value.type().isPrimitive()
                ? value
                : Code.either(
                    isPresent(value.storeIn(held.slot()), held), held.read(), compile(fallback));
          }
          case Expression.NullSafe(var owner, Variable held, var member) ->
              Code.either(
                  isPresent(declare(held, compile(owner)), local(held)), compile(member), NULL);
          case Expression.Assign(Variable variable, var value, boolean yieldsOld) -> {
            Code read = local(variable).read();
            Code store = store(variable, assigned(variable.type(), compile(value)));
            yield yieldsOld
                ? Code.of(read.type(), _ -> {}, read, store)
                : Code.sequence(store, read);
          }
          case Operation operation -> operation(operation);
          default -> throw new Code.Unsupported();
        };
    depth--;
    return code;
  }

  Code truth(Expression condition) {
    return compile(condition).as(boolean.class);
  }

  Code declare(Variable variable, Code value) {
    Code initial = assigned(variable.type(), value);
    locals.put(
        variable.slot(),
        newLocal(untyped.contains(variable.slot()) ? Object.class : initial.type()));
    return store(variable, initial);
  }

  Local newLocal(Class<?> type) {
    nextSlot += 2;
    return new Local(type, nextSlot - 2);
  }

  /** Writes what uses a value once for each type that the value may have. */
  static Code forEachType(Code value, UnaryOperator<Code> use) {
    return value.detail() instanceof Code.Either(Code condition, Code then, Code otherwise)
        ? Code.either(condition, forEachType(then, use), forEachType(otherwise, use))
        : use.apply(value);
  }

  static boolean isField(Code code) {
    return code.type().getSuperclass() == FieldValues.class;
  }

  static Code valueAt(Code field, Code index) {
    Code value = Code.call(field.type(), "at", field, index);
    return field.type() == FieldValues.Dates.class
        ? value.with(new Code.Time(Code.call(field.type(), "millisAt", field, index)))
        : value;
  }

  private Local local(Variable variable) {
    Local local = locals.get(variable.slot());
    if (local == null) {
      throw new Code.Unsupported();
    }
    return local;
  }

  private Code store(Variable variable, Code value) {
    Local local = local(variable);
    if (local.type() != value.type() && local.type() != Object.class) {
      if (variable.slot() == DocumentScript.SCORE) {
        throw new Code.Unsupported();
      }
      untyped.add(variable.slot());
    }
    return value.as(local.type()).storeIn(local.slot());
  }

  private static Code isPresent(Code store, Local held) {
    return Code.sequence(store, Code.call(Objects.class, "nonNull", held.read().as(Object.class)));
  }

  private Code assigned(Type type, Code value) {
    if (type.holder() == Object.class) {
      return value;
    }
    Class<?> target = heldAs(type);
    return forEachType(
        value,
        one -> {
          boolean widens =
              one.isNumber() && Code.NUMBERS.indexOf(target) >= Code.NUMBERS.indexOf(one.type());
          return (widens || one.type() == target
                  ? one
                  : Code.call(
                      Type.class, "assign", constant(type).as(Type.class), one.as(Object.class)))
              .as(target);
        });
  }

  private static Class<?> heldAs(Type type) {
    return type.primitive() ? Code.unboxed(type.holder()) : type.holder();
  }

  private Code constant(@Nullable Object value) {
    Code code =
        switch (value) {
          case null -> NULL;
          case Boolean flag -> Code.of(boolean.class, out -> out.loadConstant(flag ? 1 : 0));
          case ConstantDesc literal when value instanceof Number ->
              Code.of(Code.unboxed(value.getClass()), out -> out.loadConstant(literal));
          default -> input(new Expression.Constant(value));
        };
    return code.with(new Code.Fixed());
  }

  private Code input(Expression expression) {
    Code code = inputIfKept(expression);
    if (code == null) {
      throw new Code.Unsupported();
    }
    return code;
  }

  private @Nullable Code inputIfKept(Expression expression) {
    Code element = Code.of(Object.class, out -> out.aaload(), INPUTS, Code.integer(inputs.size()));
    Object value = inputs.add(expression, frame);
    if (Inputs.UNKNOWN.equals(value)) {
      return null;
    } else if (value instanceof FieldValues) {
      Code values = element.as(value.getClass());
      return Code.sequence(Code.call(FieldValues.class, "load", values, DOC), values);
    }
    Class<?> type =
        value == null
            ? Object.class
            : value instanceof List
                ? List.class
                : value instanceof Map ? Map.class : value.getClass();
    while (!Modifier.isPublic(type.getModifiers())) {
      type = type.getSuperclass();
    }
    return element.as(Code.unboxed(type)).with(new Code.Fixed());
  }

  private Code operation(Operation operation) {
    List<Code> operands = Stream.of(operation.operands()).map(this::compile).toList();
    // A call without operands reads the clock or draws a random number.
    boolean fixed =
        !operands.isEmpty()
            && operands.stream().allMatch(operand -> operand.detail() instanceof Code.Fixed);
    Code input = fixed ? inputIfKept(operation) : null;
    return input != null ? input : forEachType(operation, operands);
  }

  private Code forEachType(Operation operation, List<Code> operands) {
    for (int at = 0; at < operands.size(); at++) {
      if (operands.get(at).detail()
          instanceof Code.Either(Code condition, Code then, Code otherwise)) {
        // The operands before it must still be evaluated before its condition.
        List<Code> first = new ArrayList<>();
        List<Code> rest = new ArrayList<>(operands);
        for (int i = 0; i < at; i++) {
          Local held = newLocal(operands.get(i).type());
          first.add(operands.get(i).storeIn(held.slot()));
          rest.set(i, held.read());
        }
        first.add(condition);
        rest.set(at, then);
        Code one = forEachType(operation, rest);
        rest.set(at, otherwise);
        return Code.either(
            Code.sequence(first.toArray(Code[]::new)), one, forEachType(operation, rest));
      }
    }
    return typed(operation, operands.toArray(Code[]::new));
  }

  private Code typed(Operation operation, Code[] operands) {
    return switch (operation) {
      case Expression.Binary binary -> binary(binary, operands[0], operands[1]);
      case Expression.Cast cast when cast.type().holder() == Object.class -> operands[0].with(null);
      case Expression.Cast cast -> {
        Class<?> target = heldAs(cast.type());
        yield (operands[0].isNumber() && Code.NUMBERS.contains(target)
                ? operands[0]
                : interpreted(cast, operands))
            .as(target)
            .with(null);
      }
      case Expression.Element _ when isField(operands[0]) && operands[1].type() == int.class -> {
        Local values = newLocal(operands[0].type());
        yield valueAt(
            Code.sequence(operands[0].storeIn(values.slot()), values.read()),
            Code.call(Elements.class, "fromEitherEnd", values.read(), operands[1]));
      }
      case Expression.Property property
          when property.getter() != null
              && !Map.class.isAssignableFrom(operands[0].type())
              && operands[0].type() != Object.class ->
          call(property, property.getter(), operands);
      case Expression.Call call -> call(call, call.site(), operands);
      default -> interpreted(operation, operands);
    };
  }

  private Code binary(Expression.Binary binary, Code left, Code right) {
    String symbol = binary.symbol();
    Code direct = NumberInstructions.of(symbol, left, right);
    if (direct != null) {
      return direct;
    }
    Code result =
        Code.call(
            Operators.Binary.class,
            "apply",
            constant(binary.operator()).as(Operators.Binary.class),
            FRAME,
            left.as(Object.class),
            right.as(Object.class));
    return NumberInstructions.isComparison(symbol) ? result.as(boolean.class) : result;
  }

  private Code call(Operation operation, CallSite site, Code[] operands) {
    Code known = operands.length == 0 ? null : withoutObjects(site.name(), operands);
    if (known != null) {
      return known;
    }
    CallSite.Choice choice =
        site.choose(
            Stream.of(operands)
                .map(operand -> Code.boxed(operand.type()))
                .toArray(Class<?>[]::new));
    choice = choice != null ? choice : site.only();
    if (choice == null || !(choice.member() instanceof Method method)) {
      return interpreted(operation, operands);
    }
    Class<?> returns = method.getReturnType();
    Class<?>[] takes = choice.takes();
    if (!isUsable(returns)) {
      return interpreted(operation, operands);
    } else if (!choice.plain()
        || !Stream.of(takes).allMatch(ExpressionCompiler::isUsable)
        || (operation instanceof Expression.Property && choice.classes().length == 0)) {
      // Another overload may be chosen for the values themselves, and then the cast fails.
      return interpreted(operation, operands)
          .as(returns.isPrimitive() || returns == String.class ? returns : Object.class);
    }
    List<Code> values =
        new ArrayList<>(choice.form() == CallSite.Form.EXTENSION ? List.of(FRAME) : List.of());
    for (int i = 0; i < operands.length; i++) {
      values.add(
          takes[i].isPrimitive()
              ? assigned(Objects.requireNonNull(Type.named(takes[i].getName())), operands[i])
              : operands[i].as(takes[i]));
    }
    Code result = Code.call(method, values.toArray(Code[]::new));
    return site.name().equals("toInstant") && operands[0].detail() instanceof Code.Time time
        ? result.with(time)
        : result;
  }

  /**
   * The calls on a field, or on one of its dates, that need no object made; null for the others.
   */
  private static @Nullable Code withoutObjects(String name, Code[] operands) {
    Code owner = operands[0];
    if (owner.detail() instanceof Code.Time(Code millis)
        && (name.equals("toEpochMilli")
            || (name.equals("getMillis") && owner.type() == ZonedDateTime.class))) {
      return millis;
    } else if (!isField(owner)) {
      return null;
    }
    Code size = Code.call(FieldValues.class, "size", owner);
    return switch (name) {
      case "size", "getLength" -> size;
      case "isEmpty" ->
          Code.of(
              boolean.class,
              out -> out.ifThenElse(CodeBuilder::iconst_0, CodeBuilder::iconst_1),
              size);
      case "getValue" -> valueAt(owner, Code.integer(0));
      case "get" ->
          operands.length == 2 && operands[1].type() == int.class
              ? valueAt(owner, operands[1])
              : null;
      default -> null;
    };
  }

  private static boolean isUsable(Class<?> type) {
    return !type.isPrimitive() || type == boolean.class || Code.NUMBERS.contains(type);
  }

  private Code interpreted(Operation operation, Code[] operands) {
    Code values =
        Code.of(
            Object[].class,
            out -> out.anewarray(ConstantDescs.CD_Object),
            Code.integer(operands.length));
    for (int i = 0; i < operands.length; i++) {
      values =
          Code.of(
              Object[].class,
              out -> out.aastore(),
              Code.of(Object[].class, out -> out.dup(), values),
              Code.integer(i),
              operands[i].as(Object.class));
    }
    return Code.call(
        Operation.class, "apply", constant(operation).as(Operation.class), FRAME, values);
  }

  private static Code field(String name, Class<?> type) {
    return Code.of(
        type,
        out -> out.aload(0).getfield(Code.describe(Compiled.class), name, Code.describe(type)));
  }
}
