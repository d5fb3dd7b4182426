lockstep_bench(engines_compare SOURCES compare.cpp)
lockstep_bench(engines_floor SOURCES floor.cpp)

# The floor starts as the engines do. A lean parent keeps its own teardown out of its children's times.
get_target_property(engine_link_options rotation_engine LINK_OPTIONS)
if(engine_link_options)
  target_link_options(bench_engines_compare PRIVATE ${engine_link_options})
  target_link_options(bench_engines_floor PRIVATE ${engine_link_options})
endif()
