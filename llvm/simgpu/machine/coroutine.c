#include "machine/coroutine.h"

#include <string.h>

/* A switch pushes the registers that a callee must keep, changes the stack, and pops them. */
#if defined(__x86_64__)
enum { FRAME_WORDS = 8, RETURN_ADDRESS = 6 };
#define SWITCH                                                                                                         \
    ".irp r, rbp, rbx, r12, r13, r14, r15\n push %\\r\n .endr\n"                                                       \
    "mov %rsp, (%rdi)\n mov %rsi, %rsp\n"                                                                              \
    ".irp r, r15, r14, r13, r12, rbx, rbp\n pop %\\r\n .endr\n"                                                        \
    "ret\n"
#elif defined(__aarch64__)
enum { FRAME_WORDS = 20, RETURN_ADDRESS = 11 };
#define PAIRS(op)                                                                                                      \
    op " x19, x20, [sp]\n" op " x21, x22, [sp, 16]\n" op " x23, x24, [sp, 32]\n" op " x25, x26, [sp, 48]\n" op         \
       " x27, x28, [sp, 64]\n" op " x29, x30, [sp, 80]\n" op " d8, d9, [sp, 96]\n" op " d10, d11, [sp, 112]\n" op      \
       " d12, d13, [sp, 128]\n" op " d14, d15, [sp, 144]\n"
#define SWITCH                                                                                                         \
    "sub sp, sp, 160\n" PAIRS("stp") "mov x2, sp\n str x2, [x0]\n mov sp, x1\n" PAIRS("ldp") "add sp, sp, 160\n ret\n"
#endif

__asm__(".pushsection .text\n .p2align 4\n .globl sim_context_switch\n .hidden sim_context_switch\n"
        ".type sim_context_switch, %function\n sim_context_switch:\n" SWITCH ".popsection\n");

SimContext sim_context_new(void *stack, size_t size, void (*start)(void))
{
    void (**frame)(void) = (void (**)(void))((char *)stack + size) - FRAME_WORDS;
    memset(frame, 0, FRAME_WORDS * sizeof *frame);
    frame[RETURN_ADDRESS] = start;
    return frame;
}
