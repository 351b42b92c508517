# Writes OUTPUT, a C file that holds the classic tests and the kernel harness found under ROOT.

function(c_string path result)
    file(READ "${path}" hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    set(${result} "\"${escaped}\"" PARENT_SCOPE)
endfunction()

c_string("${ROOT}/host/kernel/harness.cl" harness)
set(code "#include \"kernel/program.h\"\n#include \"suite/builtin.h\"\n\n")
string(APPEND code "const char lit_harness_text[] = ${harness};\n\nconst LitEmbedded lit_embedded_tests[] = {\n")
file(GLOB_RECURSE tests RELATIVE "${ROOT}" "${ROOT}/litmus/*.litmus")
foreach(test IN LISTS tests)
    c_string("${ROOT}/${test}" text)
    string(APPEND code "    {\"${test}\", ${text}},\n")
endforeach()
file(WRITE "${OUTPUT}" "${code}    {NULL, NULL},\n};\n")
