package io.gannet.query;

import static io.gannet.testing.Documents.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import io.gannet.testing.Documents;
import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class QueriesTest {
  private static TestCluster cluster;

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(1);
    Documents.create(
        cluster.node(0),
        "pets",
        1,
        "'text':{'type':'text'},'tag':{'type':'keyword'},'n':{'type':'integer'},'at':{'type':'date'}");
    Documents.add(
        cluster.node(0),
        "pets",
        0,
        List.of(
            "{'text':'quick brown fox','tag':'Wild','n':1,'at':'2024-03-30T23:59:59.999Z'}",
            "{'text':'brown quick dog','tag':['tame','Wolf'],'n':2,'at':'2024-03-31T00:00:00Z'}",
            "{'text':'lazy dog','n':3,'at':'2024-03-31T22:59:59.999Z','likes':{'n':[1,4]}}",
            "{'n':4,'at':'2024-03-31T23:00:00Z'}"));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  private static Reply search(String query) {
    return cluster.node(0).post("/pets/_search", quoted("{'query':" + query + "}"));
  }

  private static void finds(String ids, String query) {
    assertThat(String.join("", search(query).ids().stream().sorted().toList()))
        .as(query)
        .isEqualTo(ids);
  }

  private static void refuses(String reason, String query) {
    Reply reply = search(query);
    assertThat(reply.status()).as(reply.text()).isEqualTo(400);
    assertThat(reply.text()).contains(reason);
  }

  @Test
  void textQueries() {
    finds("012", "{'match':{'text':'Quick dog'}}");
    finds("1", "{'match':{'text':{'query':'quick dog','operator':'AND'}}}");
    finds("1", "{'match':{'text':{'query':'quick dog cat','minimum_should_match':'2<-1'}}}");
    finds("01", "{'match':{'text':{'query':'quack','fuzziness':'AUTO'}}}");
    finds("", "{'match':{'text':'!'}}");
    finds("0123", "{'match':{'text':{'query':'!','zero_terms_query':'all'}}}");
    finds("", "{'match':{'n':{'query':'many','lenient':true}}}");
    finds("0", "{'match_phrase':{'text':'quick brown'}}");
    finds("01", "{'match_phrase':{'text':{'query':'quick brown','slop':2}}}");
  }

  @Test
  void exactQueries() {
    finds("", "{'term':{'tag':'wild'}}");
    finds("0", "{'term':{'tag':{'value':'wild','case_insensitive':true}}}");
    finds("12", "{'terms':{'n':[2,'3',2.5],'boost':2}}");
    finds("03", "{'terms':{'n':{'index':'pets','id':'2','path':'likes.n'}}}");
    finds("01", "{'prefix':{'tag':'W'}}");
    finds("2", "{'exists':{'field':'likes'}}");
    finds("13", "{'ids':{'values':['1',3,'9']}}");
    finds("0123", "{'term':{'_index':'pets'}}");
    finds("", "{'term':{'unmapped':1}}");
  }

  @Test
  void aRoundedDayFollowsItsZoneAcrossAClockChange() {
    String range = "{'range':{'at':{'%s':'2024-03-31||/d','time_zone':'Europe/Lisbon'}}}";
    finds("123", range.formatted("gte"));
    finds("3", range.formatted("gt"));
    finds("012", range.formatted("lte"));
    finds("0", range.formatted("lt"));
    finds("0123", "{'range':{'at':{'gte':'30/03/2024','lt':'now','format':'dd/MM/yyyy'}}}");
    finds("12", "{'range':{'n':{'from':1,'include_lower':false,'to':3.5}}}");
  }

  @Test
  void compoundQueries() {
    finds("0123", "{'bool':{}}");
    finds("23", "{'bool':{'must_not':{'exists':{'field':'tag'}}}}");
    finds("01", "{'bool':{'filter':{'exists':{'field':'tag'}},'should':{'term':{'n':9}}}}");
    finds(
        "1",
        "{'bool':{'should':[{'term':{'n':9}},{'term':{'n':2}},{'match':{'text':'dog'}}],'minimum_should_match':2}}");
    Reply named =
        search(
            "{'constant_score':{'filter':{'term':{'n':{'value':1,'_name':'one'}}},'boost':2.5}}");
    assertThat(named.ok().at("/hits/hits/0/_score").asDouble()).isEqualTo(2.5);
    assertThat(named.ok().at("/hits/hits/0/matched_queries/0").asText()).isEqualTo("one");
  }

  @Test
  void badQueriesAreRefusedByName() {
    refuses("did you mean [match]", "{'mach':{'text':'a'}}");
    refuses("did you mean [operator]", "{'match':{'text':{'query':'a','operater':'and'}}}");
    refuses("multiple fields", "{'term':{'n':1,'tag':'a'}}");
    refuses("many", "{'term':{'n':'many'}}");
    refuses("negative", "{'match_all':{'boost':-1}}");
    refuses("minimum_should_match", "{'bool':{'minimum_should_match':'most'}}");
    refuses("nested depth", "{'bool':{'must':".repeat(40) + "{'match_all':{}}" + "}}".repeat(40));
    refuses(
        "too_many_clauses",
        "{'bool':{'should':"
            + Collections.nCopies(QueryParser.MAX_CLAUSES, "{'term':{'n':1}}")
            + "}}");
    refuses("max_terms_count", "{'terms':{'n':" + Collections.nCopies(65_537, 1) + "}}");
  }
}
