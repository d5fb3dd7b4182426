find_package(rapidcheck REQUIRED)

lockstep_library(generators
  SOURCES roles.cpp ties.cpp chains.cpp figures.cpp habits.cpp shapes.cpp strings.cpp reals.cpp profile.cpp basis.cpp
          follower.cpp structure.cpp generator.cpp reach.cpp ration.cpp enumerator.cpp draft.cpp mutator.cpp
          rapidcheck.cpp libfuzzer.cpp
          profiles/styles.cpp profiles/swarm.cpp profiles/variations.cpp
          shrink/shrinker.cpp shrink/rounds.cpp shrink/axis.cpp shrink/lists.cpp shrink/values.cpp
  LIBS lockstep_spec rapidcheck)
# libFuzzer's hooks, and RapidCheck, are linked only into programs that use them.
set_source_files_properties(libfuzzer.cpp rapidcheck.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
