#include "explain/question.h"

#include "syntax/real.h"
#include "text/typed.h"

#include <string.h>

static LitProp *new_prop(LitQuestion *question, LitProp prop)
{
    LitProp *copy = g_memdup2(&prop, sizeof prop);
    g_ptr_array_add(question->allocations, copy);
    return copy;
}

static void append_prop(GString *out, const LitTest *test, const LitProp *prop, LitPropKind context)
{
    gboolean is_negated = FALSE;
    for (; prop->kind == LIT_PROP_NOT; prop = prop->left)
        is_negated = !is_negated;
    if (prop->kind == LIT_PROP_TRUE) {
        g_string_append(out, is_negated ? "false" : "true");
    } else if (prop->kind == LIT_PROP_EQUALS) {
        g_string_append_printf(out, "%s%s=", test->observed[prop->observed].name, is_negated ? "!" : "");
        lit_append_value(out, prop->value, test->observed[prop->observed].type);
    } else {
        gboolean is_bracketed = is_negated || (context != LIT_PROP_TRUE && context != prop->kind);
        g_string_append(out, is_negated ? "not (" : is_bracketed ? "(" : "");
        append_prop(out, test, prop->left, prop->kind);
        g_string_append(out, prop->kind == LIT_PROP_AND ? " and " : " or ");
        append_prop(out, test, prop->right, prop->kind);
        g_string_append(out, is_bracketed ? ")" : "");
    }
}

char *lit_prop_words(const LitTest *test, const LitProp *prop)
{
    GString *out = g_string_new(NULL);
    append_prop(out, test, prop, LIT_PROP_TRUE);
    return g_string_free(out, FALSE);
}

static void collect_parts(GPtrArray *parts, const LitProp *prop)
{
    if (prop->kind == LIT_PROP_AND) {
        collect_parts(parts, prop->left);
        collect_parts(parts, prop->right);
    } else {
        g_ptr_array_add(parts, (gpointer)prop);
    }
}

GPtrArray *lit_prop_parts(const LitProp *prop)
{
    GPtrArray *parts = g_ptr_array_new();
    if (prop)
        collect_parts(parts, prop);
    return parts;
}

const LitProp *lit_question_join(LitQuestion *question, const GPtrArray *parts)
{
    LitProp *all = parts->len ? parts->pdata[0] : new_prop(question, (LitProp){.kind = LIT_PROP_TRUE});
    for (guint i = 1; i < parts->len; i++)
        all = new_prop(question, (LitProp){.kind = LIT_PROP_AND, .left = all, .right = parts->pdata[i]});
    return all;
}

static gboolean parse_value(const char *text, LitType type, LitValue *value)
{
    if (lit_is_real(type)) {
        char *end = NULL;
        *value = lit_real_bits(g_ascii_strtod(text, &end), type);
        if (g_str_has_prefix(text, "nan(0x"))
            *value = (LitValue)g_ascii_strtoull(text + strlen("nan("), NULL, 16);
        return *text && !*end;
    }
    gboolean is_number = lit_types[type].is_signed
                             ? g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, value, NULL)
                             : g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, (guint64 *)value, NULL);
    return is_number && lit_convert(*value, type) == *value;
}

static int find_observed(const LitTest *test, const char *name, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (int o = 0; o < test->n_observed; o++) {
        if (strcmp(test->observed[o].name, name + (name[0] == 'P' && strchr(name, ':'))) == 0)
            return o;
        g_string_append_printf(known, "%s%s", o ? ", " : "", test->observed[o].name);
    }
    g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_NOT_FOUND,
                "the outcomes of this test have no '%s', only %s; a 'locations' line adds more", name,
                known->len ? known->str : "nothing");
    return -1;
}

static LitProp *parse_binding(LitQuestion *question, const LitTest *test, const char *word, GError **error)
{
    g_auto(GStrv) sides = g_strsplit(word, "=", 2);
    if (!sides[1]) {
        g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_NOT_FOUND,
                    "an outcome is made of NAME=VALUE pairs, as in '0:r0=1 x=2', and '%s' is not one", word);
        return NULL;
    }
    LitProp binding = {.kind = LIT_PROP_EQUALS, .observed = find_observed(test, sides[0], error)};
    if (binding.observed < 0)
        return NULL;
    LitType type = test->observed[binding.observed].type;
    if (parse_value(sides[1], type, &binding.value)) {
        binding.value = lit_observed_value(test, binding.observed, binding.value);
        return new_prop(question, binding);
    }
    g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_NOT_FOUND, "'%s' is no value for '%s', whose type is %s",
                sides[1], sides[0], lit_types[type].name);
    return NULL;
}

static gboolean parse_outcome(LitQuestion *question, const LitTest *test, const char *outcome, GError **error)
{
    g_autofree char *valid = g_utf8_make_valid(outcome, -1);
    g_auto(GStrv) words = lit_state_words(valid);
    g_autoptr(GPtrArray) bindings = g_ptr_array_new();
    gboolean is_named[LIT_MAX_OBSERVED] = {0};
    for (char **word = words; *word; word++) {
        LitProp *binding = parse_binding(question, test, *word, error);
        if (!binding)
            return FALSE;
        if (is_named[binding->observed]) {
            g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_NOT_FOUND, "the outcome names '%s' twice",
                        test->observed[binding->observed].name);
            return FALSE;
        }
        is_named[binding->observed] = TRUE;
        g_ptr_array_add(bindings, binding);
    }
    if (!bindings->len && test->n_observed) {
        g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_NOT_FOUND, "the outcome is empty; write one as in '%s=0'",
                    test->observed[0].name);
        return FALSE;
    }
    question->goal = lit_question_join(question, bindings);
    return TRUE;
}

/* Values that must all hold are written as a state is. */
static char *goal_words(const LitQuestion *question, const LitTest *test)
{
    g_autoptr(GPtrArray) parts = lit_prop_parts(question->goal);
    g_autofree char *words = lit_prop_words(test, question->goal);
    for (guint i = 0; i < parts->len; i++)
        if (((const LitProp *)parts->pdata[i])->kind != LIT_PROP_EQUALS)
            return g_steal_pointer(&words);
    GString *state = g_string_new(words);
    g_string_replace(state, " and ", " ", 0);
    return g_string_free(state, FALSE);
}

LitQuestion *lit_question_new(const LitTest *test, const char *outcome, GError **error)
{
    g_autoptr(LitQuestion) question = g_new0(LitQuestion, 1);
    question->allocations = g_ptr_array_new_with_free_func(g_free);
    if (outcome && !parse_outcome(question, test, outcome, error))
        return NULL;
    if (!outcome)
        question->goal = test->quantifier == LIT_FORALL
                             ? new_prop(question, (LitProp){.kind = LIT_PROP_NOT, .left = test->proposition})
                             : test->proposition;
    question->words = question->goal ? goal_words(question, test) : g_strdup("");
    return g_steal_pointer(&question);
}

void lit_question_free(LitQuestion *question)
{
    g_free(question->words);
    g_ptr_array_unref(question->allocations);
    g_free(question);
}
