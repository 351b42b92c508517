#include "syntax/author.h"

#include "syntax/listing.h"

#include <string.h>

static void place_free(gpointer data)
{
    LitPlace *place = data;
    g_free(place->path);
    g_free(place->name);
    g_free(place->code);
    g_free(place);
}

LitAuthor *lit_author_new(void)
{
    LitAuthor *author = g_new0(LitAuthor, 1);
    author->places = g_ptr_array_new_with_free_func(place_free);
    author->texts = g_array_new(FALSE, FALSE, sizeof(LitPlacedText));
    author->assertions = g_ptr_array_new();
    author->cells = g_ptr_array_new_with_free_func(g_free);
    return author;
}

void lit_author_free(LitAuthor *author)
{
    g_free(author->path);
    g_free(author->launch);
    g_strfreev(author->arguments);
    g_ptr_array_unref(author->places);
    g_array_unref(author->texts);
    g_ptr_array_unref(author->assertions);
    g_ptr_array_unref(author->cells);
    g_free(author);
}

const LitPlace *lit_place_at(const LitSource *source, LitPos pos)
{
    if (!source->author || !source->author->texts->len)
        return NULL;
    const LitPlacedText *texts = &g_array_index(source->author->texts, LitPlacedText, 0);
    guint low = 0;
    for (guint high = source->author->texts->len; high - low > 1;) {
        guint middle = (low + high) / 2;
        *(texts[middle].from <= pos ? &low : &high) = middle;
    }
    return texts[low].place;
}

G_GNUC_PRINTF(1, 2) static LitName name_of(const char *format, ...)
{
    LitName name;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(name.text, sizeof name.text, format, arguments);
    va_end(arguments);
    return name;
}

LitName lit_line_name(const LitSource *source, LitPos pos)
{
    const LitPlace *place = lit_place_at(source, pos);
    return place ? name_of("%s", place->name) : name_of("line %d", lit_shown_line(source, pos));
}

guint lit_volume(const guint size[3])
{
    return (guint)MIN((double)size[0] * size[1] * size[2], G_MAXUINT);
}

static void spread(guint number, const guint size[3], guint id[3])
{
    for (int d = 0; d < 3; number /= size[d++])
        id[d] = number % size[d];
}

void lit_work_item_ids(const LitAuthor *author, int thread, guint local[3], guint group[3])
{
    spread((guint)thread % lit_volume(author->local), author->local, local);
    spread((guint)thread / lit_volume(author->local), author->groups, group);
}

static LitName id_text(guint number, const guint size[3], guint dimensions)
{
    guint id[3];
    spread(number, size, id);
    return dimensions == 1   ? name_of("%u", id[0])
           : dimensions == 2 ? name_of("(%u,%u)", id[0], id[1])
                             : name_of("(%u,%u,%u)", id[0], id[1], id[2]);
}

/* Lists the bits, with "to" for each run. Without a size, they are the test's own threads. */
static void append_runs(GString *text, guint64 bits, const guint *size, guint dimensions)
{
    for (gsize start = text->len; bits;) {
        int first = lit_first_thread(bits);
        int last = first;
        while (last + 1 < LIT_MAX_THREADS && bits & LIT_THREAD(last + 1))
            last++;
        last = last - first < 2 ? first : last;
        bits &= ~(LIT_THREAD(last) | (LIT_THREAD(last) - 1));
        g_string_append(text, text->len == start ? "" : bits ? ", " : " and ");
        g_string_append(text, (size ? id_text((guint)first, size, dimensions) : name_of("P%d", first)).text);
        if (last > first)
            g_string_append_printf(text, " to %s",
                                   (size ? id_text((guint)last, size, dimensions) : name_of("P%d", last)).text);
    }
}

LitName lit_work_item_name(const LitAuthor *author, int thread)
{
    return name_of("work-item %s",
                   id_text((guint)thread % lit_volume(author->local), author->local, author->dimensions).text);
}

LitName lit_work_group_name(const LitAuthor *author, int thread)
{
    return name_of("work-group %s",
                   id_text((guint)thread / lit_volume(author->local), author->groups, author->dimensions).text);
}

