/* coroutine.h: a stack for each work-item. swapcontext would make a system call at every access. */
#pragma once

#include <stddef.h>

/* Where a coroutine that is not running goes on. */
typedef void *SimContext;

/* `start` must never return. */
SimContext sim_context_new(void *stack, size_t size, void (*start)(void));

void sim_context_switch(SimContext *from, SimContext to);
