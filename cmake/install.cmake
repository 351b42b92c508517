# What `cmake --install` installs, and the Debian package that `cpack` makes of it.
include(GNUInstallDirs)

set(scripts nightly bisect)
install(TARGETS litmus COMPONENT compiled)
# The rest is the same for every architecture, and goes into the archives too.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME common)
foreach(script IN LISTS scripts)
    install(PROGRAMS scripts/${script} TYPE BIN RENAME litmus-${script})
endforeach()
install(FILES packaging/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME litmus)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY results/bugs DESTINATION ${CMAKE_INSTALL_DOCDIR}/results)
file(RELATIVE_PATH docs_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DOCDIR})
set_source_files_properties(host/review/known_bugs.c PROPERTIES COMPILE_DEFINITIONS LIT_DOCS_FROM_BIN="${docs_from_bin}")

# The same path leads from the program to the simulated GPU and the lifter in the build tree and once installed.
set(llvm_parts_from_bin ../lib/litmus)
set_property(SOURCE host/device/simulator.c host/clfile/compiler.c PROPERTY COMPILE_DEFINITIONS
             LIT_SIMULATOR_FROM_BIN="${llvm_parts_from_bin}/libsimgpu.so" LIT_SIMULATOR_CLANG="${llvm_clang}"
             LIT_LLVM_VERSION="${llvm_version}")
file(GLOB lift_sources host/lift/*.c)
set_property(SOURCE host/lift/draft.c PROPERTY COMPILE_DEFINITIONS
             LIT_LIFTER_FROM_BIN="${llvm_parts_from_bin}/litmus-lift" LIT_LLVM_VERSION="${llvm_version}")
if(TARGET litmus-lift)
    set_target_properties(litmus-lift PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS litmus-lift DESTINATION ${CMAKE_INSTALL_BINDIR}/${llvm_parts_from_bin} COMPONENT compiled)
endif()
if(TARGET simgpu)
    set_target_properties(simgpu PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS simgpu DESTINATION ${CMAKE_INSTALL_BINDIR}/${llvm_parts_from_bin} COMPONENT compiled)
endif()

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    message(STATUS "The man page is left out: it is made by running litmus. Set CMAKE_CROSSCOMPILING_EMULATOR to get it.")
else()
    set(man_folder ${CMAKE_BINARY_DIR}/man1)
    file(MAKE_DIRECTORY ${man_folder})
    foreach(script IN LISTS scripts)
        file(CREATE_LINK litmus.1.gz ${man_folder}/litmus-${script}.1.gz SYMBOLIC)
    endforeach()
    add_custom_command(
        OUTPUT ${man_folder}/litmus.1.gz
        COMMAND ${CMAKE_COMMAND} "-DLITMUS=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:litmus>"
                -DVERSION=${PROJECT_VERSION} -DDOCDIR=${CMAKE_INSTALL_DOCDIR}
                -DTEMPLATE=${CMAKE_SOURCE_DIR}/packaging/litmus.1.in -DOUTPUT=${man_folder}/litmus.1.gz
                -P ${CMAKE_SOURCE_DIR}/cmake/man.cmake
        DEPENDS litmus cmake/man.cmake packaging/litmus.1.in
        VERBATIM)
    add_custom_target(man ALL DEPENDS ${man_folder}/litmus.1.gz)
    install(DIRECTORY ${man_folder} TYPE MAN)
endif()

set(CPACK_GENERATOR DEB)
# Debian's own "litmus" tests WebDAV servers. Under its name, an upgrade would put it in our place.
set(CPACK_PACKAGE_NAME litmus-opencl)
set(CPACK_DEBIAN_PACKAGE_CONFLICTS litmus)
set(CPACK_PACKAGE_CONTACT "The litmus developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "tests OpenCL devices against the memory model")
set(CPACK_PACKAGE_DESCRIPTION "litmus reads small concurrent tests, computes which outcomes the OpenCL
memory model allows, runs each test millions of times on a device, and says
whether the device kept to the model.

clang and LLVM are needed only by the simulated GPU, by audits and by .cl
files, and Python only by litmus-nightly and litmus-bisect.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_SOURCE_DIR}/cmake/dependencies.cmake)
set(CPACK_LITMUS_PROGRAM ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/litmus)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
if(TARGET litmus-lift)
    string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", clang-${llvm_version}, libllvm${llvm_version}")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3, bash-completion, clang-15, llvm-spirv-15")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
