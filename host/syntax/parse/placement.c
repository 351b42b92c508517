/* Where threads run: the "@" form, the scope tree, and the numbering that both lead to. */
#include "syntax/parse/grammar.h"

/* place = "@" ("host" | level number ("," level number)*), where level = "sg" | "wg" | "dev" */
void lit_parse_place(LitParser *p, int thread)
{
    LitPlace *place = &p->places[thread];
    *place = (LitPlace){.device = 0, .work_group = -1, .sub_group = -1};
    if (!lit_lex_accept(&p->lex, "@"))
        return;
    place->is_stated = TRUE;
    if (lit_lex_accept(&p->lex, "host")) {
        p->thread->on_host = TRUE;
        place->device = -1;
        return;
    }

    LitPos pos = p->lex.token.pos;
    do {
        if (lit_lex_accept(&p->lex, "sg"))
            place->sub_group = lit_parse_index(p, "a sub-group's number");
        else if (lit_lex_accept(&p->lex, "wg"))
            place->work_group = lit_parse_index(p, "a work-group's number");
        else if (lit_lex_accept(&p->lex, "dev"))
            place->device = lit_parse_index(p, "a device's number");
        else
            lit_lex_fail_expected(&p->lex, "'sg', 'wg', 'dev' or 'host'");
    } while (lit_lex_accept(&p->lex, ","));
    if (place->sub_group >= 0 && place->work_group < 0)
        lit_lex_fail(&p->lex, pos, "a sub-group needs its work-group, as in '@sg 0, wg 0'");
}

int lit_parse_thread_name(LitParser *p)
{
    for (int t = 0; t < p->test->n_threads; t++) {
        g_autofree char *name = g_strdup_printf("P%d", t);
        if (lit_lex_accept(&p->lex, name))
            return t;
    }
    lit_lex_fail_expected(&p->lex, "one of the test's threads, or ')'");
    return -1;
}

static void place_leaf(LitParser *p, LitPlace place)
{
    LitPos pos = p->lex.token.pos;
    int t = lit_parse_thread_name(p);
    if (t >= 0 && p->places[t].is_stated)
        lit_lex_fail(&p->lex, pos, "'P%d' is placed twice", t);
    else if (t >= 0)
        p->places[t] = place;
}

/* tree = thread | "(" ("device" | "work_group" | "sub_group")? tree* ")" */
static void parse_tree(LitParser *p, LitPlace place, LitScope enclosing)
{
    LitPos pos = p->lex.token.pos;
    if (!lit_lex_accept(&p->lex, "(")) {
        place_leaf(p, place);
        return;
    }
    lit_descend(p);

    /* A group's position in the file is a number that no other group has. */
    int number = G_MAXINT16 + 1 + pos;
    LitScope scope = LIT_SCOPES;
    if (lit_lex_accept(&p->lex, "device")) {
        scope = LIT_DEVICE;
        place.device = p->tree_devices++;
    } else if (lit_lex_accept(&p->lex, "work_group")) {
        scope = LIT_WORK_GROUP;
        place.work_group = number;
    } else if (lit_lex_accept(&p->lex, "sub_group")) {
        scope = LIT_SUB_GROUP;
        place.sub_group = number;
        place.work_group = place.work_group < 0 ? number : place.work_group;
    }
    if (scope != LIT_SCOPES && scope >= enclosing)
        lit_lex_fail(&p->lex, pos, "a %s cannot lie inside a %s", lit_scopes[scope].word, lit_scopes[enclosing].word);
    while (!lit_lex_at_end(&p->lex) && !lit_lex_at(&p->lex, ")"))
        parse_tree(p, place, MIN(scope, enclosing));
    lit_lex_expect(&p->lex, ")");
    lit_ascend(p);
}

/* scope-tree = "scopeTree" tree+ */
void lit_parse_scope_tree(LitParser *p)
{
    if (!lit_lex_accept(&p->lex, "scopeTree"))
        return;
    do
        parse_tree(p, (LitPlace){.is_stated = TRUE, .device = 0, .work_group = -1, .sub_group = -1}, LIT_ALL_DEVICES);
    while (lit_lex_at(&p->lex, "("));
}

void lit_number_places(LitParser *p)
{
    LitTest *test = p->test;
    int n_sub_groups = 0;
    for (int t = 0; t < test->n_threads; t++) {
        LitThread *thread = test->threads[t];
        const LitPlace *place = &p->places[t];
        thread->device = thread->work_group = thread->sub_group = -1;
        for (int earlier = 0; earlier < t; earlier++) {
            const LitPlace *other = &p->places[earlier];
            if (place->device < 0 || place->device != other->device)
                continue;
            thread->device = test->threads[earlier]->device;
            if (place->work_group < 0 || place->work_group != other->work_group)
                continue;
            thread->work_group = test->threads[earlier]->work_group;
            if (place->sub_group >= 0 && place->sub_group == other->sub_group)
                thread->sub_group = test->threads[earlier]->sub_group;
        }
        if (thread->device < 0)
            thread->device = test->n_devices++;
        if (thread->work_group < 0)
            thread->work_group = test->n_work_groups++;
        if (thread->sub_group < 0)
            thread->sub_group = n_sub_groups++;
    }
}
