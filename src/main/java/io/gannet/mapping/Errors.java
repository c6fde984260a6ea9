package io.gannet.mapping;

import io.gannet.common.GannetException;

/** The 400s that mappings, documents and field queries give, under Elasticsearch's types. */
final class Errors {
  private static final int PREVIEW_CHARS = 200;

  private Errors() {}

  static GannetException of(String type, String reason) {
    return new GannetException(400, type, reason);
  }

  static GannetException illegal(String reason) {
    return GannetException.illegalArgument(reason);
  }

  static GannetException mapping(String reason) {
    return of("mapper_parsing_exception", reason);
  }

  static String unchangeable(String parameter, Object from, Object to) {
    return "\n\tCannot update parameter [" + parameter + "] from [" + from + "] to [" + to + "]";
  }

  /** Refuses an update, for reasons from {@link #unchangeable}. */
  static GannetException conflict(String field, CharSequence reasons) {
    return illegal("Mapper for [" + field + "] conflicts with existing mapper:" + reasons);
  }

  static GannetException query(String reason) {
    return of("query_shard_exception", reason);
  }

  /** A value's fault as that of the query holding it. Bad dates keep their own type. */
  static GannetException inQuery(GannetException cause) {
    return cause.is("parse_exception")
        ? cause
        : new GannetException(
            400, "query_shard_exception", "failed to create query: " + cause.reason(), cause);
  }

  static String preview(String value) {
    return value.length() <= PREVIEW_CHARS ? value : value.substring(0, PREVIEW_CHARS) + "...";
  }
}
