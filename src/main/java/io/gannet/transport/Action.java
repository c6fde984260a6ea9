package io.gannet.transport;

/**
 * A kind of call between nodes. Requests and replies are values that {@link Wire} can carry; an
 * action with nothing to say answers {@link Void}.
 *
 * @param urgent whether it travels on the connection kept for heartbeats and consensus
 * @param reads whether it changes nothing, so that a reply too large for the memory budget can be
 *     refused
 */
public record Action<Q, R>(
    String name, Class<Q> request, Class<R> reply, boolean urgent, boolean reads) {
  public Action(String name, Class<Q> request, Class<R> reply) {
    this(name, request, reply, false, false);
  }

  /** For small control messages, which must not queue behind documents. */
  public static <Q, R> Action<Q, R> urgent(String name, Class<Q> request, Class<R> reply) {
    return new Action<>(name, request, reply, true, false);
  }

  /** For calls that answer with documents. */
  public static <Q, R> Action<Q, R> read(String name, Class<Q> request, Class<R> reply) {
    return new Action<>(name, request, reply, false, true);
  }
}
