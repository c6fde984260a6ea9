package io.gannet.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.Objects;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The server that a command talks to: Gannet, Elasticsearch or OpenSearch. */
public final class Server {
  private static final int CONNECT_MILLIS = 10_000;
  private static final int ANSWER_MILLIS = 600_000;

  @Option(
      names = "--url",
      defaultValue = "${env:GANNET_URL:-http://127.0.0.1:9200}",
      description = "The server (default: GANNET_URL, or http://127.0.0.1:9200).")
  private String url = "";

  @Option(
      names = {"-u", "--user"},
      paramLabel = "NAME",
      defaultValue = "${env:GANNET_USER}",
      description =
          "Signs in with GANNET_PASSWORD, or asks for the password. GANNET_API_KEY signs in with a"
              + " key.")
  private @Nullable String user;

  @Option(
      names = "--cacert",
      paramLabel = "FILE",
      defaultValue = "${env:GANNET_CACERT}",
      description = "Trusts the certificate authorities in this PEM file.")
  private @Nullable Path authorities;

  private @Nullable SSLSocketFactory tls;
  private @Nullable String authorization;

  /** An HTTP answer. */
  public record Answer(int status, BytesRef body) {
    /** This answer, unless it is a failure. */
    public Answer ok() {
      if (status / 100 != 2) {
        throw new CommandFailure("the server answered " + status + ": " + reason());
      }
      return this;
    }

    public JsonNode json() {
      return Json.parse(ok().body);
    }

    private String reason() {
      if (status == 401) {
        return "sign in with --user and its password, or with GANNET_API_KEY";
      }
      try {
        JsonNode error = Json.parse(body).path("error");
        return error.at("/root_cause/0/reason").asText(error.toString());
      } catch (GannetException notJson) {
        return new String(body.bytes, 0, Math.min(body.length, 200), UTF_8);
      }
    }
  }

  public static Server at(String url) {
    Server server = new Server();
    server.url = url;
    return server;
  }

  /** A name as one segment of a path, whatever it holds. */
  public static String segment(String name) {
    return "/" + URLEncoder.encode(name, UTF_8).replace("+", "%20");
  }

  public JsonNode get(String path) {
    return call("GET", path, null).json();
  }

  /** The body is bytes of JSON, anything that can be written as JSON, or null. */
  public Answer call(String method, String path, @Nullable Object body) {
    BytesRef bytes =
        body == null ? new BytesRef() : body instanceof BytesRef raw ? raw : Json.bytes(body);
    String base = (url.contains("://") ? url : "http://" + url).replaceAll("/+$", "");
    if (base.contains("@")) {
      throw new CommandFailure("give credentials with --user, not in the URL");
    }
    try {
      return exchange(connection(base + path), method, bytes);
    } catch (SSLHandshakeException e) {
      throw new CommandFailure(
          "no trusted connection to %s (%s); --cacert names its certificate authority"
              .formatted(base, e.getMessage()));
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new CommandFailure(
          "no answer from " + base + " (" + e + "); is a node running there? --url names another");
    }
  }

  private static Answer exchange(HttpURLConnection http, String method, BytesRef body)
      throws IOException {
    http.setRequestMethod(method);
    if (!method.equals("GET")) {
      // In this mode the body is not copied, and never sent twice.
      http.setFixedLengthStreamingMode(body.length);
      http.setDoOutput(true);
      try (OutputStream out = http.getOutputStream()) {
        out.write(body.bytes, body.offset, body.length);
      }
    }
    int status = http.getResponseCode();
    if (status / 100 == 3) {
      // Following it would hand the credentials to whoever it names.
      throw new CommandFailure(
          "the server redirects to %s; name the right address with --url"
              .formatted(TextTable.printable(String.valueOf(http.getHeaderField("Location")))));
    }
    try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
      if (in == null || http.getContentLength() < 0) {
        return new Answer(status, in == null ? new BytesRef() : new BytesRef(in.readAllBytes()));
      }
      byte[] answer = new byte[http.getContentLength()];
      new DataInputStream(in).readFully(answer);
      return new Answer(status, new BytesRef(answer));
    }
  }

  /** {@code java.net.http} takes several times as long to start, and to move a megabyte. */
  private synchronized HttpURLConnection connection(String address)
      throws IOException, GeneralSecurityException {
    if (!(URI.create(address).toURL().openConnection() instanceof HttpURLConnection http)) {
      throw new CommandFailure("the URL must start with http:// or https://");
    }
    http.setConnectTimeout(CONNECT_MILLIS);
    http.setReadTimeout(ANSWER_MILLIS);
    http.setInstanceFollowRedirects(false);
    http.setRequestProperty("Accept", "application/json");
    http.setRequestProperty("Content-Type", "application/json");
    authorization = authorization == null ? authorization() : authorization;
    if (authorization != null) {
      http.setRequestProperty("Authorization", authorization);
    }
    if (authorities != null && http instanceof HttpsURLConnection https) {
      tls = tls == null ? trusting(authorities) : tls;
      https.setSSLSocketFactory(tls);
    }
    return http;
  }

  private @Nullable String authorization() {
    String key = System.getenv("GANNET_API_KEY");
    return user != null
        ? "Basic " + Base64.getEncoder().encodeToString((user + ":" + password()).getBytes(UTF_8))
        : key != null ? "ApiKey " + key : null;
  }

  /** Since Java 25 there is again no console unless there is a terminal. */
  @SuppressWarnings("SystemConsoleNull")
  public static boolean onTerminal() {
    return System.console() != null;
  }

  private String password() {
    String given = System.getenv("GANNET_PASSWORD");
    char[] typed =
        (given != null || !onTerminal())
            ? null
            : Objects.requireNonNull(System.console()).readPassword("Password for %s: ", user);
    if (typed != null) {
      return new String(typed);
    } else if (given == null) {
      throw new CommandFailure("set GANNET_PASSWORD, since there is no terminal to ask for it");
    }
    return given;
  }

  private static SSLSocketFactory trusting(Path file) throws IOException, GeneralSecurityException {
    if (!Files.isReadable(file)) {
      throw new CommandFailure("cannot read the file " + file);
    }
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    try (InputStream pem = Files.newInputStream(file)) {
      for (Certificate authority :
          CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        store.setCertificateEntry("authority-" + store.size(), authority);
      }
    }
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context.getSocketFactory();
  }
}
