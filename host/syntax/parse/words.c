/* The smallest rules of the grammar: names and type specifiers. */
#include "syntax/parse/grammar.h"
#include "text/text.h"

#include <string.h>

static const char *const unsupported_types[] = {"void", "struct"};
static const char *const qualifiers[] = {"global",   "__global", "local",    "__local", "private", "__private",
                                         "volatile", "const",    "unsigned", "signed",  "_Atomic", "register"};

static gboolean at_any(const LitParser *p, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (lit_lex_at(&p->lex, words[i]))
            return TRUE;
    return FALSE;
}

void lit_note_liberty(LitParser *p, LitPos pos, const char *format, ...)
{
    if (p->test->liberty)
        return;
    LIT_FORMAT_INTO(text, format);
    p->test->liberty = lit_test_own(p->test, g_steal_pointer(&text));
    p->test->liberty_pos = pos;
}

void lit_descend(LitParser *p)
{
    if (++p->depth > LIT_MAX_NESTING)
        lit_lex_fail_limit(&p->lex, p->lex.token.pos, "nesting is deeper than the limit of %d", LIT_MAX_NESTING);
    if (p->test->allocations->len > LIT_MAX_NODES)
        lit_lex_fail_limit(&p->lex, p->lex.token.pos, "the test is longer than the limit of %d terms", LIT_MAX_NODES);
}

void lit_ascend(LitParser *p)
{
    p->depth--;
}

const char *lit_parse_name(LitParser *p, const char *what)
{
    if (p->lex.token.kind != LIT_TOKEN_WORD || lit_at_specifiers(p) || lit_at_reserved_number(p))
        lit_lex_fail_expected(&p->lex, what);
    const char *name = lit_test_own(p->test, lit_lex_text(&p->lex));
    lit_lex_next(&p->lex);
    return name;
}

static LitType type_at(const LitParser *p, gboolean *is_atomic)
{
    for (LitType type = LIT_TYPES - 1; type > LIT_VOID; type--) {
        *is_atomic = lit_types[type].atomic_name && lit_lex_at(&p->lex, lit_types[type].atomic_name);
        if (*is_atomic || lit_lex_at(&p->lex, lit_types[type].name))
            return type;
    }
    return LIT_VOID;
}

/* Elsewhere than before a type, the word is an ordinary name. */
static gboolean at_generic(const LitParser *p)
{
    if (!lit_lex_at(&p->lex, "generic") && !lit_lex_at(&p->lex, "__generic"))
        return FALSE;
    LitParser ahead = {.lex = p->lex};
    lit_lex_next(&ahead.lex);
    g_clear_error(&ahead.lex.error); /* the real cursor meets it again */
    return !lit_lex_at(&ahead.lex, "generic") && !lit_lex_at(&ahead.lex, "__generic") && lit_at_specifiers(&ahead);
}

gboolean lit_at_specifiers(const LitParser *p)
{
    gboolean is_atomic = FALSE;
    return p->lex.token.kind == LIT_TOKEN_WORD &&
           (type_at(p, &is_atomic) != LIT_VOID || at_any(p, qualifiers, G_N_ELEMENTS(qualifiers)) ||
            at_any(p, unsupported_types, G_N_ELEMENTS(unsupported_types)) || at_generic(p));
}

static void add_space(LitParser *p, LitSpecifiers *specifiers, LitSpace space)
{
    if (specifiers->has_space && specifiers->space != space)
        lit_lex_fail(&p->lex, p->lex.token.pos, "a pointer cannot be both global and local");
    specifiers->has_space = TRUE;
    specifiers->space = space;
}

static void add_type(LitParser *p, LitSpecifiers *specifiers, LitType type)
{
    LitType first = specifiers->type;
    LitType size = first == LIT_INT ? type : first;
    gboolean spells_size = (MIN(first, type) == LIT_LONG && MAX(first, type) == LIT_LONG) ||
                           ((first == LIT_INT || type == LIT_INT) && (size == LIT_SHORT || size == LIT_LONG));
    if (first != LIT_VOID && !spells_size)
        lit_lex_fail(&p->lex, p->lex.token.pos, "two types are named here");
    specifiers->type = spells_size ? size : type;
}

