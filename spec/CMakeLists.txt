set(sources
  integer.cpp real.cpp big.cpp geometry.cpp polygons.cpp automaton.cpp error.cpp expression.cpp field_type.cpp walk.cpp evaluate.cpp
  cursor.cpp complaints.cpp reader.cpp printer.cpp describe.cpp builder.cpp builder_values.cpp recount.cpp
  syntax/lexer.cpp syntax/characters.cpp syntax/expressions.cpp syntax/conditions.cpp syntax/statements.cpp
  compile/binder.cpp compile/values.cpp compile/big_values.cpp compile/layout.cpp compile/line_ends.cpp
  compile/bounds.cpp compile/hidden.cpp compile/warnings.cpp compile/claims.cpp compile/compile.cpp
  rules/types.cpp rules/comparison.cpp rules/keys.cpp rules/order.cpp rules/distinct.cpp rules/total.cpp
  rules/ends.cpp rules/graph.cpp rules/undirected.cpp rules/collection.cpp rules/forest.cpp rules/counter.cpp
  rules/before.cpp rules/column.cpp rules/logic.cpp rules/region.cpp rules/remainder.cpp rules/whole_array.cpp
  rules/text.cpp rules/among.cpp rules/copy.cpp rules/prime.cpp rules/balanced.cpp rules/big_integer.cpp
  rules/pattern.cpp rules/symmetric.cpp rules/tally.cpp rules/points.cpp)
lockstep_library(spec SOURCES ${sources})
