# The library `compiler`: every stage from the lexer to the printer.

find_package(BISON 3.6 REQUIRED)
find_package(FLEX 2.6 REQUIRED)
find_path(UTHASH_INCLUDE_DIR uthash.h REQUIRED)
find_path(ISL_INCLUDE_DIR isl/ctx.h REQUIRED)
find_library(ISL_LIBRARY isl REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated}/lexer ${generated}/parser/grammar)

set(patterns support/*.c ast/*.c lexer/*.c parser/*.c transforms/*.c codegen/*.c)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS ${patterns})

# Bison has no includes, so the grammar is its pieces in name order.
file(GLOB grammar_pieces CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/parser/grammar/*.y)
add_custom_command(OUTPUT ${generated}/parser/grammar/grammar.y
  COMMAND ${CMAKE_COMMAND} -E cat ${grammar_pieces} > ${generated}/parser/grammar/grammar.y
  DEPENDS ${grammar_pieces} VERBATIM)
bison_target(grammar ${generated}/parser/grammar/grammar.y ${generated}/parser/grammar/grammar.tab.c
  DEFINES_FILE ${generated}/parser/grammar/grammar.tab.h COMPILE_FLAGS "-Wall -Werror")
# The lexer and the checkers need the kinds of tokens, and nothing else of the grammar.
add_custom_command(OUTPUT ${generated}/lexer/token_kinds.h
  COMMAND sed -n "/^#ifndef GRAMMAR_TOKENTYPE/,/^#endif/p" ${BISON_grammar_OUTPUT_HEADER}
    > ${generated}/lexer/token_kinds.h
  DEPENDS ${BISON_grammar_OUTPUT_HEADER} VERBATIM)
flex_target(scanner ${PROJECT_SOURCE_DIR}/lexer/scanner.l ${generated}/lexer/scanner.c)
set(generated_sources ${BISON_grammar_OUTPUTS} ${FLEX_scanner_OUTPUTS} ${generated}/lexer/token_kinds.h)
set_source_files_properties(${generated_sources} PROPERTIES
  COMPILE_OPTIONS "-Wno-unused-function;-Wno-unused-parameter;-Wno-unused-but-set-variable;-Wno-sign-compare")

add_library(compiler STATIC ${compiler_sources} ${generated_sources})
set_target_properties(compiler PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/internal)
target_include_directories(compiler PUBLIC ${PROJECT_SOURCE_DIR} ${generated})
target_include_directories(compiler SYSTEM PUBLIC ${UTHASH_INCLUDE_DIR} ${ISL_INCLUDE_DIR})
target_compile_definitions(compiler PUBLIC _GNU_SOURCE)
target_link_libraries(compiler PUBLIC ${ISL_LIBRARY} m)
