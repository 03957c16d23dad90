# The two programs, and the library of all that they share.

file(GLOB_RECURSE driver_sources CONFIGURE_DEPENDS *.c)
list(FILTER driver_sources EXCLUDE REGEX "/driver/programs/[^/]*$")
add_library(acc2cuda_driver STATIC ${driver_sources})
set_target_properties(acc2cuda_driver PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/internal)
target_compile_definitions(acc2cuda_driver PRIVATE ACC2CUDA_VERSION="${PROJECT_VERSION}")
target_link_libraries(acc2cuda_driver PUBLIC compiler Threads::Threads ${CMAKE_DL_LIBS})

foreach(program acc2cuda acc2cuda-cc)
  add_executable(${program}-program programs/${program}.c)
  target_link_libraries(${program}-program PRIVATE acc2cuda_driver)
  set_target_properties(${program}-program PROPERTIES
    OUTPUT_NAME ${program} RUNTIME_OUTPUT_DIRECTORY ${ACC2CUDA_PREFIX}/bin)
endforeach()
