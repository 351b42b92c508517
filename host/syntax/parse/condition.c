/* The end of a file: the names that are observed, and the condition on them. */
#include "syntax/parse/condition.h"

#include "syntax/parse/grammar.h"
#include "syntax/real.h"

#include <math.h>
#include <string.h>

typedef struct {
    LitParser *p;
    GPtrArray *comparisons; /* LitProp whose `observed` changes when the names are sorted */
} Condition;

/* Takes the name. */
static int observe(LitParser *p, char *name, LitType type, int thread, int index)
{
    LitTest *test = p->test;
    lit_test_own(test, name);
    for (int o = 0; o < test->n_observed; o++)
        if (strcmp(test->observed[o].name, name) == 0)
            return o;
    if (test->n_observed == LIT_MAX_OBSERVED) {
        lit_lex_fail_limit(&p->lex, p->lex.previous_end, "more than the limit of %d observed names", LIT_MAX_OBSERVED);
        return 0;
    }
    test->observed = g_renew(LitObserved, test->observed, test->n_observed + 1);
    test->observed[test->n_observed] = (LitObserved){.name = name, .type = type, .thread = thread, .index = index};
    return test->n_observed++;
}

static int observe_register(LitParser *p, int thread, int index)
{
    const LitRegister *reg = &p->test->threads[thread]->registers[index];
    return observe(p, g_strdup_printf("%d:%s", thread, reg->name), reg->type, thread, index);
}

static int observe_cell(LitParser *p, int cell)
{
    return observe(p, lit_cell_name(p->test, cell), lit_cell_location(p->test, cell)->type, -1, cell);
}

/* register = (number | "P"number) ":" name */
static int parse_register(LitParser *p)
{
    LitPos pos = p->lex.token.pos;
    g_autofree char *owner = lit_lex_text(&p->lex);
    guint64 thread = 0;
    if (!g_ascii_string_to_unsigned(owner + (*owner == 'P'), 10, 0, (guint64)p->test->n_threads - 1, &thread, NULL))
        lit_lex_fail(&p->lex, pos, "there is no thread '%s'", owner);
    lit_lex_next(&p->lex);
    lit_lex_expect(&p->lex, ":");
    const char *name = lit_parse_name(p, "the name of a register");
    int index = lit_find_register(p->test->threads[thread], name);
    if (index >= 0)
        return observe_register(p, (int)thread, index);
    if (lit_find_parameter(p->test, p->test->threads[thread], name))
        lit_lex_fail(&p->lex, pos, "'%s' is a pointer parameter of P%d, not a register; write '%s' for its final value",
                     name, (int)thread, name);
    lit_lex_fail(&p->lex, pos, "P%d has no register '%s'", (int)thread, name);
    return 0;
}

/* observed = register | cell | "[" cell "]", where cell = name ("[" number "]")? */
static int parse_observed(LitParser *p)
{
    if (lit_lex_next_is(&p->lex, ":"))
        return parse_register(p);
    gboolean is_bracketed = lit_lex_accept(&p->lex, "[");
    LitPos pos = p->lex.token.pos;
    const char *name = lit_parse_name(p, "a register such as 0:r0, or a location");
    int index = lit_find_location(p->test, name);
    if (index < 0) {
        lit_lex_fail(&p->lex, pos, "there is no location '%s'; a register is written with its thread, as in '0:%s'",
                     name, name);
        return 0;
    }

    const LitLocation *location = &p->test->locations[index];
    int element = 0;
    if (lit_lex_accept(&p->lex, "[")) {
        element = lit_parse_index(p, "an index");
        lit_lex_expect(&p->lex, "]");
    } else if (location->is_array) {
        lit_lex_fail(&p->lex, pos, "'%s' is an array; name one element, as in '%s[0]'", name, name);
    }
    if (is_bracketed)
        lit_lex_expect(&p->lex, "]");
    if (element < location->length)
        return observe_cell(p, location->first_cell + element);
    lit_lex_fail(&p->lex, pos, "'%s' has no element %d", name, element);
    return 0;
}

static LitProp *make_prop(LitParser *p, LitPropKind kind, LitProp *left, LitProp *right)
{
    LitProp *prop = lit_test_own(p->test, g_new(LitProp, 1));
    *prop = (LitProp){.kind = kind, .left = left, .right = right};
    return prop;
}

