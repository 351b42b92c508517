// Launch: --groups 2 --local 2 --arg in={1,2,3,4} --arg partial[2] --arg done[1] --arg out[1]
kernel void sum(global const int *in, global int *partial, global atomic_uint *done, global int *out)
{
    local int items[64];
    local bool is_last;
    uint id = get_local_id(0);
    items[id] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0) {
        int total = 0;
        for (uint i = 0; i < get_local_size(0); i++)
            total += items[i];
        partial[get_group_id(0)] = total;
        uint ticket = atomic_fetch_add_explicit(done, 1, memory_order_relaxed, memory_scope_device);
        is_last = ticket == get_num_groups(0) - 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (!is_last)
        return;
    items[id] = 0;
    for (uint group = id; group < get_num_groups(0); group += get_local_size(0))
        items[id] += partial[group];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0) {
        int total = 0;
        for (uint i = 0; i < get_local_size(0); i++)
            total += items[i];
        *out = total;
    }
}
