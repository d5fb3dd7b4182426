#include "trie_pair.hpp"

LOCKSTEP_MAIN(trie_pair())
