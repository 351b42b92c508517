/* affinity.h: which cores the threads of a CPU driver, and our host threads, run on. */
#pragma once

/* Call before the first OpenCL call: drivers read their environment only once. */
void lit_affinity_prepare(void);

int lit_affinity_cpus(void);

/* The same for the program, whose device may be on another machine. All else here is for a worker alone. */
int lit_affinity_own_cpus(void);

/* Gives each of the driver's threads a core of its own, among those that the process may use, but for the last
 * `spare` of them. */
void lit_affinity_pin_driver(int spare);

/* Lets them use all those cores again, as a compiler should. */
void lit_affinity_release_driver(void);

/* Pins the calling thread to one of those spare cores. */
void lit_affinity_take_spare(int index);
