package io.gannet.cli.load;

import io.gannet.common.JsonOut;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** A column of a table, and the readings that all of its cells so far allow. */
final class Column {
  /** Among numbers and dates, these mean that there is no value. */
  private static final Set<String> ABSENT =
      Set.of(
          "n/a", "#n/a", "na", "null", "none", "nan", "-", "#div/0!", "#value!", "#ref!", "#num!",
          "#name?");

  private static final Pattern DAY_NUMBER = Pattern.compile("[34]\\d{4}([.,]\\d+)?");

  final String name;
  final BytesRef jsonName;
  final Set<Reading> readings = EnumSet.allOf(Reading.class);
  private final Set<Reading> fractional = EnumSet.noneOf(Reading.class);
  private long values;
  private boolean shortDates = true;
  private char currency;
  private boolean dayNumbers = true;

  /** A cell that two readings take differently, with its place. */
  @Nullable String ambiguousCell;

  /** The cell that made a column text after others had looked like something else. */
  @Nullable String spoiler;

  Column(String name) {
    this.name = name;
    jsonName = JsonOut.encodedName(name);
  }

  void observe(String cell, long line) {
    if (cell.isEmpty() || (readings.isEmpty() && !shortDates) || isAbsent(cell)) {
      return;
    }
    shortDates = shortDates && Reading.SHORT_DATE.matcher(cell).matches();
    boolean typed = !readings.isEmpty() && values > 0;
    for (int i = 0; i < cell.length(); i++) {
      char sign = cell.charAt(i);
      if (Character.getType(sign) == Character.CURRENCY_SYMBOL) {
        // Amounts in two currencies are not comparable numbers.
        readings.removeIf(_ -> currency != 0 && currency != sign);
        currency = sign;
      }
    }
    dayNumbers = dayNumbers && DAY_NUMBER.matcher(cell).matches();
    Object first = null;
    for (Iterator<Reading> each = readings.iterator(); each.hasNext(); ) {
      Reading reading = each.next();
      Object value = reading.read(cell);
      if (value == null) {
        each.remove();
        continue;
      }
      if (!(value instanceof Long)) {
        fractional.add(reading);
      }
      if (first != null && !first.equals(value) && ambiguousCell == null) {
        ambiguousCell = place(cell, line);
      }
      first = value;
    }
    if (readings.isEmpty() && (typed || (shortDates && values == 0))) {
      spoiler = place(cell, line);
    }
    values++;
  }

  void keepAsText() {
    readings.clear();
    shortDates = false;
  }

  boolean hasValues() {
    return values > 0;
  }

  boolean hasShortDates() {
    return shortDates && values > 0;
  }

  /** Whether it could be dates that a spreadsheet saved as days since 1900. */
  boolean looksLikeDayNumbers() {
    return dayNumbers && !fieldType().equals("text");
  }

  /** Whether the cell is a word where the others are numbers or dates. */
  boolean isLabelledBy(String cell) {
    return values > 1
        && !fieldType().equals("text")
        && !cell.isEmpty()
        && !isAbsent(cell)
        && cell.chars().noneMatch(Character::isDigit)
        && value(cell) == null;
  }

  boolean isAmbiguous() {
    return readings.size() > 1 && ambiguousCell != null;
  }

  String fieldType() {
    if (readings.isEmpty() || values == 0) {
      return "text";
    }
    Reading reading = readings.iterator().next();
    return reading.fieldType.equals("double") && !fractional.contains(reading)
        ? "long"
        : reading.fieldType;
  }

  /** Null for an empty cell. */
  @Nullable Object value(String cell) {
    if (readings.isEmpty() || values == 0) {
      // A spreadsheet's way of keeping a code as text.
      boolean formula =
          cell.length() > 2 && cell.startsWith("=\"") && cell.indexOf('"', 2) == cell.length() - 1;
      return cell.isEmpty() ? null : formula ? cell.substring(2, cell.length() - 1) : cell;
    }
    return readings.iterator().next().read(cell);
  }

  static boolean isAbsent(String cell) {
    return cell.length() <= 7 && ABSENT.contains(cell.toLowerCase(Locale.ROOT));
  }

  private String place(String cell, long line) {
    return "[" + cell + "] in column [" + name + "] on line " + line;
  }
}
