lockstep_test(draft SOURCES formats_test.cpp layouts_test.cpp phrases_test.cpp honesty_test.cpp LIBS lockstep_draft)
