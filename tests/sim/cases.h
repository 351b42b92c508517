/* cases.h: the main function of a program of cases. It runs the one that its argument names. */
#pragma once

#include "common.h"

typedef struct {
    const char *name;
    void (*run)(void);
} Case;

#define CASE(name)                                                                                                     \
    {                                                                                                                  \
#name, name                                                                                                    \
    }
#define NO_EVENTS 0, NULL, NULL

static inline int word_of(cl_mem buffer, size_t index)
{
    int word = 0;
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, index * sizeof word, sizeof word, &word, NO_EVENTS));
    return word;
}

static inline cl_int launch(cl_kernel kernel, size_t items, size_t group_size)
{
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, group_size ? &group_size : NULL, NO_EVENTS);
}

static int run_case(const Case *cases, size_t n_cases, const char *name)
{
    for (size_t c = 0; name && c < n_cases; c++)
        if (strcmp(cases[c].name, name) == 0) {
            open_device();
            cases[c].run();
            close_device();
            return 0;
        }
    return 2;
}

#define MAIN(...)                                                                                                      \
    int main(int argc, char **argv)                                                                                    \
    {                                                                                                                  \
        const Case cases[] = {__VA_ARGS__};                                                                            \
        return run_case(cases, COUNT(cases), argc == 2 ? argv[1] : NULL);                                              \
    }
