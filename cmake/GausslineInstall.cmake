# What `cmake --install` puts in place, and the Debian package made of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gaussline)
set_target_properties(gaussline PROPERTIES EXPORT_NAME static)
set_target_properties(gaussline_shared PROPERTIES EXPORT_NAME shared INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS gaussline EXPORT gaussline-static FILE_SET HEADERS INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS gaussline_shared EXPORT gaussline-shared INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT gaussline-static NAMESPACE gaussline:: DESTINATION ${package_folder})
install(EXPORT gaussline-shared NAMESPACE gaussline:: DESTINATION ${package_folder})
write_basic_package_version_file(gaussline-config-version.cmake COMPATIBILITY SameMajorVersion)
if(DEFINED BUILD_SHARED_LIBS AND NOT BUILD_SHARED_LIBS)
  set(default_linkage static)
else()
  set(default_linkage shared)
endif()
configure_file(cmake/gaussline-config.cmake.in gaussline-config.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/gaussline-config.cmake ${PROJECT_BINARY_DIR}/gaussline-config-version.cmake
        DESTINATION ${package_folder})

# Relative to the file itself, so that it holds under whatever prefix is chosen later.
file(RELATIVE_PATH pkgconfig_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/gaussline.pc.in gaussline.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/gaussline.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(GAUSSLINE_BUILD_APPS)
  # `gaussline live` starts the second program from its own folder.
  install(TARGETS gaussline_cli gaussline_live)
  # Hosts look in lib/lv2, even where libraries have a folder for each architecture.
  set(GAUSSLINE_LV2_FOLDER lib/lv2 CACHE STRING "Where the plug-ins are installed, from the prefix")
  install(TARGETS gaussline_lv2 DESTINATION ${GAUSSLINE_LV2_FOLDER}/gaussline.lv2)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/lv2/gaussline.lv2 DESTINATION ${GAUSSLINE_LV2_FOLDER}
          FILES_MATCHING PATTERN *.ttl)
  set_target_properties(gaussline_cli gaussline_live gaussline_lv2 PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The gaussline project")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The command, the C and C++ libraries with their headers, and the LV2 plug-ins.")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # pkg-config and the static library need it.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libhwy-dev (>= 1.0.3)")
  include(CPack)
endif()
