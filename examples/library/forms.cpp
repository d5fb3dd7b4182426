// The pairs that need no spec.
#include <lockstep/gtest.hpp>

#include "functions_pair.hpp"
#include "heap_pair.hpp"
#include "history_pair.hpp"
#include "ring_pair.hpp"
#include "trie_pair.hpp"

LOCKSTEP_TEST(Trie, AgreesWithStdSet, trie_pair(), {.cases = 1000})
LOCKSTEP_TEST(Ring, AgreesWithStdDeque, ring_pair(), {.cases = 3000})
LOCKSTEP_TEST(Heap, AgreesWithAList, heap_pair())
LOCKSTEP_TEST(History, AgreesWithCopies, history_pair())
LOCKSTEP_TEST(RadixSort, AgreesWithStdSort, sorting_pair())
LOCKSTEP_TEST(RunLengths, DecodeToTheText, round_trip())
