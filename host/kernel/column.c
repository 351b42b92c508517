#include "kernel/column.h"

LitValue lit_decode(const LitLaunch *launch, guint code)
{
    return launch->palette.n_values ? launch->palette.values[code - 1] : code - 1;
}

static LitValue raw_value(const char *at, LitType type)
{
    switch (type) {
    case LIT_HALF:
        return *(const guint16 *)at;
    case LIT_INT:
        return *(const gint32 *)at;
    case LIT_UINT:
        return *(const guint32 *)at;
    default:
        return *(const LitValue *)at;
    }
}

LitValue lit_codes_value(const LitCodes *codes, size_t instance)
{
    guint8 code = codes->codes[instance];
    return code == LIT_ESCAPE ? raw_value(codes->values + instance * codes->pitch, codes->type)
                              : lit_decode(codes->launch, code);
}

/* As the kernel codes a register. Each case is a loop of its own, for speed. */
static void code_values(LitCodes codes, guint8 *restrict bytes)
{
    const LitPlan *plan = &codes.launch->plan;
    size_t count = plan->count;
    if (codes.launch->palette.n_values) {
        for (size_t i = 0; i < count; i++)
            bytes[i] = lit_palette_code(plan, raw_value(codes.values + i * codes.pitch, codes.type));
    } else if (lit_types[codes.type].bytes == sizeof(guint32)) {
        const guint32 *words = (const guint32 *)codes.values;
        size_t pitch = codes.pitch / sizeof *words;
        for (size_t i = 0; i < count; i++)
            bytes[i] = (guint8)(MIN(words[i * pitch], LIT_ESCAPE - 1) + 1);
    } else {
        for (size_t i = 0; i < count; i++)
            bytes[i] =
                (guint8)(MIN((guint64)raw_value(codes.values + i * codes.pitch, codes.type), LIT_ESCAPE - 1) + 1);
    }
}

gboolean lit_codes_read(LitCodes *codes, const LitColumn *column, const LitLaunch *launch, const LitMemory *memory)
{
    const LitPlan *plan = &launch->plan;
    size_t count = plan->count;
    size_t index = (size_t)column->index;
    *codes = (LitCodes){launch, .pitch = sizeof(LitValue), .type = LIT_LONG};
    if (column->source == LIT_FROM_KERNEL) {
        codes->codes = (const guint8 *)(memory->board + plan->bytes_at) + index * count;
        codes->values = (const char *)(memory->wide + 1 + index * count);
    } else if (column->source == LIT_FROM_HOST) {
        codes->values = (const char *)(memory->host_results + index * count);
    } else {
        codes->values = (const char *)(memory->cells + LIT_LINE_WORDS + index * plan->gap);
        codes->pitch = plan->pitch * sizeof(guint32);
        codes->type = column->type != LIT_INT && lit_types[column->type].bytes == 4 ? LIT_UINT : column->type;
    }
    if (!codes->codes) {
        codes->codes = codes->own_codes = g_malloc0(count);
        code_values(*codes, codes->own_codes);
    }

    /* An unwritten byte wraps round to the top. */
    const guint8 *bytes = codes->codes;
    guint8 top = 0;
    for (size_t i = 0; i < count; i++)
        top = MAX(top, (guint8)(bytes[i] - 1));
    codes->greatest = (guint8)(top + 1);
    guint last = launch->palette.n_values ? (guint)launch->palette.n_values : LIT_ESCAPE;
    gboolean is_sound = codes->greatest != LIT_UNWRITTEN;
    for (size_t i = 0; i < count && codes->greatest > last; i++)
        is_sound &= bytes[i] <= last || bytes[i] == LIT_ESCAPE;
    return is_sound;
}

void lit_codes_clear(LitCodes *codes)
{
    g_free(codes->own_codes);
}
