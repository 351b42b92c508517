/* Statements. Blocks leave no node: registers belong to the whole thread. */
#include "syntax/parse/grammar.h"

static const char *const unsupported_words[] = {"goto", "switch", "case", "typedef", "static", "#", NULL};
static const char *const statement_words[] = {"if", "else", "while", "do", "for", "break", "continue", "return", NULL};

/* Each rule appends to a list, given as its open end, and returns the new open end. */
static LitNode **parse_statement(LitParser *p, LitNode **end);

static LitNode **append(LitNode **end, LitNode *statement)
{
    *end = statement;
    return &statement->next;
}

static LitNode *parse_branch(LitParser *p)
{
    LitNode *code = NULL;
    LitPos bare_after = lit_lex_at(&p->lex, "{") ? 0 : p->lex.previous_end;
    parse_statement(p, &code);
    if (code)
        code->spelling.bare_after = bare_after;
    return code;
}

int lit_declare_register(LitParser *p, LitPos pos, const char *name, LitType type)
{
    LitThread *thread = p->thread;
    if (lit_find_parameter(p->test, thread, name))
        lit_lex_fail(&p->lex, pos, "'%s' is already a parameter", name);
    if (g_strv_contains(statement_words, name) || g_strv_contains(unsupported_words, name))
        lit_lex_fail(&p->lex, pos, "'%s' is a keyword; give the register another name", name);
    int index = lit_find_register(thread, name);
    if (index >= 0) {
        if (thread->registers[index].type != type)
            lit_lex_fail(&p->lex, pos, "'%s' was declared with another type before; give this one another name", name);
        return index;
    }
    if (thread->n_registers == LIT_MAX_REGISTERS) {
        lit_lex_fail_limit(&p->lex, pos, "more than the limit of %d registers in one thread", LIT_MAX_REGISTERS);
        return 0;
    }
    thread->registers[thread->n_registers] = (LitRegister){.name = name, .type = type};
    return thread->n_registers++;
}

/* declaration = specifiers name ("=" expression)? ("," name ("=" expression)?)* */
static LitNode **parse_declaration(LitParser *p, LitNode **end)
{
    LitPos start = p->lex.token.pos;
    LitSpecifiers specifiers = lit_parse_specifiers(p);
    if (lit_lex_at(&p->lex, "*"))
        lit_lex_fail(&p->lex, start, "pointer variables are not supported; write the address in each access");
    /* No other thread can reach a register, so an atomic type means nothing to it, as in herd. */
    if (specifiers.type == LIT_FLAG || specifiers.has_space || specifiers.is_generic)
        lit_lex_fail(&p->lex, start,
                     "a shared variable is declared as a pointer parameter of each thread, such as 'local int *x'");
    if (specifiers.is_atomic)
        lit_note_liberty(p, start, "a private variable cannot have an atomic type");
    do {
        LitPos pos = p->lex.token.pos;
        int reg = lit_declare_register(p, pos, lit_parse_name(p, "the name of a register"), specifiers.type);
        if (lit_lex_at(&p->lex, "["))
            lit_lex_fail(&p->lex, pos, "private arrays are not supported; use one register for each element");
        if (lit_lex_accept(&p->lex, "="))
            end = append(end, lit_make_assignment(p, pos, reg, lit_parse_value(p)));
    } while (lit_lex_accept(&p->lex, ","));
    return end;
}

static LitNode *parse_effect(LitParser *p)
{
    LitNode *expression = lit_parse_expression(p);
    if (lit_lex_at(&p->lex, ","))
        lit_lex_fail(&p->lex, p->lex.token.pos, "the comma operator is not supported; write two statements");
    return expression;
}

/* simple = (declaration | expression)? ";" */
static LitNode **parse_simple(LitParser *p, LitNode **end)
{
    if (lit_at_specifiers(p))
        end = parse_declaration(p, end);
    else if (!lit_lex_at(&p->lex, ";"))
        end = append(end, parse_effect(p));
    lit_lex_expect(&p->lex, ";");
    return end;
}

