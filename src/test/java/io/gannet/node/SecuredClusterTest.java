package io.gannet.node;

import static io.gannet.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import com.hazelcast.core.HazelcastInstance;
import io.gannet.bridge.BridgeClient;
import io.gannet.bridge.BusClient;
import io.gannet.cli.Commands;
import io.gannet.cli.Setup;
import io.gannet.cluster.membership.GridMember;
import io.gannet.common.GannetException;
import io.gannet.common.Settings;
import io.gannet.example.BusExample;
import io.gannet.security.SecurityFolder;
import io.gannet.security.SecurityFolder.Credentials;
import io.gannet.testing.Ports;
import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import io.gannet.transport.Bus;
import io.gannet.transport.HostPort;
import io.vertx.core.Future;
import io.vertx.core.VertxOptions;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three nodes on loopback with everything that {@code gannet setup} turns on. */
class SecuredClusterTest {
  @TempDir private static Path home;
  private static Path folder;
  private static String password;
  private static String admin;
  private static HttpClient https;
  private static TestCluster cluster;

  @BeforeAll
  static void start() throws Exception {
    folder = home.resolve("security");
    password = Setup.run(List.of(), folder).replaceAll("(?s).*password: +(\\S+).*", "$1");
    admin = basic("admin", password);
    https = HttpClient.newBuilder().sslContext(trusting(folder.resolve("http-ca.crt"))).build();
    cluster = new TestCluster(3, false, Map.of("path.security", folder.toString()));
    Stream.of(0, 1, 2)
        .map(
            n ->
                CompletableFuture.runAsync(
                    cluster.node(n)::start, work -> new Thread(work).start()))
        .toList()
        .forEach(CompletableFuture::join);
    cluster
        .running()
        .forEach(
            node ->
                eventually(
                    () ->
                        call(node, admin, "GET", "/_cluster/health?wait_for_nodes=3&timeout=1s", "")
                            .ok()));
    call("PUT", "/open/_doc/1?refresh=true", "{\"n\":1}").ok();
    call("PUT", "/closed/_doc/1?refresh=true", "{\"n\":1}").ok();
    call(
            "PUT",
            "/_security/role/reader",
            "{\"indices\":[{\"names\":[\"open\"],\"privileges\":[\"read\"]}]}")
        .ok();
    call("PUT", "/_security/user/ann", "{\"password\":\"anns-password\",\"roles\":[\"reader\"]}")
        .ok();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void aCommandTrustsOnlyTheAuthorityThatItIsGiven() {
    assertThat(status()).contains("--cacert names");
    assertThat(status("--cacert=" + folder.resolve("absent"))).contains("cannot read the file");
    assertThat(status("--cacert=" + folder.resolve("http-ca.crt"))).contains("sign in with --user");
  }

  private static String status(String... options) {
    StringWriter errors = new StringWriter();
    Stream<String> command =
        Stream.of("status", "--url=https://127.0.0.1:" + cluster.node(0).port());
    Commands.create()
        .setErr(new PrintWriter(errors))
        .execute(Stream.concat(command, Stream.of(options)).toArray(String[]::new));
    return errors.toString();
  }

  @Test
  void onlyTheOwnerCanReadWhatSetupWrote() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
            .as("%s", file)
            .endsWith("------");
        assertThat(Files.isDirectory(file) ? "" : new String(Files.readAllBytes(file), UTF_8))
            .doesNotContain(password);
      }
    }
  }

  @Test
  void aSecondSetupAddsHostsAndKeepsTheRest() throws Exception {
    Path copy = copyOfFolder("renewed");

    String told = Setup.run(List.of("*.search.example"), copy);

    assertThat(told).contains("(unchanged)");
    assertThat(new SecurityFolder(copy).cluster()).isEqualTo(new SecurityFolder(folder).cluster());
    assertThat(copy.resolve("admin.hash")).hasSameBinaryContentAs(folder.resolve("admin.hash"));
    var renewed = certificate(copy.resolve("http.crt"));
    renewed.verify(certificate(folder.resolve("http-ca.crt")).getPublicKey());
    assertThat(renewed.toString()).contains("*.search.example");
  }

  @Test
  void httpNeedsTlsAndAUser() {
    assertThat(call(cluster.node(1), null, "GET", "/", "").status()).isEqualTo(401);
    assertThatThrownBy(() -> cluster.node(1).get("/")).hasCauseInstanceOf(IOException.class);
  }

  @Test
  void noSettingsCallShowsASecret() throws IOException {
    for (String path :
        List.of("/_nodes", "/_cluster/settings?include_defaults=true", "/_cluster/state")) {
      Reply reply = call("GET", path, "");
      reply.ok();
      for (String file : List.of("admin.hash", "cluster.secret")) {
        assertThat(reply.text())
            .doesNotContain(
                Files.readString(folder.resolve(file)).strip(), "PRIVATE KEY", password);
      }
    }
  }

  @Test
  void hazelcastLetsInNoMemberWithAnotherSecret() {
    awaitHazelcast();
    Credentials ours = new SecurityFolder(folder).cluster();
    String name = "gannet-" + call("GET", "/", "").ok().path("cluster_uuid").asText();
    GridMember.Invitation invitation =
        new GridMember.Invitation(name, List.of(cluster.node(0).seedAddress()));
    for (String secret : List.of("another", ours.secret())) {
      HazelcastInstance member =
          GridMember.startClient(
              new HostPort("127.0.0.1", Ports.block()),
              invitation,
              new Credentials(ours.own(), ours.authority(), secret));
      try {
        eventually(
            () ->
                assertThat(member.getCluster().getMembers())
                    .hasSize(secret.equals("another") ? 1 : 4));
      } finally {
        member.shutdown();
      }
    }
  }

  private static void awaitHazelcast() {
    int port = cluster.node(0).port() + 2;
    eventually(
        () ->
            assertThatCode(() -> new Socket(InetAddress.getLoopbackAddress(), port).close())
                .doesNotThrowAnyException());
  }

  @Test
  void hazelcastTellsAStrangerNothingButAChallenge() throws IOException {
    awaitHazelcast();
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), cluster.node(0).port() + 2)) {
      socket.setSoTimeout(60_000);
      byte[] challenge = socket.getInputStream().readNBytes(32);
      socket.getOutputStream().write(challenge);
      socket.getOutputStream().write(new byte[32]);

      assertThat(challenge).hasSize(32);
      try {
        assertThat(socket.getInputStream().read()).isEqualTo(-1);
      } catch (java.net.SocketException hungUp) {
        assertThat(hungUp).hasMessageContaining("reset");
      }
    }
  }

  @Test
  void theBusDeliversOnlyBetweenHoldersOfTheCertificate() {
    Credentials ours = new SecurityFolder(folder).cluster();
    Credentials foreign =
        new Credentials(new SecurityFolder(folder).http(), ours.authority(), ours.secret());
    List<Object> heard = new CopyOnWriteArrayList<>();
    try (Bus member = bus(ours);
        Bus friend = bus(ours);
        Bus plain = bus(null);
        Bus impostor = bus(foreign)) {
      for (Bus each : List.of(member, impostor)) {
        each.vertx()
            .eventBus()
            .consumer(Bus.addressAt(each.address(), "in"), message -> heard.add(message.body()))
            .completion()
            .await();
      }
      write(plain, member, "plain").otherwiseEmpty().await();
      write(impostor, member, "impostor").otherwiseEmpty().await();
      assertThatThrownBy(() -> write(member, impostor, "leak").await())
          .isInstanceOf(IOException.class);
      write(friend, member, "friend").await();

      eventually(() -> assertThat(heard).containsExactly("friend"));
    }
  }

  @Test
  void aBusClientIsTrustedAndItsVisitChangesNothing() {
    call("PUT", "/birds", "").ok();
    call(
            "GET",
            "/_cluster/health?wait_for_status=green&wait_for_no_relocating_shards&wait_for_no_initializing_shards",
            "")
        .ok();
    String layout = layout();

    try (BusClient client =
        BusClient.join(
            "127.0.0.1:" + Ports.block(),
            List.of(cluster.node(1).seedAddress()),
            folder,
            new VertxOptions())) {
      assertThat(BusExample.run(client.eventBus())).hasSize(1);
      DeliveryOptions asAnn =
          new DeliveryOptions()
              .addHeader("Authorization", basic("ann", "anns-password"))
              .addHeader("index", "closed");
      assertThatThrownBy(() -> client.eventBus().request("gannet.count", null, asAnn).await())
          .hasMessageContaining("security_exception");
      eventually(
          () ->
              assertThat(
                      Stream.generate(
                              () ->
                                  client
                                      .eventBus()
                                      .<JsonObject>request("gannet.info", null)
                                      .await()
                                      .body()
                                      .getString("name"))
                          .limit(3))
                  .containsExactlyInAnyOrder("node-0", "node-1", "node-2"));
      assertThat(layout()).isEqualTo(layout);
    }

    assertThat(layout()).isEqualTo(layout);
  }

  @Test
  void aBridgeClientHasItsUsersPrivileges() {
    String url = "wss://localhost:" + cluster.node(0).port() + "/_eventbus/websocket";
    String ann = basic("ann", "anns-password");
    try (BridgeClient anonymous = new BridgeClient(https, url, Map.of());
        BridgeClient signedIn = new BridgeClient(https, url, Map.of("Authorization", ann))) {
      assertThat(anonymous.call("gannet.count", Map.of(), "null").path("failureCode").asInt())
          .isEqualTo(401);
      assertThat(
              anonymous
                  .call("gannet.count", Map.of("Authorization", basic("ann", "wrong")), "null")
                  .path("failureCode")
                  .asInt())
          .isEqualTo(401);
      assertThat(
              anonymous
                  .call("gannet.count", Map.of("Authorization", ann), "null")
                  .at("/body/count")
                  .asInt())
          .isOne();
      assertThat(
              signedIn
                  .call("gannet.count", Map.of("index", "open"), "null")
                  .at("/body/count")
                  .asInt())
          .isOne();
      JsonNode write = signedIn.call("gannet.index", Map.of("index", "open"), "{}");
      assertThat(write.path("failureCode").asInt()).isEqualTo(403);
      assertThat(
              signedIn
                  .call("gannet.count", Map.of("index", "closed"), "null")
                  .path("message")
                  .asText())
          .isEqualTo(
              call(cluster.node(0), ann, "GET", "/closed/_count", "")
                  .error(403, "security_exception"));
    }
  }

  @Test
  void anyOtherAddressNeedsEveryProtection() throws IOException {
    assertThat(refusal(null))
        .contains("users", "HTTPS", "authentication between nodes", "launcher/gannet setup");
    assertThat(refusal(copyOfFolder("a", "admin.hash"))).contains("lacks users;");
    assertThat(refusal(copyOfFolder("b", "http.crt", "http.key"))).contains("lacks HTTPS");
    assertThat(
            refusal(
                copyOfFolder(
                    "c", "cluster.crt", "cluster.key", "cluster-ca.crt", "cluster.secret")))
        .contains("lacks authentication between nodes;");
    assertThat(refusal(copyOfFolder("d", "cluster.secret")))
        .contains("cluster.secret: it is missing");
    assertThat(refusal(home.resolve("absent"))).contains("cannot open the security folder");

    Settings behindProxy = exposed(home.resolve("b")).with("http.tls_ends_at_proxy", "true");
    assertThat(Protection.hasUsers(Protection.enforce(behindProxy))).isTrue();
    assertThat(Protection.https(exposed(folder).with("http.tls_ends_at_proxy", "true"))).isNull();
  }

  private static String refusal(Path security) {
    return catchThrowableOfType(GannetException.class, () -> Protection.enforce(exposed(security)))
        .reason();
  }

  private static Settings exposed(Path security) {
    return Settings.of(
        Map.of(
            "network.host",
            "0.0.0.0",
            "path.security",
            security == null ? "" : security.toString()));
  }

  private static Path copyOfFolder(String name, String... without) throws IOException {
    Path copy = Files.createDirectory(home.resolve(name));
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        if (!List.of(without).contains(file.getFileName().toString())) {
          Files.copy(file, copy.resolve(file.getFileName()));
        }
      }
    }
    return copy;
  }

  private static String layout() {
    return call("GET", "/_cat/shards?h=index,shard,prirep,state,node&s=index,shard,node", "").text()
        + call("GET", "/_cat/nodes?h=name,master&s=name", "").text()
        + call("GET", "/_cluster/state?filter_path=metadata.cluster_coordination", "").text();
  }

  private static Bus bus(Credentials credentials) {
    return new Bus(new HostPort("127.0.0.1", Ports.block()), credentials, 0);
  }

  private static Future<Void> write(Bus from, Bus to, String text) {
    return from.vertx().eventBus().sender(Bus.addressAt(to.address(), "in")).write(text);
  }

  private static Reply call(String method, String path, String body) {
    return call(cluster.node(0), admin, method, path, body);
  }

  private static Reply call(
      TestNode node, String authorization, String method, String path, String body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + node.port() + path))
            .timeout(Duration.ofMinutes(3))
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    if (authorization != null) {
      request.header("Authorization", authorization);
    }
    HttpResponse<String> response =
        https.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    return new Reply(response.statusCode(), response.body(), response.headers());
  }

  private static String basic(String user, String secret) {
    return "Basic " + Base64.getEncoder().encodeToString((user + ":" + secret).getBytes(UTF_8));
  }

  private static Certificate certificate(Path file) throws IOException, GeneralSecurityException {
    try (InputStream in = Files.newInputStream(file)) {
      return CertificateFactory.getInstance("X.509").generateCertificate(in);
    }
  }

  private static SSLContext trusting(Path authority) throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setCertificateEntry("authority", certificate(authority));
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }
}
