#include "syntax/parse/remedy.h"

#include <glib.h>

/* The first row whose regular expression matches the whole token applies. */
static const struct {
    const char *tokens, *remedy;
} remedies[] = {
    {"#", "a test has no preprocessor: remove each #pragma and #include, and write out each macro"},
    {"\\\\", "remove the backslash, since code may go on in the next line"},
    {"'", "write the character as a number"},
    {"\\.|->|struct|union|(u?(char|short|int|long)|half|float|double)(2|3|4|8|16)",
     "give each member or component a location or register of its own"},
    {"(__)?kernel|inline",
     "write the body once for each work-item, as in 'P0@wg 0, dev 0 (global atomic_int *x) { ... }'"},
    {"get_(global|local|group|sub_group|sub_group_local)(_linear)?_id",
     "a thread is one work-item, so write its number, and put each role in a thread of its own"},
    {"get_\\w+|sizeof", "write the number"},
    {"return|goto", "use 'if' to leave out code, or 'break' to leave a loop"},
    {"switch|case", "write it with 'if' and 'else'"},
    {"typedef", "write the type itself, such as uint"},
    {"enum", "write the numbers"},
    {"(cl_)?u?int32_t|cl_u?int", "write int or uint"},
    {"(cl_)?u?int64_t|cl_u?long", "write long or ulong"},
    {"static|extern", "declare a shared variable as a pointer parameter of each thread"},
    {"(__)?constant", "write 'global' for a pointer, or 'const' for a register"},
    {"memory_(order|scope)|cl_mem_fence_flags", "write the constant in each call"},
    {"ATOMIC_VAR_INIT", "write the value alone"},
    {"__attribute__|printf|prefetch", "remove it"},
    {"(__)?asm(__)?", "write atomic_work_item_fence(flags, order, scope)"},
    {"min|max|abs|clamp|select", "write it with '?:', as in 'a < b ? a : b'"},
    {"(as|convert)_\\w+", "write a cast, such as '(int)r'"},
    {"(work|sub)_group_\\w+", "write it with a barrier and local memory"},
    {"CLK_IMAGE_MEM_FENCE|(__)?(read|write)_(only|write)|image[123]d\\w*|sampler_t|(read|write)_image\\w+",
     "a test has no images, so remove it or use global memory"},
    {"atomic_compare_exchange(_explicit)?", "write atomic_compare_exchange_strong or atomic_compare_exchange_weak"},
    {"__syncthreads", "write barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"},
    {"__threadfence\\w*", "write atomic_work_item_fence(flags, order, scope)"},
    {"(__)?(atom|sync_)\\w+", "write a built-in such as atomic_load, atomic_store, atomic_fetch_add or atomic_inc"},
};

const char *lit_remedy(const char *token)
{
    for (size_t r = 0; r < G_N_ELEMENTS(remedies); r++) {
        g_autofree char *whole = g_strdup_printf("^(%s)$", remedies[r].tokens);
        if (g_regex_match_simple(whole, token, 0, 0))
            return remedies[r].remedy;
    }
    return NULL;
}