static LitNode *parse_guard(LitParser *p)
{
    lit_lex_expect(&p->lex, "(");
    LitNode *condition = lit_parse_truth(p);
    lit_lex_expect(&p->lex, ")");
    return condition;
}

static LitNode *parse_loop_body(LitParser *p)
{
    p->open_loops++;
    LitNode *body = parse_branch(p);
    p->open_loops--;
    return body;
}

/* after "if": guard statement ("else" statement)? */
static LitNode *parse_if(LitParser *p, LitPos pos)
{
    LitNode *node = lit_node_new(p->test, LIT_NODE_IF, LIT_VOID, pos);
    node->condition = parse_guard(p);
    node->then = parse_branch(p);
    if (lit_lex_accept(&p->lex, "else"))
        node->otherwise = parse_branch(p);
    return node;
}

/* after "while": guard statement */
static LitNode *parse_while(LitParser *p, LitPos pos)
{
    LitNode *node = lit_node_new(p->test, LIT_NODE_WHILE, LIT_VOID, pos);
    node->condition = parse_guard(p);
    node->body = parse_loop_body(p);
    return node;
}

/* after "do": statement "while" guard ";" */
static LitNode *parse_do(LitParser *p, LitPos pos)
{
    LitNode *node = lit_node_new(p->test, LIT_NODE_DO, LIT_VOID, pos);
    node->body = parse_loop_body(p);
    lit_lex_expect(&p->lex, "while");
    node->condition = parse_guard(p);
    lit_lex_expect(&p->lex, ";");
    return node;
}

/* after "for": "(" simple expression? ";" expression? ")" statement */
static LitNode **parse_for(LitParser *p, LitPos pos, LitNode **end)
{
    LitNode *node = lit_node_new(p->test, LIT_NODE_WHILE, LIT_VOID, pos);
    lit_lex_expect(&p->lex, "(");
    end = parse_simple(p, end);
    node->condition = lit_lex_at(&p->lex, ";") ? lit_make_constant(p, pos, 1, LIT_INT) : lit_parse_truth(p);
    lit_lex_expect(&p->lex, ";");
    if (!lit_lex_at(&p->lex, ")"))
        node->step = parse_effect(p);
    lit_lex_expect(&p->lex, ")");
    node->body = parse_loop_body(p);
    return append(end, node);
}

/* Before anything else, these words are ordinary names. */
static gboolean at_helper(const LitParser *p)
{
    return (lit_lex_at(&p->lex, "helper") && lit_lex_next_is(&p->lex, "{")) ||
           (lit_lex_at(&p->lex, "noinline") && lit_lex_next_is(&p->lex, "helper"));
}

/* helper = "noinline"? "helper" "{" statement* "}" */
static LitNode *parse_helper(LitParser *p, LitPos pos)
{
    LitNode *node = lit_node_new(p->test, LIT_NODE_IF, LIT_VOID, pos);
    node->helper = lit_lex_accept(&p->lex, "noinline") ? LIT_NOINLINE_HELPER : LIT_HELPER;
    node->condition = lit_make_constant(p, pos, 1, LIT_INT);
    lit_lex_expect(&p->lex, "helper");
    if (!lit_lex_at(&p->lex, "{"))
        lit_lex_fail_expected(&p->lex, "'{'");
    int open_loops = p->open_loops;
    gboolean in_helper = p->in_helper;
    p->open_loops = 0;
    p->in_helper = TRUE;
    node->then = parse_branch(p);
    p->open_loops = open_loops;
    p->in_helper = in_helper;
    return node;
}

/* jump = ("break" | "continue") ";" */
static LitNode *parse_jump(LitParser *p)
{
    gboolean breaks = lit_lex_at(&p->lex, "break");
    LitNode *node = lit_node_new(p->test, breaks ? LIT_NODE_BREAK : LIT_NODE_CONTINUE, LIT_VOID, p->lex.token.pos);
    if (!p->open_loops)
        lit_lex_fail(&p->lex, node->pos, "'%s' stands outside any loop%s", breaks ? "break" : "continue",
                     p->in_helper ? " of its helper" : "");
    lit_lex_next(&p->lex);
    lit_lex_expect(&p->lex, ";");
    return node;
}

