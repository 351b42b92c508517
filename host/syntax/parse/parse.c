/* The outline of a file: header, initial block, and each thread's parameters. */
#include "syntax/parse/parse.h"

#include "syntax/parse/grammar.h"

#include <string.h>

static const char *rest_of_token(const LitParser *p)
{
    return p->test->source->text + p->lex.token.pos + p->lex.token.length;
}

/* header = ("C" | "OpenCL") name, where the name runs to the end of the line, a comment, a string or a brace */
static void parse_header(LitParser *p)
{
    static const char *const name_ends[] = {" (*", " /*", " //", " \"", " {"};
    g_autofree char *dialect = lit_lex_text(&p->lex);
    p->test->is_opencl = g_ascii_strcasecmp(dialect, "OpenCL") == 0;
    if (!p->test->is_opencl && g_ascii_strcasecmp(dialect, "C") != 0) {
        lit_lex_fail_expected(&p->lex, "'OpenCL' or 'C' and the test's name");
        return;
    }

    const char *start = rest_of_token(p);
    char *name = lit_test_own(p->test, g_strdelimit(g_strndup(start, strcspn(start, "\n")), "\t", ' '));
    for (size_t i = 0; i < G_N_ELEMENTS(name_ends); i++) {
        char *end = strstr(name, name_ends[i]);
        if (end)
            *end = '\0';
    }
    LitPos after = (LitPos)(start + strlen(name) - p->test->source->text);
    p->test->name = g_strstrip(name);
    if (!*name)
        lit_lex_fail(&p->lex, after, "expected the test's name after '%s'", dialect);
    lit_lex_from(&p->lex, after);
}

static char *on_one_line(const char *text, gsize length)
{
    g_autofree char *copy = g_strndup(text, length);
    g_auto(GStrv) words = g_strsplit_set(copy, " \t\n", -1);
    GString *line = g_string_new(NULL);
    for (char **word = words; *word; word++)
        if (**word)
            g_string_append_printf(line, "%s%s", line->len ? " " : "", *word);
    return g_string_free(line, FALSE);
}

/* preamble = (string | Key "=" rest-of-line)* */
static void parse_preamble(LitParser *p)
{
    const char *text = p->test->source->text;
    for (;;) {
        const LitToken *token = &p->lex.token;
        const char *rest = rest_of_token(p);
        if (token->kind == LIT_TOKEN_STRING) {
            if (!*p->test->description)
                p->test->description =
                    lit_test_own(p->test, on_one_line(text + token->pos + 1, (gsize)token->length - 2));
            lit_lex_next(&p->lex);
        } else if (token->kind == LIT_TOKEN_WORD && rest[strspn(rest, " \t")] == '=') {
            g_autofree char *line = g_strndup(text + token->pos, strcspn(text + token->pos, "\n"));
            /* Other tools have keys and values of their own, so none is an error. */
            p->test->is_direct |= g_regex_match_simple("^Kernel\\s*=\\s*direct\\s*($|//|/\\*|\\(\\*)", line, 0, 0);
            lit_lex_from(&p->lex, (LitPos)(rest + strcspn(rest, "\n") - text));
        } else {
            return;
        }
    }
}

/* Returns -1 after a failure. */
static int add_location(LitParser *p, LitPos pos, const char *name, int length)
{
    LitTest *test = p->test;
    if (test->n_cells + length > LIT_MAX_CELLS)
        lit_lex_fail_limit(&p->lex, pos, "more than the limit of %d locations and array elements", LIT_MAX_CELLS);
    if (test->n_locations == LIT_MAX_LOCATIONS)
        lit_lex_fail_limit(&p->lex, pos, "more than the limit of %d locations", LIT_MAX_LOCATIONS);
    if (p->lex.error)
        return -1;
    test->cells = g_renew(LitCell, test->cells, test->n_cells + length);
    test->locations[test->n_locations] =
        (LitLocation){.name = name, .type = LIT_INT, .first_cell = test->n_cells, .length = length};
    for (int element = 0; element < length; element++) {
        p->initials[test->n_cells].type = LIT_INT;
        test->cells[test->n_cells++] = (LitCell){.location = test->n_locations};
    }
    p->mentions[test->n_locations].initial_pos = pos;
    return test->n_locations++;
}

