/* Calls and plain accesses. Each edit leaves the operands where they are, so that edits can nest. */
#include "advise/kernel/edits.h"

#include <string.h>

/* What a pointer leads to. */
typedef struct {
    LitType type;      /* LIT_VOID if it has no atomic form */
    const char *space; /* "__global", "__local" or "__generic"; NULL for any other */
    gboolean is_volatile;
} Target;

static Target parse_target(const char *type, gsize length)
{
    static const struct {
        const char *word;
        LitType plain, without_sign;
    } scalars[] = {{"int", LIT_INT, LIT_UINT},      {"uint", LIT_UINT, LIT_UINT},   {"long", LIT_LONG, LIT_ULONG},
                   {"ulong", LIT_ULONG, LIT_ULONG}, {"float", LIT_FLOAT, LIT_VOID}, {"double", LIT_DOUBLE, LIT_VOID}};
    static const char *const spaces[] = {"__global", "__local", "__generic"};
    g_autofree char *text = g_strndup(type, length);
    const char *star = strrchr(text, '*');
    g_auto(GStrv) words = g_strsplit(star ? star + 1 : text, " ", -1);
    const char *const *all = (const char *const *)words;
    Target target = {.is_volatile = g_strv_contains(all, "volatile")};
    for (size_t s = 0; s < G_N_ELEMENTS(spaces); s++)
        target.space = g_strv_contains(all, spaces[s]) ? spaces[s] : target.space;
    for (size_t s = 0; s < G_N_ELEMENTS(scalars) && !strchr(text, '('); s++)
        if (g_strv_contains(all, scalars[s].word))
            target.type = g_strv_contains(all, "unsigned") ? scalars[s].without_sign : scalars[s].plain;
    return target;
}

static Target target_of(const LitSyntax *code)
{
    if (code->kind != LIT_SYNTAX_CALL)
        return parse_target(code->first_child->plain_type, strlen(code->first_child->plain_type));
    const char *parameters = lit_code_unwrapped(code->first_child)->type;
    parameters += strcspn(parameters, "(");
    parameters += *parameters != '\0';
    return parse_target(parameters, strcspn(parameters, "*"));
}

static gboolean is_generic(Target target)
{
    return g_strcmp0(target.space, "__generic") == 0;
}

static char *atomic_cast(const LitSyntax *code, const LitSource *file)
{
    Target target = target_of(code);
    g_assert(file && target.space);
    gboolean has_underscores = strstr(file->text, "__global") || strstr(file->text, "__local");
    const char *space = is_generic(target) ? "" : target.space + (has_underscores ? 0 : strlen("__"));
    return g_strdup_printf("(%s%s%s%s *)", target.is_volatile ? "volatile " : "", space, *space ? " " : "",
                           lit_types[target.type].atomic_name);
}

const LitBuiltin *lit_code_builtin(const LitSyntax *code)
{
    if (code->kind != LIT_SYNTAX_CALL)
        return NULL;
    g_autofree char *name = g_strdup(code->name);
    if (g_str_has_suffix(name, "_explicit"))
        name[strlen(name) - strlen("_explicit")] = '\0';
    const LitBuiltin *builtin = lit_builtin_find(name);
    return builtin && !(builtin->traits & LIT_IS_FOREIGN) ? builtin : NULL;
}

gboolean lit_code_is_access(const LitSyntax *code)
{
    return (code->kind == LIT_SYNTAX_LOAD || code->kind == LIT_SYNTAX_ASSIGN || code->kind == LIT_SYNTAX_UPDATE) &&
           target_of(code).space;
}

gboolean lit_code_has_effects(const LitSyntax *code)
{
    gboolean has_effects = code->kind == LIT_SYNTAX_ASSIGN || code->kind == LIT_SYNTAX_UPDATE ||
                           (code->kind == LIT_SYNTAX_CALL && !g_str_has_prefix(code->name, "get_"));
    for (const LitSyntax *child = code->first_child; child && !has_effects; child = child->next)
        has_effects = lit_code_has_effects(child);
    return has_effects;
}

