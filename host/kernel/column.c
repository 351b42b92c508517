#include "kernel/column.h"

#include <string.h>

enum { SLOT_BITS = 10 };

LitValue lit_codes_value(const LitCodes *codes, size_t instance)
{
    if (codes->kept && codes->kept[instance] != LIT_ESCAPE)
        return codes->kept[instance] - 1;
    const void *at = codes->values + instance * codes->pitch;
    return codes->width == 8   ? *(const LitValue *)at
           : codes->width == 4 ? (LitValue) * (const guint32 *)at
                               : *(const guint16 *)at;
}

/* An unwritten byte and an escape both take 8 bits. */
static int bits_needed(const guint8 *bytes, size_t count)
{
    guint8 all = 0;
    for (size_t i = 0; i < count; i++)
        all |= (guint8)(bytes[i] - 1);
    return all ? (int)g_bit_storage(all) : 0;
}

/* Codes 32-bit cells as the kernel codes a register. */
static void code_small_values(const LitCodes *codes, guint8 *restrict bytes, size_t count)
{
    const guint32 *cells = (const void *)codes->values;
    size_t pitch = codes->pitch / sizeof *cells;
    for (size_t i = 0; i < count; i++)
        bytes[i] = (guint8)(MIN(cells[i * pitch], LIT_ESCAPE - 1) + 1);
}

/* Big values are few, so numbering them keeps the dense tally. */
static void number_values(LitCodes *codes, size_t count)
{
    const LitCodes source = *codes;
    guint8 *restrict bytes = codes->own_codes;
    guint8 slots[1 << SLOT_BITS] = {0};
    guint n_values = 0;
    for (size_t i = 0; i < count; i++) {
        LitValue value = lit_codes_value(&source, i);
        size_t slot = (guint64)value * 0x9e3779b97f4a7c15 >> (64 - SLOT_BITS);
        while (slots[slot] && codes->palette[slots[slot] - 1] != value)
            slot = (slot + 1) % G_N_ELEMENTS(slots);
        if (!slots[slot] && n_values == LIT_ESCAPE - 1) {
            codes->bits = 64;
            return;
        }
        if (!slots[slot]) {
            codes->palette[n_values++] = value;
            slots[slot] = (guint8)n_values;
        }
        bytes[i] = slots[slot];
    }
    codes->has_palette = TRUE;
    codes->bits = n_values > 1 ? (int)g_bit_storage(n_values - 1) : 0;
}

gboolean lit_codes_read(LitCodes *codes, const LitColumn *column, const LitLaunch *launch, const LitMemory *memory)
{
    const LitPlan *plan = &launch->plan;
    size_t count = plan->count;
    size_t index = (size_t)column->index;
    *codes = (LitCodes){.bits = 8, .pitch = sizeof(LitValue), .width = sizeof(LitValue)};
    if (column->source == LIT_FROM_KERNEL) {
        codes->codes = codes->kept = (const guint8 *)(memory->board + plan->bytes_at) + index * count;
        codes->values = (const char *)(memory->wide + 1 + index * count);
        codes->bits = bits_needed(codes->kept, count);
        if (codes->bits < 8)
            return TRUE;
        if (memchr(codes->kept, LIT_UNWRITTEN, count))
            return FALSE;
    } else if (column->source == LIT_FROM_HOST) {
        codes->values = (const char *)(memory->host_results + index * count);
    } else {
        codes->values = (const char *)(memory->cells + LIT_LINE_WORDS + index * plan->gap);
        codes->pitch = plan->pitch * sizeof(guint32);
        codes->width = (size_t)lit_types[column->type].bytes;
    }
    codes->codes = codes->own_codes = g_malloc(count);
    if (codes->width == sizeof(guint32) && lit_codes_value(codes, 0) < LIT_ESCAPE) {
        code_small_values(codes, codes->own_codes, count);
        codes->bits = bits_needed(codes->codes, count);
    }
    if (codes->bits == 8)
        number_values(codes, count);
    return TRUE;
}

void lit_codes_clear(LitCodes *codes)
{
    g_free(codes->own_codes);
}