static void mention_location(LitParser *p, LitPos pos, int index, LitSpecifiers specifiers)
{
    LitLocation *location = &p->test->locations[index];
    LitMentions *mentions = &p->mentions[index];
    if (specifiers.type < LIT_FLAG)
        lit_lex_fail(&p->lex, pos, "a location cannot have the type '%s'", lit_types[specifiers.type].name);
    else if (mentions->has_type && location->type != specifiers.type)
        lit_lex_fail(&p->lex, pos, "'%s' was declared with another type before", location->name);
    else
        location->type = specifiers.type;
    mentions->has_type = TRUE;

    if (!specifiers.has_space)
        return;
    if (mentions->has_space && location->space != specifiers.space)
        lit_lex_fail(&p->lex, pos, "'%s' cannot be both global and local", location->name);
    location->space = specifiers.space;
    mentions->has_space = TRUE;
}

/* value = number | "ATOMIC_VAR_INIT" "(" number ")" */
static LitLiteral parse_initial_value(LitParser *p)
{
    if (!lit_lex_accept(&p->lex, "ATOMIC_VAR_INIT"))
        return lit_parse_signed_literal(p);
    lit_lex_expect(&p->lex, "(");
    LitLiteral literal = lit_parse_signed_literal(p);
    lit_lex_expect(&p->lex, ")");
    return literal;
}

/* values = value | "{" value ("," value)* "}" */
static void parse_initial_values(LitParser *p, const LitLocation *location)
{
    LitLiteral *initials = &p->initials[location->first_cell];
    if (!location->is_array) {
        initials[0] = parse_initial_value(p);
        return;
    }
    lit_lex_expect(&p->lex, "{");
    for (int element = 0; !lit_lex_at(&p->lex, "}"); element++) {
        if (element == location->length) {
            lit_lex_fail(&p->lex, p->lex.token.pos, "'%s' has only %d elements", location->name, element);
            return;
        }
        initials[element] = parse_initial_value(p);
        if (!lit_lex_accept(&p->lex, ","))
            break;
    }
    lit_lex_expect(&p->lex, "}");
}

/* initial = specifiers? (name | "[" name "]") ("[" length "]")? ("=" values)? */
static void parse_initial(LitParser *p)
{
    gboolean is_typed = lit_at_specifiers(p);
    LitSpecifiers specifiers = is_typed ? lit_parse_specifiers(p) : (LitSpecifiers){0};
    LitPos pos = p->lex.token.pos;
    if (p->lex.token.kind == LIT_TOKEN_NUMBER && lit_lex_next_is(&p->lex, ":"))
        lit_lex_fail(&p->lex, pos, "initial values of registers are not supported; assign it in the thread");
    gboolean is_bracketed = lit_lex_accept(&p->lex, "[");
    const char *name = lit_parse_name(p, "the name of a location");
    if (is_bracketed)
        lit_lex_expect(&p->lex, "]");
    if (lit_find_location(p->test, name) >= 0)
        lit_lex_fail(&p->lex, pos, "'%s' is initialised twice", name);

    gboolean is_array = lit_lex_accept(&p->lex, "[");
    int length = is_array ? lit_parse_index(p, "an array's length") : 1;
    if (is_array)
        lit_lex_expect(&p->lex, "]");
    if (length == 0)
        lit_lex_fail(&p->lex, pos, "an array needs at least one element");
    int index = add_location(p, pos, name, length);
    if (index < 0)
        return;
    p->test->locations[index].is_array = is_array;
    if (is_typed)
        mention_location(p, pos, index, specifiers);
    if (lit_lex_accept(&p->lex, "="))
        parse_initial_values(p, &p->test->locations[index]);
}

/* initials = "{" (initial ";")* initial? "}" */
static void parse_initials(LitParser *p)
{
    if (!lit_lex_accept(&p->lex, "{"))
        lit_lex_fail_expected(&p->lex, "the initial values in braces, even if only '{}'");
    while (!lit_lex_at_end(&p->lex) && !lit_lex_at(&p->lex, "}")) {
        if (lit_lex_accept(&p->lex, ";"))
            continue;
        parse_initial(p);
        if (!lit_lex_at(&p->lex, "}"))
            lit_lex_expect(&p->lex, ";");
    }
    lit_lex_expect(&p->lex, "}");
}

