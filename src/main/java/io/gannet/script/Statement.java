package io.gannet.script;

import io.gannet.common.GannetException;
import java.io.UncheckedIOException;
import java.util.List;

/** A parsed statement, which can run itself. */
interface Statement {
  /** What follows it. On {@code RETURN} the value is in the frame. */
  enum Flow {
    NEXT,
    BREAK,
    CONTINUE,
    RETURN
  }

  Flow run(Frame frame);

  /** An expression on its own. As the last statement of a script or function, it is returned. */
  record Evaluate(Expression expression) implements Statement {
    @Override
    public Flow run(Frame frame) {
      expression.evaluate(frame);
      return Flow.NEXT;
    }
  }

  record Return(Expression value) implements Statement {
    @Override
    public Flow run(Frame frame) {
      frame.returned = value.evaluate(frame);
      return Flow.RETURN;
    }
  }

  record Jump(Flow flow) implements Statement {
    @Override
    public Flow run(Frame frame) {
      return flow;
    }
  }

  record Declare(Expression.Variable variable, Expression value, int offset) implements Statement {
    @Override
    public Flow run(Frame frame) {
      Object initial = value.evaluate(frame);
      frame.offset = offset;
      variable.set(frame, initial);
      return Flow.NEXT;
    }
  }

  record Repeat(boolean testsFirst, Expression condition, Statement advance, Statement body)
      implements Statement {
    @Override
    public Flow run(Frame frame) {
      for (boolean tests = testsFirst;
          !tests || Operators.truth(condition.evaluate(frame));
          tests = true) {
        Flow flow = body.turn(frame);
        if (flow != Flow.CONTINUE) {
          return flow;
        }
        advance.run(frame);
      }
      return Flow.NEXT;
    }
  }

  record Each(Expression.Variable variable, Expression items, Statement body) implements Statement {
    @Override
    public Flow run(Frame frame) {
      Object value = items.evaluate(frame);
      if (!(value instanceof Iterable<?> iterable)) {
        throw new IllegalArgumentException(
            "cannot loop over a value of type [" + Type.nameOf(value) + "]");
      }
      for (Object item : iterable) {
        variable.set(frame, item);
        Flow flow = body.turn(frame);
        if (flow != Flow.CONTINUE) {
          return flow;
        }
      }
      return Flow.NEXT;
    }
  }

  record If(Expression condition, Statement then, Statement otherwise) implements Statement {
    @Override
    public Flow run(Frame frame) {
      return (Operators.truth(condition.evaluate(frame)) ? then : otherwise).run(frame);
    }
  }

  record Catch(Expression.Variable caught, Statement body) {}

  record Try(Statement body, List<Catch> handlers) implements Statement {
    @Override
    public Flow run(Frame frame) {
      try {
        return body.run(frame);
      } catch (Frame.Exceeded | Frame.Stopped | UncheckedIOException ours) {
        throw ours;
      } catch (RuntimeException e) {
        if (e instanceof GannetException refusal && refusal.status() != 400) {
          throw e;
        }
        frame.allocate(Frame.EXCEPTION_BYTES);
        Throwable thrown = e instanceof ScriptFault && e.getCause() != null ? e.getCause() : e;
        for (Catch handler : handlers) {
          if (handler.caught().type().holder().isInstance(thrown)) {
            handler.caught().set(frame, thrown);
            return handler.body().run(frame);
          }
        }
        throw e;
      }
    }
  }

  record Block(Statement[] statements) implements Statement {
    static final Block EMPTY = new Block(new Statement[0]);

    @Override
    public Flow run(Frame frame) {
      for (Statement statement : statements) {
        Flow flow = statement.run(frame);
        if (flow != Flow.NEXT) {
          return flow;
        }
      }
      return Flow.NEXT;
    }
  }

  /** Runs as a loop's body: {@code CONTINUE} if the loop goes on, or else what follows the loop. */
  private Flow turn(Frame frame) {
    frame.loop();
    return switch (run(frame)) {
      case NEXT, CONTINUE -> Flow.CONTINUE;
      case BREAK -> Flow.NEXT;
      case RETURN -> Flow.RETURN;
    };
  }

  /** The same statement, but returning the value of the expression that it ends with. */
  default Statement returningLast() {
    return switch (this) {
      case Evaluate(Expression value) -> new Return(value);
      case If(Expression condition, Statement then, Statement otherwise) ->
          new If(condition, then.returningLast(), otherwise.returningLast());
      case Try(Statement body, List<Catch> handlers) ->
          new Try(
              body.returningLast(),
              handlers.stream()
                  .map(each -> new Catch(each.caught(), each.body().returningLast()))
                  .toList());
      case Block(Statement[] statements) when statements.length > 0 -> {
        Statement[] changed = statements.clone();
        changed[changed.length - 1] = changed[changed.length - 1].returningLast();
        yield changed.length == 1 ? changed[0] : new Block(changed);
      }
      default -> this;
    };
  }
}
