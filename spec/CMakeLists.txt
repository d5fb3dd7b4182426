set(sources
  integer.cpp error.cpp expression.cpp walk.cpp reader.cpp printer.cpp describe.cpp
  builder.cpp builder_values.cpp recount.cpp
  syntax/lexer.cpp syntax/expressions.cpp syntax/conditions.cpp syntax/statements.cpp
  compile/binder.cpp compile/values.cpp compile/layout.cpp compile/bounds.cpp compile/compile.cpp
  rules/types.cpp rules/comparison.cpp rules/keys.cpp rules/order.cpp rules/distinct.cpp rules/total.cpp
  rules/graph.cpp rules/collection.cpp rules/forest.cpp rules/counter.cpp rules/before.cpp)
lockstep_library(spec SOURCES ${sources})
