/* Takes back what a launcher borrowed from its region: scalars' device copies, scratch memory, snapshots. */
#include "runtime/queue/pool.h"
#include "runtime/regions/regions.h"

#include <string.h>

static void copy_temporaries_back(Region *region)
{
    vector_each (temporary, &region->temporaries)
        if (temporary->block)
            a2c_transfer(region, "a scalar", false, temporary->device, temporary->host);
    wait_for_region(region);
    vector_each (temporary, &region->temporaries)
        if (!temporary->block)
            memcpy(temporary->host.start, temporary->device, range_bytes(temporary->host));
}

void acc2cuda_finish(Region *region)
{
    region->allowances.count = 0;
    if (region->temporaries.count == 0 && region->scratch.count == 0)
        return;
    if (region->temporaries.count)
        copy_temporaries_back(region);
    Device *device = region->device;
    lock_device(device);
    vector_each (temporary, &region->temporaries) {
        if (temporary->block)
            a2c_pool_give(device, temporary->block, region->queue);
        else
            *vector_add(&device->result_cells) = temporary->device;
    }
    vector_each (block, &region->scratch)
        a2c_pool_give(device, *block, region->queue);
    region->temporaries.count = region->scratch.count = 0;
    unlock_device(device);
}

void a2c_drop_snapshots(Region *region)
{
    /* A held batch may name them. */
    a2c_release_held(region->thread);
    lock_device(region->device);
    vector_each (block, &region->snapshots)
        a2c_pool_give(region->device, *block, region->queue);
    region->snapshots.count = 0;
    unlock_device(region->device);
}
