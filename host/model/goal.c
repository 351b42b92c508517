#include "model/goal.h"

typedef enum { FAILS, HOLDS, UNDECIDED } Truth;

static Truth evaluate(const LitProp *prop, const LitValue *state, guint64 known)
{
    if (prop->kind == LIT_PROP_TRUE)
        return HOLDS;
    if (prop->kind == LIT_PROP_EQUALS)
        return !(known >> prop->observed & 1) ? UNDECIDED : state[prop->observed] == prop->value ? HOLDS : FAILS;
    Truth left = evaluate(prop->left, state, known);
    if (prop->kind == LIT_PROP_NOT)
        return left == UNDECIDED ? UNDECIDED : left == HOLDS ? FAILS : HOLDS;
    Truth decisive = prop->kind == LIT_PROP_OR ? HOLDS : FAILS;
    Truth right = left == decisive ? left : evaluate(prop->right, state, known);
    return right == decisive ? right : MAX(left, right);
}

gboolean lit_goal_holds(const LitProp *goal, const LitValue *state)
{
    return evaluate(goal, state, G_MAXUINT64) == HOLDS;
}

gboolean lit_goal_may_hold(const LitProp *goal, const LitValue *state, guint64 known)
{
    return evaluate(goal, state, known) != FAILS;
}
