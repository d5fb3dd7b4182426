find_package(Boost REQUIRED)

lockstep_test(language
  SOURCES constructs_test.cpp mistakes_test.cpp reader_test.cpp generation_test.cpp shrinking_test.cpp
          spread_test.cpp exactness_test.cpp
  LIBS lockstep_generators Boost::headers)
