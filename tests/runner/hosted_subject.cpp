#include "tests/runner/hosted_subject.hpp"

int count_letters(const char* text, unsigned long size) {
  volatile int letters = 0;
  for (unsigned long i = 0; i < size; ++i) {
    if (text[i] >= 'a') letters = letters + 1;
  }
  return letters;
}

int square(int value) { return value * value; }
