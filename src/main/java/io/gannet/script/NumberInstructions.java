package io.gannet.script;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.OperatorInstruction;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The operators that are one instruction of the JVM when both operands are numbers. */
final class NumberInstructions {
  private static final Map<String, String> ARITHMETIC =
      Map.of("+", "ADD", "-", "SUB", "*", "MUL", "/", "DIV", "%", "REM");
  private static final Map<String, String> BITWISE = Map.of("&", "AND", "|", "OR", "^", "XOR");
  private static final Map<String, Opcode> COMPARISONS =
      Map.of(
          "<",
          Opcode.IFLT,
          "<=",
          Opcode.IFLE,
          ">",
          Opcode.IFGT,
          ">=",
          Opcode.IFGE,
          "==",
          Opcode.IFEQ,
          "!=",
          Opcode.IFNE);

  private NumberInstructions() {}

  static boolean isComparison(String symbol) {
    return COMPARISONS.containsKey(symbol);
  }

  /** Null if there is no instruction for this operator on these operands. */
  static @Nullable Code of(String symbol, Code left, Code right) {
    if (!left.isNumber() || !right.isNumber()) {
      return null;
    }
    Opcode comparison = COMPARISONS.get(symbol);
    Class<?> wider =
        Code.NUMBERS.get(
            Math.max(Code.NUMBERS.indexOf(left.type()), Code.NUMBERS.indexOf(right.type())));
    boolean whole = wider == int.class || wider == long.class;
    String name = ARITHMETIC.getOrDefault(symbol, whole ? BITWISE.get(symbol) : null);
    if (name != null) {
      Opcode opcode = Opcode.valueOf(Character.toUpperCase(wider.getName().charAt(0)) + name);
      return Code.of(
          wider, out -> out.with(OperatorInstruction.of(opcode)), left.as(wider), right.as(wider));
    } else if (comparison != null) {
      Class<?> type = whole ? long.class : double.class;
      // The two instructions for doubles differ in where they put NaN, which must fail the test.
      Opcode order = whole ? Opcode.LCMP : symbol.startsWith("<") ? Opcode.DCMPG : Opcode.DCMPL;
      return Code.of(
          boolean.class,
          out ->
              out.with(OperatorInstruction.of(order))
                  .ifThenElse(comparison, CodeBuilder::iconst_1, CodeBuilder::iconst_0),
          left.as(type),
          right.as(type));
    }
    return null;
  }
}
