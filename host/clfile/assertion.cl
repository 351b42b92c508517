void __litmus_assert(int holds);

/* A kernel's own assert may take a message too. */
#define assert(condition, ...) __litmus_assert(!!(condition))
#pragma clang final(assert)