/* real = number | "-"? "inf" | "nan" "(" bits ")", so that a state can be pasted */
static LitLiteral parse_real(LitParser *p, LitType type)
{
    if (lit_lex_accept(&p->lex, "nan")) {
        lit_lex_expect(&p->lex, "(");
        LitPos pos = p->lex.token.pos;
        LitValue bits = lit_parse_literal(p).value;
        if (!lit_real_is_nan(bits, type))
            lit_lex_fail(&p->lex, pos, "these are not the bits of a NaN of the type %s", lit_types[type].name);
        lit_lex_expect(&p->lex, ")");
        return (LitLiteral){.value = bits, .type = type};
    }
    gboolean is_negative = lit_lex_next_is(&p->lex, "inf") && lit_lex_accept(&p->lex, "-");
    return lit_lex_accept(&p->lex, "inf")
               ? (LitLiteral){.value = lit_real_bits(is_negative ? -INFINITY : INFINITY, type), .type = type}
               : lit_parse_signed_literal(p);
}

/* comparison = observed ("=" | "==" | "!=") number */
static LitProp *parse_comparison(Condition *c)
{
    LitParser *p = c->p;
    LitProp *prop = make_prop(p, LIT_PROP_EQUALS, NULL, NULL);
    prop->pos = p->lex.token.pos;
    prop->observed = parse_observed(p);
    gboolean is_negated = lit_lex_accept(&p->lex, "!=");
    if (!is_negated && !lit_lex_accept(&p->lex, "=="))
        lit_lex_expect(&p->lex, "=");
    LitPos pos = p->lex.token.pos;
    if (p->lex.error)
        return prop;
    const LitObserved *observed = &p->test->observed[prop->observed];
    LitLiteral literal = lit_is_real(observed->type) ? parse_real(p, observed->type) : lit_parse_signed_literal(p);
    prop->value =
        lit_observed_value(p->test, prop->observed, lit_fit_literal(p, pos, literal, observed->type, observed->name));
    g_ptr_array_add(c->comparisons, prop);
    return is_negated ? make_prop(p, LIT_PROP_NOT, prop, NULL) : prop;
}

static LitProp *parse_proposition(Condition *c);

/* factor = ("~" | "not" | "!") factor | "(" proposition ")" | "true" | "false" | comparison */
static LitProp *parse_factor(Condition *c)
{
    LitParser *p = c->p;
    LitProp *prop = NULL;
    lit_descend(p);
    if (lit_lex_accept(&p->lex, "~") || lit_lex_accept(&p->lex, "not") || lit_lex_accept(&p->lex, "!")) {
        prop = make_prop(p, LIT_PROP_NOT, parse_factor(c), NULL);
    } else if (lit_lex_accept(&p->lex, "(")) {
        prop = parse_proposition(c);
        lit_lex_expect(&p->lex, ")");
    } else if (lit_lex_accept(&p->lex, "true")) {
        prop = make_prop(p, LIT_PROP_TRUE, NULL, NULL);
    } else if (lit_lex_accept(&p->lex, "false")) {
        prop = make_prop(p, LIT_PROP_NOT, make_prop(p, LIT_PROP_TRUE, NULL, NULL), NULL);
    } else {
        prop = parse_comparison(c);
    }
    lit_ascend(p);
    return prop;
}

/* conjunction = factor (("/\" | "&&") factor)* */
static LitProp *parse_conjunction(Condition *c)
{
    LitProp *prop = parse_factor(c);
    while (lit_lex_accept(&c->p->lex, "/\\") || lit_lex_accept(&c->p->lex, "&&"))
        prop = make_prop(c->p, LIT_PROP_AND, prop, parse_factor(c));
    return prop;
}

/* proposition = conjunction (("\/" | "||") conjunction)* ("=>" proposition)? */
static LitProp *parse_proposition(Condition *c)
{
    LitParser *p = c->p;
    LitProp *prop = parse_conjunction(c);
    while (lit_lex_accept(&p->lex, "\\/") || lit_lex_accept(&p->lex, "||"))
        prop = make_prop(p, LIT_PROP_OR, prop, parse_conjunction(c));
    if (lit_lex_accept(&p->lex, "=>")) {
        lit_descend(p);
        prop = make_prop(p, LIT_PROP_OR, make_prop(p, LIT_PROP_NOT, prop, NULL), parse_proposition(c));
        lit_ascend(p);
    }
    return prop;
}

