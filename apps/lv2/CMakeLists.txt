find_package(PkgConfig REQUIRED)
pkg_check_modules(LV2 REQUIRED IMPORTED_TARGET lv2)

set(bundle ${PROJECT_BINARY_DIR}/lv2/gaussline.lv2)
add_library(gaussline_lv2 MODULE plugins.cpp)
gaussline_target(gaussline_lv2)
target_link_libraries(gaussline_lv2 PRIVATE gaussline::gaussline PkgConfig::LV2)
target_link_options(gaussline_lv2 PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(gaussline_lv2 PROPERTIES PREFIX "" OUTPUT_NAME gaussline LIBRARY_OUTPUT_DIRECTORY ${bundle})

# The descriptions. Ports are numbered as they are added, which must be the order in plugins.cpp.
macro(add_port kind symbol name details)
  string(APPEND ports "  lv2:port [\n    a ${kind} ; lv2:index ${index} ;\n"
                      "    lv2:symbol \"${symbol}\" ; lv2:name \"${name}\" ;\n    ${details}\n  ] ;\n")
  math(EXPR index "${index} + 1")
endmacro()

macro(add_control direction symbol name least most default details)
  add_port("lv2:${direction}Port , lv2:ControlPort" ${symbol} "${name}"
           "lv2:minimum ${least} ; lv2:maximum ${most} ; lv2:default ${default} ; ${details}")
endmacro()

macro(add_shared_ports channels)
  set(ports)
  set(index 0)
  foreach(channel RANGE 1 ${channels})
    add_port("lv2:InputPort , lv2:AudioPort" in${channel} "In ${channel}" "")
  endforeach()
  foreach(channel RANGE 1 ${channels})
    add_port("lv2:OutputPort , lv2:AudioPort" out${channel} "Out ${channel}" "")
  endforeach()
  add_control(Input freeze Freeze 0 1 0 "lv2:portProperty lv2:toggled")
  add_control(Input reset Reset 0 1 0 "lv2:portProperty lv2:toggled , props:trigger")
endmacro()

function(describe_plugin plugin class title)
  configure_file(plugin.ttl.in ${bundle}/${plugin}.ttl)
  set(manifest "${manifest}\n<urn:gaussline:${plugin}> a lv2:Plugin ;
  lv2:binary <gaussline${CMAKE_SHARED_MODULE_SUFFIX}> ; rdfs:seeAlso <${plugin}.ttl> .\n" PARENT_SCOPE)
endfunction()

set(manifest "@prefix lv2: <http://lv2plug.in/ns/lv2core#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n")

add_shared_ports(1)
add_control(Input level Level -60 -12 -24 "units:unit units:db")
add_control(Input boost "Most boost" 0 60 20 "units:unit units:db")
add_control(Input window Window 0 2 0 [[lv2:portProperty lv2:integer , lv2:enumeration ;
    lv2:scalePoint [ rdfs:label '4096 frames' ; rdf:value 0 ] , [ rdfs:label '32768 frames' ; rdf:value 1 ] ,
      [ rdfs:label '262144 frames' ; rdf:value 2 ] ]])
describe_plugin(gaussianizer WaveshaperPlugin "gaussline Gaussianizer")

foreach(channels 2 4 8)
  add_shared_ports(${channels})
  add_control(Output separated Separated 0 1 0 "lv2:portProperty lv2:toggled")
  describe_plugin(separator${channels} SpatialPlugin "gaussline Separator, ${channels} channels")
endforeach()

file(CONFIGURE OUTPUT ${bundle}/manifest.ttl CONTENT "${manifest}" @ONLY)
