#!/bin/bash
# What a release generated stands for the files that its users keep, so none of it may change, go or be added to.
# shellcheck source=testsuite/scripts/lib/common.sh
source "$SOURCE/testsuite/scripts/lib/common.sh"

pinned() {
    local sum
    sum=$(cd "$SOURCE/testsuite/released/$1" &&
        find . -name '*.cu' -o -name '*.expected' | LC_ALL=C sort | xargs sha256sum | sha256sum)
    [[ ${sum%% *} == "$2" ]] || fail "testsuite/released/$1 has changed; restore it, and mend the runtime instead"
}

pinned 1 29d47f74f1266d51866852b1244e34b52e2ae448d22a12ec071bb9a6c3595cb9
