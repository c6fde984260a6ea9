package io.gannet.script;

import io.gannet.script.Tokens.Kind;
import io.gannet.script.Tokens.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Parses literals, names, calls and member accesses. */
final class OperandParser {
  private final Tokens tokens;
  private final StatementParser statements;
  private final ExpressionParser expressions;

  OperandParser(Tokens tokens, StatementParser statements, ExpressionParser expressions) {
    this.tokens = tokens;
    this.statements = statements;
    this.expressions = expressions;
  }

  boolean isType(int ahead) {
    return tokens.peek(ahead).kind() == Kind.NAME && Type.named(tokens.peek(ahead).text()) != null;
  }

  Type type() {
    Type type = namedType();
    while (acceptBrackets()) {
      type = type.array();
    }
    return type;
  }

  private Type namedType() {
    Token name = tokens.name();
    Type type = Type.named(name.text());
    if (type == null) {
      throw new ScriptFault("cannot resolve type [" + name.text() + "]", name.offset());
    }
    return type;
  }

  private boolean acceptBrackets() {
    return tokens.peek(1).is("]") && tokens.accept("[") && tokens.accept("]");
  }

  /** {@code new int[] {1, 2}} or {@code new int[2][3]}, after the type's name. */
  private Expression array(Type element) {
    if (acceptBrackets()) {
      tokens.expect("{");
      return new Expression.NewArray(element, true, list("}"));
    }
    List<Expression> lengths = new ArrayList<>();
    while (tokens.accept("[")) {
      lengths.add(expressions.parse());
      tokens.expect("]");
    }
    return new Expression.NewArray(element, false, lengths.toArray(Expression[]::new));
  }

  Expression parse() {
    Expression value = primary();
    while (true) {
      Token next = tokens.peek();
      if (tokens.accept("[")) {
        value = new Expression.Element(next.offset(), value, expressions.parse());
        tokens.expect("]");
      } else if (tokens.accept(".")) {
        value = member(value);
      } else if (tokens.accept("?.")) {
        Expression.Variable held = statements.scope().unnamed();
        value = new Expression.NullSafe(value, held, member(held));
      } else {
        return value;
      }
    }
  }

  static Expression number(String sign, Token token) {
    String text = sign + token.text().toLowerCase(Locale.ROOT);
    boolean hex = token.text().toLowerCase(Locale.ROOT).startsWith("0x");
    try {
      if (text.endsWith("l")) {
        return new Expression.Constant(Long.decode(text.substring(0, text.length() - 1)));
      } else if (!hex && text.endsWith("f")) {
        return new Expression.Constant(Float.valueOf(text));
      }
      boolean floating = !hex && (text.contains(".") || text.contains("e") || text.endsWith("d"));
      return new Expression.Constant(
          floating ? (Object) Double.valueOf(text) : (Object) Integer.decode(text));
    } catch (NumberFormatException e) {
      throw new ScriptFault("invalid number [" + text + "]; a long ends in L", token.offset());
    }
  }

  private Expression primary() {
    Token token = tokens.peek();
    if (token.kind() == Kind.NUMBER) {
      return number("", tokens.next());
    } else if (token.kind() == Kind.STRING) {
      return new Expression.Constant(tokens.next().text());
    } else if (token.kind() == Kind.REGEX) {
      return new Expression.Constant(Regexes.compile(tokens.next()));
    } else if (startsLambda()) {
      Routine routine = statements.lambda();
      return frame -> new Lambda(frame, routine);
    } else if (tokens.accept("(")) {
      Expression inner = expressions.parse();
      tokens.expect(")");
      return inner;
    } else if (tokens.accept("[")) {
      return collection();
    } else if (token.kind() != Kind.NAME) {
      throw tokens.unexpected("a value");
    }
    return named(tokens.next());
  }

  private boolean startsLambda() {
    int ahead = 0;
    if (tokens.peek().is("(")) {
      do {
        ahead++;
      } while (tokens.peek(ahead).kind() == Kind.NAME || tokens.peek(ahead).is(","));
    }
    return tokens.peek(ahead + 1).is("->")
        && (ahead == 0 ? tokens.peek().kind() == Kind.NAME : tokens.peek(ahead).is(")"));
  }

  private Expression named(Token name) {
    if (name.is("null") || name.is("true") || name.is("false")) {
      return new Expression.Constant(name.is("null") ? null : name.is("true"));
    } else if (name.is("new")) {
      Type type = namedType();
      if (tokens.peek().is("[")) {
        return array(type);
      }
      tokens.expect("(");
      return onClass(type.holder(), Library.CONSTRUCTOR, name.offset());
    } else if (tokens.accept("(")) {
      return Library.members(name.text()).stream()
              .anyMatch(member -> member.getDeclaringClass() == ScoreFunctions.class)
          ? onClass(ScoreFunctions.class, name.text(), name.offset())
          : statements.functionCall(name, list(")"));
    }
    Expression variable = statements.scope().find(name.text());
    Class<?> owner = Library.classNamed(name.text());
    if (variable != null) {
      return variable;
    } else if (owner == null) {
      throw statements.scope().unknown(name);
    } else if (tokens.peek().is("::")) {
      throw new ScriptFault("method references are not supported; write a lambda", name.offset());
    }
    tokens.expect(".");
    Token member = tokens.name();
    if (tokens.accept("(")) {
      return onClass(owner, member.text(), member.offset());
    }
    Object constant = Library.constant(owner, member.text());
    if (constant == null) {
      throw new ScriptFault(
          "[" + name.text() + "] has no constant [" + member.text() + "]", member.offset());
    }
    return new Expression.Constant(constant);
  }

  private Expression onClass(Class<?> owner, String name, int offset) {
    Expression[] arguments = list(")");
    return new Expression.Call(CallSite.onClass(owner, name, arguments.length, offset), arguments);
  }

  private Expression member(Expression owner) {
    Token token = tokens.name();
    String name = token.text();
    if (!tokens.accept("(")) {
      String capital = Character.toUpperCase(name.charAt(0)) + name.substring(1);
      CallSite get = CallSite.onValue("get" + capital, 1, token.offset());
      CallSite getter = get != null ? get : CallSite.onValue("is" + capital, 1, token.offset());
      return new Expression.Property(name, getter, token.offset(), owner);
    }
    Expression[] operands =
        Stream.concat(Stream.of(owner), Stream.of(list(")"))).toArray(Expression[]::new);
    CallSite site = CallSite.onValue(name, operands.length, token.offset());
    if (site == null) {
      throw CallSite.unknown(name, operands.length - 1, token.offset());
    }
    return new Expression.Call(site, operands);
  }

  /** {@code [1, 2]}, {@code ['a': 1]} or {@code [:]}, after the bracket. */
  private Expression collection() {
    List<Expression> parts = new ArrayList<>();
    boolean map = tokens.accept(":");
    while (!tokens.accept("]")) {
      if (!parts.isEmpty()) {
        tokens.expect(",");
      }
      parts.add(expressions.parse());
      map = map || (parts.size() == 1 && tokens.peek().is(":"));
      if (map) {
        tokens.expect(":");
        parts.add(expressions.parse());
      }
    }
    return new Expression.Literal(map, parts.toArray(Expression[]::new));
  }

  private Expression[] list(String closer) {
    List<Expression> items = new ArrayList<>();
    while (!tokens.accept(closer)) {
      if (!items.isEmpty()) {
        tokens.expect(",");
      }
      items.add(expressions.parse());
    }
    return items.toArray(Expression[]::new);
  }
}
