# What draft/ links: libxml2 for web pages, md4c for Markdown and RE2 for phrases.
find_package(LibXml2 REQUIRED)
find_package(PkgConfig REQUIRED)
# Newer releases of RE2 bring Abseil with them, which only pkg-config tells on every system.
pkg_check_modules(lockstep_re2 REQUIRED re2)
pkg_check_modules(lockstep_md4c REQUIRED md4c-html)
set(LOCKSTEP_RE2 ${lockstep_re2_LINK_LIBRARIES})
set(LOCKSTEP_MD4C ${lockstep_md4c_LINK_LIBRARIES})
