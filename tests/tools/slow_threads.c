/* For LD_PRELOAD: a new thread is late in reaching its core, as when another keeps the one that it was born on. */
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { DELAY_MICROSECONDS = 50000 };

int sched_setaffinity(pid_t pid, size_t cpusetsize, const cpu_set_t *cpuset)
{
    if (pid == 0 && gettid() != getpid())
        usleep(DELAY_MICROSECONDS);
    return (int)syscall(SYS_sched_setaffinity, pid, cpusetsize, cpuset);
}
