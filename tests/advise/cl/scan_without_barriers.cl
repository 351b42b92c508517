// Launch: --groups 1 --local 4 --arg out[64]
kernel void scan(global int *out)
{
    local int sums[64];
    int id = get_local_id(0);
    sums[id] = 1;
    for (int gap = 1; gap < get_local_size(0); gap *= 2) {
        int before = 0;
        if (id >= gap)
            before = sums[id - gap];
        sums[id] += before;
    }
    out[id] = sums[id];
    assert(out[id] == id + 1);
}
