#pragma once

// Compiled with coverage, and with UBSan set to carry on after a report.
int count_letters(const char* text, unsigned long size);
int square(int value);
