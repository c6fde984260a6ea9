package io.gannet.rest;

import io.gannet.common.GannetException;
import io.gannet.common.Setting;
import io.gannet.common.Settings;
import io.gannet.common.Wildcards;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.handler.CorsHandler;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The foreign web pages that the operator lets in. There are none by default. */
public final class Cors {
  private static final Setting<Boolean> ENABLED = Setting.bool("http.cors.enabled", false);
  private static final Setting<List<String>> ORIGINS = Setting.list("http.cors.allow-origin", "");
  private static final Setting<List<String>> METHODS =
      Setting.list("http.cors.allow-methods", "OPTIONS,HEAD,GET,POST,PUT,DELETE");
  private static final Setting<List<String>> HEADERS =
      Setting.list(
          "http.cors.allow-headers",
          "Accept,Authorization,Content-Type,X-Elastic-Client-Meta,X-Opaque-Id,X-Requested-With");
  private static final Setting<Boolean> CREDENTIALS =
      Setting.bool("http.cors.allow-credentials", false);
  private static final Setting<Integer> MAX_AGE =
      Setting.integer("http.cors.max-age", 1_728_000, 0, Integer.MAX_VALUE);

  public static final List<Setting<?>> SETTINGS =
      List.of(ENABLED, ORIGINS, METHODS, HEADERS, CREDENTIALS, MAX_AGE);

  private final Settings settings;
  private final List<String> origins;

  public Cors(Settings settings) {
    this.settings = settings;
    origins = settings.get(ENABLED) ? settings.get(ORIGINS) : List.of();
    for (String origin : origins) {
      if (!origin.equals("*") && !origin.matches("[a-z][a-z0-9+.-]*://[^/]+")) {
        throw GannetException.illegalArgument(
            "[%s] takes [*] or origins such as [https://*.example.com:8443], not [%s]"
                .formatted(ORIGINS.name(), origin));
      }
    }
    if (origins.contains("*") && settings.get(CREDENTIALS)) {
      throw GannetException.illegalArgument(
          "["
              + CREDENTIALS.name()
              + "] with the origin [*] would lend a signed-in browser to any web page");
    }
  }

  boolean isOn() {
    return !origins.isEmpty();
  }

  boolean allows(String origin) {
    return origins.stream().anyMatch(pattern -> Wildcards.matches(pattern, origin));
  }

  /** Answers preflights and adds the headers, for a request whose origin is allowed. */
  CorsHandler handler() {
    return CorsHandler.create()
        .addOriginWithRegex(".+")
        .allowedMethods(
            settings.get(METHODS).stream().map(HttpMethod::valueOf).collect(Collectors.toSet()))
        .allowedHeaders(new LinkedHashSet<>(settings.get(HEADERS)))
        .exposedHeaders(Set.of("X-Elastic-Product", "X-Opaque-Id", "Retry-After"))
        .allowCredentials(settings.get(CREDENTIALS))
        .maxAgeSeconds(settings.get(MAX_AGE));
  }
}
