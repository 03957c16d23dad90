# acc2cuda-test is part of the product: it stands beside the compiler, in the build tree as when installed.

configure_file(testsuite/runner/acc2cuda-test ${ACC2CUDA_PREFIX}/bin/acc2cuda-test COPYONLY)
configure_file(testsuite/runner/test-program.sh ${ACC2CUDA_PREFIX}/lib/acc2cuda/test-program.sh COPYONLY)
configure_file(testsuite/runner/compare.awk ${ACC2CUDA_PREFIX}/lib/acc2cuda/compare.awk COPYONLY)
