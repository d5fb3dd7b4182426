// One libFuzzer target for the pair that SUBJECT names.
#include <map>

#include "examples/library/heap_pair.hpp"
#include "examples/library/history_pair.hpp"
#include "examples/library/ring_pair.hpp"
#include "examples/library/segment_tree_pair.hpp"
#include "examples/library/trie_pair.hpp"

LOCKSTEP_MAIN(std::map<std::string, lockstep::AnyPair>{{"segment_tree", segment_tree_pair()},
                                                       {"trie", trie_pair()},
                                                       {"ring", ring_pair()},
                                                       {"heap", heap_pair()},
                                                       {"history", history_pair()}}
                  .at(std::getenv("SUBJECT")))
