/* Makes a narrow store through a pointer by rewriting the whole word around it. */
#include "rewrite.h"

#include "pieces.h"

#include <string.h>

/* Overloads carry the address space. The word is volatile, or the compiler would narrow the store again. */
static const char prelude[] =
    "#define $view(space) static inline __attribute__((overloadable, always_inline, unused)) "
    "volatile space uint *$word(volatile space void *p) { return (volatile space uint *)p; }\n"
    "$view(global) $view(local) $view(private)\n"
    "#if __OPENCL_C_VERSION__ == 200 || defined __opencl_c_generic_address_space\n"
    "$view(generic)\n"
    "#endif\n"
    "#define $store(bytes, place, ...) do { \\\n"
    "  __auto_type $p = &(place); \\\n"
    "  typedef __typeof__((void)0, *$p) $t; \\\n"
    "  $t $v = (__VA_ARGS__); \\\n"
    "  if (sizeof($t) != bytes) { *$p = $v; break; } \\\n"
    "  const uint $at = (size_t)$p % 4 / bytes; \\\n"
    "  union { uint $all; $t $parts[4]; } $both = {*$word($p - $at)}; \\\n"
    "  $both.$parts[$at] = $v; \\\n"
    "  *$word($p - $at) = $both.$all; \\\n"
    "} while (0)\n"
    "#line 1\n";

char *widen_stores(const char *text, int bytes)
{
    g_auto(Source) source = source_open(text);
    g_autoptr(GArray) pieces = split_pieces(&source);
    GString *out = g_string_new(prelude);
    g_string_replace(out, "$", "__fault_", 0);
    int copied = 0;
    for (guint p = 0; p < pieces->len; p++) {
        const Piece *piece = &g_array_index(pieces, Piece, p);
        if (piece->last != ';' || !matches_whole("\\*[^=]+(?<![-+*/%&|^<>!])=[^=].*", piece->code))
            continue;
        const char *equals = strchr(piece->code, '=');
        g_string_append_len(out, text + copied, piece->span.start - copied);
        g_string_append_printf(out, "__fault_store(%d, (%.*s), %s)", bytes, (int)(equals - piece->code), piece->code,
                               equals + 1);
        copied = piece->span.end;
    }
    return g_string_free(g_string_append(out, text + copied), FALSE);
}
