/* Whole statements: those that are added, removed or cut in two. */
#include "advise/kernel/edits.h"

#include "rewrite/statement.h"

#include <string.h>

/* The texts that go beside one statement. */
typedef struct {
    GPtrArray *before, *after;
} Company;

typedef struct {
    const LitSyntaxTree *tree;
    GPtrArray *files;
    Company *companies;     /* for each code */
    GHashTable *lifted_out; /* a set of variables */
    guint n_names;          /* that have been tried for new variables */
} Writer;

static LitEdits *edits_of(const Writer *w, const LitSource *file)
{
    return w->files->pdata[lit_code_file_index(w->tree, file->path)];
}

static const LitSource *file_of(const LitSyntax *code)
{
    return code->first.used.file;
}

static LitPos start_of(const LitSyntax *code)
{
    return code->first.used.span.from;
}

static char *copy(const LitSyntax *code, LitPos end)
{
    return g_strndup(file_of(code)->text + start_of(code), (gsize)(end - start_of(code)));
}

static Company *company_of(const Writer *w, const LitSyntax *statement)
{
    Company *company = &w->companies[statement->index];
    if (!company->before)
        *company = (Company){g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)};
    return company;
}

/* The indent of the first statement of its function that has one. */
static char *indent_step(const LitSyntax *code)
{
    const LitSyntax *block = code;
    while (block->parent != code->function)
        block = block->parent;
    for (const LitSyntax *statement = block->first_child; statement; statement = statement->next) {
        const char *text = file_of(statement) ? file_of(statement)->text : NULL;
        LitPos line = text ? lit_line_start(text, start_of(statement)) : 0;
        if (text && lit_starts_line(text, start_of(statement)) && line < start_of(statement))
            return g_strndup(text + line, (gsize)(start_of(statement) - line));
    }
    return g_strdup("    ");
}

static LitStatementText statement_text(const LitSyntax *code, const char *indent)
{
    LitStatementText statement = {.text = file_of(code)->text, .span = lit_code_statement_span(code), .indent = indent};
    if (!lit_code_is_bare(code))
        return statement;
    statement.owner = start_of(code->parent);
    for (LitPos pos = statement.owner; pos < statement.span.from;
         pos = lit_skip_blanks(statement.text, statement.bare_after)) {
        /* Both braces must be on the same side of an #if. */
        gboolean is_directive = statement.text[pos] == '#';
        statement.owner = is_directive ? statement.span.from : statement.owner;
        statement.bare_after = is_directive ? statement.span.from : lit_skip_token(statement.text, pos);
    }
    return statement;
}

static char *added_text(const LitKernelEdit *edit)
{
    if (edit->tag)
        return g_strdup_printf("barrier" LIT_TAG "%u*/(CLK_LOCAL_MEM_FENCE);", edit->tag);
    return lit_added_text(TRUE, &edit->change);
}

/* Declares it before the branch, which then only assigns it. */
static void lift_out(const Writer *w, const LitSyntax *variable, const LitSyntax *branch)
{
    const LitSyntax *declaration = variable->parent;
    g_autofree char *type = copy(declaration, variable->name_pos);
    g_autoptr(GRegex) constant = g_regex_new("\\bconst\\b\\s*(?!.*\\*)", G_REGEX_RAW, 0, NULL);
    g_autofree char *variable_type = g_regex_replace_literal(constant, type, -1, 0, "", 0, NULL);
    g_ptr_array_add(company_of(w, branch)->before, g_strconcat(variable_type, variable->name, ";", NULL));
    LitEdits *file = edits_of(w, file_of(declaration));
    LitStatementText statement = statement_text(declaration, "");
    if (variable->first_child)
        lit_edits_replace(file, (LitSpan){start_of(declaration), variable->name_pos}, "%s", "");
    else
        lit_remove_statement(file, &statement);
}

