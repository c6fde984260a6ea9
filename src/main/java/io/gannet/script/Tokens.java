package io.gannet.script;

import java.util.ArrayList;
import java.util.List;

/** A script's source as tokens, with a cursor for the parser. */
final class Tokens {
  /** Longest first, so that the first match is the right one. */
  private static final List<String> SYMBOLS =
      List.of(
          ">>>= === !== >>> <<= >>= ==~ == != <= >= && || ++ -- += -= *= /= %= &= |= ^= << >> -> ?. ?: :: =~ + - * / % & | ^ ~ ! < > = ? : ; , . ( ) [ ] { }"
              .split(" ", -1));

  private static final int MAX_NESTING = 200;

  enum Kind {
    NAME,
    SYMBOL,
    NUMBER,
    STRING,
    REGEX,
    END
  }

  record Token(Kind kind, String text, int offset) {
    boolean is(String word) {
      return kind != Kind.STRING && text.equals(word);
    }
  }

  private final List<Token> tokens = new ArrayList<>();
  private final String source;
  private int cursor;
  private int nesting;

  Tokens(String source) {
    this.source = source;
    for (int at = 0; at < source.length(); ) {
      at = scan(at);
    }
    tokens.add(new Token(Kind.END, "the end of the script", source.length()));
  }

  Token peek() {
    return peek(0);
  }

  Token peek(int ahead) {
    return tokens.get(Math.min(cursor + ahead, tokens.size() - 1));
  }

  Token next() {
    Token token = peek();
    cursor++;
    return token;
  }

  boolean accept(String word) {
    boolean found = peek().is(word);
    cursor += found ? 1 : 0;
    return found;
  }

  void expect(String word) {
    if (!accept(word)) {
      throw unexpected("[" + word + "]");
    }
  }

  Token name() {
    if (peek().kind() != Kind.NAME) {
      throw unexpected("a name");
    }
    return next();
  }

  ScriptFault unexpected(String expected) {
    return new ScriptFault(
        "unexpected [" + peek().text() + "], expected " + expected, peek().offset());
  }

  /** Counts one level in or out, so that no script overflows the parser's stack. */
  void nest(int levels) {
    nesting += levels;
    if (nesting > MAX_NESTING) {
      throw new ScriptFault(
          "the script is nested more than " + MAX_NESTING + " deep", peek().offset());
    }
  }

  private int scan(int at) {
    char first = source.charAt(at);
    if (Character.isWhitespace(first)) {
      return at + 1;
    } else if (source.startsWith("//", at)) {
      int end = source.indexOf('\n', at);
      return end < 0 ? source.length() : end;
    } else if (source.startsWith("/*", at)) {
      int end = source.indexOf("*/", at + 2);
      if (end < 0) {
        throw new ScriptFault("the comment is never closed", at);
      }
      return end + 2;
    } else if (first == '\'' || first == '"') {
      return string(at);
    } else if (first == '/' && !followsValue()) {
      return regex(at);
    } else if (Character.isLetterOrDigit(first) || first == '_' || first == '$') {
      return word(at, Character.isDigit(first));
    }
    for (String symbol : SYMBOLS) {
      if (source.startsWith(symbol, at)) {
        tokens.add(new Token(Kind.SYMBOL, symbol, at));
        return at + symbol.length();
      }
    }
    throw new ScriptFault("unexpected character [" + first + "]", at);
  }

  /** After a value, a slash divides. */
  private boolean followsValue() {
    if (tokens.isEmpty()) {
      return false;
    }
    Token last = tokens.getLast();
    return last.kind() == Kind.SYMBOL
        ? List.of(")", "]", "++", "--").contains(last.text())
        : !last.is("return");
  }

  private int regex(int start) {
    int end = start + 1;
    while (end < source.length() && source.charAt(end) != '/') {
      end += source.charAt(end) == '\\' ? 2 : 1;
    }
    if (end >= source.length()) {
      throw new ScriptFault("the regular expression is never closed", start);
    }
    do {
      end++;
    } while (end < source.length() && Character.isLetter(source.charAt(end)));
    tokens.add(new Token(Kind.REGEX, source.substring(start, end), start));
    return end;
  }

  private int word(int start, boolean number) {
    int end = start + 1;
    for (; end < source.length(); end++) {
      char c = source.charAt(end);
      boolean digitFollows = end + 1 < source.length() && Character.isDigit(source.charAt(end + 1));
      boolean exponentSign =
          (c == '-' || c == '+')
              && Character.toLowerCase(source.charAt(end - 1)) == 'e'
              && !source.startsWith("0x", start);
      if (!Character.isLetterOrDigit(c)
          && c != '_'
          && !(number && digitFollows && (c == '.' || exponentSign))) {
        break;
      }
    }
    tokens.add(new Token(number ? Kind.NUMBER : Kind.NAME, source.substring(start, end), start));
    return end;
  }

  private int string(int start) {
    char quote = source.charAt(start);
    StringBuilder text = new StringBuilder();
    for (int at = start + 1; at < source.length(); at++) {
      char c = source.charAt(at);
      if (c == quote) {
        tokens.add(new Token(Kind.STRING, text.toString(), start));
        return at + 1;
      }
      if (c == '\\' && at + 1 < source.length()) {
        c = source.charAt(++at);
        if (c != quote && c != '\\') {
          throw new ScriptFault(
              "the only escapes in this string are [\\\\] and [\\" + quote + "]", at - 1);
        }
      }
      text.append(c);
    }
    throw new ScriptFault("the string is never closed", start);
  }
}
