lockstep_bench(tiers SOURCES main.cpp LIBS lockstep_runner)
