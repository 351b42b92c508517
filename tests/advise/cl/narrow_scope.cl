// Launch: --groups 2 --local 2 --arg total[1]
kernel void count(global atomic_int *total)
{
    atomic_fetch_add_explicit(total, 1, memory_order_relaxed,
                              memory_scope_work_group);
}
