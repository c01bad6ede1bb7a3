# One test program per component folder's test_*.c, linked against that component's library.
find_library(CMOCKA cmocka REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */test_*.c)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH component)
  cmake_path(GET source STEM stem)
  set(target ${component}-${stem})
  add_executable(${target} ${source})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  target_link_libraries(${target} PRIVATE lib-${component} ${CMOCKA})
  add_test(NAME ${target} COMMAND ${target} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${target} PROPERTIES ENVIRONMENT
                                            "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/lsan.supp")
endforeach()

# The delivery test compiles this itself. It is named here so that clang-tidy knows its flags.
add_library(storm-shim MODULE EXCLUDE_FROM_ALL ../e2e/storm/shim.c)
target_link_libraries(storm-shim PRIVATE foresail-dependencies)