/* parameter = specifiers star name */
static void parse_parameter(LitParser *p)
{
    LitPos start = p->lex.token.pos;
    LitSpecifiers specifiers = lit_parse_specifiers(p);
    if (!lit_lex_at(&p->lex, "*"))
        lit_lex_fail(
            &p->lex, start,
            "a parameter is a pointer to a location, such as 'global int *x'; write any other value in the code");
    lit_parse_pointer_star(p);
    LitPos pos = p->lex.token.pos;
    const char *name = lit_parse_name(p, "the name of a location");
    if (lit_find_parameter(p->test, p->thread, name))
        lit_lex_fail(&p->lex, pos, "'%s' is a parameter twice", name);
    int location = lit_find_location(p->test, name);
    if (location < 0)
        location = add_location(p, pos, name, 1);
    if (p->lex.error)
        return;

    if (!specifiers.has_space && !specifiers.is_generic && p->test->is_opencl && !p->thread->on_host) {
        g_autofree char *warning = g_strdup_printf("'%s' has no address space; it is taken as global", name);
        g_ptr_array_add(p->test->warnings, lit_source_locate(p->test->source, pos, warning));
    }
    if (!specifiers.has_space && !specifiers.is_generic && !p->thread->on_host)
        lit_note_liberty(p, pos, "'%s' has no address space; declare it global", name);
    specifiers.has_space = !specifiers.is_generic;
    mention_location(p, pos, location, specifiers);
    p->thread->parameters[p->thread->n_parameters++] = (LitParameter){.location = location,
                                                                      .is_atomic = specifiers.is_atomic,
                                                                      .is_volatile = specifiers.is_volatile,
                                                                      .is_generic = specifiers.is_generic,
                                                                      .pos = start};
}

static gboolean at_thread(const LitParser *p)
{
    const char *word = p->test->source->text + p->lex.token.pos;
    return p->lex.token.kind == LIT_TOKEN_WORD && word[0] == 'P' && g_ascii_isdigit(word[1]);
}

/* thread = "P"number ("@" place)? "(" parameters ")" "{" statement* "}" */
static void parse_thread(LitParser *p)
{
    LitTest *test = p->test;
    if (test->n_threads == LIT_MAX_THREADS) {
        lit_lex_fail_limit(&p->lex, p->lex.token.pos, "more than the limit of %d threads", LIT_MAX_THREADS);
        return;
    }
    int index = test->n_threads++;
    p->thread = test->threads[index] = lit_test_own(test, g_new0(LitThread, 1));
    p->thread->pos = p->lex.token.pos;
    g_autofree char *name = g_strdup_printf("P%d", index);
    lit_lex_expect(&p->lex, name);
    lit_parse_place(p, index);

    lit_lex_expect(&p->lex, "(");
    if (!lit_lex_accept(&p->lex, "void") && !lit_lex_at(&p->lex, ")")) {
        do
            parse_parameter(p);
        while (lit_lex_accept(&p->lex, ","));
    }
    lit_lex_expect(&p->lex, ")");
    p->thread->code = lit_parse_thread_code(p);
}

/* A location's type may come from a parameter, long after its initial value. */
static void convert_initials(LitParser *p)
{
    for (int c = 0; c < p->test->n_cells; c++) {
        LitCell *cell = &p->test->cells[c];
        const LitLocation *location = &p->test->locations[cell->location];
        LitPos pos = p->mentions[cell->location].initial_pos;
        cell->initial = lit_fit_literal(p, pos, p->initials[c], location->type, location->name);
        if (location->type == LIT_FLAG && cell->initial)
            lit_lex_fail(&p->lex, pos, "an atomic_flag can only start clear");
    }
}

/* test = header preamble initials thread+ scope-tree? commands? condition */
LitTest *lit_parse_source(LitSource *source, GError **error)
{
    if (!source)
        return NULL;
    g_autoptr(LitTest) test = lit_test_new(source);
    LitParser p = {.lex.source = source, .test = test};
    lit_lex_from(&p.lex, 0);
    parse_header(&p);
    parse_preamble(&p);
    parse_initials(&p);
    do
        parse_thread(&p);
    while (at_thread(&p));
    lit_parse_scope_tree(&p);
    lit_number_places(&p);
    lit_parse_commands(&p);
    convert_initials(&p);
    lit_parse_condition(&p);
    if (!p.lex.error)
        lit_validate(&p);
    if (p.lex.error) {
        g_propagate_error(error, p.lex.error);
        return NULL;
    }
    return g_steal_pointer(&test);
}

LitTest *lit_parse_file(const char *path, GError **error)
{
    return lit_parse_source(lit_source_read(path, error), error);
}

LitTest *lit_parse_text(const char *path, const char *text, GError **error)
{
    return lit_parse_source(lit_source_new(path, text, strlen(text), error), error);
}

LitTest *lit_parse_lifted(const char *path, const char *text, GError **error)
{
    LitSource *source = lit_source_new(path, text, strlen(text), error);
    if (source)
        source->is_lifted = TRUE;
    return lit_parse_source(source, error);
}
