#include "job.h"

#include <setjmp.h>
#include <string.h>

/* About a second, and 400 MiB. */
enum { MAX_STEPS = 6000000, BYTES_PER_STEP = 64, CHUNK_BYTES = 1 << 16 };

typedef struct {
    gpointer memory;
    GDestroyNotify release;
} Owned;

static struct {
    GArray *owned;
    char *chunk;
    gsize chunk_left, steps;
    GHashTable *sites, *texts;
    jmp_buf *escape;
    Refusal refusal;
} job;

Refusal lift_attempt(void (*work)(gpointer data), gpointer data)
{
    jmp_buf escape;
    jmp_buf *outer = job.escape;
    job.escape = &escape;
    if (!setjmp(escape)) {
        work(data);
        job.refusal = (Refusal){.status = LIFT_READ, .reason = ""};
    }
    job.escape = outer;
    return job.refusal;
}

void lift_raise(Refusal refusal)
{
    job.refusal = refusal;
    longjmp(*job.escape, 1);
}

void lift_spend(gsize steps)
{
    job.steps += steps;
    if (job.steps > MAX_STEPS && job.escape)
        lift_refuse(LIFT_TOO_BIG, (Site){0}, "the code takes more than the limit of %d steps to follow", MAX_STEPS);
}

static gpointer own(gpointer memory, GDestroyNotify release)
{
    job.owned = job.owned ? job.owned : g_array_new(FALSE, FALSE, sizeof(Owned));
    g_array_append_vals(job.owned, &(Owned){memory, release}, 1);
    return memory;
}

void lift_end_job(void)
{
    for (guint o = 0; job.owned && o < job.owned->len; o++)
        g_array_index(job.owned, Owned, o).release(g_array_index(job.owned, Owned, o).memory);
    g_clear_pointer(&job.owned, g_array_unref);
    memset(&job, 0, sizeof job);
}

gpointer lift_allocate(gsize bytes)
{
    bytes = (bytes / sizeof(gint64) + 1) * sizeof(gint64);
    lift_spend(bytes / BYTES_PER_STEP);
    if (bytes > job.chunk_left) {
        job.chunk_left = MAX(bytes, CHUNK_BYTES);
        job.chunk = own(g_malloc0(job.chunk_left), g_free);
    }
    job.chunk_left -= bytes;
    return job.chunk + job.chunk_left;
}

GPtrArray *lift_list(void)
{
    lift_spend(1);
    return own(g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GHashTable *lift_table(GHashFunc hash, GEqualFunc equal)
{
    return own(g_hash_table_new(hash, equal), (GDestroyNotify)g_hash_table_unref);
}

char *lift_own(char *text)
{
    return own(text, g_free);
}

GVariant *lift_keep(GVariant *variant)
{
    return own(variant, (GDestroyNotify)g_variant_unref);
}

char *lift_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = lift_own(g_strdup_vprintf(format, arguments));
    va_end(arguments);
    return text;
}

static guint hash_site(gconstpointer site)
{
    return g_direct_hash(((const Site *)site)->instruction) * 31 + g_direct_hash(((const Site *)site)->caller);
}

static gboolean is_same_site(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(Site)) == 0;
}

const Site *lift_intern_site(Site site)
{
    job.sites = job.sites ? job.sites : lift_table(hash_site, is_same_site);
    Site *known = g_hash_table_lookup(job.sites, &site);
    if (!known) {
        known = lift_new(Site, 1);
        *known = site;
        g_hash_table_add(job.sites, known);
    }
    return known;
}

const char *lift_instruction_text(LLVMValueRef instruction)
{
    job.texts = job.texts ? job.texts : lift_table(NULL, NULL);
    char *text = g_hash_table_lookup(job.texts, instruction);
    if (text)
        return text;
    char *printed = LLVMPrintValueToString(instruction);
    text = g_strstrip(lift_own(g_utf8_make_valid(printed, -1)));
    LLVMDisposeMessage(printed);
    text[strcspn(text, "\n")] = '\0';
    char *metadata = strstr(text, ", !");
    if (metadata)
        *metadata = '\0';
    g_hash_table_insert(job.texts, instruction, text);
    return text;
}
