package io.gannet.aggregation;

import static io.gannet.testing.Documents.quoted;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.testing.Documents;
import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Pages from anywhere in a composite of many buckets, against a sorted map of them all. */
class CompositePagingTest {
  private static final int DOCUMENTS = 12_000;
  private static final long HOUR = 3_600_000;

  /** Its users are few, many or none, and its time rises with its number. */
  private record Visit(int number, List<Long> users, long time, long kind) {
    String source() {
      return "{'n':%d,'user':[%s],'id':%s,'share':%s,'at':%d,'kind':%d}"
          .formatted(
              number,
              users.stream().map(CompositePagingTest::name).collect(joining(",")),
              users,
              users.stream().map(user -> user / 4.0).toList(),
              time,
              kind);
    }
  }

  /** A first source, with its keys as longs and how one is written in {@code after}. */
  private record Lead(String json, Function<Visit, List<Long>> keys, LongFunction<String> shown) {}

  private static final List<Lead> LEADS =
      List.of(
          new Lead("'terms':{'field':'user'", Visit::users, CompositePagingTest::name),
          new Lead("'terms':{'field':'id'", Visit::users, Long::toString),
          new Lead("'terms':{'field':'share'", Visit::users, key -> "" + key / 4.0),
          new Lead(
              "'histogram':{'field':'id','interval':10",
              visit -> visit.users.stream().map(user -> user / 10 * 10).toList(),
              key -> key + ".0"),
          new Lead(
              "'date_histogram':{'field':'at','fixed_interval':'1h'",
              visit -> List.of(visit.time / HOUR * HOUR),
              Long::toString));

  private static String name(long user) {
    return "'u%06d'".formatted(user);
  }

  @Test
  void aPageHoldsTheBucketsThatFollowItsCursor() {
    Random random = new Random(8);
    try (TestCluster cluster = TestCluster.start(1)) {
      List<Visit> visits = load(cluster.node(0), random);
      for (int round = 0; round < 300; round++) {
        check(cluster.node(0), visits, random);
      }
    }
  }

  private static List<Visit> load(TestNode node, Random random) {
    Documents.create(
        node,
        "visits",
        1,
        "'n':{'type':'long'},'user':{'type':'keyword'},'id':{'type':'long'},"
            + "'share':{'type':'double'},'at':{'type':'date'},'kind':{'type':'long'}");
    List<Visit> visits = new ArrayList<>();
    for (int n = 0; n < DOCUMENTS; n++) {
      List<Long> users = random.longs(random.nextInt(3), 0, 9_000).boxed().toList();
      visits.add(new Visit(n, users, (n + 4_000) * HOUR / 400, random.nextInt(3)));
    }
    for (int from = 0; from < DOCUMENTS; from += DOCUMENTS / 2) {
      List<Visit> half = visits.subList(from, from + DOCUMENTS / 2);
      Documents.add(node, "visits", from, half.stream().map(Visit::source).toList());
    }
    Documents.bulk(
        node,
        "visits",
        IntStream.iterate(0, n -> n < DOCUMENTS / 3, n -> n + 7)
            .mapToObj("{'delete':{'_id':'%d'}}\n"::formatted)
            .collect(joining()));
    visits.removeIf(visit -> visit.number < DOCUMENTS / 3 && visit.number % 7 == 0);
    return visits;
  }

  private static void check(TestNode node, List<Visit> visits, Random random) {
    Lead lead = LEADS.get(random.nextInt(LEADS.size()));
    boolean descending = random.nextBoolean();
    boolean byKind = random.nextBoolean();
    int from = random.nextBoolean() ? 0 : random.nextInt(DOCUMENTS);
    int size = 1 + random.nextInt(random.nextBoolean() ? 4 : 60);

    Comparator<List<Long>> byLead = Comparator.comparing(List::getFirst);
    var all =
        new TreeMap<List<Long>, List<Integer>>(
            (descending ? byLead.reversed() : byLead).thenComparing(List::getLast));
    for (Visit visit : visits) {
      for (long key : lead.keys.apply(visit).stream().distinct().toList()) {
        all.computeIfAbsent(List.of(key, byKind ? visit.kind : 0), _ -> new ArrayList<>())
            .add(visit.number);
      }
    }
    Function<List<Long>, String> shown =
        key ->
            "{'a':"
                + lead.shown.apply(key.getFirst())
                + (byKind ? ",'b':" + key.getLast() : "")
                + "}";
    List<List<Long>> keys = List.copyOf(all.keySet());
    int skipped =
        random.nextInt(4) == 0 ? keys.size() - random.nextInt(20) : random.nextInt(keys.size());
    List<String> expected = new ArrayList<>();
    for (List<Long> key : keys.subList(skipped, keys.size())) {
      List<Integer> numbers = all.get(key).stream().filter(n -> n >= from).toList();
      if (!numbers.isEmpty() && expected.size() < size) {
        expected.add(quoted(shown.apply(key)) + " " + numbers.size() + " " + numbers.getLast());
      }
    }

    boolean topHit = random.nextBoolean();
    String body =
        """
        {'size':0,'track_total_hits':true,'query':{'range':{'n':{'gte':%d}}},'aggs':{'c':{
          'composite':{'size':%d,%s'sources':[{'a':{%s,'order':'%s'}}}%s]},
          'aggs':{'last':%s}}}}
        """
            .formatted(
                from,
                size,
                skipped == 0 ? "" : "'after':" + shown.apply(keys.get(skipped - 1)) + ",",
                lead.json,
                descending ? "desc" : "asc",
                byKind ? ",{'b':{'terms':{'field':'kind'}}}" : "",
                topHit ? "{'top_hits':{'size':1,'sort':{'n':'desc'}}}" : "{'max':{'field':'n'}}");
    JsonNode answer = node.post("/visits/_search", quoted(body)).ok();
    String last = topHit ? "/last/hits/hits/0/sort/0" : "/last/value";
    assertThat(answer.at("/aggregations/c/buckets"))
        .map(
            bucket ->
                bucket.get("key") + " " + bucket.get("doc_count") + " " + bucket.at(last).asInt())
        .as(body)
        .isEqualTo(expected);
    assertThat(answer.at("/hits/total/value").asLong())
        .isEqualTo(visits.stream().filter(visit -> visit.number >= from).count());
  }
}
