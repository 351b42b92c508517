#include "record/error.h"

#define ABORT "the driver crashed while building the kernel: Aborted (signal 6)"
#define NO_BUILD "the kernel does not build: clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE (-11)"

/* Those with one cause have one letter. */
static const struct {
    char cause;
    const char *reason, *log;
} errors[] = {
    {'a', ABORT, NULL},
    {'a', "the driver crashed while building the kernel: Abgebrochen (signal 6)", "2 warnings generated."},
    {'b', "the driver crashed while running the kernel: Aborted (signal 6)", NULL},
    {'c', "the driver crashed while building the kernel: Segmentation fault (signal 11)", NULL},
    {'d', ABORT, "litmus: ./lib/a.cpp:493: void f(): Assertion `is_integer' failed."},
    {'d', ABORT, "noise\na.out: /src/lib/a.cpp:501: void f(): Assertion `is_integer' failed.\nmore"},
    {'e', ABORT, "litmus: ./lib/a.cpp:493: void f(): Assertion `is_constant' failed."},
    {'f', ABORT, "Unknown intrinsic: vec1 32 ssa_12 = intrinsic shared_atomic_fadd (ssa_3, ssa_4) (base=0)"},
    {'f', ABORT, "Unknown intrinsic: vec1 32 ssa_7 = intrinsic shared_atomic_fadd (ssa_1, ssa_66) (base=16)"},
    {'g', ABORT, "Unknown intrinsic: vec1 32 ssa_7 = intrinsic scoped_barrier (ssa_1, ssa_66) (base=16)"},
    {'h', ABORT, "LLVM ERROR: Cannot select: 0x55d0c8: i64 = AtomicLoad t12, %call.i"},
    {'h', ABORT, "LLVM ERROR: Cannot select: 0x7f01aa: i64 = AtomicLoad t3, %7"},
    {'i', ABORT, "LLVM ERROR: Cannot select: 0x7f01aa: i16 = AtomicLoad t3, %7"},
    {'j', ABORT, "1.\tRunning pass 'Manager' on module 'main'.\n2.\tRunning pass 'vec' on function '@body_3'"},
    {'j', ABORT, "1.\tRunning pass 'vec' on function '@litmus'"},
    {'k', ABORT, "1.\tRunning pass 'Manager' on module 'main'.\n2.\tRunning pass 'licm' on function '@body_3'"},
    {'l', NO_BUILD, "warning: unused\nerror: /tmp/pocl/tempfile_Ab3.cl:12:7: undeclared 'a'\nerror: other"},
    {'l', NO_BUILD, "error: /home/x/tempfile_zzQ.cl:300:41 <Spelling=/tmp/b.cl:1:2>: undeclared 'a'"},
    {'m', NO_BUILD, "error: /tmp/pocl/tempfile_Ab3.cl:12:7: undeclared 'b'"},
    {'n', NO_BUILD, "Error(s) while linking: \nCannot find symbol _Z3addPU3AS1i in kernel library"},
    {'o', NO_BUILD, "Error(s) while linking: \nCannot find symbol _Z3addPU3AS3i in kernel library"},
    {'p', NO_BUILD, "too many registers"},
    {'q', NO_BUILD, "too much local memory"},
    {'r', "the driver hung while running the kernel: no answer within the timeout of 60 s", "error: noise"},
    {'r', "the driver hung while running the kernel: no answer within the timeout of 0.5 s", NULL},
    {'s', "the driver hung while building the kernel: no answer within the timeout of 60 s", NULL},
    {'t', "clFinish failed with CL_OUT_OF_RESOURCES (-5)", NULL},
    {'u', "clFinish failed with CL_OUT_OF_HOST_MEMORY (-6)", NULL},
    {'v', "clSVMAlloc failed with NULL for 4096 bytes", NULL},
    {'v', "clSVMAlloc failed with NULL for 64 bytes", NULL},
    {'w', "the driver crashed while running the kernel: it exited with status 1", NULL},
    {'x', ABORT, "Could not find a dominating alternative variable.\n### dumped CFG to broken.dot"},
    {'x', ABORT, "noise\nCould not find a dominating alternative variable.\n### dumped CFG to broken.dot.3"},
    {'d', ABORT, "Could not open the cache\nlitmus: ./lib/a.cpp:493: void f(): Assertion `is_integer' failed."},
};

static char *signature_of(size_t e)
{
    LitResult result = {.error = (char *)errors[e].reason, .log = (char *)errors[e].log};
    g_assert_cmpint(lit_error_break(&result).kind, !=, LIT_BREAK_NONE);
    return lit_error_signature(&result);
}

static void test_signatures_are_equal_for_one_cause_only(void)
{
    for (size_t a = 0; a < G_N_ELEMENTS(errors); a++) {
        for (size_t b = 0; b < a; b++) {
            g_autofree char *one = signature_of(a);
            g_autofree char *other = signature_of(b);
            if (errors[a].cause == errors[b].cause)
                g_assert_cmpstr(one, ==, other);
            else
                g_assert_cmpstr(one, !=, other);
        }
    }
}

static void test_what_is_not_the_drivers(void)
{
    g_assert_null(lit_error_signature(&(LitResult){0}));
    LitResult limit = {.error = "litmus can check a test of more than 16 threads, but not run it"};
    g_assert_cmpint(lit_error_break(&limit).kind, ==, LIT_BREAK_NONE);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/error/signatures", test_signatures_are_equal_for_one_cause_only);
    g_test_add_func("/error/not-the-drivers", test_what_is_not_the_drivers);
    return g_test_run();
}
