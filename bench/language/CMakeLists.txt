lockstep_bench(reading SOURCES language.cpp LIBS lockstep_generators)
