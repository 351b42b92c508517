#include "model/path.h"

#include <math.h>

LitPath *lit_path_new(void)
{
    LitPath *path = g_new0(LitPath, 1);
    path->events = g_array_new(FALSE, FALSE, sizeof(LitEvent));
    path->terms = g_array_new(FALSE, FALSE, sizeof(LitTerm));
    path->guards = g_array_new(FALSE, FALSE, sizeof(LitGuard));
    path->operands = g_array_new(FALSE, FALSE, sizeof(LitOperands));
    return path;
}

LitPath *lit_path_copy(const LitPath *path)
{
    LitPath *copy = g_memdup2(path, sizeof *path);
    copy->events = g_array_copy(path->events);
    copy->terms = g_array_copy(path->terms);
    copy->guards = g_array_copy(path->guards);
    copy->operands = g_array_copy(path->operands);
    return copy;
}

void lit_path_free(LitPath *path)
{
    g_array_unref(path->events);
    g_array_unref(path->terms);
    g_array_unref(path->guards);
    g_array_unref(path->operands);
    g_free(path);
}

gboolean lit_term_is_operator(const LitTerm *term)
{
    return term->kind == LIT_TERM_OPERATOR || term->kind == LIT_TERM_REAL_OPERATOR;
}

/* How often each term is used by an event, a guard, the final state or a term that is used. */
static int *count_uses(const LitPath *path, const LitTest *test, int thread)
{
    int *uses = g_new0(int, path->terms->len);
    for (guint e = 0; e < path->events->len; e++) {
        const LitEvent *event = &g_array_index(path->events, LitEvent, e);
        if (event->read != LIT_NO_TERM)
            uses[event->read]++;
        if (event->written != LIT_NO_TERM)
            uses[event->written]++;
    }
    for (guint g = 0; g < path->guards->len; g++)
        uses[g_array_index(path->guards, LitGuard, g).term]++;
    if (path->stray_address)
        uses[path->stray_index]++;
    for (int o = 0; o < test->n_observed; o++)
        if (test->observed[o].thread == thread)
            uses[path->registers[test->observed[o].index]]++;
    for (guint t = path->terms->len; t-- > 0;) {
        const LitTerm *term = &g_array_index(path->terms, LitTerm, t);
        if (uses[t] && lit_term_is_operator(term)) {
            uses[term->left]++;
            uses[term->right]++;
        }
    }
    return uses;
}

static gboolean is_blind(const LitPath *path, const LitEvent *event, const int *uses)
{
    if (event->read == LIT_NO_TERM || event->written == LIT_NO_TERM || !lit_node_does(event->node, LIT_MODIFY) ||
        event->turn.rivals)
        return FALSE;
    const LitTerm *written = &g_array_index(path->terms, LitTerm, event->written);
    return written->kind == LIT_TERM_OPERATOR && written->left == event->read && uses[event->read] == 2 &&
           uses[event->written] == 1;
}

void lit_path_tidy(LitPath *path, const LitTest *test, int thread)
{
    g_autofree int *uses = count_uses(path, test, thread);
    g_autofree int *moved = g_new0(int, path->terms->len);
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(LitTerm));
    for (guint t = 0; t < path->terms->len; t++) {
        LitTerm term = g_array_index(path->terms, LitTerm, t);
        if (!uses[t])
            continue;
        term.left = moved[term.left];
        term.right = moved[term.right];
        moved[t] = (int)kept->len;
        g_array_append_val(kept, term);
    }
    for (guint e = 0; e < path->events->len; e++) {
        LitEvent *event = &g_array_index(path->events, LitEvent, e);
        event->is_blind = is_blind(path, event, uses);
        event->read = event->read == LIT_NO_TERM ? LIT_NO_TERM : moved[event->read];
        event->written = event->written == LIT_NO_TERM ? LIT_NO_TERM : moved[event->written];
    }
    for (guint g = 0; g < path->guards->len; g++)
        g_array_index(path->guards, LitGuard, g).term = moved[g_array_index(path->guards, LitGuard, g).term];
    for (int r = 0; r < LIT_MAX_REGISTERS; r++)
        path->registers[r] = moved[path->registers[r]];
    path->stray_index = moved[path->stray_index];
    g_array_unref(path->terms);
    path->terms = kept;
}

