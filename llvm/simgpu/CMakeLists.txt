# The built-in functions are OpenCL C, and go into the driver as bitcode.
file(GLOB builtin_sources CONFIGURE_DEPENDS builtins/*.cl)
file(GLOB builtin_headers CONFIGURE_DEPENDS builtins/*.h machine/calls.h)
foreach(source IN LISTS builtin_sources)
    get_filename_component(name ${source} NAME_WE)
    add_custom_command(
        OUTPUT ${name}.bc
        COMMAND ${llvm_clang} -cl-std=CL3.0 -target spir64 -O1 -ffp-contract=off -Werror -I${CMAKE_CURRENT_SOURCE_DIR}
                -c -emit-llvm ${source} -o ${name}.bc
        DEPENDS ${source} ${builtin_headers}
        VERBATIM)
    list(APPEND builtin_parts ${name}.bc)
endforeach()
set(builtins ${CMAKE_CURRENT_BINARY_DIR}/all_builtins.bc)
get_filename_component(llvm_tools ${llvm_clang} DIRECTORY)
add_custom_command(OUTPUT ${builtins} COMMAND ${llvm_tools}/llvm-link ${builtin_parts} -o ${builtins}
                   DEPENDS ${builtin_parts} VERBATIM)
set_source_files_properties(compiler/link.c PROPERTIES OBJECT_DEPENDS ${builtins}
                                                       COMPILE_DEFINITIONS SIM_BUILTINS="${builtins}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(simgpu MODULE ${sources})
set_target_properties(simgpu PROPERTIES C_VISIBILITY_PRESET hidden
                                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/litmus)
target_include_directories(simgpu PRIVATE . ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(simgpu PRIVATE SIM_VERSION="${PROJECT_VERSION}" SIM_CLANG="${llvm_clang}"
                                          SIM_CLANG_PACKAGE="clang-${llvm_version}")
target_link_libraries(simgpu PRIVATE llvm PkgConfig::GLIB)
# The ICD's own names must not bind to those of the loader, and its thread outlives the loader's dlclose.
target_link_options(simgpu PRIVATE -Wl,-Bsymbolic -Wl,--no-undefined -Wl,-z,nodelete)
