/* Reads the JSON of clang's -ast-dump. */
#include "advise/kernel/tree.h"

#include "kernel/run_error.h"

#include <jansson.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static const struct {
    const char *name;
    LitSyntaxKind kind;
} kinds[] = {
    {"FunctionDecl", LIT_SYNTAX_FUNCTION},
    {"VarDecl", LIT_SYNTAX_VARIABLE},
    {"ParmVarDecl", LIT_SYNTAX_VARIABLE},
    {"DeclStmt", LIT_SYNTAX_DECLARATION},
    {"CompoundStmt", LIT_SYNTAX_BLOCK},
    {"NullStmt", LIT_SYNTAX_EMPTY},
    {"IfStmt", LIT_SYNTAX_IF},
    {"ForStmt", LIT_SYNTAX_LOOP},
    {"WhileStmt", LIT_SYNTAX_LOOP},
    {"DoStmt", LIT_SYNTAX_DO},
    {"SwitchStmt", LIT_SYNTAX_SWITCH},
    {"ReturnStmt", LIT_SYNTAX_RETURN},
    {"BreakStmt", LIT_SYNTAX_BREAK},
    {"ContinueStmt", LIT_SYNTAX_BREAK},
    {"CaseStmt", LIT_SYNTAX_LABEL},
    {"DefaultStmt", LIT_SYNTAX_LABEL},
    {"LabelStmt", LIT_SYNTAX_LABEL},
    {"AttributedStmt", LIT_SYNTAX_HINTED},
    {"CallExpr", LIT_SYNTAX_CALL},
    {"CompoundAssignOperator", LIT_SYNTAX_UPDATE},
    {"BinaryOperator", LIT_SYNTAX_OPERATOR},
    {"UnaryOperator", LIT_SYNTAX_OPERATOR},
    {"ParenExpr", LIT_SYNTAX_WRAPPER},
    {"ImplicitCastExpr", LIT_SYNTAX_WRAPPER},
    {"DeclRefExpr", LIT_SYNTAX_NAME},
};

typedef struct {
    LitSyntaxTree *tree;
    GHashTable *positions; /* a file with other line ends to the LitPos of each of its bytes */
} Reader;

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* A location names its file only if the one before it in the dump had another. This makes each name it. */
static void name_files(json_t *value, json_t **file)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        name_files(json_array_get(value, i), file);
    if (json_object_get(value, "tokLen")) {
        if (json_object_get(value, "file"))
            *file = json_object_get(value, "file");
        else
            json_object_set(value, "file", *file);
        return;
    }
    for (void *member = json_object_iter(value); member; member = json_object_iter_next(value, member))
        name_files(json_object_iter_value(member), file);
}

int lit_code_file_index(const LitSyntaxTree *tree, const char *path)
{
    for (guint f = 0; f < tree->files->len; f++)
        if (strcmp(((const LitSource *)tree->files->pdata[f])->path, path) == 0)
            return (int)f;
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    for (guint f = 0; f < tree->files->len; f++) {
        g_autofree char *other = g_canonicalize_filename(((const LitSource *)tree->files->pdata[f])->path, NULL);
        if (strcmp(absolute, other) == 0)
            return (int)f;
    }
    return -1;
}

/* Unlike a test, a kernel may have any encoding. */
static LitSource *read_file(Reader *r, const char *path)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &bytes, &size, NULL) ||
        strlen(bytes) != size)
        return NULL;
    LitPos *positions = g_new0(LitPos, size + 1);
    GString *text = g_string_sized_new(size);
    for (gsize b = g_str_has_prefix(bytes, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0; b < size; b++) {
        if (bytes[b] != '\r' || bytes[b + 1] != '\n')
            g_string_append_c(text, bytes[b] == '\r' ? '\n' : bytes[b]);
        positions[b + 1] = (LitPos)text->len;
    }
    LitSource *file = g_new0(LitSource, 1);
    file->path = g_strdup(path);
    file->text = g_string_free(text, FALSE);
    file->bytes = g_steal_pointer(&bytes);
    g_hash_table_insert(r->positions, file,
                        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(LitPos)), positions, size + 1));
    g_free(positions);
    g_ptr_array_add(r->tree->files, file);
    return file;
}

static LitStretch read_stretch(Reader *r, const json_t *location)
{
    const char *path = text_at(location, "file");
    if (!*path || *path == '<' || g_str_has_suffix(path, "/opencl-c-base.h"))
        return (LitStretch){0};
    int index = lit_code_file_index(r->tree, path);
    const LitSource *file = index < 0 ? read_file(r, path) : r->tree->files->pdata[index];
    const GArray *positions = g_hash_table_lookup(r->positions, file);
    json_int_t from = json_integer_value(json_object_get(location, "offset"));
    json_int_t to = from + json_integer_value(json_object_get(location, "tokLen"));
    if (!positions || to >= positions->len)
        return (LitStretch){0};
    return (LitStretch){file, {g_array_index(positions, LitPos, from), g_array_index(positions, LitPos, to)}};
}

static LitSyntaxToken read_token(Reader *r, const json_t *location)
{
    const json_t *expansion = json_object_get(location, "expansionLoc");
    if (!expansion) {
        LitStretch stretch = read_stretch(r, location);
        return (LitSyntaxToken){.spelled = stretch, .used = stretch};
    }
    LitSyntaxToken token = {.spelled = read_stretch(r, json_object_get(location, "spellingLoc")),
                            .used = read_stretch(r, expansion),
                            .is_from_macro = TRUE,
                            .is_argument = json_is_true(json_object_get(expansion, "isMacroArgExpansion"))};
    if (token.used.file) {
        const char *text = token.used.file->text;
        LitPos end = lit_skip_arguments(text, lit_skip_blanks(text, token.used.span.to), NULL);
        token.used.span.to = MAX(token.used.span.to, end);
    }
    return token;
}

