/* The line that divides a test's threads among kernels and host accesses, which commands then put in order. */
#include "syntax/parse/grammar.h"

static int parse_word(LitParser *p, const char *const *words, int n_words)
{
    for (int word = 0; word < n_words; word++)
        if (lit_lex_accept(&p->lex, words[word]))
            return word;
    return -1;
}

/* stage = "(" thread+ ")" */
static void parse_stage(LitParser *p, LitThreads *staged)
{
    LitTest *test = p->test;
    lit_lex_expect(&p->lex, "(");
    do {
        LitPos pos = p->lex.token.pos;
        int t = lit_parse_thread_name(p);
        if (t < 0)
            return;
        if (*staged >> t & 1)
            lit_lex_fail(&p->lex, pos, "'P%d' is named twice", t);
        for (int other = 0; other < test->n_threads; other++) {
            const LitThread *earlier = test->threads[other];
            gboolean is_alongside = earlier->stage == test->n_stages;
            if (!(*staged >> other & 1))
                continue;
            if (is_alongside && (earlier->on_host || test->threads[t]->on_host))
                lit_lex_fail(&p->lex, pos, "a host thread maps the memory, so nothing can run beside it");
            if (is_alongside && earlier->device != test->threads[t]->device)
                lit_lex_fail(&p->lex, pos, "P%d and P%d are on different devices, so they cannot share a kernel", other,
                             t);
            if (!is_alongside && earlier->work_group == test->threads[t]->work_group)
                lit_lex_fail(&p->lex, pos, "P%d and P%d share a work-group, so they must share a kernel", other, t);
        }
        *staged |= LIT_THREAD(t);
        test->threads[t]->stage = test->n_stages;
    } while (!lit_lex_accept(&p->lex, ")"));
    test->n_stages++;
}

/* commands = "commands" ("buffer" | "svm") stage (("queue" | "event" | "finish" | "flush_finish") stage)+ */
void lit_parse_commands(LitParser *p)
{
    LitTest *test = p->test;
    test->memory = lit_test_hosts(test) || test->n_devices > 1 ? LIT_FINE_SVM : LIT_BUFFER;
    LitPos pos = p->lex.token.pos;
    if (!lit_lex_accept(&p->lex, "commands")) {
        test->n_stages = 1;
        return;
    }
    int memory = parse_word(p, lit_memory_names, LIT_FINE_SVM);
    if (memory < 0)
        lit_lex_fail_expected(&p->lex, "'buffer' or 'svm'");
    test->memory = (LitMemoryKind)MAX(memory, 0);

    LitThreads staged = 0;
    parse_stage(p, &staged);
    for (int link; test->n_stages < test->n_threads && (link = parse_word(p, lit_link_names, LIT_LINKS)) >= 0;) {
        test->links[test->n_stages] = (LitLink)link;
        parse_stage(p, &staged);
    }
    if (lit_lex_at(&p->lex, "(") || test->n_stages == 1)
        lit_lex_fail_expected(&p->lex, "'queue', 'event', 'finish' or 'flush_finish', and then more threads");
    for (int t = 0; t < test->n_threads; t++)
        if (!(staged >> t & 1))
            lit_lex_fail(&p->lex, pos, "the commands leave out P%d", t);
}
