// Launch: --groups 1 --local 8 --arg out[1]
#define STEP(s) if (id < (s)) part[id] += part[id + (s)]
kernel void sum(global int *out)
{
    local int part[16];
    int id = get_local_id(0);
    part[id] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    STEP(4);
    STEP(2);
    STEP(1);
    if (id == 0)
        *out = part[0];
}
