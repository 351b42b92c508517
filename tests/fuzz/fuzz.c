#include "fuzz.h"

#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

void fuzz_assert_printable(const char *text)
{
    g_assert_true(g_utf8_validate(text, -1, NULL));
    for (const char *c = text; *c; c = g_utf8_next_char(c))
        if (*c != '\n' && *c != '\t' && g_unichar_iscntrl(g_utf8_get_char(c)))
            g_error("a control character stands at byte %td of: %s", c - text, text);
}

void fuzz_assert_xml(const char *text)
{
    static const GMarkupParser ignore_all = {0};
    fuzz_assert_printable(text);
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&ignore_all, 0, NULL, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_markup_parse_context_parse(context, text, -1, &error) || !g_markup_parse_context_end_parse(context, &error))
        g_error("%s: %s", error->message, text);
}

LitTest *fuzz_parse(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    LitTest *test = lit_parse_source(lit_source_new("fuzz.litmus", (const char *)data, size, &error), &error);
    g_assert_true(!test != !error);
    if (error)
        fuzz_assert_printable(error->message);
    return test;
}

static gboolean is_in_line(uint8_t byte)
{
    return byte != '\n';
}

static gboolean is_in_word(uint8_t byte)
{
    return g_ascii_isalnum(byte) || byte == '_';
}

static LitSpan random_span(GRand *random, const uint8_t *data, size_t size, gboolean (*is_inside)(uint8_t))
{
    LitPos at = g_rand_int_range(random, 0, (int)size + 1);
    LitSpan span = {.from = at, .to = at};
    while (span.from > 0 && is_inside(data[span.from - 1]))
        span.from--;
    while (span.to < (LitPos)size && is_inside(data[span.to]))
        span.to++;
    return span;
}

/* Changes to single bytes seldom leave a file that is accepted. This takes a word or a line from the donor. */
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *donor, size_t donor_size,
                                 uint8_t *out, size_t max_size, unsigned seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    gboolean takes_line = g_rand_boolean(random);
    LitSpan hole = random_span(random, data, size, takes_line ? is_in_line : is_in_word);
    LitSpan graft = random_span(random, donor, donor_size, takes_line ? is_in_line : is_in_word);
    gboolean adds_line = takes_line && g_rand_boolean(random);

    g_autoptr(GByteArray) result = g_byte_array_new();
    g_byte_array_append(result, data, (guint)hole.from);
    g_byte_array_append(result, donor + graft.from, (guint)(graft.to - graft.from));
    g_byte_array_append(result, (const uint8_t *)"\n", adds_line ? 1 : 0);
    LitPos rest = adds_line ? hole.from : hole.to;
    g_byte_array_append(result, data + rest, (guint)size - (guint)rest);
    if (result->len == 0 || result->len > max_size)
        return 0;
    memcpy(out, result->data, result->len);
    return result->len;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    size_t grafted = seed % 3 ? 0 : LLVMFuzzerCustomCrossOver(data, size, data, size, data, max_size, seed);
    return grafted ? grafted : LLVMFuzzerMutate(data, size, max_size);
}
