// Launch: --groups 2 --local 1 --arg lock[1] --arg total[1]
#define FENCE() mem_fence(CLK_GLOBAL_MEM_FENCE)

kernel void count(volatile global int *lock, global int *total)
{
    while (atomic_xchg(lock, 1)) {}
    FENCE();
    *total += 1;
    FENCE();
    atomic_xchg(lock, 0);
}
