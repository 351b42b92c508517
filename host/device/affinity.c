/* A CPU driver's work-groups overlap only if its threads sit on different cores. pocl can pin them itself, but
 * counts from CPU 0 whatever taskset or a batch system allows, so it is done here. */
#include "device/opencl.h"

#include <sched.h>
#include <unistd.h>

static cpu_set_t allowed_cpus(void)
{
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    (void)sched_getaffinity(getpid(), sizeof allowed, &allowed);
    return allowed;
}

int lit_affinity_cpus(void)
{
    cpu_set_t allowed = allowed_cpus();
    return CPU_COUNT(&allowed) ? CPU_COUNT(&allowed) : (int)g_get_num_processors();
}

void lit_affinity_prepare(void)
{
    g_autofree char *cpus = g_strdup_printf("%d", lit_affinity_cpus());
    g_unsetenv("POCL_AFFINITY");
    g_setenv("POCL_MAX_PTHREAD_COUNT", cpus, FALSE);
    /* This part of hwloc would visit every core of the machine to identify it. */
    g_setenv("HWLOC_COMPONENTS", "-x86", FALSE);
}

void lit_affinity_pin_driver(void)
{
    cpu_set_t allowed = allowed_cpus();
    g_autoptr(GDir) threads = g_dir_open("/proc/self/task", 0, NULL);
    size_t cpu = CPU_SETSIZE - 1;
    for (const char *name; threads && CPU_COUNT(&allowed) && (name = g_dir_read_name(threads));) {
        pid_t thread = (pid_t)g_ascii_strtoll(name, NULL, 10);
        if (thread == getpid())
            continue;
        do
            cpu = (cpu + 1) % CPU_SETSIZE;
        while (!CPU_ISSET(cpu, &allowed));
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(cpu, &one);
        /* A thread that has just ended needs no core. */
        (void)sched_setaffinity(thread, sizeof one, &one);
    }
}