static LitSyntaxKind kind_of(const json_t *node)
{
    const char *symbol = text_at(node, "opcode");
    if (strcmp(text_at(node, "castKind"), "LValueToRValue") == 0)
        return LIT_SYNTAX_LOAD;
    if (strcmp(symbol, "=") == 0)
        return LIT_SYNTAX_ASSIGN;
    if (strcmp(symbol, "++") == 0 || strcmp(symbol, "--") == 0)
        return LIT_SYNTAX_UPDATE;
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++)
        if (strcmp(text_at(node, "kind"), kinds[k].name) == 0)
            return kinds[k].kind;
    return LIT_SYNTAX_OTHER;
}

static void describe(Reader *r, LitSyntax *code, const json_t *node)
{
    const json_t *range = json_object_get(node, "range");
    const json_t *type = json_object_get(node, "type");
    const json_t *named = json_object_get(node, "referencedDecl");
    const char *name = *text_at(node, "opcode") ? text_at(node, "opcode") : text_at(named ? named : node, "name");
    const char *plain_type = text_at(type, "desugaredQualType");
    code->kind = kind_of(node);
    code->first = read_token(r, json_object_get(range, "begin"));
    code->last = read_token(r, json_object_get(range, "end"));
    code->name_pos = read_stretch(r, json_object_get(node, "loc")).span.from;
    code->name = g_string_chunk_insert_const(r->tree->strings, name);
    code->type = g_string_chunk_insert_const(r->tree->strings, text_at(type, "qualType"));
    code->plain_type = *plain_type ? g_string_chunk_insert_const(r->tree->strings, plain_type) : code->type;
    code->declaration =
        g_string_chunk_insert_const(r->tree->strings, text_at(code->kind == LIT_SYNTAX_VARIABLE ? node : named, "id"));
    code->is_postfix = json_is_true(json_object_get(node, "isPostfix"));
}

static LitSyntax *read_code(Reader *r, const json_t *node, const LitSyntax *parent)
{
    LitSyntax *code = g_new(LitSyntax, 1);
    *code = (LitSyntax){.parent = parent, .function = parent ? parent->function : code, .index = r->tree->codes->len};
    g_ptr_array_add(r->tree->codes, code);
    describe(r, code, node);
    const json_t *children = json_object_get(node, "inner");
    LitSyntax *previous = NULL;
    for (size_t c = 0; c < json_array_size(children); c++) {
        /* What a `for` leaves out has no kind. */
        const char *kind = text_at(json_array_get(children, c), "kind");
        if (!*kind || g_str_has_suffix(kind, "Attr") || g_str_has_suffix(kind, "Comment"))
            continue;
        LitSyntax *child = read_code(r, json_array_get(children, c), code);
        child->previous = previous;
        *(previous ? &previous->next : &code->first_child) = child;
        code->last_child = previous = child;
    }
    code->end = r->tree->codes->len;
    if (code->kind == LIT_SYNTAX_CALL && code->first_child)
        code->name = lit_code_unwrapped(code->first_child)->name;
    return code;
}

static gboolean is_definition(const json_t *node)
{
    const json_t *children = json_object_get(node, "inner");
    for (size_t c = 0; kind_of(node) == LIT_SYNTAX_FUNCTION && c < json_array_size(children); c++)
        if (kind_of(json_array_get(children, c)) == LIT_SYNTAX_BLOCK)
            return TRUE;
    return FALSE;
}

static json_t *read_dump(const LitClfile *file, GError **error)
{
    g_autoptr(GBytes) dump = lit_clfile_syntax_tree(file, error);
    if (!dump)
        return NULL;
    json_error_t complaint;
    json_t *root = json_loadb(g_bytes_get_data(dump, NULL), g_bytes_get_size(dump), JSON_ALLOW_NUL, &complaint);
    if (!root)
        g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_TOOL, "cannot read clang's syntax tree: %s", complaint.text);
    return root;
}

LitSyntaxTree *lit_syntax_tree_new(const LitClfile *file, GError **error)
{
    g_autoptr(LitSyntaxTree) tree = g_new(LitSyntaxTree, 1);
    *tree = (LitSyntaxTree){.files = g_ptr_array_new_with_free_func((GDestroyNotify)lit_source_free),
                            .codes = g_ptr_array_new_with_free_func(g_free),
                            .strings = g_string_chunk_new(BUFSIZ)};
    g_autoptr(GHashTable) positions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    Reader r = {.tree = tree, .positions = positions};
    if (!read_file(&r, lit_clfile_path(file))) {
        g_autofree char *shown = g_filename_display_name(lit_clfile_path(file));
        g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_MALFORMED,
                    "cannot edit '%s': it is no regular file, or holds a zero byte", shown);
        return NULL;
    }
    json_t *root = read_dump(file, error);
    if (!root)
        return NULL;
    name_files(root, &(json_t *){json_null()});
    const json_t *declarations = json_object_get(root, "inner");
    for (size_t d = 0; d < json_array_size(declarations); d++)
        if (is_definition(json_array_get(declarations, d)))
            read_code(&r, json_array_get(declarations, d), NULL);
    json_decref(root);
    return g_steal_pointer(&tree);
}

void lit_syntax_tree_free(LitSyntaxTree *tree)
{
    g_ptr_array_unref(tree->files);
    g_ptr_array_unref(tree->codes);
    g_string_chunk_free(tree->strings);
    g_free(tree);
}

const LitSyntax *lit_code_unwrapped(const LitSyntax *code)
{
    while (code->kind == LIT_SYNTAX_WRAPPER && code->first_child)
        code = code->first_child;
    return code;
}
