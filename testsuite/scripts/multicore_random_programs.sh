#!/bin/bash
# Generated programs give their serial results on the host's cores.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

hunt() {
    "$SOURCE/testsuite/generator/hunt" --generator "$PREFIX/testsuite/generate-programs" --jobs 1 --prefix "$PREFIX" \
        --multicore "$@"
}

if [[ ${ACC2CUDA_FLAGS:-} == *sanitize* ]]; then hunt 1 20; else hunt --batch 40 1 80; fi
hunt --chains 1 20
