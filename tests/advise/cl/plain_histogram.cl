// Launch: --groups 2 --local 2 --arg in={0,0,1,0,1,1,1,0} --arg bins[2] --arg sum[1]
kernel void histogram(global const int *in, global uint *bins, global long *sum)
{
    int value = in[get_global_id(0)];
    bins[value]++;
    *sum = *sum + value;
}
