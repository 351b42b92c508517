// Launch: --groups 2 --local 2 --arg partial[8] --arg done[1] --arg out[1]
kernel void sum(global int *partial, global uint *done, global int *out)
{
    local int is_last;
    int id = get_local_id(0);
    if (id == 0) {
        partial[get_group_id(0)] = 1;
        is_last = atomic_inc(done) == get_num_groups(0) - 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_last && id == 1) {
        int total = 0;
        for (int g = 0; g < get_num_groups(0); g++)
            total += partial[g];
        *out = total;
        assert(total == get_num_groups(0));
    }
}