/* specifiers = (qualifier | type)+, in any order */
LitSpecifiers lit_parse_specifiers(LitParser *p)
{
    static const LitType unsigned_types[] = {[1] = LIT_UCHAR, [2] = LIT_USHORT, [4] = LIT_UINT, [8] = LIT_ULONG};
    LitSpecifiers specifiers = {0};
    gboolean is_unsigned = FALSE;
    gboolean is_signed = FALSE;
    for (; lit_at_specifiers(p); lit_lex_next(&p->lex)) {
        gboolean is_atomic = FALSE;
        LitType type = type_at(p, &is_atomic);
        if (type != LIT_VOID) {
            add_type(p, &specifiers, type);
        } else if (lit_lex_at(&p->lex, "global") || lit_lex_at(&p->lex, "__global")) {
            add_space(p, &specifiers, LIT_GLOBAL);
        } else if (lit_lex_at(&p->lex, "local") || lit_lex_at(&p->lex, "__local")) {
            add_space(p, &specifiers, LIT_LOCAL);
        } else if (at_generic(p)) {
            specifiers.is_generic = TRUE;
        } else if (!at_any(p, qualifiers, G_N_ELEMENTS(qualifiers))) {
            g_autofree char *name = lit_lex_text(&p->lex);
            lit_lex_fail_unsupported(&p->lex, p->lex.token.pos, name, "write a type such as int");
        }
        if (lit_lex_at(&p->lex, "_Atomic") && lit_lex_next_is(&p->lex, "("))
            lit_lex_fail(&p->lex, p->lex.token.pos, "'_Atomic(...)' is not supported; write a type such as atomic_int");
        specifiers.is_atomic |= is_atomic || lit_lex_at(&p->lex, "_Atomic");
        specifiers.is_volatile |= lit_lex_at(&p->lex, "volatile");
        is_unsigned |= lit_lex_at(&p->lex, "unsigned");
        is_signed |= lit_lex_at(&p->lex, "signed");
    }
    if (specifiers.type == LIT_VOID && !is_unsigned && !is_signed)
        lit_lex_fail_expected(&p->lex, "a type such as int or atomic_int");
    if (specifiers.type == LIT_VOID)
        specifiers.type = LIT_INT;
    if ((is_unsigned || is_signed) && specifiers.type > LIT_LONG && specifiers.type != LIT_ULONG)
        lit_lex_fail(&p->lex, p->lex.previous_end, "'%s' cannot be made signed or unsigned",
                     lit_types[specifiers.type].name);
    if (specifiers.is_generic && specifiers.has_space)
        lit_lex_fail(&p->lex, p->lex.previous_end,
                     "a pointer cannot be both generic and %s; a location gets its memory in the initial block",
                     lit_spaces[specifiers.space].name);
    if (is_unsigned)
        specifiers.type = unsigned_types[lit_types[specifiers.type].bytes];
    if (specifiers.is_atomic && lit_is_narrow(specifiers.type))
        lit_lex_fail(&p->lex, p->lex.previous_end, "OpenCL has no atomic %s; use atomic_int or atomic_uint",
                     lit_types[specifiers.type].name);
    return specifiers;
}

/* star = "*" ("const" | "volatile" | "restrict")* */
void lit_parse_pointer_star(LitParser *p)
{
    lit_lex_expect(&p->lex, "*");
    while (lit_lex_accept(&p->lex, "const") || lit_lex_accept(&p->lex, "volatile") ||
           lit_lex_accept(&p->lex, "restrict") || lit_lex_accept(&p->lex, "__restrict") ||
           lit_lex_accept(&p->lex, "__restrict__"))
        continue;
    if (lit_lex_at(&p->lex, "*"))
        lit_lex_fail(&p->lex, p->lex.token.pos, "pointers to pointers are not supported");
}

int lit_find_location(const LitTest *test, const char *name)
{
    for (int l = 0; l < test->n_locations; l++)
        if (strcmp(test->locations[l].name, name) == 0)
            return l;
    return -1;
}

int lit_find_register(const LitThread *thread, const char *name)
{
    for (int r = 0; r < thread->n_registers; r++)
        if (strcmp(thread->registers[r].name, name) == 0)
            return r;
    return -1;
}

const LitParameter *lit_find_parameter(const LitTest *test, const LitThread *thread, const char *name)
{
    int location = lit_find_location(test, name);
    for (int i = 0; i < thread->n_parameters; i++)
        if (thread->parameters[i].location == location)
            return &thread->parameters[i];
    return NULL;
}
