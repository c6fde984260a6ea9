package io.gannet.shard.store;

import io.gannet.common.Clock;
import io.gannet.common.Disk;
import io.gannet.common.MemoryBudget;
import io.gannet.shard.store.codec.OpenParts;
import java.util.concurrent.Executor;

/** What the copies on one node share. */
record StoreContext(
    Disk disk,
    Clock clock,
    MemoryBudget budget,
    Executor background,
    OpenSegments segments,
    OpenParts parts,
    IndexingBuffers buffers,
    IdFilters filters,
    MergeSlots mergeSlots) {}
