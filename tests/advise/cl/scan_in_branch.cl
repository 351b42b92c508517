// Launch: --groups 1 --local 4 --arg out[64]
kernel void scan(global int *out)
{
    local int sums[64];
    int id = get_local_id(0);
    sums[id] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int gap = 1; gap < get_local_size(0); gap *= 2) {
        if (id >= gap) {
            const int before = sums[id - gap];
            barrier(CLK_LOCAL_MEM_FENCE);
            sums[id] += before;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    assert(sums[id] == id + 1);
}
