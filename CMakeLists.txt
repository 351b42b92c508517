cmake_minimum_required(VERSION 3.18)
project(litmus VERSION 0.1.0 LANGUAGES C)

option(LITMUS_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(LITMUS_LLVM "Build the simulated GPU and the lifter, if clang and LLVM are installed" ON)
option(LITMUS_PORTABLE "Offer the target portable, which needs static GLib and Jansson" OFF)
option(LITMUS_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.72)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.11)
find_package(OpenCL REQUIRED)

add_compile_definitions(_GNU_SOURCE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS)
add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${LITMUS_WERROR}>:-Werror>)

file(GLOB_RECURSE embedded_files CONFIGURE_DEPENDS litmus/*.litmus litmus/*.txt)
file(GLOB_RECURSE embedded_texts CONFIGURE_DEPENDS host/*.in host/*.js host/*.css host/*.cl)
file(GLOB embedded_bugs CONFIGURE_DEPENDS results/bugs/*/README.md results/bugs/*/expectations.txt)
# A file that is deleted leaves nothing newer than the output, but it changes this list.
file(CONFIGURE OUTPUT embedded.list CONTENT "${embedded_files};${embedded_texts};${embedded_bugs}" @ONLY)
add_custom_command(
    OUTPUT embedded.c
    COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_SOURCE_DIR} -DOUTPUT=embedded.c -P ${CMAKE_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${embedded_files} ${embedded_texts} ${embedded_bugs} ${CMAKE_BINARY_DIR}/embedded.list cmake/embed.cmake
    VERBATIM)

file(GLOB_RECURSE worker_files CONFIGURE_DEPENDS host/syntax/*.[ch] host/kernel/*.[ch] host/kernel/*.cl
     host/device/*.[ch] host/worker/*.[ch])
add_custom_command(
    OUTPUT digest.c
    COMMAND ${CMAKE_COMMAND} "-DFILES=${worker_files}" -DOUTPUT=digest.c -P ${CMAKE_SOURCE_DIR}/cmake/digest.cmake
    DEPENDS ${worker_files} cmake/digest.cmake
    VERBATIM)

file(GLOB_RECURSE room_sources CONFIGURE_DEPENDS host/*.c)
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS host/cli/*.c)
list(REMOVE_ITEM room_sources ${cli_sources})
add_library(rooms STATIC ${room_sources} embedded.c digest.c)
target_include_directories(rooms PUBLIC host llvm) # the latter for what the two sides agree on
target_compile_definitions(rooms PUBLIC LIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(rooms PUBLIC PkgConfig::GLIB PkgConfig::JANSSON OpenCL::OpenCL m ${CMAKE_DL_LIBS})
if(LITMUS_SANITIZE)
    # More optimisation or debug information triples the time to build, and a report needs only the lines.
    target_compile_options(rooms PUBLIC -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_link_options(rooms PUBLIC -fsanitize=address,undefined)
endif()

add_library(commands OBJECT ${cli_sources})
target_link_libraries(commands PUBLIC rooms)
# These names have no prefix. Exported, one such as warn would take the place of the C library's in a driver.
set_target_properties(commands PROPERTIES C_VISIBILITY_PRESET hidden)
add_executable(litmus)
target_link_libraries(litmus PRIVATE commands)
if(LITMUS_PORTABLE)
    include(cmake/portable.cmake)
endif()

if(LITMUS_LLVM)
    add_subdirectory(llvm)
endif()

include(cmake/install.cmake)

include(CTest)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
