// Makes a reading into a spec that parses, accepts the samples and has cases.
#pragma once

#include "draft/reading.hpp"

namespace lockstep::draft {

/// Conditions that stand in the way are dropped, and their sentences become unread. What is then missing is
/// guessed. False if no choice of conditions makes a spec.
bool settle(Reading& reading, const Fit& fit, const std::vector<Sample>& samples);

/// Conditions that give every field a type and bounds near those of its values in the samples.
std::vector<Condition> guesses_for(const Layout& layout, const Fit& fit);

/// What is usual for such a layout, as that a row's ends are vertices. Each is kept if the samples agree.
std::vector<Condition> hunches_for(const Layout& layout, const Fit& fit);

/// Joins the two bounds of a field into one chain, and drops a bound that another on its line implies.
void tidy(std::vector<Condition>& conditions);

/// Whether the text is a spec that accepts the samples.
bool accepts(const std::string& spec, const std::vector<Sample>& samples);

}  // namespace lockstep::draft
