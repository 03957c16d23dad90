# Completes the prefix in the build tree, and installs it. No file in it names an absolute path, so it can move.

include(CMakePackageConfigHelpers)

set(package ${PROJECT_SOURCE_DIR}/cmake/package)
set(runner ${PROJECT_SOURCE_DIR}/testsuite/runner)
set(config_folder ${ACC2CUDA_PREFIX}/lib/cmake/acc2cuda)
configure_file(${runner}/acc2cuda-test ${ACC2CUDA_PREFIX}/bin/acc2cuda-test COPYONLY)
configure_file(${runner}/test-program.sh ${ACC2CUDA_PREFIX}/lib/acc2cuda/test-program.sh COPYONLY)
configure_file(${runner}/compare.awk ${ACC2CUDA_PREFIX}/lib/acc2cuda/compare.awk COPYONLY)
set(scripts ${ACC2CUDA_PREFIX}/bin/acc2cuda-test)
foreach(compiler nvc pgcc)
  configure_file(${package}/stand-in.in ${ACC2CUDA_PREFIX}/bin/acc2cuda-${compiler} @ONLY)
  list(APPEND scripts ${ACC2CUDA_PREFIX}/bin/acc2cuda-${compiler})
endforeach()
foreach(header openacc.h acc_callback.h acc_prof.h accelmath.h)
  configure_file(${package}/forward.h.in ${ACC2CUDA_PREFIX}/lib/acc2cuda/${header} @ONLY)
endforeach()
configure_file(${package}/acc2cuda.pc.in ${ACC2CUDA_PREFIX}/lib/pkgconfig/acc2cuda.pc @ONLY)
configure_file(${package}/acc2cuda-config.cmake ${config_folder}/acc2cuda-config.cmake COPYONLY)
write_basic_package_version_file(${config_folder}/acc2cuda-config-version.cmake COMPATIBILITY SameMajorVersion)

set(product acc2cuda-program acc2cuda-cc-program acc2cuda_emulator acc2cuda_emulator_shared acc2cuda_interposer
  acc2cuda_multicore acc2cuda_multicore_shared)
if(TARGET acc2cuda)
  list(APPEND product acc2cuda acc2cuda_shared)
endif()
add_custom_target(acc2cuda-product)
add_dependencies(acc2cuda-product ${product})

# A project that fetched this one gets acc2cuda_translate, and installs nothing of ours.
if(NOT PROJECT_IS_TOP_LEVEL)
  include(${config_folder}/acc2cuda-config.cmake)
  return()
endif()

install(TARGETS ${product} RUNTIME DESTINATION bin ARCHIVE DESTINATION lib LIBRARY DESTINATION lib)
install(PROGRAMS ${scripts} DESTINATION bin)
install(DIRECTORY runtime/include/ DESTINATION include)
install(DIRECTORY ${ACC2CUDA_PREFIX}/lib/acc2cuda ${ACC2CUDA_PREFIX}/lib/cmake ${ACC2CUDA_PREFIX}/lib/pkgconfig
  DESTINATION lib)
install(DIRECTORY docs/man/ DESTINATION share/man/man1)
install(DIRECTORY docs samples DESTINATION share/doc/acc2cuda PATTERN man EXCLUDE)
install(FILES README.md DESTINATION share/doc/acc2cuda)
