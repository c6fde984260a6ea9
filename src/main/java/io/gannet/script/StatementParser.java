package io.gannet.script;

import io.gannet.script.Expression.Variable;
import io.gannet.script.Statement.Flow;
import io.gannet.script.Tokens.Kind;
import io.gannet.script.Tokens.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Parses a script: its functions, then its statements. */
final class StatementParser {
  private final Tokens tokens;
  private final ExpressionParser expressions;
  private final Map<String, Function> functions = new HashMap<>();
  private final Map<String, Token> calls = new HashMap<>();
  private Scope scope = new Scope();
  private int enclosingLoops;

  private record Function(Routine routine, int slots) {}

  StatementParser(String source) {
    tokens = new Tokens(source);
    expressions = new ExpressionParser(tokens, this);
  }

  /** The given variables take the first slots, in order. */
  Statement script(List<String> variables) {
    while (expressions.operands().isType(0)
        && tokens.peek(1).kind() == Kind.NAME
        && tokens.peek(2).is("(")) {
      function();
    }
    variables.forEach(name -> scope.declare(name, Type.DEF, 0));
    List<Statement> statements = new ArrayList<>();
    do {
      statements.add(statement());
    } while (tokens.peek().kind() != Kind.END);
    calls.forEach(
        (signature, name) -> {
          if (!functions.containsKey(signature)) {
            throw new ScriptFault("function [" + signature + "] is not defined", name.offset());
          }
        });
    return sequence(statements).returningLast();
  }

  Scope scope() {
    return scope;
  }

  Expression functionCall(Token name, Expression[] arguments) {
    String signature = name.text() + "/" + arguments.length;
    calls.putIfAbsent(signature, name);
    Map<String, Function> defined = functions;
    return frame -> {
      Function function = Objects.requireNonNull(defined.get(signature));
      frame.step(function.slots());
      return function
          .routine()
          .call(frame, new Object[function.slots()], Expression.evaluateAll(frame, arguments));
    };
  }

  Routine lambda() {
    int mark = scope.open();
    int loops = enclosingLoops;
    enclosingLoops = 0;
    List<Variable> parameters = tokens.peek().is("(") ? parameters() : List.of(declare(Type.DEF));
    tokens.expect("->");
    Statement body =
        tokens.peek().is("{") ? statement() : new Statement.Evaluate(expressions.parse());
    enclosingLoops = loops;
    scope.close(mark);
    return new Routine(parameters, body.returningLast(), Type.DEF);
  }

  private void function() {
    Type returns = expressions.operands().type();
    Token name = tokens.name();
    List<Variable> parameters = parameters();
    Routine routine = new Routine(parameters, statement().returningLast(), returns);
    functions.put(name.text() + "/" + parameters.size(), new Function(routine, scope.slots()));
    scope = new Scope();
  }

  private List<Variable> parameters() {
    List<Variable> parameters = new ArrayList<>();
    tokens.expect("(");
    while (!tokens.accept(")")) {
      if (!parameters.isEmpty()) {
        tokens.expect(",");
      }
      parameters.add(declare(startsDeclaration() ? expressions.operands().type() : Type.DEF));
    }
    return parameters;
  }

  private Statement statement() {
    tokens.nest(1);
    Token first = tokens.peek();
    Statement statement =
        switch (first.kind() == Kind.STRING ? "" : first.text()) {
          case "{" -> block();
          case "if" -> conditional();
          case "for", "while", "do" -> loop();
          case "try" -> attempt();
          default -> ended(simple(first));
        };
    tokens.nest(-1);
    return statement;
  }

  private Statement ended(Statement statement) {
    if (!tokens.accept(";") && !tokens.peek().is("}") && tokens.peek().kind() != Kind.END) {
      throw tokens.unexpected("[;]");
    }
    return statement;
  }

