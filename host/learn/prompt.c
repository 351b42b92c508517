#include "learn/prompt.h"

#include "report/terminal/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *word;
    LitAnswer answer;
} predictions[] = {{"yes", LIT_ANSWER_REACHABLE}, {"no", LIT_ANSWER_NEVER}, {"race", LIT_ANSWER_RACY}};

LitPrompt lit_prompt_start(void)
{
    return (LitPrompt){.is_attended = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)};
}

static gboolean abbreviates(const char *reply, const char *word)
{
    return *reply && g_str_has_prefix(word, reply);
}

/* The reply in lower case. NULL if the learner quits or the input ends. */
static char *ask(LitPrompt *prompt, const char *question)
{
    lit_paint(LIT_YELLOW, "%s", question);
    putchar(' ');
    fflush(stdout);
    prompt->rows = 0;
    char *line = NULL;
    ssize_t length = getline(&line, &(size_t){0}, stdin);
    g_autofree char *reply = length > 0 ? g_strstrip(g_ascii_strdown(line, -1)) : NULL;
    free(line);
    if (!reply) {
        prompt->is_attended = FALSE;
        puts("\nThe input has ended, so the rest follows without questions.\n");
        return NULL;
    }
    prompt->has_quit = abbreviates(reply, "quit") || strcmp(reply, "exit") == 0;
    return prompt->has_quit ? NULL : g_steal_pointer(&reply);
}

void lit_prompt_pause(LitPrompt *prompt)
{
    if (!prompt->is_attended || prompt->has_quit)
        return;
    g_autofree char *reply = ask(prompt, "Press Enter to go on, or q and Enter to quit.");
    if (reply)
        fputs(lit_is_terminal(stdout) ? "\033[A\r\033[K" : "\n", stdout);
}

gboolean lit_prompt_make_room(LitPrompt *prompt, int rows)
{
    enum { USUAL_HEIGHT = 24 };
    int height = lit_terminal_height(stdout) ? lit_terminal_height(stdout) : USUAL_HEIGHT;
    if (prompt->rows && prompt->rows + rows >= height)
        lit_prompt_pause(prompt);
    prompt->rows += rows;
    return !prompt->has_quit;
}

LitAnswer lit_prompt_prediction(LitPrompt *prompt, gboolean offers_race)
{
    while (prompt->is_attended && !prompt->has_quit) {
        g_autofree char *reply = ask(prompt, offers_race ? "Your prediction (y = yes, n = no, r = it is a data race):"
                                                         : "Your prediction (y = yes, n = no):");
        if (!reply)
            return LIT_ANSWER_NO_CONDITION;
        if (!*reply)
            break;
        for (size_t p = 0; p < G_N_ELEMENTS(predictions); p++) {
            if (abbreviates(reply, predictions[p].word) && (offers_race || predictions[p].answer != LIT_ANSWER_RACY)) {
                putchar('\n');
                return predictions[p].answer;
            }
        }
        puts("Type one of those letters, Enter alone to skip the question, or q to quit.");
    }
    putchar('\n');
    return LIT_ANSWER_NO_CONDITION;
}
