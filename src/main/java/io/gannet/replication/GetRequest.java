package io.gannet.replication;

import io.gannet.common.Account;
import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.common.MemoryBudget;
import io.gannet.replication.Protocol.GetResults;
import io.gannet.shard.store.ShardStore.Lookup;
import io.gannet.task.Task;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The gets of one message. A copy answers only under a lease, so that it misses no acknowledged
 * write, and only with what is on every in-sync copy, so that no failover takes an answer back.
 * Usually both hold already, and the whole request is one task on one pool.
 */
final class GetRequest {
  /** Less than this is not worth a visit to the node's shared account. */
  private static final int CHARGE_STEP = 256 << 10;

  private static final int BATCH = 64;

  private final Host host;
  private final LocalShards shards;
  private final List<Get> gets;
  private final Task task;
  private final @Nullable Role[] roles;
  private final GetResult[] results;
  private long uncharged;

  /** The copies that must hear from the others first, each with the record it needs committed. */
  private @Nullable Map<Role, Long> unsure;

  GetRequest(Host host, LocalShards shards, List<Get> gets, Task task) {
    this.host = host;
    this.shards = shards;
    this.gets = gets;
    this.task = task;
    roles = new Role[gets.size()];
    results = new GetResult[gets.size()];
  }

  CompletableFuture<GetResults> run() {
    long now = host.now();
    for (int i = 0; i < roles.length; i++) {
      try {
        Role role = shards.role(gets.get(i).shard());
        roles[i] = role;
        if (now >= role.leaseEnd) {
          markUnsure(role, 0);
        } else {
          role.renewEarly(now);
        }
      } catch (GannetException refusal) {
        results[i] = new GetResult(null, refusal);
      }
    }
    return makeSure()
        .thenCompose(_ -> host.gets().submit(this::lookUp))
        .thenCompose(sure -> sure)
        .thenApply(_ -> new GetResults(Arrays.asList(results)));
  }

  private CompletableFuture<?> lookUp() {
    for (int first = 0; first < roles.length; first++) {
      Role role = roles[first];
      if (role != null && results[first] == null) {
        task.check();
        lookUp(role, alike(role, first));
      }
    }
    return makeSure();
  }

  /** The places of a get and of those soon after it that the same copy reads in the same way. */
  private List<Integer> alike(Role role, int first) {
    List<Integer> places = new ArrayList<>();
    for (int i = first; i < Math.min(roles.length, first + BATCH); i++) {
      if (role.equals(roles[i])
          && results[i] == null
          && gets.get(i).realtime() == gets.get(first).realtime()) {
        places.add(i);
      }
    }
    return places;
  }

  private void lookUp(Role role, List<Integer> places) {
    List<String> ids = new ArrayList<>(places.size());
    places.forEach(place -> ids.add(gets.get(place).id()));
    boolean realtime = gets.get(places.getFirst()).realtime();
    try {
      List<Lookup> all = role.guarded(() -> role.store.get(ids, realtime, task));
      // Once a term is over, the log may be cut and its numbers given to other records.
      if (role.isStopped()) {
        throw role.stopped();
      }
      for (int i = 0; i < all.size(); i++) {
        Lookup found = all.get(i);
        int held = found.document() == null ? 0 : found.document().source().bytes.length;
        // The store has charged for a larger one.
        uncharged += held > Account.SMALL_ARRAY ? 0 : held;
        results[places.get(i)] = new GetResult(found.document(), null);
        if (found.restsOn() > role.committed) {
          markUnsure(role, found.restsOn());
        }
      }
    } catch (GannetException refusal) {
      if (refusal.is(MemoryBudget.REFUSAL)) {
        throw refusal;
      }
      places.forEach(place -> results[place] = new GetResult(null, refusal));
    }
    if (uncharged >= CHARGE_STEP) {
      task.charge(uncharged, "documents of a get");
      uncharged = 0;
    }
  }

  private void markUnsure(Role role, long record) {
    if (unsure == null) {
      unsure = new LinkedHashMap<>();
    }
    unsure.merge(role, record, Math::max);
  }

  private CompletableFuture<?> makeSure() {
    Map<Role, Long> asking = unsure;
    if (asking == null) {
      return Futures.done();
    }
    unsure = null;
    List<CompletableFuture<?>> answers = new ArrayList<>();
    asking.forEach(
        (role, record) ->
            answers.add(
                role.renewLease(record, task)
                    .handle((_, failure) -> failure == null || refuse(role, failure))));
    return CompletableFuture.allOf(answers.toArray(new CompletableFuture<?>[0]));
  }

  private synchronized boolean refuse(Role role, Throwable failure) {
    for (int i = 0; i < roles.length; i++) {
      if (role.equals(roles[i])) {
        roles[i] = null;
        results[i] = new GetResult(null, GannetException.of(failure));
      }
    }
    return false;
  }
}
