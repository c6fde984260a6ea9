package io.gannet.script;

import io.gannet.common.Spelling;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The variables of one function that are visible where the parser stands. */
final class Scope {
  private final List<String> names = new ArrayList<>();
  private final List<Expression.Variable> variables = new ArrayList<>();
  private final Set<String> used = new HashSet<>();
  private int slots;

  Expression.Variable declare(String name, Type type, int offset) {
    if (names.contains(name)) {
      throw new ScriptFault("variable [" + name + "] is already defined", offset);
    }
    names.add(name);
    variables.add(new Expression.Variable(slots++, type));
    return variables.getLast();
  }

  Expression.Variable unnamed() {
    return new Expression.Variable(slots++, Type.DEF);
  }

  Expression.@Nullable Variable find(String name) {
    int at = names.indexOf(name);
    if (at < 0) {
      return null;
    }
    used.add(name);
    return variables.get(at);
  }

  ScriptFault unknown(Tokens.Token name) {
    return new ScriptFault(
        "cannot resolve symbol [" + name.text() + "]" + Spelling.didYouMean(name.text(), names),
        name.offset());
  }

  /** Pass the result to {@link #close} at the end of a block. */
  int open() {
    return names.size();
  }

  void close(int mark) {
    names.subList(mark, names.size()).clear();
    variables.subList(mark, variables.size()).clear();
  }

  int slots() {
    return slots;
  }

  Set<String> used() {
    return used;
  }
}
