#include "audit/driver_binary.h"

#include <elf.h>
#include <string.h>

enum { MAGIC_BYTES = 4 };

typedef struct {
    const char *bytes;
    size_t size;
} Span;

static gboolean starts_with(Span span, const char *magic)
{
    return span.size >= strlen(magic) && memcmp(span.bytes, magic, strlen(magic)) == 0;
}

/* Bitcode, bitcode in its wrapper, or SPIR-V. */
static gboolean is_ir(Span span)
{
    return starts_with(span, "BC\xC0\xDE") || starts_with(span, "\xDE\xC0\x17\x0B") ||
           starts_with(span, "\x03\x02\x23\x07");
}

/* Empty unless all of it is inside. */
static Span part_of(Span span, guint64 offset, guint64 size)
{
    return offset <= span.size && size <= span.size - offset ? (Span){span.bytes + offset, size} : (Span){0};
}

static gboolean copy_from(Span span, guint64 offset, void *copy, size_t size)
{
    Span part = part_of(span, offset, size);
    if (part.size)
        memcpy(copy, part.bytes, size);
    return part.size != 0;
}

/* Intel's drivers keep it in a section, beside the machine code. */
static Span in_elf(Span binary)
{
    Elf64_Ehdr header;
    if (!copy_from(binary, 0, &header, sizeof header) || header.e_ident[EI_CLASS] != ELFCLASS64)
        return (Span){0};
    for (guint64 s = 0; s < header.e_shnum; s++) {
        Elf64_Shdr section;
        if (!copy_from(binary, header.e_shoff + s * header.e_shentsize, &section, sizeof section))
            break;
        Span contents = part_of(binary, section.sh_offset, section.sh_size);
        if (is_ir(contents))
            return contents;
    }
    return (Span){0};
}

/* pocl's is an archive, in which a file's name and its length come before its contents. */
static Span in_pocl_archive(Span binary)
{
    static const char name[] = "/program.bc";
    const char *entry = memmem(binary.bytes, binary.size, name, strlen(name));
    size_t offset = entry ? (size_t)(entry - binary.bytes) + strlen(name) : binary.size;
    guint32 size = 0;
    return copy_from(binary, offset, &size, sizeof size) ? part_of(binary, offset + sizeof size, GUINT32_FROM_LE(size))
                                                         : (Span){0};
}

/* Others, such as rusticl, put at most a header before it. */
static Span after_header(Span binary)
{
    while (binary.size >= MAGIC_BYTES && !is_ir(binary))
        binary = part_of(binary, 1, binary.size - 1);
    return binary;
}

GBytes *lit_binary_ir(GBytes *binary)
{
    Span whole = {0};
    whole.bytes = g_bytes_get_data(binary, &whole.size);
    Span ir = starts_with(whole, ELFMAG)      ? in_elf(whole)
              : starts_with(whole, "poclbin") ? in_pocl_archive(whole)
                                              : after_header(whole);
    return is_ir(ir) ? g_bytes_new(ir.bytes, ir.size) : NULL;
}
