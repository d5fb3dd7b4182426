#pragma once
inline long long twice(long long value) { return 2 * value; }
