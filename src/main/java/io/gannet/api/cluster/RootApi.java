package io.gannet.api.cluster;

import io.gannet.api.Operation;
import io.gannet.api.Response;
import io.gannet.common.JsonOut;
import io.gannet.security.Privilege;
import java.util.List;
import java.util.Objects;
import org.apache.lucene.util.Version;

/** {@code /}, by which clients decide how to talk to a node. It needs no leader. */
public record RootApi(Admin admin) {
  /** The Elasticsearch release whose API is served. */
  public static final String API_VERSION = "9.1.0";

  /** The numbers that go with that release. Clients require them; our own formats have others. */
  public static final int INDEX_VERSION = 9_033_000;

  static final int TRANSPORT_VERSION = 9_112_000;

  /** Gannet's own version and the time of the build, from the jar's manifest. */
  private static final String[] BUILD =
      Objects.requireNonNullElse(
              RootApi.class.getPackage().getImplementationVersion(),
              "unpackaged 1970-01-01T00:00:00Z")
          .split(" ", 2);

  public List<Operation> operations() {
    return List.of(
        Operation.of("info", Privilege.MONITOR_CLUSTER, _ -> Response.ok(this::write).now())
            .at("GET", "/"),
        Operation.of("ping", Privilege.MONITOR_CLUSTER, _ -> Response.exists(true).now())
            .at("HEAD", "/"));
  }

  /** The fields that describe the build, here and in {@code _nodes}. */
  static void writeBuild(JsonOut out) {
    out.field("build_flavor", "default").field("build_type", "gannet");

    out.field("build_hash", "gannet-" + BUILD[0]);
  }

  private void write(JsonOut out) {
    out.object().field("name", admin.cluster().localNode().name());
    out.field("cluster_name", admin.clusterName());
    out.field("cluster_uuid", admin.cluster().state().clusterUuid());
    writeBuild(out.object("version").field("number", API_VERSION));
    // Clients require a date, and a reproducible build has none.
    out.field("build_date", BUILD[1]).field("build_snapshot", false);
    out.field("lucene_version", Version.LATEST.toString());
    out.field("minimum_wire_compatibility_version", API_VERSION);
    out.field("minimum_index_compatibility_version", API_VERSION).end();
    out.field("tagline", "You Know, for Search").end();
  }
}
