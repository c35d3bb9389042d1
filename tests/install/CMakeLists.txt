# A program that loads a sanitized library must carry the sanitizers' run-time itself.
set(flags "-std=c99 -Wall -Wextra -Wpedantic -Werror")
if(TEETOTUM_SANITIZE)
  string(APPEND flags " -fsanitize=address,undefined")
endif()

add_test(NAME install
         COMMAND ${CMAKE_COMMAND} -E env CMAKE=${CMAKE_COMMAND} CMAKE_GENERATOR=${CMAKE_GENERATOR}
                 CC=${CMAKE_C_COMPILER} CFLAGS=${flags} PKG_CONFIG=${PKG_CONFIG_EXECUTABLE}
                 TEETOTUM_CACHE=${TEETOTUM_TEST_CACHE}
                 bash ${CMAKE_CURRENT_SOURCE_DIR}/check_install.sh ${PROJECT_BINARY_DIR}
                 ${CMAKE_INSTALL_BINDIR} ${CMAKE_INSTALL_LIBDIR})

if(TEETOTUM_SANITIZE)
  return()
endif()

# The exit status is 0 only if no member fails. The gallery's examples, and those whose claims are
# checked, are run by their own tests.
file(READ ${PROJECT_SOURCE_DIR}/docs/gallery.md gallery)
file(READ ${PROJECT_SOURCE_DIR}/tests/examples/test_claims.c claims)
file(GLOB studies CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.yaml)
foreach(study ${studies})
  get_filename_component(name ${study} NAME_WE)
  if(gallery MATCHES "run examples/${name}.yaml" OR claims MATCHES "\"${name}.yaml")
    continue()
  endif()
  add_test(NAME example_${name} COMMAND teetotum_cli run ${study} -o ${name}.nc --force)
  set_tests_properties(example_${name} PROPERTIES ENVIRONMENT "${TEETOTUM_TEST_ENVIRONMENT}")
endforeach()