/* after "return": ";" */
static LitNode *parse_return(LitParser *p, LitPos pos)
{
    if (p->in_helper)
        lit_lex_fail(&p->lex, pos, "'return' cannot leave a helper; put the rest of the helper in an 'if'");
    if (!lit_lex_at(&p->lex, ";") && !lit_lex_at(&p->lex, "}"))
        lit_lex_fail(&p->lex, pos, "a thread returns no value; put it in a register, and write 'return;'");
    lit_lex_expect(&p->lex, ";");
    return lit_node_new(p->test, LIT_NODE_RETURN, LIT_VOID, pos);
}

/* labelled = name ":" barrier ";" */
static LitNode *parse_labelled(LitParser *p)
{
    LitPos pos = p->lex.token.pos;
    const char *label = lit_parse_name(p, "a label");
    lit_lex_expect(&p->lex, ":");
    LitNode *barrier = lit_parse_expression(p);
    if (!lit_node_does(barrier, LIT_BARRIER))
        lit_lex_fail(&p->lex, pos, "only a barrier can have a label");
    barrier->label = label;
    lit_lex_expect(&p->lex, ";");
    return barrier;
}

static LitNode **parse_until_brace(LitParser *p, LitNode **end)
{
    while (!lit_lex_at_end(&p->lex) && !lit_lex_at(&p->lex, "}"))
        end = parse_statement(p, end);
    return end;
}

/* statement = "{" statement* "}" | if | while | do | for | helper | jump | return | labelled | simple */
static LitNode **parse_statement(LitParser *p, LitNode **end)
{
    LitPos pos = p->lex.token.pos;
    for (size_t i = 0; unsupported_words[i]; i++)
        if (lit_lex_at(&p->lex, unsupported_words[i]))
            lit_lex_fail_unsupported(&p->lex, pos, unsupported_words[i], "remove it");
    if (lit_lex_at(&p->lex, "else"))
        lit_lex_fail(&p->lex, pos, "this 'else' follows no 'if'; put the statements before it in braces");

    lit_descend(p);
    LitNode **first = end;
    gboolean is_block = lit_lex_accept(&p->lex, "{");
    if (is_block) {
        end = parse_until_brace(p, end);
        lit_lex_expect(&p->lex, "}");
    } else if (lit_lex_accept(&p->lex, "if")) {
        end = append(end, parse_if(p, pos));
    } else if (lit_lex_accept(&p->lex, "while")) {
        end = append(end, parse_while(p, pos));
    } else if (lit_lex_accept(&p->lex, "do")) {
        end = append(end, parse_do(p, pos));
    } else if (lit_lex_accept(&p->lex, "for")) {
        end = parse_for(p, pos, end);
    } else if (at_helper(p)) {
        end = append(end, parse_helper(p, pos));
    } else if (lit_lex_at(&p->lex, "break") || lit_lex_at(&p->lex, "continue")) {
        end = append(end, parse_jump(p));
    } else if (lit_lex_accept(&p->lex, "return")) {
        end = append(end, parse_return(p, pos));
    } else if (p->lex.token.kind == LIT_TOKEN_WORD && lit_lex_next_is(&p->lex, ":")) {
        end = append(end, parse_labelled(p));
    } else {
        end = parse_simple(p, end);
    }
    if (!is_block && *first)
        (*first)->spelling.statement = (LitSpan){pos, p->lex.previous_end};
    lit_ascend(p);
    return end;
}

LitNode *lit_parse_thread_code(LitParser *p)
{
    LitNode *code = NULL;
    p->lex.in_code = TRUE;
    lit_lex_expect(&p->lex, "{");
    p->thread->body.from = p->lex.previous_end;
    parse_until_brace(p, &code);
    p->thread->body.to = p->lex.token.pos;
    p->lex.in_code = FALSE;
    lit_lex_expect(&p->lex, "}");
    return code;
}
