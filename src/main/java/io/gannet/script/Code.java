package io.gannet.script;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Bytecode that leaves one value of a known type on the stack, or none if that is {@code void}.
 *
 * @param size roughly how many instructions it takes
 * @param detail what else is known of the value
 */
record Code(Class<?> type, int size, Consumer<CodeBuilder> writer, @Nullable Detail detail) {
  /** From narrowest to widest. Bytes, shorts and characters stay boxed. */
  static final List<Class<?>> NUMBERS = List.of(int.class, long.class, float.class, double.class);

  /** The JVM does not optimise a method of more than 8,000 bytes. */
  private static final int MAX_SIZE = 1_500;

  sealed interface Detail {}

  /** It is the same for every document. */
  record Fixed() implements Detail {}

  /** It is a time, whose epoch milliseconds can be had without making it. */
  record Time(Code millis) implements Detail {}

  /** It is one of two values of different types, so what uses it is best written for each. */
  record Either(Code condition, Code then, Code otherwise) implements Detail {}

  /** The script uses what only the interpreter has, or is too long. */
  static final class Unsupported extends RuntimeException {
    Unsupported() {
      super(null, null, false, false);
    }
  }

  Code {
    if (size > MAX_SIZE) {
      throw new Unsupported();
    }
  }

  /** The parts in order, and then the instructions that work on them. */
  static Code of(Class<?> type, Consumer<CodeBuilder> instructions, Code... parts) {
    return around(
        type,
        out -> {
          Stream.of(parts).forEach(part -> part.write(out));
          instructions.accept(out);
        },
        parts);
  }

  /** Instructions that write each of the parts themselves. */
  static Code around(Class<?> type, Consumer<CodeBuilder> instructions, Code... parts) {
    return new Code(type, 1 + Stream.of(parts).mapToInt(Code::size).sum(), instructions, null);
  }

  /** The parts in order. The last gives the type. */
  static Code sequence(Code... parts) {
    return of(parts.length == 0 ? void.class : parts[parts.length - 1].type, _ -> {}, parts);
  }

  static Code local(Class<?> type, int slot) {
    return of(type, out -> out.loadLocal(TypeKind.from(type), slot));
  }

  static Code integer(int value) {
    return of(int.class, out -> out.loadConstant(value));
  }

  static Code either(Code condition, Code then, Code otherwise) {
    boolean same =
        then.type == otherwise.type
            && !(then.detail instanceof Either)
            && !(otherwise.detail instanceof Either);
    Code first = same ? then : then.as(Object.class);
    Code second = same ? otherwise : otherwise.as(Object.class);
    Code code =
        around(
            first.type,
            out -> {
              condition.write(out);
              out.ifThenElse(first::write, second::write);
            },
            condition,
            first,
            second);
    return same ? code : code.with(new Either(condition, then, otherwise));
  }

  /** Calls the one method that a class declares with this name. */
  static Code call(Class<?> owner, String name, Code... values) {
    return call(
        Stream.of(owner.getDeclaredMethods())
            .filter(method -> method.getName().equals(name))
            .findFirst()
            .orElseThrow(),
        values);
  }

  static Code call(Method method, Code... values) {
    Class<?> owner = method.getDeclaringClass();
    boolean isStatic = Modifier.isStatic(method.getModifiers());
    Opcode opcode =
        isStatic
            ? Opcode.INVOKESTATIC
            : owner.isInterface() ? Opcode.INVOKEINTERFACE : Opcode.INVOKEVIRTUAL;
    MethodTypeDesc signature =
        MethodType.methodType(method.getReturnType(), method.getParameterTypes())
            .describeConstable()
            .orElseThrow();
    return of(
        method.getReturnType(),
        out ->
            out.invoke(opcode, describe(owner), method.getName(), signature, owner.isInterface()),
        values);
  }

  static ClassDesc describe(Class<?> type) {
    return ClassDesc.ofDescriptor(type.descriptorString());
  }

  static Class<?> boxed(Class<?> type) {
    return MethodType.methodType(type).wrap().returnType();
  }

  /** The primitive that a class of values is held as, or else the class. */
  static Class<?> unboxed(Class<?> type) {
    Class<?> primitive = MethodType.methodType(type).unwrap().returnType();
    return primitive == boolean.class || NUMBERS.contains(primitive) ? primitive : type;
  }

  void write(CodeBuilder out) {
    writer.accept(out);
  }

  Code with(@Nullable Detail known) {
    return new Code(type, size, writer, known);
  }

  boolean isNumber() {
    return NUMBERS.contains(type);
  }

  TypeKind kind() {
    return TypeKind.from(type);
  }

  Code storeIn(int slot) {
    return of(void.class, out -> out.storeLocal(kind(), slot), this);
  }

  /** Converts between numbers as a cast does. Any other value must be of the type, or it throws. */
  Code as(Class<?> target) {
    if (type == target) {
      return this;
    } else if (isNumber() && NUMBERS.contains(target)) {
      return of(target, out -> out.conversion(kind(), TypeKind.from(target)), this);
    } else if (type.isPrimitive()) {
      ClassDesc box = describe(boxed(type));
      return of(
              boxed(type),
              out -> out.invokestatic(box, "valueOf", MethodTypeDesc.of(box, describe(type))),
              this)
          .as(target);
    } else if (target.isPrimitive()) {
      return call(boxed(target), target.getName() + "Value", as(boxed(target)));
    }
    return of(
        target, target == Object.class ? _ -> {} : out -> out.checkcast(describe(target)), this);
  }
}
