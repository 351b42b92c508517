# What needs clang and LLVM. The main program builds and runs without it.
set(LITMUS_LLVM_CONFIG "" CACHE FILEPATH "The llvm-config to build with, instead of the newest")
set(oldest_llvm 17)

# The newest that has both its headers and its clang.
set(llvm_configs ${LITMUS_LLVM_CONFIG})
if(NOT llvm_configs)
    foreach(version RANGE ${oldest_llvm} 40)
        list(PREPEND llvm_configs llvm-config-${version})
    endforeach()
    list(APPEND llvm_configs llvm-config)
endif()
foreach(config IN LISTS llvm_configs)
    execute_process(COMMAND ${config} --version --bindir --includedir --libdir OUTPUT_VARIABLE answers ERROR_QUIET)
    string(REGEX MATCH "^([0-9]+)[^\n]*\n([^\n]+)\n([^\n]+)\n([^\n]+)" answers "${answers}")
    if(answers AND CMAKE_MATCH_1 GREATER_EQUAL oldest_llvm AND EXISTS "${CMAKE_MATCH_2}/clang"
       AND EXISTS "${CMAKE_MATCH_3}/llvm-c/Core.h")
        set(llvm_version ${CMAKE_MATCH_1})
        set(llvm_clang ${CMAKE_MATCH_2}/clang)
        set(llvm_includes ${CMAKE_MATCH_3})
        set(llvm_libraries ${CMAKE_MATCH_4})
        break()
    endif()
endforeach()
if(NOT llvm_version)
    message(WARNING "The simulated GPU, audits and .cl files are left out: they need LLVM ${oldest_llvm} or later, "
                    "with its headers and clang, such as the packages llvm-19-dev and clang-19.")
    return()
endif()

set(llvm_version ${llvm_version} PARENT_SCOPE)
set(llvm_clang ${llvm_clang} PARENT_SCOPE)

add_library(llvm INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE ${llvm_includes})
target_link_directories(llvm INTERFACE ${llvm_libraries})
target_link_libraries(llvm INTERFACE LLVM)

add_subdirectory(lift)

# The simulator's work-items switch stacks in assembly language.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$")
    add_subdirectory(simgpu)
endif()
