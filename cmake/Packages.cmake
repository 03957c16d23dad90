# `cpack` in the build tree makes a .deb and a tarball.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_VENDOR acc2cuda)
set(CPACK_PACKAGE_CONTACT "The acc2cuda project")
set(CPACK_PACKAGE_DESCRIPTION
  "Translates C with OpenACC or Mint directives into readable CUDA, and stands in for cc in existing builds.")
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "^${PROJECT_SOURCE_DIR}/build[^/]*/")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc, g++")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cuda-toolkit | nvidia-cuda-toolkit")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
