/* A CPU driver's work-groups overlap only if its threads sit on different cores. pocl can pin them itself, but
 * counts from CPU 0 whatever taskset or a batch system allows, so it is done here. */
#include "device/affinity.h"

#include <glib.h>

#include <sched.h>
#include <unistd.h>

/* Those that the process was given, before any pinning. */
static size_t cpus[CPU_SETSIZE];
static int n_cpus;

int lit_affinity_cpus(void)
{
    return n_cpus ? n_cpus : (int)g_get_num_processors();
}

int lit_affinity_own_cpus(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : (int)g_get_num_processors();
}

void lit_affinity_prepare(void)
{
    cpu_set_t allowed;
    if (n_cpus == 0 && sched_getaffinity(getpid(), sizeof allowed, &allowed) == 0)
        for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
            if (CPU_ISSET(cpu, &allowed))
                cpus[n_cpus++] = cpu;
    g_autofree char *count = g_strdup_printf("%d", lit_affinity_cpus());
    g_unsetenv("POCL_AFFINITY");
    g_setenv("POCL_MAX_PTHREAD_COUNT", count, FALSE);
    /* This part of hwloc would visit every core of the machine to identify it. */
    g_setenv("HWLOC_COMPONENTS", "-x86", FALSE);
}

static void pin(pid_t thread, int first, int count)
{
    cpu_set_t set;
    CPU_ZERO(&set);
    for (int c = first; c < first + count; c++)
        CPU_SET(cpus[c], &set);
    /* A thread that has just ended needs no core. */
    (void)sched_setaffinity(thread, sizeof set, &set);
}

static void place_threads(int cores, gboolean spreads)
{
    int pinned = 0;
    g_autoptr(GDir) threads = g_dir_open("/proc/self/task", 0, NULL);
    for (const char *name; threads && n_cpus && (name = g_dir_read_name(threads));) {
        pid_t thread = (pid_t)g_ascii_strtoll(name, NULL, 10);
        /* Some drivers run work-groups on the thread that waits for them. */
        if (thread == getpid() || !spreads)
            pin(thread, 0, cores);
        else
            pin(thread, pinned++ % cores, 1);
    }
}

void lit_affinity_pin_driver(int spare)
{
    place_threads(MAX(n_cpus - spare, 1), TRUE);
}

void lit_affinity_release_driver(void)
{
    place_threads(n_cpus, FALSE);
}

void lit_affinity_take_spare(int index)
{
    if (index < n_cpus)
        pin(0, n_cpus - 1 - index, 1);
}
