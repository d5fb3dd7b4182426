lockstep_bench(drafts SOURCES drafts.cpp LIBS lockstep_draft)
