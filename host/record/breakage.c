#include "record/breakage.h"

static void add_side(GString *out, const char *side, const char *text, int line)
{
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    gboolean is_there = line > 0 && (guint)line <= g_strv_length(lines);
    g_string_append_printf(out, "  %-9s %s\n", side, is_there ? g_strstrip(lines[line - 1]) : "(nothing)");
}

void lit_excerpt_breakage(GString *out, const LitResult *broken)
{
    for (guint a = 0; a < broken->alterations->len; a++) {
        const LitAlterationRecord *alteration = broken->alterations->pdata[a];
        g_string_append_printf(out, "P%d: %s\n", alteration->thread, alteration->text);
        add_side(out, "source:", broken->source, alteration->line);
        add_side(out, "compiled:", broken->lifted, alteration->lifted_line);
    }
    g_auto(GStrv) lines = g_strsplit(broken->lifted ? broken->lifted : "", "\n", -1);
    g_string_append(out, *lines ? "The compiled code, as a test:\n" : "");
    for (char **line = lines; *line; line++)
        if (**line)
            g_string_append_printf(out, "  %s\n", *line);
}