/* Closes the block of the branch after the edit's statement, and opens it again. `rest`, if any, comes first there. */
static void split_block(const Writer *w, const LitKernelEdit *edit, const char *rest)
{
    g_autoptr(GPtrArray) variables = lit_variables_across(w->tree, edit);
    for (guint v = 0; v < variables->len; v++)
        if (g_hash_table_add(w->lifted_out, variables->pdata[v]))
            lift_out(w, variables->pdata[v], edit->branch);
    company_of(w, edit->branch); /* for its braces */

    const char *text = file_of(edit->code)->text;
    const LitSyntax *block = edit->code->parent;
    LitSpan span = lit_code_statement_span(edit->code);
    LitPos line_end = lit_free_line_end(text, span.to);
    g_autofree char *outer = line_end ? lit_new_line_like(text, start_of(edit->branch), "") : g_strdup(" ");
    g_autofree char *inner = line_end ? lit_new_line_like(text, span.from, "") : g_strdup(" ");
    g_autofree char *head = copy(edit->branch, block->first.used.span.to);
    g_autofree char *barrier = added_text(edit);
    lit_edits_insert(edits_of(w, file_of(block)), line_end ? line_end : span.to, -start_of(block), "%s}%s%s%s%s%s%s",
                     outer, outer, barrier, outer, head, rest ? inner : "", rest ? rest : "");
}

static gboolean is_in_use(const LitSyntaxTree *tree, const char *name)
{
    g_autofree char *word = g_strdup_printf("#\\s*define\\s+%s\\b", name);
    for (guint f = 0; f < tree->files->len; f++)
        if (g_regex_match_simple(word, ((const LitSource *)tree->files->pdata[f])->text, G_REGEX_RAW, 0))
            return TRUE;
    for (guint c = 0; c < tree->codes->len; c++)
        if (strcmp(LIT_SYNTAX(tree, c)->name, name) == 0)
            return TRUE;
    return FALSE;
}

static char *new_name(Writer *w)
{
    for (;;) {
        g_autofree char *name = w->n_names++ ? g_strdup_printf("operand%u", w->n_names) : g_strdup("operand");
        if (!is_in_use(w->tree, name))
            return g_steal_pointer(&name);
    }
}

/* `x += v` becomes `T operand = v`, the barrier, and `x += operand`. */
static void split_assignment(Writer *w, const LitKernelEdit *edit)
{
    const LitSyntax *code = edit->code;
    const LitSyntax *value = code->last_child;
    g_autofree char *name = new_name(w);
    g_autofree char *target = copy(code, start_of(value));
    g_autofree char *store = g_strconcat(target, name, ";", NULL);
    lit_edits_replace(edits_of(w, file_of(code)), (LitSpan){start_of(code), start_of(value)},
                      "%s%s%s = ", edit->branch ? "" : value->type, edit->branch ? "" : " ", name);
    Company *company = company_of(w, edit->branch ? edit->branch : code);
    if (edit->branch)
        g_ptr_array_add(company->before, g_strdup_printf("%s %s;", value->type, name));
    if (edit->branch && code->parent != edit->branch) {
        split_block(w, edit, store);
        return;
    }
    g_autofree char *head = edit->branch ? copy(edit->branch, start_of(code)) : g_strdup("");
    g_ptr_array_insert(company->after, 0, g_strconcat(head, store, NULL));
    g_ptr_array_insert(company->after, 0, added_text(edit));
}

gboolean lit_edit_is_repeated(const LitSyntaxTree *tree, const GArray *edits, guint index)
{
    const LitKernelEdit *edit = &g_array_index(edits, LitKernelEdit, index);
    for (const LitKernelEdit *earlier = (const LitKernelEdit *)edits->data; earlier < edit; earlier++)
        if (earlier->kind == edit->kind && lit_codes_share_text(earlier->code, edit->code))
            return lit_edit_is_in_macro(tree, edit);
    return FALSE;
}

