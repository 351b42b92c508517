// Launch: --groups 2 --local 2 --arg arrived[1] --arg data[4] --arg out[4]
static void wait_for_all_groups(global atomic_uint *arrived)
{
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        atomic_fetch_add_explicit(arrived, 1, memory_order_release, memory_scope_device);
        while (atomic_load_explicit(arrived, memory_order_relaxed, memory_scope_device) < get_num_groups(0))
            ;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
}

kernel void rotate_all(global atomic_uint *arrived, global int *data, global int *out)
{
    size_t id = get_global_id(0);
    size_t other = (id + get_local_size(0)) % get_global_size(0);
    data[id] = id + 1;
    wait_for_all_groups(arrived);
    out[id] = data[other];
    assert(out[id] == other + 1);
}
