lockstep_bench(pairs SOURCES main.cpp LIBS lockstep_rapidcheck)
