# CPack reads this before it makes the package. Its own search for libraries would put LLVM under Depends, though only
# the simulated GPU needs that.
set(folder ${CPACK_PACKAGE_DIRECTORY}/_CPack_Packages/dependencies)
file(WRITE ${folder}/debian/control "")
execute_process(COMMAND dpkg-shlibdeps -O ${CPACK_LITMUS_PROGRAM} WORKING_DIRECTORY ${folder} OUTPUT_VARIABLE fields
                ERROR_VARIABLE log)
if(fields MATCHES "shlibs:Depends=([^\n]+)")
    set(CPACK_DEBIAN_PACKAGE_DEPENDS ${CMAKE_MATCH_1})
elseif(CPACK_GENERATOR STREQUAL DEB)
    message(FATAL_ERROR "dpkg-shlibdeps, of the package dpkg-dev, did not list the program's libraries. ${log}")
endif()
