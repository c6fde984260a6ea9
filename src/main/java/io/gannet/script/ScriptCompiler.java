package io.gannet.script;

import io.gannet.script.ExpressionCompiler.Local;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Writes a class for a script that runs on documents. No name or text of the script goes into it:
 * it calls only the interpreter and the methods of the {@link Library}. The class is hidden, and is
 * unloaded with the script.
 */
final class ScriptCompiler {
  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
  private static final ClassDesc PARENT = Code.describe(Compiled.class);
  private static final MethodTypeDesc CONSTRUCTOR =
      MethodTypeDesc.of(
          ConstantDescs.CD_void,
          Code.describe(Frame.class),
          Code.describe(Object[].class),
          ConstantDescs.CD_boolean);

  /** The interpreter counts an operation once for itself and once as an operand. */
  private static final int MOST_STEPS_AN_INSTRUCTION = 2;

  private final ExpressionCompiler expressions;
  private boolean givesNumbers = true;

  /** While a method is being written: what it returns, and the loops that are open. */
  private Class<?> returns = Object.class;

  private final Deque<Loop> loops = new ArrayDeque<>();

  private record Loop(Label next, Label end) {}

  private ScriptCompiler(Frame frame, Set<Integer> untyped) {
    expressions = new ExpressionCompiler(frame, untyped);
  }

  /** Compiles for the classes that the script's inputs have in the frame. */
  static Variants.Variant compile(Statement body, Frame frame) throws ReflectiveOperationException {
    // Each variable is taken to keep its first type, until an assignment shows otherwise.
    Set<Integer> untyped = new HashSet<>();
    frame.resetAllowance();
    while (true) {
      int known = untyped.size();

      ScriptCompiler compiler = new ScriptCompiler(frame, untyped);
      Code code = compiler.statement(body);
      boolean givesNumbers = compiler.givesNumbers && alwaysReturns(body);
      code = Code.sequence(code, compiler.returning(new Expression.Constant(null)));
      if (untyped.size() == known) {
        Class<?> defined = LOOKUP.defineHiddenClass(compiler.classFile(code), true).lookupClass();
        return new Variants.Variant(
            compiler.expressions.inputs,
            defined
                .asSubclass(Compiled.class)
                .getDeclaredConstructor(Frame.class, Object[].class, boolean.class),
            givesNumbers);
      }
    }
  }

  private byte[] classFile(Code body) {
    return ClassFile.of(
            ClassFile.ClassHierarchyResolverOption.of(
                ClassHierarchyResolver.ofClassLoading(LOOKUP)))
        .build(
            ClassDesc.of(Compiled.class.getName() + "Script"),
            type -> {
              type.withSuperclass(PARENT);
              type.withMethodBody(
                  ConstantDescs.INIT_NAME,
                  CONSTRUCTOR,
                  0,
                  out ->
                      out.aload(0)
                          .aload(1)
                          .aload(2)
                          .iload(3)
                          .invokespecial(PARENT, ConstantDescs.INIT_NAME, CONSTRUCTOR)
                          .return_());
              for (Class<?> result : List.of(Object.class, double.class)) {
                type.withMethodBody(
                    result == Object.class ? "run" : "runAsDouble",
                    MethodTypeDesc.of(
                        Code.describe(result),
                        ConstantDescs.CD_int,
                        ConstantDescs.CD_double,
                        ConstantDescs.CD_Object),
                    0,
                    out -> {
                      returns = result;
                      body.write(out);
                    });
              }
            });
  }

  private static boolean alwaysReturns(Statement statement) {
    return switch (statement) {
      case Statement.Return _ -> true;
      case Statement.If(_, Statement then, Statement otherwise) ->
          alwaysReturns(then) && alwaysReturns(otherwise);
      case Statement.Block(Statement[] all) ->
          Stream.of(all).anyMatch(ScriptCompiler::alwaysReturns);
      default -> false;
    };
  }

