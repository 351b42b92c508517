// Right IR holds: atomicrmw
kernel void k(global atomic_int *mine, global atomic_int *other, global atomic_int *x, global int *seen)
{
    atomic_store_explicit(mine, 1, memory_order_relaxed);
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
    atomic_fetch_or_explicit(x, 0, memory_order_relaxed);
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_device);
    *seen = atomic_load_explicit(other, memory_order_relaxed);
}
