# Writes OUTPUT, a C file that holds the classic tests and the lessons found under ROOT, and the rooms' own texts.
# Each of those is named after its file: host/report/page.js gives `const char lit_text_page_js[]`.

function(c_string path result)
    file(READ "${path}" hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    set(${result} "\"${escaped}\"" PARENT_SCOPE)
endfunction()

function(append_table name)
    string(APPEND code "\nconst LitEmbedded ${name}[] = {\n")
    foreach(path IN LISTS ARGN)
        c_string("${ROOT}/${path}" text)
        string(APPEND code "    {\"${path}\", ${text}},\n")
    endforeach()
    set(code "${code}    {NULL, NULL},\n};\n" PARENT_SCOPE)
endfunction()

file(GLOB lessons RELATIVE "${ROOT}" "${ROOT}/litmus/lessons/*.txt")
file(GLOB lesson_tests RELATIVE "${ROOT}" "${ROOT}/litmus/lessons/*.litmus")
file(GLOB_RECURSE tests RELATIVE "${ROOT}" "${ROOT}/litmus/*.litmus")
list(FILTER tests EXCLUDE REGEX "^litmus/lessons/")

file(GLOB texts "${ROOT}/host/*/*.in" "${ROOT}/host/*/*.js" "${ROOT}/host/*/*.css" "${ROOT}/host/*/*.cl")

c_string("${ROOT}/host/kernel/harness.cl" harness)
set(code "#include \"kernel/program.h\"\n#include \"suite/builtin.h\"\n\nconst char lit_harness_text[] = ${harness};\n")
foreach(path IN LISTS texts)
    get_filename_component(name "${path}" NAME)
    string(MAKE_C_IDENTIFIER "lit_text_${name}" symbol)
    c_string("${path}" text)
    string(APPEND code "const char ${symbol}[] = ${text};\n")
endforeach()
append_table(lit_embedded_tests ${tests})
append_table(lit_embedded_lessons ${lessons})
append_table(lit_embedded_lesson_tests ${lesson_tests})
file(WRITE "${OUTPUT}" "${code}")
