// Launch: --groups 2 --local 1 --arg lock[1] --arg total[1]
void take(volatile __global int *lock)
{
    while (atomic_cmpxchg(lock, 0, 1) != 0);
}

void give(volatile __global int *lock)
{
    atomic_xchg(lock, 0);
}

__kernel void count(volatile __global int *lock, __global int *total)
{
    take(lock);
    *total += 1;
    give(lock);
}
