# portable/litmus, the program of the self-contained archive: the same objects as bin/litmus, linked another way.
#
# A driver is loaded into the program, and a process has one library of each name. So the C library is the machine's,
# which the driver was built for. GLib and Jansson are linked in and hidden, since a driver may need other versions of
# them or of what they need. Only the ICD loader is a file, found by a RUNPATH, which no driver or child inherits.
set(names ${GLIB_STATIC_LIBRARIES} ${JANSSON_STATIC_LIBRARIES})
list(REMOVE_DUPLICATES names)
list(REMOVE_ITEM names m dl rt pthread atomic)
foreach(name IN LISTS names)
    find_library(LITMUS_STATIC_${name} lib${name}.a REQUIRED)
    list(APPEND static_libraries ${LITMUS_STATIC_${name}})
endforeach()

add_executable(portable EXCLUDE_FROM_ALL $<TARGET_OBJECTS:commands>)
target_link_libraries(portable PRIVATE rooms ${static_libraries})
# --as-needed drops the shared GLib and Jansson that the rooms name.
target_link_options(portable PRIVATE -s LINKER:--as-needed,--exclude-libs,ALL,--enable-new-dtags)
set_target_properties(portable PROPERTIES OUTPUT_NAME litmus RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/portable
                      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../lib/litmus)

# scripts/package takes the loader from these, and the licences of all.
get_filename_component(loader ${OpenCL_LIBRARY} REALPATH)
string(JOIN "\n" bundled ${loader} ${static_libraries} "")
file(WRITE ${CMAKE_BINARY_DIR}/portable/bundled.txt "${bundled}")
