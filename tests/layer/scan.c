#include "scan.h"

#include <string.h>

static const Builtin builtins[] = {
    {"atomic_init", "pv", "pv", NULL, 0, NULL},
    {"atomic_load", "p", "pos", "$t", LOAD, NULL},
    {"atomic_store", "pv", "pvos", NULL, STORE, NULL},
    {"atomic_flag_clear", "p", "pos", NULL, STORE, NULL},
    {"atomic_flag_test_and_set", "p", "pos", "bool", UPDATE, NULL},
    {"atomic_compare_exchange_(strong|weak)", "pev", "pevoxs", "bool", 0, NULL},
    {"atomic_exchange", "pv", "pvos", "$t", UPDATE, "$v"},
    {"atomic_fetch_add", "pv", "pvos", "$t", UPDATE, "$r + $v"},
    {"atomic_fetch_sub", "pv", "pvos", "$t", UPDATE, "$r - $v"},
    {"atomic_fetch_or", "pv", "pvos", "$t", UPDATE, "$r | $v"},
    {"atomic_fetch_xor", "pv", "pvos", "$t", UPDATE, "$r ^ $v"},
    {"atomic_fetch_and", "pv", "pvos", "$t", UPDATE, "$r & $v"},
    {"atomic_fetch_min", "pv", "pvos", "$t", UPDATE, "min($r, $v)"},
    {"atomic_fetch_max", "pv", "pvos", "$t", UPDATE, "max($r, $v)"},
    {"atom(ic)?_xchg", "pv", "pv", "$t", UPDATE, "$v"},
    {"atom(ic)?_cmpxchg", "pcv", "pcv", "$t", UPDATE, "$r == $compared ? $v : $r"},
    {"atom(ic)?_inc", "p", "p", "$t", UPDATE, "$r + 1"},
    {"atom(ic)?_dec", "p", "p", "$t", UPDATE, "$r - 1"},
    {"atom(ic)?_add", "pv", "pv", "$t", UPDATE, "$r + $v"},
    {"atom(ic)?_sub", "pv", "pv", "$t", UPDATE, "$r - $v"},
    {"atom(ic)?_or", "pv", "pv", "$t", UPDATE, "$r | $v"},
    {"atom(ic)?_xor", "pv", "pv", "$t", UPDATE, "$r ^ $v"},
    {"atom(ic)?_and", "pv", "pv", "$t", UPDATE, "$r & $v"},
    {"atom(ic)?_min", "pv", "pv", "$t", UPDATE, "min($r, $v)"},
    {"atom(ic)?_max", "pv", "pv", "$t", UPDATE, "max($r, $v)"},
    {"atomic_work_item_fence", "fos", "fos", NULL, FENCE, NULL},
    {"barrier|(read_|write_)?mem_fence", "f", "f", NULL, 0, NULL},
    {"(work|sub)_group_barrier", "f", "fs", NULL, 0, NULL},
};

gboolean matches_whole(const char *pattern, const char *text)
{
    /* Compiling them for each statement would show in the time that a fault takes to be caught. */
    static GHashTable *compiled;
    static GMutex lock;
    g_mutex_lock(&lock);
    if (!compiled)
        compiled = g_hash_table_new(g_str_hash, g_str_equal);
    GRegex *regex = g_hash_table_lookup(compiled, pattern);
    if (!regex) {
        g_autofree char *whole = g_strdup_printf("\\A(?:%s)\\z", pattern);
        regex = g_regex_new(whole, G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
        g_hash_table_insert(compiled, g_strdup(pattern), regex);
    }
    g_mutex_unlock(&lock);
    return g_regex_match(regex, text, 0, NULL);
}

/* The length of the comment or literal that starts here, or 0. */
static size_t opaque_length(const char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return strcspn(at, "\n");
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? (size_t)(end + 2 - at) : strlen(at);
    }
    if (*at != '"' && *at != '\'')
        return 0;
    size_t length = 1;
    while (at[length] && at[length] != *at && at[length] != '\n')
        length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    return length + (at[length] == *at);
}

Source source_open(const char *text)
{
    Source source = {.text = text, .code = g_strdup(text)};
    for (char *at = source.code; *at;) {
        size_t length = opaque_length(at);
        memset(at, ' ', length);
        at += MAX(length, 1);
    }
    return source;
}

void source_clear(Source *source)
{
    g_clear_pointer(&source->code, g_free);
}

char *source_code(const Source *source, Span span)
{
    return g_strndup(source->code + span.start, span.end - span.start);
}

static gboolean name_call(const Source *source, Span word, Call *call)
{
    g_autofree char *name = source_code(source, word);
    if (!strstr(name, "atom") && !strstr(name, "barrier") && !strstr(name, "fence"))
        return FALSE;
    *call = (Call){.is_explicit = g_str_has_suffix(name, "_explicit"), .span = word};
    if (call->is_explicit)
        *strrchr(name, '_') = '\0';
    g_strlcpy(call->name, name, sizeof call->name);
    for (size_t b = 0; b < G_N_ELEMENTS(builtins) && !call->builtin; b++)
        if (matches_whole(builtins[b].names, name))
            call->builtin = &builtins[b];
    return call->builtin != NULL;
}

/* `open` is just after the opening bracket. */
static gboolean split_arguments(const char *code, int open, int end, Call *call)
{
    int depth = 0, start = open;
    for (int at = open; at < end && call->n_arguments < (int)strlen(call->builtin->full); at++) {
        if (depth == 0 && (code[at] == ',' || code[at] == ')')) {
            call->arguments[call->n_arguments++] = (Span){.start = start, .end = at};
            call->span.end = start = at + 1;
            if (code[at] == ')')
                return call->n_arguments >= (int)strlen(call->builtin->implicit);
        }
        depth += (strchr("([{", code[at]) != NULL) - (strchr(")]}", code[at]) != NULL);
    }
    return FALSE;
}

gboolean find_call(const Source *source, Span span, Call *call)
{
    const char *code = source->code;
    gboolean is_defined = FALSE; /* the word is the name of a new macro */
    for (int at = span.start; at < span.end; at++) {
        Span word = {.start = at, .end = at};
        while (g_ascii_isalnum(code[word.end]) || code[word.end] == '_')
            word.end++;
        if (word.end == at)
            continue;
        int next = word.end + (int)strspn(code + word.end, " \t\r\n");
        if (code[next] == '(' && !is_defined && name_call(source, word, call) &&
            split_arguments(code, next + 1, span.end, call))
            return TRUE;
        is_defined = strncmp(code + at, "define ", strlen("define ")) == 0;
        at = word.end - 1;
    }
    return FALSE;
}

const Span *call_argument(const Call *call, Role role)
{
    for (int a = 0; a < call->n_arguments; a++)
        if (call->builtin->full[a] == (char)role)
            return &call->arguments[a];
    return NULL;
}

gboolean call_is_ordered(const Call *call)
{
    return strchr(call->builtin->full, ORDER) != NULL;
}
