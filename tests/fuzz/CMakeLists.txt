if(NOT LITMUS_SANITIZE OR NOT CMAKE_C_COMPILER_ID MATCHES Clang)
    message(FATAL_ERROR "LITMUS_FUZZ needs clang and LITMUS_SANITIZE; scripts/fuzz sets both")
endif()

target_compile_options(rooms PUBLIC -fsanitize=fuzzer-no-link)
# The whole search would take half a minute here. A short one also reaches its limit in more places.
target_compile_definitions(rooms PUBLIC LIT_MAX_WORK=1000000)

foreach(target parser checker results)
    add_executable(fuzz_${target} ${target}.c fuzz.c)
    target_link_libraries(fuzz_${target} PRIVATE rooms -fsanitize=fuzzer)
endforeach()
