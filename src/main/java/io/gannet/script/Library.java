package io.gannet.script;

import io.gannet.mapping.GeoPoint;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every class and method that a script can reach. What is not listed here does not exist for it.
 */
final class Library {
  static final String CONSTRUCTOR = "new";

  private static final String DATES =
      "of parse ofInstant ofEpochMilli ofEpochSecond toEpochMilli toEpochSecond getEpochSecond"
          + " toInstant toLocalDate toLocalTime toLocalDateTime toEpochDay atZone atStartOfDay"
          + " format from get getLong getYear getMonth getMonthValue getDayOfYear getDayOfMonth"
          + " getDayOfWeek getHour getMinute getSecond getNano getZone getOffset isBefore isAfter"
          + " isEqual until truncatedTo with withZoneSameInstant withYear withMonth withDayOfMonth"
          + " withHour withMinute withSecond withNano plus minus plusYears plusMonths plusWeeks"
          + " plusDays plusHours plusMinutes plusSeconds plusMillis minusYears minusMonths"
          + " minusWeeks minusDays minusHours minusMinutes minusSeconds minusMillis";
  private static final String NUMBERS =
      "parseInt parseLong parseFloat parseDouble parseBoolean valueOf toString toHexString compare"
          + " min max sum signum isNaN isInfinite isFinite";
  private static final String STREAMS =
      "filter map mapToInt mapToLong mapToDouble boxed distinct sorted limit skip forEach reduce"
          + " collect toList count sum min max average anyMatch allMatch noneMatch findFirst";

  private static final Map<String, Class<?>> CLASSES = new HashMap<>();
  private static final Map<String, List<Executable>> MEMBERS = new HashMap<>();

  static {
    allow("toString equals hashCode", Object.class);
    allow("compareTo", Comparable.class);
    allow("name ordinal", Enum.class);
    allow("byteValue shortValue intValue longValue floatValue doubleValue", Number.class);
    allow(
        NUMBERS,
        Byte.class,
        Short.class,
        Integer.class,
        Long.class,
        Float.class,
        Double.class,
        Boolean.class);
    allow(
        "isDigit isLetter isLetterOrDigit isWhitespace isUpperCase isLowerCase toUpperCase"
            + " toLowerCase",
        Character.class);
    allow(
        "abs min max pow sqrt cbrt exp expm1 log log10 log1p floor ceil round rint signum hypot"
            + " floorDiv floorMod sin cos tan asin acos atan atan2 sinh cosh tanh toRadians"
            + " toDegrees random",
        Math.class);
    allow(
        "length isEmpty isBlank charAt substring contains startsWith endsWith indexOf lastIndexOf"
            + " equalsIgnoreCase compareToIgnoreCase trim strip concat valueOf",
        String.class);
    allow("new append length", StringBuilder.class);
    allow(
        "size isEmpty contains containsAll add addAll remove removeAll removeIf retainAll clear"
            + " iterator forEach stream",
        Collection.class);
    allow("get set add addAll remove indexOf lastIndexOf subList sort replaceAll", List.class);
    allow(
        "size isEmpty get getOrDefault put putAll putIfAbsent remove clear containsKey"
            + " containsValue keySet values entrySet forEach compute computeIfAbsent"
            + " computeIfPresent merge",
        Map.class);
    allow("getKey getValue setValue", Map.Entry.class);
    allow("hasNext next remove", Iterator.class);
    allow(
        "new",
        ArrayList.class,
        HashMap.class,
        LinkedHashMap.class,
        TreeMap.class,
        HashSet.class,
        LinkedHashSet.class,
        TreeSet.class);
    allow(
        "sort reverse min max frequency emptyList emptyMap emptySet singletonList reverseOrder",
        Collections.class);
    allow("comparing naturalOrder reverseOrder reversed", Comparator.class);
    allow("equals isNull nonNull", Objects.class);
    allow(STREAMS, Stream.class, IntStream.class, LongStream.class, DoubleStream.class);
    allow("toList toSet", Collectors.class);
    allow(
        "get getAsInt getAsLong getAsDouble isPresent isEmpty orElse",
        Optional.class,
        OptionalInt.class,
        OptionalLong.class,
        OptionalDouble.class);
    allow(
        DATES,
        ZonedDateTime.class,
        Instant.class,
        LocalDate.class,
        LocalTime.class,
        LocalDateTime.class);
    allow(
        "between ofDays ofHours ofMinutes ofSeconds ofMillis toDays toHours toMinutes toSeconds"
            + " getSeconds toMillis abs",
        Duration.class,
        ChronoUnit.class);
    allow("of getId", ZoneId.class, ZoneOffset.class);
    allow("ofPattern format parse withZone", DateTimeFormatter.class);
    allow("getValue getDisplayName", DayOfWeek.class, Month.class);
    allow("currentTimeMillis", System.class);
    allow(
        "new",
        Exception.class,
        RuntimeException.class,
        IllegalArgumentException.class,
        IllegalStateException.class,
        NumberFormatException.class,
        NullPointerException.class,
        ArithmeticException.class,
        ClassCastException.class,
        IndexOutOfBoundsException.class);
    allow("getMessage", Exception.class, DateTimeException.class, DateTimeParseException.class);
    allow("find matches lookingAt group groupCount start end", Matcher.class);
    allow(
        "",
        Pattern.class,
        Set.class,
        Locale.class,
        TextStyle.class,
        ChronoField.class,
        GeoPoint.class);
    allow("max min sum unweightedAvg stdDev linearWeightedAvg ewma holt", MovingFunctions.class);
    allow("get containsKey", Document.class);
    allow("getValue getLat getLon arcDistance", FieldValues.class);
    for (Class<?> ours : List.of(Extensions.class, ScoreFunctions.class)) {
      for (Method method : ours.getMethods()) {
        if (Modifier.isStatic(method.getModifiers())) {
          add(method.getName(), method);
        }
      }
    }
  }

  private Library() {}

  static @Nullable Class<?> classNamed(String name) {
    return CLASSES.get(name);
  }

  /** Methods of any class that have this name, or the constructors. */
  static List<Executable> members(String name) {
    return MEMBERS.getOrDefault(name, List.of());
  }

  static Set<String> memberNames() {
    return MEMBERS.keySet();
  }

  /** A public constant of a listed class, or null. {@code System}'s streams are not constants. */
  static @Nullable Object constant(Class<?> owner, String name) {
    try {
      Field field = owner.getField(name);
      return Modifier.isStatic(field.getModifiers())
              && Character.isUpperCase(name.charAt(0))
              && !name.equals("TYPE")
          ? field.get(null)
          : null;
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }

  private static void allow(String names, Class<?>... owners) {
    Set<String> allowed = Set.of(names.split(" ", -1));
    for (Class<?> owner : owners) {
      CLASSES.put(owner.getSimpleName(), owner);
      for (Method method : owner.getMethods()) {
        if (allowed.contains(method.getName()) && !method.isBridge()) {
          add(method.getName(), method);
        }
      }
      for (Executable constructor :
          allowed.contains(CONSTRUCTOR) ? owner.getConstructors() : new Executable[0]) {
        add(CONSTRUCTOR, constructor);
      }
    }
  }

  private static void add(String name, Executable member) {
    MEMBERS.computeIfAbsent(name, _ -> new ArrayList<>()).add(member);
  }
}
