// Launch: --groups 2 --local 4 --arg in={0,1,1,3,2,1,0,1} --arg bins[4] --arg n=8
#define BINS 4

kernel void histogram(global const uchar *in, global uint *bins, uint n)
{
    local uint counts[BINS];
    for (uint b = get_local_id(0); b < BINS; b += get_local_size(0))
        counts[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&counts[in[i] % BINS]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint b = get_local_id(0); b < BINS; b += get_local_size(0))
        atomic_add(&bins[b], counts[b]);
}
