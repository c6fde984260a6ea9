package io.gannet.api.security;

import static io.gannet.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.api.Operation;
import io.gannet.security.Passwords;
import io.gannet.security.Privilege;
import io.gannet.testing.Client;
import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import io.gannet.testing.TestUsers;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class UsersTest {
  private static final String REFUSED = "security_exception";
  private static final String SECRET = "s3cr3t";

  private static TestCluster cluster;
  private static Client admin;
  private static Client tenant;

  @BeforeAll
  static void start() {
    cluster = TestUsers.start(3);
    admin = TestUsers.admin(cluster.node(0));
    admin.put("/hidden/_doc/1?refresh", "{\"" + SECRET + "\":\"" + SECRET + "\"}").ok();
    admin.put("/hidden/_alias/" + SECRET, null).ok();
    admin.put("/mine-1/_doc/1?refresh", "{\"n\":1}").ok();
    tenant =
        TestUsers.create(
            admin,
            cluster.node(1),
            "tenant",
            "{\"indices\":[{\"names\":[\"mine-*\"],\"privileges\":[\"all\"]},{\"names\":\"managed\",\"privileges\":[\"manage\"]}]}");
    cluster.await("green");
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void everyRouteRefusesAnAnonymousAndAnUnprivilegedCaller() {
    Client anonymous = new Client(cluster.node(2).port());
    Client unprivileged = TestUsers.create(admin, cluster.node(2), "unprivileged", "{}");
    List<Operation> table = cluster.node(2).node().operations();
    assertThat(table).hasSizeGreaterThan(50);
    assertThat(table)
        .filteredOn(each -> each.privilege() == Privilege.NONE)
        .extracting(Operation::name)
        .containsExactly("live", "ready");
    assertThat(anonymous.get("/_ready").text()).isEqualTo("{\"ready\":true}");
    for (Operation operation :
        table.stream().filter(each -> each.privilege() != Privilege.NONE).toList()) {
      for (Operation.Route route : operation.routes()) {
        assertThat(call(anonymous, route, "hidden").status()).as(route.toString()).isEqualTo(401);
        if (operation.privilege() != Privilege.SIGNED_IN) {
          assertThat(call(unprivileged, route, "hidden").status())
              .as(route.toString())
              .isEqualTo(403);
        }
      }
    }
    assertThat(anonymous.get("/").headers().allValues("WWW-Authenticate"))
        .anyMatch(each -> each.startsWith("Basic"));
  }

  @Test
  void noRouteShowsOrChangesAnotherTenantsIndex() {
    for (Operation operation : cluster.node(1).node().operations()) {
      for (Operation.Route route : operation.routes()) {
        Reply named = call(tenant, route, "hidden");
        if (route.path().startsWith("/{index}")) {
          assertThat(named.status()).as(route + " " + named.text()).isBetween(400, 499);
        }
        assertThat(named.text() + call(tenant, route, "hid*").text())
            .as(route.toString())
            .doesNotContain(SECRET);
      }
    }
    assertThat(admin.get("/" + SECRET + "/_search").ids()).containsExactly("1");
  }

  @Test
  void namesInsideABodyAreCheckedToo() {
    assertThat(
            tenant
                .post("/_search", "{\"query\":{\"ids\":{\"values\":[1]}}}")
                .ok()
                .findValuesAsText("_index"))
        .containsExactly("mine-1");
    String bulk =
        "{\"delete\":{\"_index\":\"hidden\",\"_id\":1}}\n"
            + "{\"index\":{\"_index\":\"other\"}}\n"
            + "{}\n"
            + "{\"index\":{\"_index\":\"mine-2\"}}\n"
            + "{}\n";
    assertThat(tenant.post("/_bulk", bulk).ok().findValuesAsText("status"))
        .containsExactly("403", "403", "201");
    assertThat(admin.get("/other").status()).isEqualTo(404);
    assertThat(
            tenant
                .post("/_mget", "{\"docs\":[{\"_index\":\"hidden\",\"_id\":1}]}")
                .ok()
                .at("/docs/0/error/type")
                .asText())
        .isEqualTo(REFUSED);
    assertThat(
            tenant
                .post("/_msearch", "{\"index\":\"hidden\"}\n{}\n")
                .ok()
                .at("/responses/0/status")
                .asInt())
        .isEqualTo(403);
    tenant
        .post(
            "/mine-1/_search",
            "{\"query\":{\"terms\":{\"n\":{\"index\":\"hidden\",\"id\":\"1\",\"path\":\"n\"}}}}")
        .error(403, REFUSED);
    tenant.post("/mine-1/_search", "{\"indices_boost\":[{\"hidden\":2}]}").error(403, REFUSED);
  }

  @Test
  void anAliasOpensNoMoreThanItsMakerHas() {
    tenant.put("/hidden/_alias/mine-door", null).error(403, REFUSED);
    tenant.put("/mine-3", "{\"aliases\":{\"theirs\":{}}}").error(403, REFUSED);
    tenant.put("/managed", null).ok();
    tenant.put("/managed/_alias/mine-door", null).error(403, REFUSED);
    admin.put("/managed/_alias/mine-granted", null).ok();
    tenant.get("/mine-granted/_count").ok();
    tenant.get("/managed/_count").error(403, REFUSED);
  }

  @Test
  void anAliasIsCheckedUnderTheNameThatItGets() {
    Client user =
        TestUsers.create(
            admin,
            cluster.node(2),
            "keeper",
            "{\"indices\":[{\"names\":\"*\",\"privileges\":\"manage\"},{\"names\":\"kept-*\",\"privileges\":\"read\"}]}");
    user.put("/kept", "{\"aliases\":{\"{index}-door\":{}}}").error(403, REFUSED);
  }

  @Test
  void aTrialRolloverDoesNotTellWhetherAnotherTenantsNameIsTaken() {
    tenant.put("/mine-log-1", "{\"aliases\":{\"mine-log\":{}}}").ok();
    tenant.post("/mine-log/_rollover?dry_run", null).ok();
    for (String name : List.of("hidden", "absent", SECRET)) {
      tenant.post("/mine-log/_rollover/" + name + "?dry_run", null).error(403, REFUSED);
    }
  }

  @Test
  void anAliasDoesNotShowTheOtherAliasesOfItsIndex() {
    admin.put("/shared", "{\"aliases\":{\"mine-part\":{},\"neighbour\":{}}}").ok();
    for (String path :
        List.of(
            "/_alias",
            "/mine-part",
            "/mine-part/_alias/*",
            "/*/_search_shards",
            "/_resolve/index/*")) {
      assertThat(tenant.get(path).ok().toString())
          .as(path)
          .contains("mine-part")
          .doesNotContain("neighbour");
    }
    assertThat(admin.get("/mine-part").text()).contains("neighbour");
  }

  @Test
  void documentsThatAQueryOrAJobNamesAreChecked() {
    tenant
        .post(
            "/mine-1/_search",
            "{\"query\":{\"more_like_this\":{\"like\":{\"_index\":\"hidden\",\"_id\":\"1\"}}}}")
        .error(403, REFUSED);
    tenant
        .post("/_reindex", "{\"source\":{\"index\":\"hidden\"},\"dest\":{\"index\":\"mine-copy\"}}")
        .error(403, REFUSED);
    tenant.post(
        "/_reindex",
        "{\"source\":{\"index\":\"mine-1\"},\"dest\":{\"index\":\"mine-copy\"},\"script\":{\"source\":\"ctx._index"
            + " = 'hidden'\"}}");
    assertThat(admin.get("/hidden/_doc/1").text()).contains(SECRET);
    tenant
        .put(
            "/mine-1/_alias/mine-peek",
            "{\"filter\":{\"terms\":{\"n\":{\"index\":\"hidden\",\"id\":\"1\",\"path\":\"s3cr3t\"}}}}")
        .ok();
    assertThat(tenant.get("/mine-peek/_search").error(403, REFUSED)).doesNotContain(SECRET);
    tenant.delete("/mine-1/_alias/mine-peek").ok();
  }

  @Test
  void aCursorEndsWithItsOwnersRightToRead() {
    admin.put("/lent/_doc/1?refresh", "{}").ok();
    admin.put("/lent/_alias/lent-view", null).ok();
    for (String name : List.of("lent", "lent-view")) {
      Client user = TestUsers.create(admin, cluster.node(2), "borrower", reader(name));
      String pit =
          "{\"pit\":{\"id\":"
              + user.post("/" + name + "/_pit?keep_alive=1m", null).ok().path("id")
              + "}}";
      String scroll =
          "{\"scroll_id\":"
              + user.get("/" + name + "/_search?scroll=1m").ok().path("_scroll_id")
              + "}";
      assertThat(user.post("/_search", pit).ids()).containsExactly("1");

      admin.put("/_security/role/borrower", reader("other")).ok();

      user.post("/_search", pit).error(403, REFUSED);
      user.post("/_search/scroll", scroll).error(403, REFUSED);
    }
  }

  @Test
  void aNewUserInheritsNothingFromADeletedOneOfTheSameName() {
    Client user = TestUsers.create(admin, cluster.node(2), "sam", reader("hidden"));
    String search =
        "/_async_search/"
            + user.post(
                    "/hidden/_async_search?keep_on_completion=true&wait_for_completion_timeout=1m",
                    null)
                .ok()
                .path("id")
                .asText();
    assertThat(user.get(search).text()).contains(SECRET);

    admin.delete("/_security/user/sam").ok();

    TestUsers.create(admin, cluster.node(2), "sam", reader("other"))
        .get(search)
        .error(404, "resource_not_found_exception");
  }

  @Test
  void oneUsersKeysCannotFillTheClusterState() {
    Client user = TestUsers.create(admin, cluster.node(2), "hoarder", "{}");
    String key = "{\"name\":\"k\",\"metadata\":{\"m\":\"" + "x".repeat(64_000) + "\"}}";
    for (int i = 0; i < 16; i++) {
      user.post("/_security/api_key", key).ok();
    }
    assertThat(user.post("/_security/api_key", key).text()).contains("400", "1mb");
  }

  @Test
  void aNewHashFromSetupResetsAChangedPassword() {
    try (TestCluster lone = TestUsers.start(1)) {
      Client first = TestUsers.admin(lone.node(0));
      first.post("/_security/user/_password", "{\"password\":\"forgotten\"}").ok();
      first.get("/").error(401, REFUSED);

      lone.node(0).stop();
      lone.node(0).set(TestUsers.SETTING, Passwords.hash(TestUsers.PASSWORD)).start();

      eventually(
          () ->
              assertThat(TestUsers.admin(lone.node(0)).get("/_security/user").ok().toString())
                  .doesNotContain("pbkdf2"));
    }
  }

  @Test
  void aChangeToAUserBindsEveryNodeAtOnce() {
    Client user =
        TestUsers.create(admin, cluster.node(2), "changing", "{\"cluster\":[\"monitor\"]}");
    user.get("/").ok();
    admin.put("/_security/role/changing", "{}").ok();
    user.get("/").error(403, REFUSED);
    user.post("/_security/user/admin/_password", "{\"password\":\"another\"}").error(403, REFUSED);
    user.post("/_security/user/_password", "{\"password\":\"another\"}").ok();
    user.get("/_security/_authenticate").error(401, REFUSED);
    Client renewed =
        user.signedIn(
            "Basic " + Base64.getEncoder().encodeToString("changing:another".getBytes(UTF_8)));
    assertThat(renewed.get("/_security/_authenticate").ok().path("username").asText())
        .isEqualTo("changing");
    admin.put("/_security/user/changing/_disable", null).ok();
    renewed.get("/_security/_authenticate").error(401, REFUSED);
    assertThat(
            admin.get("/_security/user").text()
                + admin.get("/_cluster/state").text()
                + admin.get("/_nodes").text())
        .doesNotContain("pbkdf2");
  }

  @Test
  void aKeyHoldsOnlyWhatBothItAndItsUserHold() {
    JsonNode made =
        tenant
            .post(
                "/_security/api_key",
                "{\"name\":\"k\",\"role_descriptors\":{\"r\":{\"indices\":[{\"names\":[\"*\"],\"privileges\":[\"read\"]}]}}}")
            .ok();
    Client key = cluster.node(2).signedIn("ApiKey " + made.path("encoded").asText());
    key.get("/mine-1/_doc/1").ok();
    key.get("/hidden/_doc/1").error(403, REFUSED);
    key.delete("/mine-1/_doc/1").error(403, REFUSED);
    key.post("/_security/api_key", "{\"name\":\"wider\"}").error(403, REFUSED);
    key.post("/_security/user/_password", "{\"password\":\"another\"}").error(403, REFUSED);
    assertThat(tenant.get("/_security/api_key").text())
        .contains(made.path("id").asText())
        .doesNotContain("pbkdf2");
    tenant.call("DELETE", "/_security/api_key", "{\"ids\":[" + made.path("id") + "]}").ok();
    key.get("/mine-1/_doc/1").error(401, REFUSED);
    JsonNode expired =
        tenant.post("/_security/api_key", "{\"name\":\"old\",\"expiration\":\"1nanos\"}").ok();
    key.signedIn("ApiKey " + expired.path("encoded").asText())
        .get("/mine-1/_doc/1")
        .error(401, REFUSED);
  }

  @Test
  void aRoleThatCannotBeEnforcedIsRefused() {
    assertThat(
            admin
                .put(
                    "/_security/role/r",
                    "{\"indices\":[{\"names\":[\"a\"],\"privileges\":[\"read\"],\"query\":{}}]}")
                .text())
        .contains("400", "[query]");
    assertThat(admin.put("/_security/role/r", "{\"cluster\":[\"manage_ilm\"]}").text())
        .contains("400", "[manage_ilm]");
  }

  private static String reader(String name) {
    return "{\"indices\":[{\"names\":\"" + name + "\",\"privileges\":\"read\"}]}";
  }

  private static Reply call(Client caller, Operation.Route route, String index) {
    return caller.call(
        route.method(),
        route.path().replace("{index}", index).replaceAll("\\{[a-z_]+}", "1"),
        null);
  }
}