static gboolean are_written_alike(const LitSyntax *a, const LitSyntax *b)
{
    LitStretch first = lit_code_text(a);
    LitStretch second = lit_code_text(b);
    int length = first.span.to - first.span.from;
    return first.file && second.file && !lit_code_has_effects(a) && length == second.span.to - second.span.from &&
           memcmp(first.file->text + first.span.from, second.file->text + second.span.from, (size_t)length) == 0;
}

/* In `x = x + v`, the sum. */
static const LitSyntax *sum_in(const LitSyntax *assignment)
{
    const LitSyntax *sum = assignment->kind == LIT_SYNTAX_ASSIGN ? assignment->last_child : NULL;
    while (sum && sum->kind == LIT_SYNTAX_WRAPPER &&
           sum->first.used.span.from == sum->first_child->first.used.span.from)
        sum = sum->first_child;
    if (!sum || sum->kind != LIT_SYNTAX_OPERATOR || sum->first_child == sum->last_child)
        return NULL;
    const LitSyntax *old = lit_code_unwrapped(sum->first_child);
    return old->kind == LIT_SYNTAX_LOAD && are_written_alike(old->first_child, assignment->first_child) ? sum : NULL;
}

const LitSyntax *lit_update_around(const LitSyntax *access)
{
    if (access->kind == LIT_SYNTAX_UPDATE || sum_in(access))
        return access;
    for (const LitSyntax *outer = access->parent; access->kind == LIT_SYNTAX_LOAD && outer; outer = outer->parent)
        if (sum_in(outer) && lit_code_unwrapped(sum_in(outer)->first_child) == access)
            return outer;
    return NULL;
}

/* The parts of an access. */
typedef struct {
    const LitSource *file;
    LitSpan whole, target;
    LitSpan value; /* empty if there is none */
} Pieces;

static const LitSyntax *value_of(const LitSyntax *code, LitKernelEditKind kind)
{
    const LitSyntax *holder = kind == LIT_EDIT_UPDATE && sum_in(code) ? sum_in(code) : code;
    return holder->first_child->next;
}

static Pieces pieces_by(const LitSyntax *code, const LitSyntax *value, LitStretch (*text_of)(const LitSyntax *code))
{
    LitStretch whole = text_of(code);
    LitStretch target = text_of(code->first_child);
    LitStretch written = value ? text_of(value) : (LitStretch){.file = whole.file};
    if (target.file != whole.file || written.file != whole.file || (value && written.span.from <= target.span.to))
        return (Pieces){0};
    return (Pieces){whole.file, whole.span, target.span, written.span};
}

/* An edit in a macro must suit all its uses. */
static gboolean has_like_uses(const LitSyntaxTree *tree, const LitSyntax *code)
{
    for (guint c = 0; c < tree->codes->len; c++) {
        const LitSyntax *other = LIT_SYNTAX(tree, c);
        const LitSyntax *ours = code->kind == LIT_SYNTAX_LOAD ? code->first_child : code;
        if (!lit_codes_share_text(ours, other))
            continue;
        other = ours == code ? other : other->parent;
        if (other->kind != code->kind || lit_code_is_statement(other) != lit_code_is_statement(code) ||
            target_of(other).type != target_of(code).type || target_of(other).space != target_of(code).space)
            return FALSE;
    }
    return TRUE;
}

static Pieces pieces_of(const LitSyntaxTree *tree, const LitSyntax *code, LitKernelEditKind kind)
{
    Pieces pieces = pieces_by(code, value_of(code, kind), lit_code_text);
    if (pieces.file || !has_like_uses(tree, code))
        return pieces;
    return pieces_by(code, value_of(code, kind), lit_code_text_in_macro);
}

/* "add", or NULL if no atomic does it. */
static const char *update_name(const LitSyntax *update)
{
    static const char symbols[] = "+-|&^";
    static const char *const names[] = {"add", "sub", "or", "and", "xor"};
    const char *symbol = sum_in(update) ? sum_in(update)->name : update->name;
    const char *found = strchr(symbols, symbol[0]);
    return found && !(sum_in(update) && symbol[1]) ? names[found - symbols] : NULL;
}

