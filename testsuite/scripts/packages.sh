#!/usr/bin/env bash
# CPack makes a tarball and a .deb, and the compiler in the .deb works where it is unpacked.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

skip_if_sanitized
command -v dpkg-shlibdeps >/dev/null || skip "dpkg-dev is not installed"
expect 0 "" cpack --config "$PREFIX/CPackConfig.cmake" -B "$PWD"

tar -tf acc2cuda-*.tar.gz >listing
contains listing bin/acc2cuda-cc
contains listing share/man/man1/acc2cuda.1
expect 0 libisl dpkg-deb --field acc2cuda_*.deb Depends
dpkg-deb --extract acc2cuda_*.deb root
expect 0 "1 passed" root/usr/bin/acc2cuda-test --emulate root/usr/share/doc/acc2cuda/samples/saxpy.c
