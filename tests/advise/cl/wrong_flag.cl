// Launch: --groups 2 --local 4 --arg data[64] --arg out[64]
kernel void reverse(global int *data, global int *out)
{
    size_t base = get_group_id(0) * get_local_size(0);
    data[base + get_local_id(0)] = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_IMAGE_MEM_FENCE);
    out[get_global_id(0)] = data[base + get_local_size(0) - 1 - get_local_id(0)];
}