static gboolean can_update(const LitSyntax *code)
{
    const LitSyntax *value = value_of(code, LIT_EDIT_UPDATE);
    LitType operand = value ? parse_target(value->plain_type, strlen(value->plain_type)).type : LIT_INT;
    return target_of(code).type < LIT_HALF && operand < LIT_HALF && update_name(code) &&
           (code->is_postfix || lit_code_is_statement(code));
}

/* Makes a node of a call as it is written, but for its strength. Returns where it names its function. */
static LitStretch read_call(const LitSyntax *code, LitNode *call)
{
    LitStretch name = code->first.spelled;
    if (code->first.is_from_macro && !code->last.is_from_macro && code->first.used.file) {
        name = code->first.used;
        name.span.to = lit_skip_token(name.file->text, name.span.from);
    }
    g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(LitSpan));
    if (!name.file || !lit_skip_arguments(name.file->text, lit_skip_blanks(name.file->text, name.span.to), arguments))
        return (LitStretch){0};
    call->builtin = lit_code_builtin(code);
    const char *orders = call->builtin->action == LIT_COMPARE_EXCHANGE ? "oO" : "o";
    g_autofree char *letters =
        g_strconcat(call->builtin->arguments, call->builtin->traits & LIT_HAS_EXPLICIT ? orders : "", "s", NULL);
    guint count = 0;
    for (const LitSyntax *argument = code->first_child->next; argument; argument = argument->next)
        count++;
    if (count != arguments->len || count > strlen(letters) || !count)
        return (LitStretch){0};
    memset(call->arguments, 0, sizeof call->arguments);
    memcpy(call->arguments, letters, count);
    memcpy(call->spelling.arguments, arguments->data, count * sizeof(LitSpan));
    return name;
}

/* An order, a scope or flags that are passed in may be others in another call. */
static gboolean is_constant(const LitSyntaxTree *tree, const LitSyntax *call, const LitSyntax *argument,
                            const char *text)
{
    for (guint c = argument->index; c < argument->end; c++)
        if (LIT_SYNTAX(tree, c)->kind == LIT_SYNTAX_LOAD || LIT_SYNTAX(tree, c)->kind == LIT_SYNTAX_CALL)
            return FALSE;
    return !call->last.is_from_macro || call->last.is_argument || strncmp(text, "memory_", strlen("memory_")) == 0 ||
           strncmp(text, "CLK_", strlen("CLK_")) == 0 || *text == '0';
}

static LitStretch call_text(const LitSyntaxTree *tree, const LitSyntax *code)
{
    LitNode call = {0};
    LitStretch name = read_call(code, &call);
    if (!name.file || call.builtin->action == LIT_COMPARE_SWAP || call.builtin->traits & LIT_IS_PLAIN)
        return (LitStretch){0};
    Target target = target_of(code);
    if (call.builtin->traits & LIT_IS_LEGACY && !(target.type && target.space && has_like_uses(tree, code)))
        return (LitStretch){0};
    const LitSyntax *argument = code->first_child->next;
    for (int a = 0; argument; a++, argument = argument->next)
        if (lit_argument_is_mode((LitArgument)call.arguments[a]) &&
            !is_constant(tree, code, argument, name.file->text + call.spelling.arguments[a].from))
            return (LitStretch){0};
    return name;
}

LitStretch lit_operation_text(const LitSyntaxTree *tree, const LitSyntax *code, LitKernelEditKind kind)
{
    if (kind == LIT_EDIT_REMOVE)
        return lit_code_has_room(code, FALSE) && lit_code_has_room(code, TRUE) ? lit_code_extent(code)
                                                                               : (LitStretch){0};
    if (code->kind == LIT_SYNTAX_CALL)
        return call_text(tree, code);
    gboolean is_possible = kind == LIT_EDIT_UPDATE ? can_update(code)
                                                   : !lit_update_around(code) &&
                                                         (code->kind == LIT_SYNTAX_LOAD || lit_code_is_statement(code));
    Pieces pieces = is_possible && target_of(code).type ? pieces_of(tree, code, kind) : (Pieces){0};
    return (LitStretch){pieces.file, pieces.whole};
}

