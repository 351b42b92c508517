# Writes OUTPUT, a C file with a digest of the FILES. The two ends of a link compare theirs.

foreach(path IN LISTS FILES)
    file(SHA256 "${path}" sum)
    string(APPEND sums "${sum}")
endforeach()
string(SHA256 digest "${sums}")
string(SUBSTRING "${digest}" 0 12 digest)
file(WRITE "${OUTPUT}" "const char lit_worker_digest[] = \"${digest}\";\n")
