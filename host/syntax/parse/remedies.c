#include "syntax/parse/remedies.h"

#include <glib.h>

/* The first row whose regular expression matches the whole token applies. */
typedef struct {
    const char *tokens, *remedy;
} Remedy;

static const Remedy of_tokens[] = {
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
    {"goto", "use 'if' to leave out code, 'break' to leave a loop, or 'return' to end the thread"},
    {"switch|case", "write it with 'if' and 'else'"},
    {"typedef", "write the type itself, such as uint"},
    {"enum", "write the numbers"},
    {"(cl_)?u?int8_t|cl_u?char", "write char or uchar"},
    {"(cl_)?u?int16_t|cl_u?short", "write short or ushort"},
    {"(cl_)?u?int32_t|cl_u?int", "write int or uint"},
    {"(cl_)?u?int64_t|cl_u?long", "write long or ulong"},
    {"atomic_(bool|[us]?char|u?short)",
     "OpenCL has no atomics of fewer than 32 bits, so write atomic_int or atomic_uint"},
    {"static|extern", "declare a shared variable as a pointer parameter of each thread"},
    {"(__)?constant", "write 'global' for a pointer, or 'const' for a register"},
    {"memory_(order|scope)|cl_mem_fence_flags", "write the constant in each call"},
    {"ATOMIC_VAR_INIT", "write the value alone"},
    {"__attribute__|printf|prefetch", "remove it"},
    {"(__)?asm(__)?", "write atomic_work_item_fence(flags, order, scope)"},
    {"(work|sub)_group_\\w+", "write it with a barrier and local memory"},
    {"CLK_IMAGE_MEM_FENCE|(__)?(read|write)_(only|write)|image[123]d\\w*|sampler_t|(read|write)_image\\w+",
     "a test has no images, so remove it or use global memory"},
    {"atomic_compare_exchange(_explicit)?", "write atomic_compare_exchange_strong or atomic_compare_exchange_weak"},
    {"__syncthreads", "write barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"},
    {"__threadfence\\w*", "write atomic_work_item_fence(flags, order, scope)"},
    {"(__)?(atom|sync_)\\w+", "write a built-in such as atomic_load, atomic_store, atomic_fetch_add or atomic_inc"},
    {0},
};

/* Many of these names are also common for registers, so they count only in a call. */
static const Remedy of_calls[] = {
    {"\\w*(assert|ASSERT)\\w*|BUG_ON|abort|exit|__builtin_trap",
     "keep the value in a register, and state what must hold in the condition, as in 'forall (0:r=1)'"},
    {"\\w*(assume|ASSUME)\\w*", "keep the value in a register, and make it part of the condition"},
    {"(__builtin_)?expect|likely|unlikely|kill_dependency", "write its first argument alone"},
    {"as_\\w+", "it works here on scalars only, as in as_uint and as_float"},
    {"convert_\\w+", "write a cast, such as '(int)r', with 'min' and 'max' if it is to saturate"},
    {"fm(in|ax)", "write 'min' or 'max'"},
    {"f?abs|abs_diff|clamp|select|sign|step|fdim|(min|max)mag|copysign", "write it with '?:', 'min' or 'max'"},
    {"mad|fma|mad24|mul24|mix|r?hadd|(add|sub|mad)_sat|(mul|mad)_hi|upsample|rotate|bitselect|bitfield_\\w+",
     "write it with operators"},
    {"is(equal|notequal|greater|greaterequal|less|lessequal|lessgreater|finite|inf|nan|normal|ordered|unordered)|"
     "signbit|any|all",
     "write it with comparisons"},
    {"v(load|store)a?(_half)?(2|3|4|8|16)?(_rt[enpz])?|shuffle2?|vec_step|dot(_\\w+)?|cross|"
     "(fast_)?(distance|length|normalize)",
     "a test has no vectors, so access and compute each element on its own"},
    {"async_work_group_\\w+|wait_group_events", "copy with plain accesses, and write a barrier for the wait"},
    {"to_(global|local|private)", "write a cast of the pointer, such as '(global int *)x'"},
    {"\\w+_pipe|is_valid_(reserve_id|event)|enqueue_\\w+|ndrange_[123]D|(retain|release|create_user)_event|"
     "set_user_event_status|capture_event_profiling_info",
     "a test has no pipes and enqueues nothing; a 'commands' line runs one kernel after another"},
    {"a?(sin|cos|tan)(h|pi)?|atan2(pi)?|sincos|r?sqrt|cbrt|exp(2|10|m1)?|log(2|10|1p|b)?|ilogb|pow[nr]?|rootn|hypot|"
     "erfc?|[lt]gamma(_r)?|ceil|floor|round|rint|trunc|fract|frexp|ldexp|modf|fmod|remainder|remquo|nan|nextafter|"
     "degrees|radians|smoothstep|clz|ctz|popcount|bit_reverse|(half|native)_\\w+",
     "write a number for its result, or a simple expression of its argument"},
    {"(intel|amd|arm|qcom|cl|clock|__builtin|__spirv)_\\w+",
     "a test calls only standard atomic functions, fences and barriers"},
    {0},
};

static const char *find_remedy(const Remedy *remedies, const char *token)
{
    for (const Remedy *row = remedies; row->tokens; row++) {
        g_autofree char *whole = g_strdup_printf("^(%s)$", row->tokens);
        if (g_regex_match_simple(whole, token, 0, 0))
            return row->remedy;
    }
    return NULL;
}

const char *lit_remedy_for_token(const char *token)
{
    return find_remedy(of_tokens, token);
}

const char *lit_remedy_for_call(const char *name)
{
    const char *remedy = find_remedy(of_calls, name);
    remedy = remedy ? remedy : find_remedy(of_tokens, name);
    return remedy ? remedy : "if the function is your own, write its body in place of the call";
}
