package io.gannet.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Settings;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.Mapping;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.NumericUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Random scripts give the same values, of the same classes, compiled as interpreted. */
class CompiledScriptTest {
  private static final int DOCS = 12;
  private static final long[] NUMBERS = {
    0, 1, -1, 2, 7, -40, Integer.MAX_VALUE, Integer.MIN_VALUE, (1L << 53) + 1, Long.MIN_VALUE
  };
  private static final Mapping MAPPING =
      Mapping.parse(
          Json.parse(
"""
{"properties": {"n": {"type": "long"}, "d": {"type": "double"}, "k": {"type": "keyword"},
  "many": {"type": "long"}, "sparse": {"type": "long"}, "flag": {"type": "boolean"},
  "when": {"type": "date"}, "nanos": {"type": "date_nanos"}}}
"""),
          Settings.EMPTY);
  private static final List<String> PARAMS =
      List.of(
          "{'f':'n','a':3,'b':0.5,'l':[1,2.5],'m':{'t1':2,'t2':9999999999},'s':'t1'}",
          "{'f':'d','a':4000000000,'b':2,'l':[7],'m':{'t0':0.1},'s':'t2','z':1}");

  /** In these, # is a number, ? a condition, $ a text, @ a statement and ~ a variable. */
  private static final String[] LEAVES =
      split(
          "0 | 1 | -1 | 3 | 2147483647 | 16777217 | 5L | 9007199254740993L | 0.1f | 3f | 0.0 | -2.5"
              + " | Double.NaN | ~ | ~ | ~ | _score | params.a | params['b'] | params.l[0] |"
              + " doc['n'].value | doc.d.value | doc[params.f].value | doc['many'].size() |"
              + " doc.when.value.millis | doc.when.value.toInstant().toEpochMilli() |"
              + " doc.when.value.hour | doc.nanos.value.toEpochMilli() |"
              + " doc.when.value.withZoneSameInstant(ZoneId.of('Asia/Tokyo')).dayOfWeekEnum.value |"
              + " (doc.many.empty ¿ 0 : doc.many[-1]) | (doc.sparse.size() == 0 ¿ 0 :"
              + " doc.sparse.value) | (params.z ¿: 2) | (params.m[doc.k.value] ¿: 1) | (byte) 200 |"
              + " (char) 'a'");

  private static final String[] SUMS =
      split(
          "(# + #) | (# - #) | (# * #) | (# / #) | (# % #) | (- #) | (? ¿ # : #) | ((int) #) |"
              + " ((long) #) | ((float) #) | ((double) #) | ((def) #) | ((int) # & (long) #) |"
              + " ((int) # ^ 5) | ((long) # >>> (int) #) | ((int) # << 33) | Math.max(#, #) |"
              + " Math.abs(#) | Math.round(#) | Math.log(#) | Math.pow(#, 2) | saturation(#, 2) |"
              + " (#).doubleValue() | $.length() | [#, #][1] | (~++) | (--~) | (~ += #) |"
              + " doc.sparse.value | doc.many.get((int) #)");
  private static final String[] CONDITIONS =
      split(
          "(# < #) | (# <= #) | (# > #) | (# >= #) | (# == #) | (# != #) | (# === #) | (? && ?) |"
              + " (? || ?) | (!?) | (? ^ ?) | doc.flag.value | doc.sparse.empty | ($ == $) |"
              + " $.startsWith('t') | /[12]/.matcher($).find() | params.l.contains(#) | (#"
              + " instanceof Long) | doc.many.contains(#) | (doc.containsKey('none') &&"
              + " doc.none.value > 0) | (params.z¿.intValue() == null) |"
              + " doc.when.value.isAfter(doc.nanos.value)");
  private static final String[] TEXTS =
      split(
          "'t1' | params.s | doc.k.value | doc['k'][0] | ($ + #) | $.toUpperCase() | (? ¿ $ :"
              + " 'no')");
  private static final String[] STATEMENTS =
      split(
          "~ += #; | ~ *= #; | x = #; | y = #; | d = #; | ~++; | if (?) { @ } | if (?) { @ } else {"
              + " @ } | if (?) return #; | { @ @ } | for (def v§ : doc.many) { x += v§; if (?)"
              + " break; } | for (v§ in params.l) { if (?) continue; ~ -= v§; } | for (int v§ = 0;"
              + " v§ < doc.many.length; v§++) { y += doc.many[v§]; @ } | int v§ = 0; do { @ } while"
              + " (++v§ < 2); | def v§ = doc.sparse; if (!v§.empty) ~ += v§.value; | String v§ = $;"
              + " i += v§.length();");

  private final Random random = new Random(5);
  private int names;