static void write_call(LitEdits *file, const LitKernelEdit *edit)
{
    LitNode call = *edit->change.node;
    LitStrength to = edit->change.to;
    LitStretch name = read_call(edit->code, &call);
    g_assert(name.file);
    LitSpan first = call.spelling.arguments[0];
    if (call.builtin->traits & LIT_IS_LEGACY) {
        g_autofree char *cast = atomic_cast(edit->code, name.file);
        lit_edits_insert(file, first.from, 0, "%s", cast);
    }
    /* New flags join the old ones, among which may be that of images. */
    if (!call.address && to.flags & ~call.flags &&
        g_strstr_len(name.file->text + first.from, first.to - first.from, "IMAGE")) {
        lit_edits_insert(file, first.to, -1, " | %s", lit_fence_flags_text(to.flags & ~call.flags));
        call.flags = to.flags;
    }
    lit_change_call(file, &call, name.span, to, TRUE);
}

/* `start` goes before the address, and `end` after the last operand. */
static void write_around(LitEdits *file, const LitSyntax *code, Pieces pieces, const char *start, const char *end)
{
    const LitSyntax *target = code->first_child;
    gboolean has_star = target->kind == LIT_SYNTAX_OPERATOR && pieces.file->text[pieces.target.from] == '*';
    if (has_star || pieces.whole.from < pieces.target.from)
        lit_edits_replace(file, (LitSpan){pieces.whole.from, pieces.target.from + has_star}, "%s%s", start,
                          has_star ? "" : "&");
    else /* Of those that start together, the outer one opens first. */
        lit_edits_insert(file, pieces.whole.from, G_MAXINT - pieces.whole.to, "%s&", start);
    if (pieces.value.to)
        lit_edits_replace(file, (LitSpan){pieces.target.to, pieces.value.from}, ", ");
    if (pieces.value.to || pieces.whole.to == pieces.target.to)
        lit_edits_insert(file, pieces.whole.to, -pieces.whole.from, "%s", end);
    else
        lit_edits_replace(file, (LitSpan){pieces.target.to, pieces.whole.to}, "%s", end);
}

static void write_access(LitEdits *file, const LitSyntaxTree *tree, const LitKernelEdit *edit)
{
    const LitSyntax *code = edit->code;
    Pieces pieces = pieces_of(tree, code, edit->kind);
    g_assert(pieces.file);
    LitStrength to = edit->change.to;
    Target target = target_of(code);
    const char *update = edit->kind == LIT_EDIT_UPDATE ? update_name(code) : NULL;
    g_autofree char *tag = edit->tag ? g_strdup_printf(LIT_TAG "%u*/", edit->tag) : g_strdup("");
    g_autofree char *start = NULL;
    /* The functions of OpenCL 1.x need no cast, and compile under every version. */
    if (update && to.order == LIT_RELAXED && to.scope == LIT_DEVICE && target.type <= LIT_UINT && !is_generic(target)) {
        start = g_strdup_printf("atomic_%s%s(", pieces.value.to ? update : code->name[0] == '+' ? "inc" : "dec", tag);
        write_around(file, code, pieces, start, ")");
        return;
    }
    g_autofree char *cast = atomic_cast(code, pieces.file);
    const char *name = update ? update : pieces.value.to ? "store" : "load";
    start = g_strdup_printf("atomic_%s%s_explicit%s(%s", update ? "fetch_" : "", name, tag, cast);
    g_autofree char *end = g_strdup_printf("%s, %s, %s)", update && !pieces.value.to ? ", 1" : "",
                                           lit_orders[to.order].name, lit_scopes[to.scope].name);
    write_around(file, code, pieces, start, end);
}

void lit_write_operation(LitEdits *file, const LitSyntaxTree *tree, const LitKernelEdit *edit)
{
    if (edit->code->kind == LIT_SYNTAX_CALL)
        write_call(file, edit);
    else
        write_access(file, tree, edit);
}
