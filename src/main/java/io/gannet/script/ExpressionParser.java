package io.gannet.script;

import io.gannet.script.Expression.Binary;
import io.gannet.script.Expression.Conditional;
import io.gannet.script.Expression.Constant;
import io.gannet.script.Expression.Element;
import io.gannet.script.Expression.Variable;
import io.gannet.script.Tokens.Token;
import java.util.List;
import java.util.Set;

/** Parses operators, by precedence. {@link OperandParser} parses what they work on. */
final class ExpressionParser {
  /** From the loosest binding to the tightest. */
  private static final List<Set<String>> LEVELS =
      List.of(
          Set.of("||"),
          Set.of("&&"),
          Set.of("|"),
          Set.of("^"),
          Set.of("&"),
          Set.of("==", "!=", "===", "!=="),
          Set.of("instanceof"),
          Set.of("<", "<=", ">", ">="),
          Set.of("<<", ">>", ">>>"),
          Set.of("=~", "==~"),
          Set.of("+", "-"),
          Set.of("*", "/", "%"));

  private static final Set<String> ASSIGNMENTS =
      Set.of("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", ">>>=");

  private static final Constant TRUE = new Constant(true);
  private static final Constant FALSE = new Constant(false);

  private final Tokens tokens;
  private final OperandParser operands;

  ExpressionParser(Tokens tokens, StatementParser statements) {
    this.tokens = tokens;
    operands = new OperandParser(tokens, statements, this);
  }

  Expression parse() {
    tokens.nest(1);
    Expression left = conditional();
    Token operator = tokens.peek();
    if (operator.kind() == Tokens.Kind.SYMBOL && ASSIGNMENTS.contains(operator.text())) {
      String symbol = operator.text().substring(0, operator.text().length() - 1);
      left = assignment(place(left, tokens.next()), symbol, operator.offset(), parse(), false);
    }
    tokens.nest(-1);
    return left;
  }

  /** The symbol is that of a compound assignment, or empty. */
  private static Expression assignment(
      Expression place, String symbol, int offset, Expression value, boolean yieldsOld) {
    Binary combine = symbol.isEmpty() ? null : operation(symbol, offset, place, value);
    if (place instanceof Variable variable) {
      // As in Java, `i += 0.5` narrows by itself.
      return new Expression.Assign(
          variable,
          combine == null ? value : new Expression.Cast(variable.type(), combine),
          yieldsOld);
    }
    return new Expression.AssignElement((Element) place, value, combine, yieldsOld);
  }

  private Expression conditional() {
    Expression first = binary(0);
    if (tokens.accept("?:")) {
      return new Expression.Elvis(first, parse());
    } else if (tokens.accept("?")) {
      Expression then = parse();
      tokens.expect(":");
      return new Conditional(first, then, parse());
    }
    return first;
  }

  private Expression binary(int loosest) {
    Expression left = unary();
    for (int level; (level = levelOf(tokens.peek())) >= loosest; ) {
      Token operator = tokens.next();
      left =
          operator.is("instanceof")
              ? new Expression.InstanceOf(operands.type(), left)
              : combine(operator, left, binary(level + 1));
    }
    return left;
  }

  private static int levelOf(Token token) {
    for (int level = 0; level < LEVELS.size(); level++) {
      if (token.kind() != Tokens.Kind.STRING && LEVELS.get(level).contains(token.text())) {
        return level;
      }
    }
    return -1;
  }

  private static Expression combine(Token operator, Expression left, Expression right) {
    return switch (operator.text()) {
      case "&&" -> new Conditional(left, new Conditional(right, TRUE, FALSE), FALSE);
      case "||" -> new Conditional(left, TRUE, new Conditional(right, TRUE, FALSE));
      default -> operation(operator.text(), operator.offset(), left, right);
    };
  }

  /** Operators go by their values, so a null that is declared as text is first made into text. */
  private static Binary operation(String symbol, int offset, Expression left, Expression right) {
    return symbol.equals("+")
        ? new Binary(symbol, offset, spelled(left), spelled(right))
        : new Binary(symbol, offset, left, right);
  }

  private static Expression spelled(Expression operand) {
    return isDeclaredText(operand) ? new Expression.Elvis(operand, new Constant("null")) : operand;
  }

  private static boolean isDeclaredText(Expression expression) {
    return switch (expression) {
      case Variable variable -> variable.type().holder() == String.class;
      case Expression.Cast cast -> cast.type().holder() == String.class;
      case Expression.Assign assign -> isDeclaredText(assign.variable());
      case Conditional choice -> isTextOrNull(choice.then()) && isTextOrNull(choice.otherwise());
      default -> false;
    };
  }

  private static boolean isTextOrNull(Expression expression) {
    return expression instanceof Constant(Object value)
        ? value == null || value instanceof String
        : isDeclaredText(expression);
  }

  private Expression unary() {
    tokens.nest(1);
    Token first = tokens.peek();
    Expression result;
    if (first.is("-") && tokens.peek(1).kind() == Tokens.Kind.NUMBER) {
      tokens.next();
      result = OperandParser.number("-", tokens.next());
    } else if (tokens.accept("-") || tokens.accept("+")) {
      result = new Binary("*", first.offset(), unary(), new Constant(first.is("-") ? -1 : 1));
    } else if (tokens.accept("~")) {
      result = new Binary("^", first.offset(), unary(), new Constant(-1));
    } else if (tokens.accept("!")) {
      result = new Conditional(unary(), FALSE, TRUE);
    } else if (tokens.accept("++") || tokens.accept("--")) {
      result = increment(place(unary(), first), first, false);
    } else if (first.is("(")
        && operands.isType(1)
        && tokens.peek(2).is(")")
        && !tokens.peek(3).is("->")) {
      result = cast();
    } else {
      result = operands.parse();
      if (tokens.peek().is("++") || tokens.peek().is("--")) {
        result = increment(place(result, tokens.peek()), tokens.next(), true);
      }
    }
    tokens.nest(-1);
    return result;
  }

  private Expression cast() {
    tokens.expect("(");
    Type type = operands.type();
    tokens.expect(")");
    return new Expression.Cast(type, unary());
  }

  private static Expression increment(Expression place, Token operator, boolean yieldsOld) {
    return assignment(
        place, "-", operator.offset(), new Constant(operator.is("++") ? -1 : 1), yieldsOld);
  }

  /** The variable or element that an expression names. */
  private static Expression place(Expression target, Token operator) {
    if (target instanceof Expression.Property property) {
      return new Element(property.offset(), property.operands()[0], new Constant(property.name()));
    } else if (target instanceof Variable || target instanceof Element) {
      return target;
    }
    throw new ScriptFault(
        "cannot assign to the left of [" + operator.text() + "]", operator.offset());
  }

  OperandParser operands() {
    return operands;
  }
}
