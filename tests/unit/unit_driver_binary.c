#include "audit/driver_binary.h"

#include <elf.h>
#include <string.h>

static const char bitcode[] = "BC\xC0\xDE and its blocks";

static GBytes *ir_of(const void *bytes, size_t size)
{
    g_autoptr(GBytes) binary = g_bytes_new(bytes, size);
    return lit_binary_ir(binary);
}

/* No part of the binary gives other bytes than the whole does, or has any read beyond its end. */
static void assert_holds_bitcode(const void *bytes, size_t size)
{
    for (size_t length = 0; length <= size; length++) {
        g_autoptr(GBytes) ir = ir_of(bytes, length);
        g_assert_true(ir || length < size);
        if (ir)
            g_assert_cmpmem(g_bytes_get_data(ir, NULL), g_bytes_get_size(ir), bitcode, sizeof bitcode);
    }
}

static void an_archive_of_pocl_gives_the_length(void)
{
    g_autoptr(GString) archive = g_string_new("poclbin header /program.bc");
    guint32 size = GUINT32_TO_LE(sizeof bitcode);
    g_string_append_len(archive, (const char *)&size, sizeof size);
    g_string_append(g_string_append_len(archive, bitcode, sizeof bitcode), "machine code");
    assert_holds_bitcode(archive->str, archive->len);
}

static void an_elf_file_gives_a_section(void)
{
    typedef struct {
        Elf64_Ehdr header;
        Elf64_Shdr sections[3];
        char ir[sizeof bitcode], code[8];
    } File;
    File file = {.header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64},
                            .e_shoff = offsetof(File, sections),
                            .e_shentsize = sizeof(Elf64_Shdr),
                            .e_shnum = 3},
                 .sections = {{.sh_offset = offsetof(File, ir), .sh_size = G_MAXUINT64},
                              {.sh_offset = offsetof(File, code), .sh_size = sizeof file.code},
                              {.sh_offset = offsetof(File, ir), .sh_size = sizeof file.ir}}};
    memcpy(file.ir, bitcode, sizeof bitcode);
    assert_holds_bitcode(&file, sizeof file);
    file.header.e_shnum = 2;
    g_assert_null(ir_of(&file, sizeof file));
}

static void a_header_is_passed_over(void)
{
    static const char binary[] = "a header\x03\x02\x23\x07 words";
    for (size_t from = 0; from <= strlen("a header"); from++) {
        g_autoptr(GBytes) ir = ir_of(binary + from, sizeof binary - from);
        g_assert_cmpstr(g_bytes_get_data(ir, NULL), ==, "\x03\x02\x23\x07 words");
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/binary/pocl", an_archive_of_pocl_gives_the_length);
    g_test_add_func("/binary/elf", an_elf_file_gives_a_section);
    g_test_add_func("/binary/header", a_header_is_passed_over);
    return g_test_run();
}