static void write_edit(Writer *w, const GArray *edits, guint index)
{
    const LitKernelEdit *edit = &g_array_index(edits, LitKernelEdit, index);
    const LitSyntax *code = edit->code;
    if (edit->kind == LIT_EDIT_AMID) {
        split_assignment(w, edit);
    } else if (edit->branch) {
        split_block(w, edit, NULL);
    } else if (lit_edit_adds(edit)) {
        const Company *company = company_of(w, code);
        g_ptr_array_add(edit->kind == LIT_EDIT_BEFORE ? company->before : company->after, added_text(edit));
    } else if (edit->kind == LIT_EDIT_REMOVE) {
        LitStatementText statement = statement_text(code, "");
        lit_remove_statement(edits_of(w, file_of(code)), &statement);
    } else if (!lit_edit_is_repeated(w->tree, edits, index)) {
        lit_write_operation(edits_of(w, lit_operation_text(w->tree, code, edit->kind).file), w->tree, edit);
    }
}

gboolean lit_edit_is_in_macro(const LitSyntaxTree *tree, const LitKernelEdit *edit)
{
    LitStretch text = lit_edit_adds(edit) ? (LitStretch){0} : lit_operation_text(tree, edit->code, edit->kind);
    return text.file && (text.file != file_of(edit->code) || text.span.from != start_of(edit->code));
}

/* After a #line, debug information would not tell where code is written. */
static void hide_line_directives(LitEdits *file, const char *text)
{
    g_autoptr(GRegex) directive =
        g_regex_new("^[ \t]*#[ \t]*(line\\b|[0-9]).*", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(directive, text, 0, &match);
    for (LitSpan span; g_match_info_matches(match); g_match_info_next(match, NULL))
        if (g_match_info_fetch_pos(match, 0, &span.from, &span.to))
            lit_edits_insert(file, span.from, 0, "// ");
}

GPtrArray *lit_kernel_edits(const LitSyntaxTree *tree, const GArray *edits, gboolean is_for_author)
{
    g_autofree Company *companies = g_new0(Company, tree->codes->len);
    g_autoptr(GHashTable) lifted_out = g_hash_table_new(NULL, NULL);
    Writer w = {.tree = tree,
                .files = g_ptr_array_new_with_free_func((GDestroyNotify)lit_edits_free),
                .companies = companies,
                .lifted_out = lifted_out};
    for (guint f = 0; f < tree->files->len; f++) {
        const LitSource *file = tree->files->pdata[f];
        g_ptr_array_add(w.files, lit_edits_new(is_for_author ? file : &(LitSource){.text = file->text}));
        if (!is_for_author)
            hide_line_directives(w.files->pdata[f], file->text);
    }
    for (guint e = 0; e < edits->len; e++)
        write_edit(&w, edits, e);
    for (guint c = 0; c < tree->codes->len; c++) {
        if (!companies[c].before)
            continue;
        g_autofree char *indent = indent_step(LIT_SYNTAX(tree, c));
        LitStatementText statement = statement_text(LIT_SYNTAX(tree, c), indent);
        lit_surround_statement(edits_of(&w, file_of(LIT_SYNTAX(tree, c))), &statement, companies[c].before,
                               companies[c].after);
        g_ptr_array_unref(companies[c].before);
        g_ptr_array_unref(companies[c].after);
    }
    return w.files;
}

LitLifted *lit_lift_edited(const LitClfile *file, LitKernelLaunch launch, const LitSyntaxTree *tree,
                           const GPtrArray *files, GError **error)
{
    g_autofree LitClfileEdit *edited = g_new(LitClfileEdit, files->len);
    for (guint f = 0; f < files->len; f++) {
        char *bytes = lit_edits_file(files->pdata[f]);
        edited[f] =
            (LitClfileEdit){((const LitSource *)tree->files->pdata[f])->path, g_bytes_new_take(bytes, strlen(bytes))};
    }
    LitLifted *lifted = lit_clfile_lift_at(file, launch, edited, files->len, error);
    for (guint f = 0; f < files->len; f++)
        g_bytes_unref(edited[f].bytes);
    return lifted;
}
