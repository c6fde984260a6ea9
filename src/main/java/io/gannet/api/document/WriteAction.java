package io.gannet.api.document;

import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.document.DocumentIds;
import io.gannet.shard.store.Condition;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The four things that a write can do, and the conditions that each can carry. */
enum WriteAction {
  INDEX,
  CREATE,
  UPDATE,
  DELETE;

  /** The options of {@link #condition}, the same in a URL and in a bulk action line. */
  static final List<String> CONDITIONS =
      List.of("version", "version_type", "if_seq_no", "if_primary_term");

  enum VersionType {
    INTERNAL,
    EXTERNAL,
    EXTERNAL_GT,
    EXTERNAL_GTE
  }

  private enum OpType {
    INDEX,
    CREATE
  }

  final String label = name().toLowerCase(Locale.ROOT);

  /** {@code op_type} can turn an index into a create. */
  WriteAction withOpType(Options options) {
    return options.choice("op_type", OpType.INDEX) == OpType.CREATE && this == INDEX
        ? CREATE
        : this;
  }

  Condition condition(Options options) {
    VersionType type = options.choice("version_type", VersionType.INTERNAL);
    boolean versioned = options.has("version");
    boolean bySeqNo = options.has("if_seq_no");
    boolean byTerm = options.has("if_primary_term");
    if (!versioned && type == VersionType.INTERNAL) {
      return bySeqNo || byTerm
          ? unchanged(options)
          : this == CREATE ? Condition.ABSENT : Condition.ALWAYS;
    }
    long version = options.longValue("version", -1);
    require(
        this != CREATE, "create operations only support internal versioning. use index instead");
    require(
        type != VersionType.INTERNAL,
        "internal versioning can not be used for optimistic concurrency control. Please use"
            + " `if_seq_no` and `if_primary_term` instead");
    require(this != UPDATE, "an update does not support external versioning");
    require(!bySeqNo && !byTerm, "compare and write operations can not use versioning");
    require(version >= 0, "an external version type needs a [version] of 0 or more");
    return new Condition.External(version, type == VersionType.EXTERNAL_GTE);
  }

  Condition unchanged(Options options) {
    long seqNo = options.longValue("if_seq_no", -1);
    long term = options.longValue("if_primary_term", 0);
    require(this != CREATE, "create operations do not support compare and set. use index instead");
    require(
        seqNo >= 0 && term > 0,
        "[if_seq_no] (0 or more) and [if_primary_term] (1 or more) must be given together");
    return new Condition.Unchanged(seqNo, term);
  }

  /** Only a document that is to be stored whole, with no condition on it, may lack an id. */
  void checkId(@Nullable String id, Condition condition) {
    if (id == null) {
      require(this == INDEX || this == CREATE, "id is missing");
      require(
          condition instanceof Condition.Always || condition instanceof Condition.Absent,
          "an id must be provided if version type or value are set");
    } else {
      DocumentIds.check(id);
    }
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw GannetException.validation(otherwise);
    }
  }
}
