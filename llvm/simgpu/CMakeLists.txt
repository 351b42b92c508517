file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(simgpu MODULE ${sources})
set_target_properties(simgpu PROPERTIES C_VISIBILITY_PRESET hidden
                                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/litmus)
target_include_directories(simgpu PRIVATE . ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(simgpu PRIVATE SIM_VERSION="${PROJECT_VERSION}" SIM_CLANG="${llvm_clang}")
target_link_libraries(simgpu PRIVATE llvm PkgConfig::GLIB)
# The ICD's own names must not bind to those of the loader.
target_link_options(simgpu PRIVATE -Wl,-Bsymbolic -Wl,--no-undefined)
