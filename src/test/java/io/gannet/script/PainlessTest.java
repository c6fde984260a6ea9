package io.gannet.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.gannet.common.GannetException;
import io.gannet.common.Json;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PainlessTest {
  private static final String PARAMS = "{\"n\":3,\"tags\":[\"b\",\"a\",\"b\"],\"o\":{\"x\":1.5}}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          1 + 2 * 3 - 7 / 2                                            # 4
          7 / 2.0 + 7 % 4                                              # 6.5
          2147483647 + 1                                               # -2147483648
          2147483647 + 1L                                              # 2147483648
          double d = 1; d / 2                                          # 0.5
          int i = 1; i += 1.9; i++ + ++i                               # 6
          (int) 3.9 + (1 << 4 | 1) + (-8 >>> 28)                       # 35
          'n' + params.n + 1 + null                                    # "n31null"
          String s = null; String t; t += 1; [s + 5, 1 + 2 + s, s + s, t] # ["null5","3null","nullnull","null1"]
          params.n == 3L && params.o.x > 1 && !(params.n < 3)          # true
          params.absent?.x ?: params['o']['x']                         # 1.5
          params.tags[-1] + params.tags.length + params.tags.empty     # "b3false"
          params.tags instanceof List ? [1, [:], ['k': 2]] : null      # [1,{},{"k":2}]
          if (params.n > 5) { 'big' } else if (params.n > 2) 'mid'; else 'low' # "mid"
          int s; for (int i = 0; ; i++) { if (i == 2) continue; if (i > 4) break; s += i } s # 8
          def s = ''; for (t in params.tags) { s += t } for (String t : params.tags) s += t; s # "babbab"
          int i = 9; do { i++ } while (i < 5); while (i < 12) i++; return i # 12
          int fib(int n) { n < 2 ? n : fib(n - 1) + fib(n - 2) } fib(10) # 55
          params.tags.removeIf(t -> t == 'b'); params.tags.add('c'); params.tags # ["a","c"]
          params.tags.remove(params.tags.indexOf('a')); params.tags    # ["b","b"]
          params.tags.sort((a, b) -> b.compareTo(a)); String.join('-', params.tags) # "b-b-a"
          params.tags.stream().distinct().sorted().map(t -> t.toUpperCase()).collect(Collectors.toList()) # ["A","B"]
          [1, 2].stream().mapToDouble(x -> x * params.n).sum()         # 9.0
          Map m = new HashMap(); for (t in params.tags) { m[t] = m.getOrDefault(t, 0) + 1 } m.b++; m # {"a":1,"b":3}
          def s = 0; for (e in params.o.entrySet()) { s += e.value + e.getKey().length() } s # 2.5
          String[] p = 'a,b'.splitOnToken(','); p[1].replace('b', 'xy').substring(1) + p.length # "y2"
          new StringBuilder().append(1).append('x').toString().charAt(1) == (char) 'x' # true
          [Math.max(params.n, 2), Math.round(2.5), Math.pow(2, params.n), Math.PI > 3] # [3,3,8.0,true]
          ['xaby' =~ /a+b/, 'xab' ==~ /a+b/, 'AB' ==~ /(?:a|c)b$/i, 8 / 2 / 2] # [true,false,true,2]
          Matcher m = /(?<w>[a-z&&[^x]]{2})\\/(\\d+)/.matcher('xab/12'); m.find() ? m.namedGroup('w') + m.group(2) : 0 # "ab12"
          [/(b+)/.matcher('abbcb').replaceAll('<$1>'), 'abab'.replaceFirst(/b/, m -> '$' + m.start())] # ["a<bb>c<b>","a$1ab"]
          Pattern p = /\\s*[](,]\\s*/; p.split('a , b(c,,')             # ["a","b","c"]
          try { Integer.parseInt('x') } catch (ArithmeticException e) { 1 } catch (NumberFormatException e) { 2 } # 2
          try { throw new Exception('mine') } catch (Exception e) { return e.message } # "mine"
          try { params.absent.x } catch (NullPointerException e) { 0 } # 0
          double[] a = new double[2]; a[0] = 1; int[][] b = new int[2][1]; b[1][0] += 2.5; [a[0] / 2, a.length, b] # [0.5,2,[[0],[2]]]
          long s; for (n in new long[] {2147483647, 1}) s += n; s      # 2147483648
          Integer.parseInt('12') + saturation(1, 3)                    # 12.25
          ZonedDateTime.parse('2001-02-03T04:05:06Z').plusDays(1).dayOfWeekEnum # "SUNDAY"
          def t = Instant.ofEpochMilli(0).atZone(ZoneId.of('Z')); [t, t.year, ChronoUnit.DAYS.between(t, t.plusYears(1))] # ["1970-01-01T00:00:00.000Z",1970,365]
          """)
  void runsAsJavaWould(String source, String expected) {
    assertThat(run(source)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          1 +                               # 3  # expected a value
          parms.n                           # 0  # did you mean [params]?
          params.n.getClass()               # 9  # method [getClass]
          System.exit(1)                    # 7  # method [exit]
          System.out                        # 7  # no constant [out]
          Integer.TYPE                      # 8  # no constant [TYPE]
          new File('x')                     # 4  # cannot resolve type [File]
          Runtime.getRuntime()              # 0  # cannot resolve symbol [Runtime]
          'a' =~ /a(/                       # 7  # invalid regular expression
          'a' =~ /(?x)a/                    # 7  # are not supported
          'a' =~ /^{2000000000}/            # 7  # repeats more than
          Pattern.compile('a')              # 8  # method [compile]
          int a; int a                      # 11 # already defined
          """)
  void whatIsNotSupportedFailsToCompileWithItsPosition(String source, int offset, String reason) {
    GannetException failure = failure(source);
    assertThat(failure).hasMessage("compile error").cause().hasMessageContaining(reason);
    assertThat(Json.text(failure.details().get("position"))).contains("\"offset\":" + offset + ",");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          while (true) {}                                                     # maximum number of statements
          int f(int n) { f(n + 1) } f(0)                                      # nested more than
          def s = 'x'; while (true) s += s                                    # allocated more than
          def l = [1]; while (true) l.addAll(l)                               # allocated more than
          def s = 'xxxxxxxxxx'; while (true) s = s.replace('x', s)            # more than
          new ArrayList(2000000000)                                           # allocated more than
          def l = []; for (int i = 0; i < 60; i++) l = [l, l]; l.hashCode()   # steps
          def l = []; l.add(l); '' + l                                        # holds itself
          try { while (true) {} } catch (Exception e) {}                      # maximum number of statements
          new int[50000][50000]                                               # allocated more than
          'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa' =~ /(.*a){25}b/ # steps
          '' =~ /(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(?!)/ # steps
          params.tags.class                                                   # cannot access [class]
          params.absent.x                                                     # cannot access [x]
          int i = 1.5                                                         # Cannot cast
          1 / 0                                                               # by zero
          throw new IllegalArgumentException('mine')                          # mine
          """)
  void aFaultOrExcessIsARuntimeError(String source, String reason) {
    assertThat(failure(source)).hasMessage("runtime error").cause().hasMessageContaining(reason);
  }

  @Test
  void noSourceGivesAnythingButAResultOrA400() {
    String[] parts =
        "( ) [ ] { } , ; . ?. ? : = += ++ - + * / == && ! -> 1 2.5 'a' null params tags o n x int def String Math new ArrayList if for while in return size add get max try catch =~ /a/"
            .split(" ", -1);
    Random random = new Random(7);
    int ran = 0;
    for (int i = 0; i < 30_000; i++) {
      StringBuilder source = new StringBuilder();
      random
          .ints(1 + random.nextInt(8), 0, parts.length)
          .forEach(part -> source.append(parts[part]).append(' '));
      try {
        run(source.toString());
        ran++;
      } catch (GannetException e) {
        assertThat(e.status()).as(source.toString()).isEqualTo(400);
      }
    }
    assertThat(ran).isGreaterThan(100);
    assertThat(failure("(".repeat(5_000)).getCause()).hasMessageContaining("nested");
  }

  @Test
  void aRegularExpressionFindsWhatJavasDoes() {
    String[] parts =
        "a b . ( ) (?: (?i) (?= (?<! | [ ] [^ ^ $ ? * + {2} {0,1} \\b \\1 \\( \\Q \\E &&"
            .split(" ", -1);
    Random random = new Random(9);
    int compared = 0;
    for (int i = 0; i < 20_000; i++) {
      StringBuilder regex = new StringBuilder();
      random
          .ints(1 + random.nextInt(7), 0, parts.length)
          .forEach(part -> regex.append(parts[part]));
      String expected;
      try {
        expected = Pattern.compile(regex.toString()).matcher("aab (Ab] ^$|").replaceAll("<$0>");
      } catch (RuntimeException invalid) {
        continue;
      }
      if (regex.indexOf("\\Q\\E") < 0) {
        assertThat(run("/" + regex + "/.matcher('aab (Ab] ^$|').replaceAll('<$0>')"))
            .as(regex.toString())
            .isEqualTo('"' + expected + '"');
        compared++;
      }
    }
    assertThat(compared).isGreaterThan(3000);
  }

  private static String run(String source) {
    return Json.text(
        ScriptValues.toJson(
            new Script(source, Json.parse(PARAMS)).run(Map.of(), Map.of(), () -> {})));
  }

  private static GannetException failure(String source) {
    GannetException failure = catchThrowableOfType(GannetException.class, () -> run(source));
    assertThat(failure.status()).isEqualTo(400);
    return failure;
  }
}
