// Launch: --groups 1 --local 4 --arg bins[2]
kernel void histogram(global uint *bins)
{
    local uint counts[2];
    int id = get_local_id(0);
    if (id < 2) counts[id] = 0;
    atomic_inc(&counts[id % 2]);
    if (id < 2) bins[id] = counts[id];
}
