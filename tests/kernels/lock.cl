// Launch: --groups 3 --local 2 --arg lock[1] --arg total[1]
static void acquire(global atomic_int *lock)
{
    while (atomic_exchange_explicit(lock, 1, memory_order_acquire, memory_scope_device))
        ;
}

static void release(global atomic_int *lock)
{
    atomic_store_explicit(lock, 0, memory_order_release, memory_scope_device);
}

kernel void count(global atomic_int *lock, global int *total)
{
    if (get_local_id(0) != 0)
        return;
    acquire(lock);
    *total += 1;
    release(lock);
}
