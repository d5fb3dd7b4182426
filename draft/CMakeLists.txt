include(${PROJECT_SOURCE_DIR}/cmake/DraftLibraries.cmake)

lockstep_library(draft
  SOURCES draft.cpp text.cpp judging.cpp guesses.cpp settle.cpp tidy.cpp writer.cpp
          markup/blocks.cpp markup/html.cpp markup/plain.cpp markup/latex.cpp markup/flattened.cpp
          statement/formula.cpp statement/sentences.cpp statement/statement.cpp
          layout/layout.cpp layout/expression.cpp layout/fit.cpp layout/infer.cpp layout/cells.cpp layout/format.cpp
          layout/objects.cpp layout/prose.cpp
          conditions/conditions.cpp conditions/context.cpp conditions/terms.cpp conditions/comparisons.cpp
          conditions/wholes.cpp conditions/letters.cpp conditions/attributes.cpp conditions/phrases.cpp
          conditions/sums.cpp conditions/remarks.cpp
  LIBS lockstep_generators lockstep_spec LibXml2::LibXml2 ${LOCKSTEP_RE2} ${LOCKSTEP_MD4C})
target_compile_options(lockstep_draft PRIVATE $<$<CONFIG:Release>:-O1>)
