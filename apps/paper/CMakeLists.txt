add_library(gaussline_paper STATIC
  paper.cpp truth.cpp kernel_size_tables.cpp parzen_figure.cpp classifier_figure.cpp
  homomorphic_ica.cpp linear_topology.cpp bent_mixtures.cpp price_closed_forms.cpp)
gaussline_program_part(gaussline_paper)
target_link_libraries(gaussline_paper PUBLIC gaussline_common gaussline_scenes)
