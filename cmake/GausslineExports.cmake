# The API is what the public headers declare, so the list of exported symbols is read from them.

# These headers of include/gaussline and those that they include, as full paths.
function(gaussline_included_headers result)
  set(waiting ${ARGN})
  set(found)
  while(waiting)
    list(POP_FRONT waiting name)
    set(header ${PROJECT_SOURCE_DIR}/include/gaussline/${name})
    if(NOT header IN_LIST found)
      list(APPEND found ${header})
      file(STRINGS ${header} included REGEX "^#include \"gaussline/")
      list(TRANSFORM included REPLACE ".*\"gaussline/(.*)\".*" "\\1")
      list(APPEND waiting ${included})
    endif()
  endwhile()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${found})
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# Makes a shared library export only the C functions, and the classes and functions that start a line in these
# headers. No method starts with a capital, which keeps nested classes such as Impl out.
function(gaussline_export_only target)
  set(patterns)
  foreach(header IN LISTS ARGN)
    file(READ ${header} text)
    string(REGEX MATCHALL "\n(class|struct) [A-Z][A-Za-z]* " classes "${text}")
    list(TRANSFORM classes REPLACE ".* (.+) " "\\1")
    foreach(class IN LISTS classes)
      string(APPEND patterns "    gaussline::${class}::[!A-Z]*; gaussline::${class}::${class}?*;\n"
                             "    typeinfo*for?gaussline::${class}; vtable?for?gaussline::${class};\n")
    endforeach()
    string(REPLACE "[[nodiscard]] " "" text "${text}")
    string(REGEX MATCHALL "\n([A-Za-z][^\n(=;]* )?[a-z_0-9]+\\(" functions "${text}")
    list(TRANSFORM functions REPLACE ".*[\n ]([a-z_0-9]+)\\(" "\\1")
    foreach(function IN LISTS functions)
      # In mangled form, which ends a name exactly, and in the namespace or one within it.
      string(LENGTH ${function} length)
      string(APPEND mangled "  _ZN9gaussline${length}${function}[BE]*; _ZN9gaussline7devices${length}${function}[BE]*;\n")
    endforeach()
  endforeach()
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
  file(CONFIGURE OUTPUT ${script}
       CONTENT "{\nglobal:\n  gaussline_*;\n${mangled}  extern \"C++\" {\n${patterns}  };\nlocal: *;\n};\n")
  target_link_options(${target} PRIVATE LINKER:--version-script=${script})
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${script})
endfunction()
