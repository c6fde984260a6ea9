package io.gannet.script;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A parsed expression, which can evaluate itself. */
interface Expression {
  @Nullable Object evaluate(Frame frame);

  /** An expression that evaluates all its operands, in order, and then works on their values. */
  interface Operation extends Expression {
    Expression[] operands();

    @Nullable Object apply(Frame frame, @Nullable Object[] values);

    @Override
    default @Nullable Object evaluate(Frame frame) {
      return apply(frame, evaluateAll(frame, operands()));
    }
  }

  static @Nullable Object[] evaluateAll(Frame frame, Expression[] expressions) {
    frame.step(expressions.length + 1);
    @Nullable Object[] values = new Object[expressions.length];
    for (int i = 0; i < expressions.length; i++) {
      values[i] = expressions[i].evaluate(frame);
    }
    return values;
  }

  record Constant(@Nullable Object value) implements Expression {
    @Override
    public @Nullable Object evaluate(Frame frame) {
      return value;
    }
  }

  record Variable(int slot, Type type) implements Expression {
    @Override
    public @Nullable Object evaluate(Frame frame) {
      return frame.slots[slot];
    }

    @Nullable Object set(Frame frame, @Nullable Object value) {
      Object stored = type.assign(value);
      frame.slots[slot] = stored;
      return stored;
    }
  }

  /** Also stands for {@code &&}, {@code ||} and {@code !}. */
  record Conditional(Expression condition, Expression then, Expression otherwise)
      implements Expression {
    @Override
    public @Nullable Object evaluate(Frame frame) {
      return (Operators.truth(condition.evaluate(frame)) ? then : otherwise).evaluate(frame);
    }
  }

  record Elvis(Expression first, Expression fallback) implements Expression {
    @Override
    public @Nullable Object evaluate(Frame frame) {
      Object value = first.evaluate(frame);
      return value != null ? value : fallback.evaluate(frame);
    }
  }

  record Binary(String symbol, Operators.Binary operator, int offset, Expression... operands)
      implements Operation {
    Binary(String symbol, int offset, Expression left, Expression right) {
      this(symbol, Operators.binary(symbol), offset, left, right);
    }

    @Override
    public Object apply(Frame frame, @Nullable Object[] values) {
      frame.offset = offset;
      return operator.apply(frame, values[0], values[1]);
    }
  }

  record Cast(Type type, Expression... operands) implements Operation {
    @Override
    public @Nullable Object apply(Frame frame, @Nullable Object[] values) {
      return type.cast(values[0]);
    }
  }

  record InstanceOf(Type type, Expression... operands) implements Operation {
    @Override
    public Object apply(Frame frame, @Nullable Object[] values) {
      return type.holder().isInstance(values[0]);
    }
  }

  /** The receiver, if there is one, is the first operand. */
  record Call(CallSite site, Expression... operands) implements Operation {
    @Override
    public @Nullable Object apply(Frame frame, @Nullable Object[] values) {
      return site.call(frame, values);
    }
  }

  /** {@code owner[key]}. */
  record Element(int offset, Expression... operands) implements Operation {
    @Override
    public @Nullable Object apply(Frame frame, @Nullable Object[] values) {
      frame.offset = offset;
      return Elements.get(frame, values[0], values[1]);
    }
  }

  /** {@code a.b} is a map's entry, or else calls {@code getB()} or {@code isB()}. */
  record Property(String name, @Nullable CallSite getter, int offset, Expression... operands)
      implements Operation {
    @Override
    public @Nullable Object apply(Frame frame, @Nullable Object[] values) {
      Object owner = values[0];
      frame.offset = offset;
      if (owner instanceof FieldValues field && name.equals("value")) {
        return field.getValue();
      }
      return owner == null || owner instanceof Document || owner instanceof Map || getter == null
          ? Elements.get(frame, owner, name)
          : getter.call(frame, values);
    }
  }

  /** {@code owner?.member}, where the member reads its owner from the variable. */
  record NullSafe(Expression owner, Variable held, Expression member) implements Expression {
    @Override
    public @Nullable Object evaluate(Frame frame) {
      return held.set(frame, owner.evaluate(frame)) == null ? null : member.evaluate(frame);
    }
  }

  /** {@code [1, 2]} or, with {@code pairs}, {@code ['a': 1]}. */
  record Literal(boolean pairs, Expression... operands) implements Operation {
    @Override
    public Object apply(Frame frame, @Nullable Object[] values) {
      frame.allocate(Frame.ELEMENT_BYTES * (values.length + 1L));
      if (!pairs) {
        return new ArrayList<@Nullable Object>(Arrays.asList(values));
      }
      Map<Object, Object> entries = new LinkedHashMap<>();
      for (int i = 0; i < values.length; i += 2) {
        Elements.set(frame, entries, values[i], values[i + 1]);
      }
      return entries;
    }
  }

  /** The operands are the elements if it is {@code listed}, and otherwise the dimensions. */
  record NewArray(Type element, boolean listed, Expression... operands) implements Operation {
    @Override
    public Object apply(Frame frame, @Nullable Object[] values) {
      return listed ? Array.of(frame, element, values) : Array.sized(frame, element, values, 0);
    }
  }

  /**
   * Stores a value in a variable.
   *
   * @param yieldsOld true for {@code i++}
   */
  record Assign(Variable variable, Expression value, boolean yieldsOld) implements Expression {
    @Override
    public @Nullable Object evaluate(Frame frame) {
      Object old = variable.evaluate(frame);
      Object stored = variable.set(frame, value.evaluate(frame));
      return yieldsOld ? old : stored;
    }
  }

  /** Stores in a list or map the value, or what {@code combine} makes of the old one and it. */
  record AssignElement(Element place, Expression value, @Nullable Binary combine, boolean yieldsOld)
      implements Expression {
    @Override
    public @Nullable Object evaluate(Frame frame) {
      @Nullable Object[] at = evaluateAll(frame, place.operands());
      Object old = combine == null ? null : place.apply(frame, at);
      Object given = value.evaluate(frame);
      Object stored = combine == null ? given : combine.apply(frame, new Object[] {old, given});
      frame.offset = place.offset();
      if (at[0] instanceof Array array) {
        stored = combine == null ? array.type.assign(stored) : array.type.cast(stored);
      }
      Elements.set(frame, at[0], at[1], stored);
      return yieldsOld ? old : stored;
    }
  }
}
