package io.gannet.node;

import io.gannet.cluster.membership.Seeds;
import io.gannet.common.GannetException;
import io.gannet.common.Setting;
import io.gannet.common.Settings;
import io.gannet.security.SecurityFolder;
import io.gannet.security.SecurityFolder.CertifiedKey;
import io.gannet.security.SecurityFolder.Credentials;
import io.gannet.transport.HostPort;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which of users, HTTPS and node authentication are on. Any address but loopback needs all. */
final class Protection {
  private static final Setting<String> FOLDER = Setting.string("path.security", "");
  private static final Setting<Boolean> PROXY = Setting.bool("http.tls_ends_at_proxy", false);

  static final List<Setting<?>> SETTINGS = List.of(FOLDER, PROXY);

  private Protection() {}

  /** Adds the folder's password to the settings, and refuses a node that would lie open. */
  static Settings enforce(Settings given) {
    SecurityFolder folder = folder(given);
    String hash = folder == null || hasUsers(given) ? null : folder.passwordHash();
    Settings settings = hash == null ? given : given.with(AdminWiring.BOOTSTRAP_HASH.name(), hash);
    addresses(settings)
        .filter(address -> !address.isLoopbackAddress())
        .findFirst()
        .ifPresent(address -> requireAll(settings, address));
    return settings;
  }

  static boolean hasUsers(Settings settings) {
    return !settings.get(AdminWiring.BOOTSTRAP_HASH).isEmpty();
  }

  static @Nullable CertifiedKey https(Settings settings) {
    SecurityFolder folder = folder(settings);
    return folder == null || settings.get(PROXY) ? null : folder.http();
  }

  static @Nullable Credentials credentials(Settings settings) {
    SecurityFolder folder = folder(settings);
    return folder == null ? null : folder.cluster();
  }

  private static Stream<InetAddress> addresses(Settings settings) {
    return Stream.concat(
        Stream.of(
            HostPort.resolve(settings.get(NodeSettings.NETWORK_HOST)),
            MemberSettings.host(settings)),
        MemberSettings.seeds(settings).stream().flatMap(Seeds::addressesOf));
  }

  private static void requireAll(Settings settings, InetAddress address) {
    List<String> missing = new ArrayList<>();
    if (!hasUsers(settings)) {
      missing.add("users");
    }
    if (https(settings) == null && !settings.get(PROXY)) {
      missing.add("HTTPS (or [" + PROXY.name() + ": true])");
    }
    if (credentials(settings) == null) {
      missing.add("authentication between nodes");
    }
    if (!missing.isEmpty()) {
      throw GannetException.illegalArgument(
          ("[%s] is not a loopback address, and this node lacks %s; run [launcher/gannet setup] to"
                  + " make the certificates and the first password")
              .formatted(address.getHostAddress(), String.join(", ", missing)));
    }
  }

  private static @Nullable SecurityFolder folder(Settings settings) {
    String path = settings.get(FOLDER);
    return path.isEmpty() ? null : new SecurityFolder(Path.of(path));
  }
}
