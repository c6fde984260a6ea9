package io.gannet.shard.store;

import io.gannet.cluster.state.IndexMetadata;
import io.gannet.common.Clock;
import io.gannet.common.Disk;
import io.gannet.common.MemoryBudget;
import io.gannet.common.ShardId;
import io.gannet.shard.store.codec.OpenParts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.util.IOUtils;

/** Keeps each copy in a folder of its own. A folder without a commit file is debris. */
public final class DiskStores implements ShardStores {
  private static final System.Logger LOG = System.getLogger(DiskStores.class.getName());

  private final Path root;
  private final StoreContext context;

  /**
   * Touches no file yet.
   *
   * @param background closes readers that nobody needs any more
   */
  public DiskStores(Path data, Disk disk, Clock clock, MemoryBudget budget, Executor background) {
    root = data.resolve("shards");
    var segments = new OpenSegments(budget);
    context =
        new StoreContext(
            disk,
            clock,
            budget,
            background,
            segments,
            new OpenParts(budget),
            new IndexingBuffers(budget, segments),
            new IdFilters(budget),
            new MergeSlots(Runtime.getRuntime().availableProcessors()));
  }

  private Path folderOf(ShardId shard) {
    return root.resolve(shard.uuid() + "-" + shard.shard());
  }

  @Override
  public synchronized List<ShardId> list() throws IOException {
    List<ShardId> shards = new ArrayList<>();
    for (Path folder : Folders.list(root, "")) {
      try {
        if (Files.exists(CommitFile.in(folder))) {
          shards.add(CommitFile.read(folder).shard());
        } else {
          IOUtils.rm(folder);
        }
      } catch (CorruptIndexException e) {
        // One damaged copy must not hide the others. Opening it fails, and it is then rebuilt.
        LOG.log(System.Logger.Level.WARNING, e.getMessage());
      }
    }
    return shards;
  }

  @Override
  public boolean exists(ShardId shard) {
    return Files.exists(CommitFile.in(folderOf(shard)));
  }

  @Override
  public ShardStore open(ShardId shard, IndexMetadata index) throws IOException {
    Path folder = folderOf(shard);
    synchronized (this) {
      if (!exists(shard)) {
        IOUtils.rm(folder);
        context.disk().createFolder(folder);
        new CommitFile(shard, null).write(context.disk(), folder);
      }
    }
    return DiskStore.open(context, folder, shard, index);
  }

  @Override
  public void delete(ShardId shard) throws IOException {
    Path folder = folderOf(shard);
    synchronized (this) {
      if (Files.deleteIfExists(CommitFile.in(folder))) {
        context.disk().syncFolder(folder);
      }
      IOUtils.rm(folder);
    }
  }
}