char *lit_thread_place(const LitTest *test, int t, const char *separator)
{
    const LitThread *thread = test->threads[t];
    GString *place = g_string_new(NULL);
    if (thread->on_host) {
        g_string_append(place, "on the host");
    } else {
        if (test->source->author)
            g_string_append(place, lit_work_group_name(test->source->author, t).text);
        else
            g_string_append_printf(place, "work-group %d", thread->work_group);
        if (lit_test_shares_sub_group(test))
            g_string_append_printf(place, ", sub-group %d", thread->sub_group);
        if (test->n_devices - lit_test_hosts(test) > 1)
            g_string_append_printf(place, "%sdevice %d", separator, thread->device);
    }
    if (test->n_stages > 1)
        g_string_append_printf(place, "%scommand %d", separator, thread->stage + 1);
    return g_string_free(place, FALSE);
}

LitName lit_thread_name(const LitTest *test, int thread)
{
    g_autofree char *text = lit_threads_text(test, LIT_THREAD(thread));
    return name_of("%s", text);
}

char *lit_owned(const LitTest *test, int thread, const char *thing)
{
    const LitAuthor *author = test->source->author;
    LitName name = lit_thread_name(test, thread);
    return author && lit_volume(author->groups) > 1 ? g_strdup_printf("the %s by %s", thing, name.text)
                                                    : g_strdup_printf("%s's %s", name.text, thing);
}

static guint64 items_in_group(const LitAuthor *author, LitThreads threads, guint group)
{
    guint size = lit_volume(author->local);
    return threads >> (group * size) & LIT_ALL_THREADS >> (LIT_MAX_THREADS - size);
}

char *lit_threads_text(const LitTest *test, LitThreads threads)
{
    const LitAuthor *author = test->source->author;
    GString *text = g_string_new(NULL);
    if (!author)
        append_runs(text, threads, NULL, 0);
    guint64 named = 0;
    for (guint first = 0; author && first < lit_volume(author->groups); first++) {
        guint64 items = items_in_group(author, threads, first);
        if (!items || named & LIT_THREAD(first))
            continue;
        guint64 alike = 0;
        for (guint group = first; group < lit_volume(author->groups); group++)
            alike |= items_in_group(author, threads, group) == items ? LIT_THREAD(group) : 0;
        named |= alike;
        g_string_append_printf(text, "%swork-item%s ", text->len ? ", and " : "", items & (items - 1) ? "s" : "");
        append_runs(text, items, author->local, author->dimensions);
        if (lit_volume(author->groups) == 1)
            break;
        g_string_append_printf(text, " of work-group%s ", alike & (alike - 1) ? "s" : "");
        append_runs(text, alike, author->groups, author->dimensions);
    }
    return g_string_free(text, FALSE);
}

char *lit_stray_name(const LitTest *test, int location, LitValue element)
{
    const LitLocation *array = &test->locations[location];
    char **names = (char **)test->source->author->cells->pdata + array->first_cell;
    int stem = (int)strcspn(names[0], "[.");
    if (!g_str_has_prefix(names[0] + stem, "[0]"))
        return NULL;
    /* An element of the author's array may be several cells. */
    size_t head = (size_t)stem + strlen("[0]");
    int cells = 1;
    while (cells < array->length && strncmp(names[cells], names[0], head) == 0)
        cells++;
    LitValue part = (element % cells + cells) % cells;
    return g_strdup_printf("%.*s[%" G_GINT64_FORMAT "]%s", stem, names[0], element / cells - (element % cells < 0),
                           names[part] + head);
}

gboolean lit_cell_has_values(const LitTest *test, int cell)
{
    return !test->source->author || !test->source->author->is_valueless[cell];
}

LitThreads lit_failing_threads(const LitTest *test, const LitValue *state, guint assertion)
{
    LitThreads threads = 0;
    for (int o = 0; o < test->n_observed; o++)
        threads |= (guint64)state[o] >> assertion & 1 ? LIT_THREAD(test->observed[o].thread) : 0;
    return threads;
}

char *lit_in_authors_words(const LitTest *test, const char *sentence)
{
    /* The author's arrays and files may have such names too. */
    static const char *const words[][2] = {{"(?<=^| )thread(?=s?([ ,;:']|\\.( |$)|$))", "work-item"},
                                           {"(?<=[Tt]he |whole )test\\b", "kernel"},
                                           {"(?<=\\. )the\\b", "The"},
                                           {"(?<=\\. )work-item", "Work-item"}};
    char *text = g_strdup(sentence);
    for (size_t w = 0; w < G_N_ELEMENTS(words) && test->source->author; w++) {
        g_autoptr(GRegex) word = g_regex_new(words[w][0], 0, 0, NULL);
        g_autofree char *before = text;
        text = g_regex_replace_literal(word, before, -1, 0, words[w][1], 0, NULL);
    }
    return text;
}