  private Statement simple(Token first) {
    if (first.is(";")) {
      return Statement.Block.EMPTY;
    } else if (tokens.accept("break") || tokens.accept("continue")) {
      if (enclosingLoops == 0) {
        throw new ScriptFault("[" + first.text() + "] is outside a loop", first.offset());
      }
      return new Statement.Jump(first.is("break") ? Flow.BREAK : Flow.CONTINUE);
    } else if (tokens.accept("return")) {
      boolean bare =
          tokens.peek().is(";") || tokens.peek().is("}") || tokens.peek().kind() == Kind.END;
      return new Statement.Return(bare ? new Expression.Constant(null) : expressions.parse());
    } else if (tokens.accept("throw")) {
      Expression thrown = expressions.parse();
      return frame -> {
        Exception error = thrown.evaluate(frame) instanceof Exception given ? given : null;
        String message = error == null ? null : error.getMessage();
        throw new ScriptFault(
            Objects.requireNonNullElse(message, "the script threw an exception"),
            first.offset(),
            error);
      };
    }
    return startsDeclaration()
        ? declaration(expressions.operands().type())
        : new Statement.Evaluate(expressions.parse());
  }

  private boolean startsDeclaration() {
    boolean array = tokens.peek(1).is("[") && tokens.peek(2).is("]");
    return tokens.peek().kind() == Kind.NAME
        && !tokens.peek().is("new")
        && (array
            || (tokens.peek(1).kind() == Kind.NAME
                && !tokens.peek(1).is("instanceof")
                && !tokens.peek(1).is("in")));
  }

  private Statement declaration(Type type) {
    List<Statement> assignments = new ArrayList<>();
    do {
      Token name = tokens.name();
      Expression value =
          tokens.accept("=") ? expressions.parse() : new Expression.Constant(type.initial());
      Variable variable = scope.declare(name.text(), type, name.offset());
      assignments.add(new Statement.Declare(variable, value, name.offset()));
    } while (tokens.accept(","));
    return sequence(assignments);
  }

  private Variable declare(Type type) {
    Token name = tokens.name();
    return scope.declare(name.text(), type, name.offset());
  }

  private Statement block() {
    tokens.expect("{");
    int mark = scope.open();
    List<Statement> statements = new ArrayList<>();
    while (!tokens.accept("}")) {
      statements.add(statement());
    }
    scope.close(mark);
    return sequence(statements);
  }

  private Statement conditional() {
    tokens.expect("if");
    return new Statement.If(
        condition(), statement(), tokens.accept("else") ? statement() : Statement.Block.EMPTY);
  }

  private Statement attempt() {
    tokens.expect("try");
    Statement body = block();
    List<Statement.Catch> handlers = new ArrayList<>();
    do {
      tokens.expect("catch");
      tokens.expect("(");
      int mark = scope.open();
      Variable caught = declare(expressions.operands().type());
      tokens.expect(")");
      handlers.add(new Statement.Catch(caught, block()));
      scope.close(mark);
    } while (tokens.peek().is("catch"));
    return new Statement.Try(body, handlers);
  }

  private Expression condition() {
    tokens.expect("(");
    Expression condition = expressions.parse();
    tokens.expect(")");
    return condition;
  }

  private Statement loop() {
    int mark = scope.open();
    enclosingLoops++;
    Statement loop;
    if (tokens.accept("while")) {
      loop = new Statement.Repeat(true, condition(), Statement.Block.EMPTY, statement());
    } else if (tokens.accept("do")) {
      Statement body = statement();
      tokens.expect("while");
      loop = ended(new Statement.Repeat(false, condition(), Statement.Block.EMPTY, body));
    } else {
      loop = forLoop();
    }
    enclosingLoops--;
    scope.close(mark);
    return loop;
  }

  private Statement forLoop() {
    tokens.expect("for");
    tokens.expect("(");
    Type type = startsDeclaration() ? expressions.operands().type() : null;
    if (tokens.peek(1).is(":") || tokens.peek(1).is("in")) {
      Token name = tokens.name();
      tokens.next();
      Expression items = expressions.parse();
      tokens.expect(")");
      return new Statement.Each(
          scope.declare(name.text(), type == null ? Type.DEF : type, name.offset()),
          items,
          statement());
    }
    Statement start = type == null ? simple(tokens.peek()) : declaration(type);
    tokens.expect(";");
    Expression condition =
        tokens.peek().is(";") ? new Expression.Constant(true) : expressions.parse();
    tokens.expect(";");
    Statement advance =
        tokens.peek().is(")") ? Statement.Block.EMPTY : new Statement.Evaluate(expressions.parse());
    tokens.expect(")");
    return sequence(List.of(start, new Statement.Repeat(true, condition, advance, statement())));
  }

  private static Statement sequence(List<Statement> statements) {
    return new Statement.Block(statements.toArray(Statement[]::new));
  }
}
