cmake_minimum_required(VERSION 3.22)
project(acc2cuda VERSION 1.0.0 DESCRIPTION "OpenACC and Mint to CUDA compiler" LANGUAGES C CXX)

option(ACC2CUDA_WERROR "Treat compiler warnings as errors" ${PROJECT_IS_TOP_LEVEL})
option(ACC2CUDA_TESTS "Build and register the tests" ${PROJECT_IS_TOP_LEVEL})

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(BuildSettings)
include(Compiler)

if(EXISTS ${PROJECT_SOURCE_DIR}/runtime/CMakeLists.txt)
  add_subdirectory(runtime)
endif()
add_subdirectory(driver)
include(TestRunner)

if(ACC2CUDA_TESTS)
  enable_testing()
  add_subdirectory(testsuite)
endif()
