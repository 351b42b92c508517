file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS unit_tests)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE rooms)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_test(NAME ${name} COMMAND ${name})
endforeach()

foreach(name IN ITEMS cross_check fault_sites mutants programs random_tests run_ending)
    add_executable(${name} tools/${name}.c)
    target_link_libraries(${name} PRIVATE rooms)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
target_sources(fault_sites PRIVATE layer/faults.c layer/gpu_faults.c layer/pieces.c layer/scan.c)

add_library(fault_layer MODULE layer/breakdown.c layer/commands.c layer/faults.c layer/gpu_faults.c layer/layer.c
            layer/limits.c layer/loop.c layer/meter.c layer/move.c layer/neighbour.c layer/pieces.c layer/refusal.c
            layer/rewrite.c layer/scan.c layer/widen.c)
target_include_directories(fault_layer PRIVATE ${OpenCL_INCLUDE_DIRS} ../host)
target_link_libraries(fault_layer PRIVATE PkgConfig::GLIB)
# The layer's own names must not bind to those of the program that loads it.
target_link_options(fault_layer PRIVATE -Wl,-Bsymbolic)

add_library(slow_threads MODULE tools/slow_threads.c)

add_executable(list_faults layer/list_faults.c layer/faults.c layer/gpu_faults.c ../llvm/simgpu/machine/faults.c)
target_include_directories(list_faults PRIVATE ../llvm/simgpu)
target_link_libraries(list_faults PRIVATE PkgConfig::GLIB PkgConfig::JANSSON)
set_target_properties(list_faults PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

function(add_black_box_tests name markers)
    add_test(NAME ${name} COMMAND pytest-3 -q -rsfE --tb=short --durations=15 -p no:cacheprovider -m "${markers}" ${ARGN}
                                  ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES TIMEOUT 3600 ENVIRONMENT "LITMUS_BUILD=${CMAKE_BINARY_DIR}")
endfunction()

set(short "not long and not slow")
if(LITMUS_SANITIZE)
    set(short "not long and not unsanitized")
endif()
add_black_box_tests(black_box "${short} and not alone" --numprocesses 2 --dist loadfile)
add_black_box_tests(black_box_alone "${short} and alone")
if(NOT LITMUS_SANITIZE)
    add_black_box_tests(black_box_slow "slow and not long and not alone" --numprocesses 2 --dist loadfile)
    add_black_box_tests(black_box_slow_alone "slow and not long and alone")
endif()
# The short tests that a run under the sanitizers does not stand in for.
add_black_box_tests(black_box_plain "(plain or unsanitized) and not long and not alone" --numprocesses 2 --dist loadfile)
add_black_box_tests(black_box_plain_alone "(plain or unsanitized) and not long and alone")
add_black_box_tests(black_box_long "long and not alone" --numprocesses 2)
add_black_box_tests(black_box_long_alone "long and alone")

option(LITMUS_FUZZ "Build the libFuzzer targets" OFF)
if(LITMUS_FUZZ)
    add_subdirectory(fuzz)
endif()