/* Returns the locations that the path's choices read, or its writes to the `steering` ones. */
static guint64 mark_steering(LitPaths *paths, LitPath *path, const LitTest *test, guint64 steering)
{
    LitTerm *terms = (LitTerm *)path->terms->data;
    for (guint g = 0; g < path->guards->len; g++)
        terms[g_array_index(path->guards, LitGuard, g).term].steers = TRUE;
    for (guint e = 0; e < path->events->len; e++) {
        const LitEvent *event = &g_array_index(path->events, LitEvent, e);
        if (event->written != LIT_NO_TERM && steering >> test->cells[event->cell].location & 1)
            terms[event->written].steers = TRUE;
    }
    guint64 read = 0;
    for (guint t = path->terms->len; t-- > 0;) {
        terms[t].steers |= terms[t].is_predicted;
        paths->reals_steer |= terms[t].steers && terms[t].kind == LIT_TERM_REAL_OPERATOR;
        if (terms[t].steers && lit_term_is_operator(&terms[t]))
            terms[terms[t].left].steers = terms[terms[t].right].steers = TRUE;
        if (terms[t].steers && terms[t].kind == LIT_TERM_READ)
            read |= 1ULL << test->cells[g_array_index(path->events, LitEvent, terms[t].event).cell].location;
    }
    return read;
}

void lit_paths_mark_steering(LitPaths *paths, const LitTest *test)
{
    guint64 steering = 0;
    for (guint64 before = 1; before != steering;) {
        before = steering;
        for (int t = 0; t < test->n_threads; t++) {
            for (guint p = 0; p < paths->of_thread[t]->len; p++) {
                LitPath *path = paths->of_thread[t]->pdata[p];
                steering |= mark_steering(paths, path, test, steering);
                paths->work += path->terms->len + path->events->len;
            }
        }
    }
}

gboolean lit_path_admits(const LitPath *path, const LitTest *test, LitPrediction *values)
{
    for (guint t = 0; t < path->terms->len; t++) {
        const LitTerm *term = &g_array_index(path->terms, LitTerm, t);
        LitPrediction left = values[term->left];
        LitPrediction right = values[term->right];
        if (term->kind == LIT_TERM_CONSTANT)
            values[t] = (LitPrediction){TRUE, term->value};
        else if (term->kind == LIT_TERM_OPERATOR && left.is_made && right.is_made)
            values[t] = (LitPrediction){TRUE, lit_apply(term->op, term->type, left.value, right.value)};
        else if (term->kind == LIT_TERM_REAL_OPERATOR && left.is_made && right.is_made)
            values[t] = (LitPrediction){TRUE, lit_term_apply_real(test, term, left.value, right.value).values[0]};
    }
    for (guint g = 0; g < path->guards->len; g++) {
        const LitGuard *guard = &g_array_index(path->guards, LitGuard, g);
        if (values[guard->term].is_made && (values[guard->term].value != 0) != guard->is_true)
            return FALSE;
    }
    return TRUE;
}

int lit_commuting_kind(const LitTerm *term)
{
    LitOp op = term->op == LIT_OP_SUBTRACT ? LIT_OP_ADD : term->op;
    gboolean commutes = op == LIT_OP_ADD || op == LIT_OP_AND || op == LIT_OP_OR || op == LIT_OP_XOR ||
                        op == LIT_OP_MIN || op == LIT_OP_MAX;
    return commutes ? (int)op << 8 | (int)term->type : -1;
}

LitRealResult lit_term_apply_real(const LitTest *test, const LitTerm *term, LitValue left, LitValue right)
{
    LitType from = term->node->children[0]->type;
    LitRealResult result = lit_apply_real(term->op, from, term->type, left, right);
    /* Unlike the atomics, min and max are undefined at an infinity or a NaN. */
    if (term->node->kind == LIT_NODE_OPERATOR && (term->op == LIT_OP_MIN || term->op == LIT_OP_MAX))
        result.is_exact &= isfinite(lit_real_number(left, from)) && isfinite(lit_real_number(right, from));
    for (int v = 0; v < result.count && test->reads_real_bits; v++)
        result.is_exact &= !lit_real_is_nan(result.values[v], term->type);
    result.count = result.is_exact ? result.count : 1;
    return result;
}
