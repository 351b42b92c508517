// Launch: --groups 2 --local 4 --arg data={1,1,1,1,1,1,1,1}
#define MOST 64

kernel void scan(global int *data)
{
    local int sums[MOST];
    int id = get_local_id(0);
    sums[id] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int gap = 1; gap < get_local_size(0); gap *= 2) {
        int before = id >= gap ? sums[id - gap] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[id] += before;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    assert(sums[id] == id + 1);
    data[get_global_id(0)] = sums[id];
}
