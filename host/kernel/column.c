#include "kernel/column.h"

LitValue lit_decode(const LitLaunch *launch, guint code)
{
    return launch->dictionary.n_values ? launch->dictionary.values[code - 1] : code - 1;
}

LitValue lit_codes_value(const LitCodes *codes, size_t instance)
{
    guint8 code = codes->codes[instance];
    return code == LIT_ESCAPE ? codes->values[instance] : lit_decode(codes->launch, code);
}

/* As the kernel codes its own. */
static guint8 *code_values(const LitLaunch *launch, const LitValue *values)
{
    size_t count = launch->plan.count;
    guint8 *restrict codes = g_malloc0(count);
    for (size_t i = 0; i < count; i++)
        codes[i] = launch->dictionary.n_values ? lit_dictionary_code(&launch->plan, values[i])
                                               : (guint8)(MIN((guint64)values[i], LIT_ESCAPE - 1) + 1);
    return codes;
}

LIT_WIDE_VECTORS static void find_range(LitCodes *codes, size_t count)
{
    guint8 least = LIT_ESCAPE;
    guint8 greatest = LIT_UNWRITTEN;
    for (size_t i = 0; i < count; i++) {
        least = MIN(least, codes->codes[i]);
        greatest = MAX(greatest, codes->codes[i]);
    }
    codes->least = least;
    codes->greatest = greatest;
}

gboolean lit_codes_read(LitCodes *codes, const LitColumn *column, const LitLaunch *launch, const LitMemory *memory)
{
    size_t count = launch->plan.count;
    size_t start = (size_t)column->index * count;
    *codes = (LitCodes){launch, .values = column->is_on_host ? memory->host_results + start
                                          : memory->wide     ? memory->wide + 1 + start
                                                             : NULL};
    codes->own_codes = column->is_on_host ? code_values(launch, codes->values) : NULL;
    codes->codes =
        codes->own_codes ? codes->own_codes : (const guint8 *)(memory->harness + launch->plan.bytes_at) + start;

    const guint8 *bytes = codes->codes;
    find_range(codes, count);
    guint last = launch->dictionary.n_values ? (guint)launch->dictionary.n_values : LIT_ESCAPE;
    gboolean is_sound = codes->least != LIT_UNWRITTEN;
    for (size_t i = 0; i < count && codes->greatest > last; i++)
        is_sound &= bytes[i] <= last || bytes[i] == LIT_ESCAPE;
    return is_sound;
}

void lit_codes_clear(LitCodes *codes)
{
    g_free(codes->own_codes);
}