  @Test
  void compiledScriptsAgreeWithTheInterpreter() {
    int compiledRuns = 0;
    for (int round = 0; round < 600; round++) {
      String body = pick("#", "#", "?", "$", "[i, n, f, d, x, y]", "if (?) { # }");
      String source =
          expand(
                  "int i = 3; long n = doc.n.value; float f = 1.5f; double d = params.b; def x = 2;"
                      + " def y = doc.d.value; "
                      + "@ ".repeat(random.nextInt(3))
                      + "; "
                      + body,
                  3)
              .replace('¿', '?');

      for (String params : PARAMS) {
        for (int doc = 0; doc < DOCS; doc++) {
          int at = doc;
          DocumentScript interpreted = runner(source + " ", params);
          DocumentScript compiled = compiled(source, params);
          Object expected = outcome(() -> interpreted.run(at, 1.25, null));
          assertThat(outcome(() -> compiled.run(at, 1.25, null)))
              .as("%s with %s on %d", source, params, doc)
              .isEqualTo(expected);
          assertThat(interpreted.isCompiled()).isFalse();
          compiledRuns += compiled.isCompiled() ? 1 : 0;
          assertThat(outcome(() -> compiled.runAsDouble(at, 1.25)))
              .as(source)
              .isEqualTo(outcome(() -> interpreted.runAsDouble(at, 1.25)));
        }
      }
    }
    assertThat(compiledRuns).as("runs that ended in compiled code").isGreaterThan(13_000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          while (doc.n.size() > 0) {}                      # maximum number of statements
          def s = doc.k.value; while (true) s += s         # allocated more than
          doc.n.value / 0                                  # by zero
          doc.none.value                                   # No field found
          """)
  void aCompiledScriptKeepsItsLimitsAndErrors(String source, String reason) {

    assertThat(outcome(() -> compiled(source, "{}").run(0, 0, null))).asString().contains(reason);
  }

  @Test
  void compilingGivesALoopNoMoreSteps() {
    String source = "long t = 0; for (int i = 0; i < 900000; i++) t = t" + " + t".repeat(39);
    assertThat(outcome(() -> compiled(source, "{}").run(0, 0, null))).asString().contains("steps");
  }

  @Test
  void aFilterThatGivesNoBooleanFailsAtTheSamePlaceOnceCompiled() {
    String source = "doc.n.value + 1";
    assertThat(outcome(() -> compiled(source, "{}").runAsBoolean(0)))
        .isInstanceOf(Failure.class)
        .isEqualTo(outcome(() -> runner(source + " ", "{}").runAsBoolean(0)));
  }

  @Test
  void noCatchHidesAMatcherThatRunsOutOfStack() {
    String source =
        "String s = 'ab'; for (int i = 0; i < 17; i++) s += s;"
            + " try { /(a|b)*/.matcher(s).matches() } catch (Exception e) { false }";
    assertThat(outcome(() -> runner(source, "{}").run(0, 0, null)))
        .asString()
        .contains("recursed too deeply");
  }

  @ParameterizedTest
  @ValueSource(strings = {"while (true) {}", "try { while (true) {} } catch (Exception e) {}"})
  void aCancellationEndsARunInItsMiddle(String source) {
    compiled(source, "{}");
    RuntimeException cancelled = new IllegalStateException("cancelled");
    DocumentScript runner =
        new Script(source, Json.object())
            .on(
                MAPPING,
                Cursor::new,
                () -> {
                  throw cancelled;
                });
    assertThatThrownBy(() -> runner.run(0, 0, null)).isSameAs(cancelled);
  }

  private record Failure(String reason, String position) {}

  private static Object outcome(Supplier<Object> run) {
    try {
      return run.get();
    } catch (GannetException e) {
      assertThat(e.status()).isEqualTo(400);
      Object position = e.details().get("position");
      return new Failure(
          String.valueOf(e.getCause()),
          position == null ? "" : ((JsonNode) position).path("offset").asText());
    }
  }

  private String expand(String pattern, int depth) {
    StringBuilder source = new StringBuilder();
    for (char c : pattern.replace("§", Integer.toString(names++)).toCharArray()) {
      boolean leaf = depth <= 0;
      source.append(
          switch (c) {
            case '#' -> expand(pick(leaf || random.nextInt(3) == 0 ? LEAVES : SUMS), depth - 1);
            case '?' -> leaf ? "doc.flag.value" : expand(pick(CONDITIONS), depth - 1);
            case '$' -> leaf ? "doc.k.value" : expand(pick(TEXTS), depth - 1);
            case '@' -> leaf ? "x++;" : expand(pick(STATEMENTS), depth - 1);
            case '~' -> pick("i", "n", "f", "d", "x", "y");
            default -> Character.toString(c);
          });
    }
    return source.toString();
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static String[] split(String choices) {
    return choices.split(" \\| ", -1);
  }

  private static DocumentScript compiled(String source, String params) {
    Program.compile(source, DocumentScript.VARIABLES)
        .variants()
        .countRuns(Variants.RUNS_BEFORE_COMPILING);
    return runner(source, params);
  }

  private static DocumentScript runner(String source, String params) {
    return new Script(source, Json.parse(params.replace('\'', '"')))
        .on(MAPPING, Cursor::new, () -> {});
  }

  /** Values that depend only on the field and the document. */
  private static final class Cursor implements FieldCursor {
    private final String field;
    private long[] values;

    Cursor(FieldType field) {
      this.field = field.name();
    }

    @Override
    public int moveTo(int doc) {
      Random random = new Random(doc * 1_000_003L + field.hashCode());
      int count =
          field.equals("many") ? doc % 4 : field.equals("sparse") ? Math.min(1, doc % 5) : 1;
      values =
          LongStream.generate(
                  () ->
                      switch (field) {
                        case "d" -> NumericUtils.doubleToSortableLong(random.nextInt(-9, 9) / 4.0);
                        case "k", "flag" -> random.nextInt(field.equals("k") ? 3 : 2);
                        case "when", "nanos" -> random.nextLong(1L << 41);
                        default -> NUMBERS[random.nextInt(NUMBERS.length)];
                      })
              .limit(count)
              .sorted()
              .toArray();
      return count;
    }

    @Override
    public long value(int index) {
      return values[index];
    }

    @Override
    public BytesRef term(long ordinal) {
      return new BytesRef("t" + ordinal);
    }
  }
}
