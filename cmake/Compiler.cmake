# The library `compiler`: every stage from the lexer to the printer.

find_package(BISON 3.6 REQUIRED)
find_package(FLEX 2.6 REQUIRED)
find_path(UTHASH_INCLUDE_DIR uthash.h REQUIRED)
find_path(ISL_INCLUDE_DIR isl/ctx.h REQUIRED)
find_library(ISL_LIBRARY isl REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated}/lexer ${generated}/parser)

set(patterns support/*.c ast/*.c lexer/*.c parser/*.c transforms/*.c codegen/*.c)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS ${patterns})

# parser/NAME.y gives parser/NAME.tab.c and .tab.h; lexer/NAME.l gives lexer/NAME.yy.c and .yy.h.
file(GLOB grammars CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/parser/*.y)
foreach(grammar ${grammars})
  get_filename_component(name ${grammar} NAME_WE)
  bison_target(${name} ${grammar} ${generated}/parser/${name}.tab.c
    DEFINES_FILE ${generated}/parser/${name}.tab.h COMPILE_FLAGS "-Wall -Werror")
  list(APPEND generated_sources ${BISON_${name}_OUTPUTS})
endforeach()
file(GLOB scanners CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lexer/*.l)
foreach(scanner ${scanners})
  get_filename_component(name ${scanner} NAME_WE)
  flex_target(${name} ${scanner} ${generated}/lexer/${name}.yy.c DEFINES_FILE ${generated}/lexer/${name}.yy.h)
  list(APPEND generated_sources ${FLEX_${name}_OUTPUTS})
endforeach()
set_source_files_properties(${generated_sources} PROPERTIES
  COMPILE_OPTIONS "-Wno-unused-function;-Wno-unused-parameter;-Wno-unused-but-set-variable;-Wno-sign-compare")

add_library(compiler STATIC ${compiler_sources} ${generated_sources})
set_target_properties(compiler PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/internal)
target_include_directories(compiler PUBLIC ${PROJECT_SOURCE_DIR} ${generated})
target_include_directories(compiler SYSTEM PUBLIC ${UTHASH_INCLUDE_DIR} ${ISL_INCLUDE_DIR})
target_compile_definitions(compiler PUBLIC _GNU_SOURCE)
target_link_libraries(compiler PUBLIC ${ISL_LIBRARY} m)
