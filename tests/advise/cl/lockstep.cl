// Launch: --groups 1 --local 8 --arg out[1]
kernel void sum(global int *out)
{
    volatile local int part[8];
    int id = get_local_id(0);
    part[id] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < 4) {
        part[id] += part[id + 4];
        part[id] += part[id + 2];
        part[id] += part[id + 1];
    }
    if (id == 0)
        assert(part[0] == 8);
}
