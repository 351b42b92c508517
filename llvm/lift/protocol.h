/* protocol.h: what litmus and the lifter send each other. `litmus-lift tests|launch` reads one serialised GVariant of
 * the module and the request, and writes one with an array of replies. If it cannot read the module, it says why on
 * standard error and exits with LIFT_EXIT_UNREADABLE. */
#pragma once

/* Not 1, with which LLVM ends a program for a fault of its own. */
enum { LIFT_EXIT_UNREADABLE = 3 };

/* The name, the type, whether it is local, whether it is an array, and the length. */
#define LIFT_LOCATION "(ssbbu)"

/* The kernel, or "" for a host thread; the locations that it takes; the name and type of each observed register; its
 * work-group, the number of those, its place in the group and the group's size; and whether it shares a sub-group. */
#define LIFT_THREAD "(saua(ss)(uuuu)b)"
#define LIFT_TEST "(a" LIFT_LOCATION "a" LIFT_THREAD ")"
#define LIFT_TESTS_REQUEST "(aya" LIFT_TEST ")"

/* The kernel or "", the dimensions, the groups and their size in each, a sub-group's size or 0, and the arguments. */
#define LIFT_LAUNCH_REQUEST "(aysu(uuu)(uuu)uas)"

/* `litmus-lift maker` takes the module alone, and replies with its first llvm.ident or "", and its target triple. */
#define LIFT_MAKER_REQUEST "(ay)"
#define LIFT_MAKER "(ss)"

typedef enum { LIFT_READ, LIFT_UNREAD, LIFT_TOO_BIG, LIFT_BAD_REQUEST } LiftStatus;

/* The instruction, its file or "", its line and column, and the file and line in the kernel itself. */
#define LIFT_ORIGIN "(ssuusu)"

/* The text, the index of its origin or -1, and whether it has an atomic access that orders both address spaces. */
#define LIFT_LINE "(sib)"

/* The parameters and the code. */
#define LIFT_BODY "(sa" LIFT_LINE ")"

/* The LiftStatus with its reason and origin; all origins; each thread; and the scope that runs as one thread. Then,
 * of a launch: the kernel's name, the declarations of its locations, the kernel's name for each cell, whether the
 * values of each are left out, and the origins of its assertions. */
#define LIFT_REPLY "(usia" LIFT_ORIGIN "a" LIFT_BODY "usasasayai)"

#define LIFT_FAILED_REGISTER "failed"