  private Code statement(Statement statement) {
    return switch (statement) {
      case Statement.Block(Statement[] all) ->
          Code.sequence(Stream.of(all).map(this::statement).toArray(Code[]::new));
      case Statement.Declare(var variable, var value, _) ->
          expressions.declare(variable, expressions.compile(value));
      case Statement.Evaluate(Expression expression) -> {
        Code value = expressions.compile(expression);
        yield Code.of(
            void.class, value.kind().slotSize() == 2 ? CodeBuilder::pop2 : CodeBuilder::pop, value);
      }
      case Statement.Return(Expression value) -> returning(value);
      case Statement.If(var condition, Statement then, Statement otherwise) ->
          Code.either(expressions.truth(condition), branch(then), branch(otherwise));
      case Statement.Jump(Statement.Flow flow) ->
          Code.of(
              void.class,
              out ->
                  out.goto_(
                      flow == Statement.Flow.BREAK
                          ? loops.element().end()
                          : loops.element().next()));
      case Statement.Repeat(boolean testsFirst, var condition, var advance, var body) ->
          loop(testsFirst, expressions.truth(condition), branch(advance), branch(body));
      case Statement.Each each -> each(each);
      default -> throw new Code.Unsupported();
    };
  }

  /** A statement that may not run, so that nothing after it can rely on what it declares. */
  private Code branch(Statement statement) {
    Set<Integer> declared = Set.copyOf(expressions.locals.keySet());
    Code code = statement(statement);
    expressions.locals.keySet().retainAll(declared);
    return code;
  }

  private Code returning(Expression expression) {
    return ExpressionCompiler.forEachType(
        expressions.compile(expression),
        value -> {
          givesNumbers &= value.isNumber();
          Code boxed = value.as(Object.class);
          Code number =
              value.isNumber()
                  ? value.as(double.class)
                  : Code.call(ScriptValues.class, "toDouble", boxed);
          return Code.around(
              void.class,
              out -> {
                Code result = returns == Object.class ? boxed : number;
                result.write(out);
                out.return_(result.kind());
              },
              number);
        });
  }

  private Code each(Statement.Each each) {
    Code items = expressions.compile(each.items());
    boolean field = ExpressionCompiler.isField(items);
    Code source = field ? items : Code.call(Iterable.class, "iterator", items.as(Iterable.class));
    Local held = expressions.newLocal(source.type());
    Local index = expressions.newLocal(int.class);
    Code more =
        field
            ? Code.of(
                boolean.class,
                CodeBuilder::isub,
                Code.call(FieldValues.class, "size", held.read()),
                index.read())
            : Code.call(Iterator.class, "hasNext", held.read());
    Code item =
        field
            ? ExpressionCompiler.valueAt(held.read(), index.read())
            : Code.call(Iterator.class, "next", held.read());
    Code body = Code.sequence(expressions.declare(each.variable(), item), branch(each.body()));
    Code advance = Code.of(void.class, out -> out.iinc(index.slot(), 1));
    return Code.sequence(
        source.storeIn(held.slot()),
        Code.integer(0).storeIn(index.slot()),
        loop(true, more, advance, body));
  }

  /** Each turn is charged for all that it might do, since its instructions count no steps. */
  private Code loop(boolean testsFirst, Code condition, Code advance, Code body) {
    int size = condition.size() + advance.size() + body.size();
    Code steps = Code.integer(MOST_STEPS_AN_INSTRUCTION * size).as(long.class);
    Code charge =
        Code.sequence(
            Code.call(Frame.class, "loop", ExpressionCompiler.FRAME),
            Code.call(Frame.class, "step", ExpressionCompiler.FRAME, steps));
    return Code.around(
        void.class,
        out -> {
          Label test = out.newLabel();
          Label turn = out.newLabel();
          Loop loop = new Loop(out.newLabel(), out.newLabel());
          if (!testsFirst) {
            out.goto_(turn);
          }
          condition.write(out.labelBinding(test));
          charge.write(out.ifeq(loop.end()).labelBinding(turn));
          loops.push(loop);
          body.write(out);
          loops.pop();
          advance.write(out.labelBinding(loop.next()));
          out.goto_(test).labelBinding(loop.end());
        },
        condition,
        charge,
        advance,
        body);
  }
}
