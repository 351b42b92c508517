// Launch: --groups 2 --local 1 --arg flag[1] --arg data[1]
kernel void pass(volatile global uint *flag, global float *data)
{
    if (get_group_id(0) == 0) {
        *data = 1.5f;
        flag[0] = 1;
    } else {
        while (*flag == 0)
            ;
        assert(*data == 1.5f);
    }
}
