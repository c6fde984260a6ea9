package io.gannet.shard.store;

import io.gannet.common.GannetException;
import io.gannet.common.ShardId;

/** Checks a write's condition, in Elasticsearch's words. */
final class Versions {
  private static final String NO_DOCUMENT = "but no document was found";

  private Versions() {}

  /** The version that a write gives its document. Throws a 409 if its condition does not hold. */
  static long next(ShardId shard, Write write, Prior prior) {
    switch (write.condition()) {
      case Condition.Always() -> {}
      case Condition.Absent() -> {
        if (prior instanceof Prior.Live) {
          throw conflict(
              shard, write, "document already exists (current version [" + prior.version() + "])");
        }
      }
      case Condition.Unchanged(long seqNo, long term) -> {
        Stamp current = prior instanceof Prior.Live live ? live.stamp() : null;
        if (current == null || current.seqNo() != seqNo || current.term() != term) {
          String required = "required seqNo [" + seqNo + "], primary term [" + term + "]. ";
          throw conflict(shard, write, required + (current == null ? NO_DOCUMENT : has(current)));
        }
      }
      case Condition.External(long version, boolean orEqual) -> {
        if (orEqual ? prior.version() > version : prior.version() >= version) {
          String relation = orEqual ? "higher than" : "higher or equal to";
          String current = "current version [" + prior.version() + "] is ";
          throw conflict(shard, write, current + relation + " the one provided [" + version + "]");
        }
        return version;
      }
    }
    if (prior.version() == Long.MAX_VALUE) {
      throw conflict(shard, write, "current version [" + prior.version() + "] is the highest");
    }
    return Math.max(0, prior.version()) + 1;
  }

  private static String has(Stamp stamp) {
    return "current document has seqNo ["
        + stamp.seqNo()
        + "] and primary term ["
        + stamp.term()
        + "]";
  }

  static GannetException documentMissing(ShardId shard, Write write) {
    return error(shard, 404, "document_missing_exception", write, "document missing");
  }

  static GannetException sourceMissing(ShardId shard, Write write) {
    return error(shard, 400, "document_source_missing_exception", write, "document source missing");
  }

  private static GannetException conflict(ShardId shard, Write write, String reason) {
    return error(
        shard, 409, "version_conflict_engine_exception", write, "version conflict, " + reason);
  }

  private static GannetException error(
      ShardId shard, int status, String type, Write write, String reason) {
    return new GannetException(status, type, "[" + write.id() + "]: " + reason)
        .with("index_uuid", shard.uuid())
        .with("shard", Integer.toString(shard.shard()))
        .with("index", shard.index());
  }
}
