#include "record/error.h"

#include <string.h>

/* The first group of the first match, or NULL. */
static char *capture(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static char *replaced(const char *pattern, const char *text, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    char *changed = g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL);
    return changed ? changed : g_strdup(text);
}

LitBreak lit_error_break(const LitResult *result)
{
    static const struct {
        LitBreakKind kind;
        const char *pattern;
    } reasons[] = {
        {LIT_BREAK_BUILD, "^the kernel does not build: .*\\((-?\\d+)\\)"},
        {LIT_BREAK_SIGNAL, "^the driver crashed while .*\\(signal (\\d+)\\)"},
        {LIT_BREAK_EXIT, "^the driver crashed while .* exited with status (\\d+)"},
        {LIT_BREAK_HANG, "^the driver hung while .* of (\\d[\\d.e+-]*) s"},
        {LIT_BREAK_BUILD, "^" LIT_COMPILER_FAILED "(?|.* status (\\d+)|())"},
        {LIT_BREAK_SIGNAL, "^" LIT_COMPILER_CRASHED "(?|.*\\(signal (\\d+)\\)|())"},
        {LIT_BREAK_HANG, "^" LIT_COMPILER_HUNG "(?|.* (\\d[\\d.e+-]*) s|())"},
        {LIT_BREAK_CALL, " failed with (?|.*\\((-?\\d+)\\)|())"},
        {LIT_BREAK_LAUNCH, "^the (?:kernel did not run as launched|threads of a work-group reached different)()"},
    };
    const double most = 1e9; /* whatever a damaged file says */
    for (size_t r = 0; result->error && r < G_N_ELEMENTS(reasons); r++) {
        g_autofree char *number = capture(reasons[r].pattern, result->error);
        if (number)
            return (LitBreak){.kind = reasons[r].kind,
                              .is_in_build =
                                  reasons[r].kind == LIT_BREAK_BUILD || strstr(result->error, " while building "),
                              .number = CLAMP(g_ascii_strtod(number, NULL), -most, most)};
    }
    return (LitBreak){.kind = LIT_BREAK_NONE};
}

gboolean lit_error_shows_outside(const LitResult *result)
{
    LitBreakKind kind = lit_error_break(result).kind;
    return kind != LIT_BREAK_NONE && kind != LIT_BREAK_LAUNCH;
}

/* The most telling first. What a driver says besides, such as a warning, comes and goes with the code around a test. */
static const char *const telling_lines[] = {
    "^(?:[^\\s:]+: )?(.*\\bAssertion\\b.*)", /* without the name of the program */
    "(panicked at (?:.*:\\n)?.*)",
    "((?:Unknown|Unsupported|Unhandled|Unimplemented|unhandled) (?:intrinsic|opcode|instr).*)",
    "((?i:undefined (?:symbol|reference)|cannot find symbol|unresolved (?:extern|symbol)|symbols not found).*)",
    "(LLVM ERROR: .*)",
    "((?:.*\\n)?UNREACHABLE executed.*)",
    "SPIR-V parsing FAILED:\\n(?:.*In file .*\\n)?(.*)",
    "(terminate called .*(?:\\n\\s*what\\(\\).*)?)",
    "(\\b(?i:error)(?:\\(s\\))?(?: while \\w+)?:\\s.*)",
    "(Running pass .*?) on (?!(?s:.*)Running pass )", /* the innermost of LLVM's stack dump */
    "(stack smashing detected|double free|(?:free|malloc|realloc)\\(\\): .*)",
    "^((?:Could not|Cannot|Unable to) .*)",
};

/* Numbers inside a word stay, since they tell i32 from i64, and one mangled name from another. */
static const char varying[] = "<Spelling=[^>]*>"
                              "|[^\\s'\"`(]*/[\\w.+-][^\\s'\"`)]*"          /* a path */
                              "|[\\w.-]+\\.(?:cl|c|cc|cpp|h|rs|bc|o|so)\\b" /* a file */
                              "|[%@][\\w.]+|\\b(?:ssa|body|interval|exchange|(?:noinline_)?helper|my|at)_\\w+"
                              "|\\b(?:0x[[:xdigit:]]+|t?\\d+)\\b|\\n";

char *lit_error_telling_line(const LitResult *result)
{
    LitBreakKind kind = lit_error_break(result).kind;
    if (!result->log || !lit_error_shows_outside(result) || kind == LIT_BREAK_HANG)
        return NULL;
    g_autofree char *line = NULL;
    for (size_t t = 0; !line && t < G_N_ELEMENTS(telling_lines); t++)
        line = capture(telling_lines[t], result->log);
    /* A build log is there to say why, in whatever words. */
    if (!line && kind == LIT_BREAK_BUILD)
        line = capture("^(?!.*(?i:warning))(\\S.*)", result->log);
    if (!line)
        return NULL;
    g_autofree char *general = replaced(varying, line, LIT_VARIES);
    return g_strstrip(replaced("[\\s:]*" LIT_VARIES "[\\s:" LIT_VARIES "]*", general, " " LIT_VARIES " "));
}

char *lit_error_signature(const LitResult *result)
{
    if (!result->error)
        return NULL;
    /* A signal's name is in the user's language. */
    g_autofree char *reason =
        replaced(": [^:]*(?= \\(signal \\d+\\))|: no answer within .*| for \\d+ bytes", result->error, "");
    g_autofree char *line = lit_error_telling_line(result);
    return g_strjoin(": ", reason, line, NULL);
}
