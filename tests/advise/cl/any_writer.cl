// Launch: --groups 2 --local 2 --arg found[1]
kernel void find(global int *found)
{
    if (get_global_id(0) % 2)
        *found = get_global_id(0);
}
