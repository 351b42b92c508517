// Launch: --groups 2 --local 4 --arg in={1,2,3,4,5,6,7,8} --arg out[2] --arg tmp[4]
kernel void reduce(global const int *in, global int *out, local int *tmp)
{
    uint id = get_local_id(0);
    tmp[id] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = get_local_size(0) / 2; step > 0; step /= 2) {
        if (id < step)
            tmp[id] += tmp[id + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (id == 0)
        out[get_group_id(0)] = tmp[0];
}
