lockstep_test(language
  SOURCES constructs_test.cpp mistakes_test.cpp reader_test.cpp generation_test.cpp shrinking_test.cpp
  LIBS lockstep_generators)
