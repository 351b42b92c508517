/* random.h: tests made by chance, as text. Most are race-free and forbid something, but only the checker can say. */
#pragma once

#include "syntax/test.h"

typedef enum {
    LIT_RANDOM_SYNCHRONISATION, /* threads that contend: cycles of accesses, counters, locks and flags */
    LIT_RANDOM_VALUES,          /* one thread that computes with every type, operator and built-in */
    LIT_RANDOM_BARRIERS,        /* a work-group that computes, with barriers in its loops and branches */
    LIT_RANDOM_DIRECT,          /* the same, as a kernel of its own */
    LIT_RANDOM_COMMANDS,        /* kernels and host threads that compute one after another */
} LitRandomKind;

typedef struct {
    LitRandomKind kind;
    LitFeatures features; /* that the test may need */
    gboolean is_for_cpu;  /* favour what store buffers can show */
    /* Chooses the placement and the barriers. Tests that agree in it can mostly share a program. */
    guint32 outline_seed;
    guint32 seed; /* chooses the rest */
} LitRandomWish;

char *lit_random_test(const char *name, LitRandomWish wish);
