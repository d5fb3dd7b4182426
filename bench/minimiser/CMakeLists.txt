lockstep_bench(shrinking SOURCES minimiser.cpp LIBS lockstep_fuzz)
