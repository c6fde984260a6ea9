package io.gannet.rest;

import io.gannet.common.GannetException;
import io.gannet.common.Wildcards;
import io.netty.util.NetUtil;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Keeps a foreign web page in the user's browser from using a node. */
public final class BrowserGuard {
  private static final CharSequence FETCH_SITE = HttpHeaders.createOptimized("Sec-Fetch-Site");

  private final List<String> allowedHosts;
  private final Cors cors;

  /** The hosts are patterns of the names under which the node may be called. */
  public BrowserGuard(List<String> allowedHosts, Cors cors) {
    this.allowedHosts = allowedHosts.stream().map(host -> host.toLowerCase(Locale.ROOT)).toList();
    this.cors = cors;
  }

  Cors cors() {
    return cors;
  }

  void check(HttpServerRequest request) {
    String objection = objection(request);
    if (objection != null) {
      throw new GannetException(403, "security_exception", objection);
    }
  }

  @Nullable String objection(HttpServerRequest request) {
    String host = request.getHeader(HttpHeaders.HOST);
    HostAndPort authority = request.authority();
    if (host != null && (authority == null || !isAllowed(authority.host()))) {
      return "Host [" + host + "] is not among [http.allowed_hosts]";
    }
    String origin = request.getHeader(HttpHeaders.ORIGIN);
    if (origin == null) {
      return isEmbedded(request) ? "a foreign web page may not embed this node's answers" : null;
    }
    return origin.endsWith("://" + host) || cors.allows(origin)
        ? null
        : "requests from the web page at ["
            + origin
            + "] are refused; see [http.cors.allow-origin]";
  }

  /** An image, script or frame names no origin, yet its page learns whether the call succeeded. */
  private static boolean isEmbedded(HttpServerRequest request) {
    String site = request.getHeader(FETCH_SITE);
    return site != null
        && site.endsWith("-site")
        && !"document".equals(request.getHeader("Sec-Fetch-Dest"));
  }

  /** A page can point its own name at loopback, but it cannot own an address. */
  private boolean isAllowed(String host) {
    return NetUtil.isValidIpV4Address(host)
        || host.startsWith("[")
        || Wildcards.matchesAny(allowedHosts, host.toLowerCase(Locale.ROOT));
  }
}
