package io.gannet.node;

import io.gannet.api.Operation;
import io.gannet.api.cat.CatApi;
import io.gannet.api.cluster.Admin;
import io.gannet.api.cluster.AllocationApi;
import io.gannet.api.cluster.ClusterSettingsApi;
import io.gannet.api.cluster.HealthApi;
import io.gannet.api.cluster.NodeStatsApi;
import io.gannet.api.cluster.NodeUsage;
import io.gannet.api.cluster.NodesApi;
import io.gannet.api.cluster.RootApi;
import io.gannet.api.cluster.ScriptApi;
import io.gannet.api.cluster.StateApi;
import io.gannet.api.index.AliasApi;
import io.gannet.api.index.CacheApi;
import io.gannet.api.index.ClusterStatsApi;
import io.gannet.api.index.IndexApi;
import io.gannet.api.index.IndexSettingsApi;
import io.gannet.api.index.MappingApi;
import io.gannet.api.index.RecoveryApi;
import io.gannet.api.index.ResolveApi;
import io.gannet.api.index.RolloverApi;
import io.gannet.api.index.SegmentsApi;
import io.gannet.api.index.StatsApi;
import io.gannet.api.index.TemplateApi;
import io.gannet.api.security.Accounts;
import io.gannet.api.security.ApiKeyApi;
import io.gannet.api.security.Authenticator;
import io.gannet.api.security.RoleApi;
import io.gannet.api.security.UserApi;
import io.gannet.api.task.ClusterTasks;
import io.gannet.cluster.Housekeeper;
import io.gannet.cluster.state.DiskUse;
import io.gannet.cluster.state.Template;
import io.gannet.common.Pool;
import io.gannet.common.Setting;
import io.gannet.search.ClusterCaches;
import io.gannet.security.Passwords;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Builds the operations on metadata, and the chores that keep the allocator informed. */
final class AdminWiring implements AutoCloseable {
  static final Setting<String> BOOTSTRAP_HASH =
      Setting.of("security.bootstrap_password_hash", "", Passwords::checkedHash);
  static final List<Setting<?>> SETTINGS = List.of(BOOTSTRAP_HASH);

  /** Its own threads, so that an overloaded node can still be looked at and changed. */
  private final Pool pool = new Pool("management", 2, 1000);

  private final List<Operation> operations = new ArrayList<>();
  private final Housekeeper housekeeper;
  private final Authenticator authenticator;

  AdminWiring(Basics basics, ClusterWiring cluster, ShardWiring shards, SearchWiring search) {
    Callable<DiskUse> disk =
        () ->
            new DiskUse(
                basics.disk().totalBytes(basics.data()), basics.disk().usableBytes(basics.data()));
    housekeeper = new Housekeeper(cluster.cluster(), basics.tasks(), pool, disk);
    Admin admin = new Admin(cluster.cluster(), cluster.transport(), pool, cluster.clusterName());
    List<Pool> pools = new ArrayList<>(basics.pools().all());
    pools.add(pool);
    NodeUsage usage = new NodeUsage(cluster.transport(), pool, disk, pools);
    ClusterCaches caches =
        new ClusterCaches(
            cluster.cluster(),
            cluster.transport(),
            pool,
            search.requestCache(),
            search.filterCache());
    Accounts accounts = new Accounts(admin, basics.settings().get(BOOTSTRAP_HASH));
    authenticator = new Authenticator(accounts, basics.clock());
    operations.addAll(new UserApi(accounts).operations());
    operations.addAll(new RoleApi(accounts).operations());
    operations.addAll(new ApiKeyApi(accounts).operations());
    operations.addAll(new ScriptApi(admin).operations());
    operations.addAll(new RootApi(admin).operations());
    operations.addAll(new HealthApi(admin).operations());
    operations.addAll(new ClusterSettingsApi(admin).operations());
    NodesApi nodes = new NodesApi(admin, basics.settings().get(NodeSettings.MAX_BODY));
    operations.addAll(nodes.operations());
    operations.addAll(new NodeStatsApi(nodes, usage, caches).operations());
    operations.addAll(new AllocationApi(admin).operations());
    operations.addAll(new StateApi(admin).operations());
    operations.addAll(new IndexApi(admin).operations());
    operations.addAll(new ResolveApi(admin).operations());
    operations.addAll(new RolloverApi(admin, shards.client()).operations());
    operations.addAll(new CacheApi(admin, caches).operations());
    operations.addAll(new StatsApi(admin, shards.client(), caches).operations());
    SegmentsApi segments = new SegmentsApi(admin, cluster.transport(), shards.shards(), pool);
    operations.addAll(segments.operations());
    operations.addAll(new RecoveryApi(admin, shards.client()).operations());
    operations.addAll(new ClusterStatsApi(admin, shards.client(), usage).operations());
    operations.addAll(new MappingApi(admin).operations());
    operations.addAll(new IndexSettingsApi(admin).operations());
    operations.addAll(new AliasApi(admin).operations());
    for (Template.Kind kind : Template.Kind.values()) {
      operations.addAll(new TemplateApi(admin, kind).operations());
    }
    ClusterTasks tasks = new ClusterTasks(cluster.cluster(), cluster.transport());
    operations.addAll(
        new CatApi(admin, shards.client(), usage, tasks, segments, search.searches().coordinator())
            .operations());
  }

  List<Operation> operations() {
    return operations;
  }

  Authenticator authenticator() {
    return authenticator;
  }

  @Override
  public void close() {
    housekeeper.close();
    authenticator.close();
    pool.close();
  }
}
