// A constructor's domain, and old versions: an operation that returns its side's type makes a new instance.
#pragma once

#include <lockstep/pair.hpp>

#include "history.hpp"

inline auto history_pair() {
  using Model = std::vector<double>;
  const auto with = [](std::vector<double> model, std::size_t index, double value) {
    model[index] = value;
    return model;
  };
  return lockstep::Pair<History, Model>()
      .construct<std::size_t>(lockstep::between(1, 100))
      .on("with", &History::with, with, lockstep::index())
      .on(
          "at", [](auto& array, std::size_t index) { return array.at(index); }, lockstep::index());
}