/* locations = "locations" "[" (observed ";"?)* "]" */
static void parse_locations(LitParser *p)
{
    if (!lit_lex_accept(&p->lex, "locations"))
        return;
    lit_lex_expect(&p->lex, "[");
    while (!lit_lex_at_end(&p->lex) && !lit_lex_at(&p->lex, "]")) {
        parse_observed(p);
        lit_lex_accept(&p->lex, ";");
    }
    lit_lex_expect(&p->lex, "]");
}

static LitQuantifier parse_quantifier(LitParser *p)
{
    if (lit_lex_accept(&p->lex, "~") || lit_lex_accept(&p->lex, "not")) {
        lit_lex_expect(&p->lex, "exists");
        return LIT_NOT_EXISTS;
    }
    if (lit_lex_accept(&p->lex, "exists"))
        return LIT_EXISTS;
    return lit_lex_accept(&p->lex, "forall") ? LIT_FORALL : LIT_NO_CONDITION;
}

static void observe_everything(LitParser *p)
{
    for (int t = 0; t < p->test->n_threads; t++)
        for (int r = 0; r < p->test->threads[t]->n_registers; r++)
            observe_register(p, t, r);
    for (int cell = 0; cell < p->test->n_cells; cell++)
        observe_cell(p, cell);
}

static void sort_observed(Condition *c)
{
    LitTest *test = c->p->test;
    LitObserved unsorted[LIT_MAX_OBSERVED];
    int rank[LIT_MAX_OBSERVED] = {0};
    for (int o = 0; o < test->n_observed; o++) {
        unsorted[o] = test->observed[o];
        for (int other = 0; other < test->n_observed; other++)
            rank[o] += strcmp(test->observed[other].name, test->observed[o].name) < 0;
    }
    for (int o = 0; o < test->n_observed; o++)
        test->observed[rank[o]] = unsorted[o];
    for (guint i = 0; i < c->comparisons->len; i++) {
        LitProp *prop = c->comparisons->pdata[i];
        prop->observed = rank[prop->observed];
    }
}

/* condition = locations? (quantifier proposition ";"?)? locations? */
void lit_parse_condition(LitParser *p)
{
    g_autoptr(GPtrArray) comparisons = g_ptr_array_new();
    Condition c = {.p = p, .comparisons = comparisons};
    parse_locations(p);
    p->test->quantifier = parse_quantifier(p);
    if (p->test->quantifier != LIT_NO_CONDITION) {
        p->test->proposition = parse_proposition(&c);
        lit_lex_accept(&p->lex, ";");
        parse_locations(p);
    }
    if (lit_lex_at(&p->lex, "filter"))
        lit_lex_fail(&p->lex, p->lex.token.pos, "'filter' is not supported; make it part of the condition");
    if (!lit_lex_at_end(&p->lex))
        lit_lex_fail_expected(&p->lex, p->test->proposition ? "the end of the file"
                                                            : "a thread, 'locations', 'exists', '~exists' or 'forall'");
    if (p->test->n_observed == 0)
        observe_everything(p);
    sort_observed(&c);
}

/* replacement = quantifier? (proposition ";"?)+ */
gboolean lit_replace_condition(LitTest *test, const LitSource *source, LitPos from, GError **error)
{
    LitParser p = {.lex.source = source, .test = test};
    g_autoptr(GPtrArray) comparisons = g_ptr_array_new();
    Condition c = {.p = &p, .comparisons = comparisons};
    test->n_observed = 0;
    lit_lex_from(&p.lex, from);
    /* Here a leading "not" negates the proposition. */
    gboolean is_negation = (lit_lex_at(&p.lex, "~") || lit_lex_at(&p.lex, "not")) && !lit_lex_next_is(&p.lex, "exists");
    LitQuantifier quantifier = is_negation ? LIT_NO_CONDITION : parse_quantifier(&p);
    test->quantifier = quantifier == LIT_NO_CONDITION ? LIT_EXISTS : quantifier;
    test->proposition = NULL;
    do {
        LitProp *part = parse_proposition(&c);
        test->proposition = test->proposition ? make_prop(&p, LIT_PROP_AND, test->proposition, part) : part;
        lit_lex_accept(&p.lex, ";");
    } while (!lit_lex_at_end(&p.lex));
    if (p.lex.error) {
        g_propagate_error(error, p.lex.error);
        return FALSE;
    }
    sort_observed(&c);
    /* A position is taken to be one in the test's own text. */
    for (guint i = 0; i < comparisons->len; i++)
        ((LitProp *)comparisons->pdata[i])->pos = 0;
    return TRUE;
}
