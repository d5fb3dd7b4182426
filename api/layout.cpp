#include "api/layout.hpp"

#include "api/fields.hpp"

namespace lockstep::api {

using Form = Layout::Form;

void LineReader::read(const std::vector<Layout>& layouts, detail::Value* values) {
  const spec::Row& own = input_.rows[row_++];
  for (size_t i = 0; i < layouts.size(); ++i) read_own(layouts[i], own, values[i]);
  for (size_t i = 0; i < layouts.size(); ++i) {
    if (layouts[i].form >= Form::block) read_blocks(layouts[i], values[i]);
  }
}

void LineReader::read_one(const Layout& layout, const spec::Field& field, spec::Int cell,
                          detail::Value& out) const {
  if (layout.form == Form::scalar) return load_scalar(field, input_, cell, out);
  out =
      layout.words[field.is_string() ? std::ranges::find(field.words, input_.text(cell)) - field.words.begin()
                                     : static_cast<ptrdiff_t>(cell)];
}

void LineReader::read_own(const Layout& layout, const spec::Row& row, detail::Value& out) const {
  if (layout.form == Form::record) {
    out.items.resize(layout.parts.size());
    for (size_t i = 0; i < layout.parts.size(); ++i) read_own(layout.parts[i], row, out.items[i]);
    return;
  }
  const spec::Field& field = spec_.fields[spec_.nodes[row.node].first_field + layout.cell];
  const spec::Int* const cell = &input_.cells[row.first_cell + layout.cell];
  if (layout.form == Form::wide) {
    out.number = static_cast<spec::Int>((static_cast<spec::Unsigned>(cell[0]) << 64) +
                                        static_cast<spec::Unsigned>(cell[1]));
  } else if (layout.form == Form::block) {
    out.items.resize(static_cast<size_t>(*cell));
  } else if (layout.form == Form::array) {
    const spec::Span span = spec::Span::of(*cell);
    out.items.resize(span.length);
    for (size_t i = 0; i < span.length; ++i)
      read_one(layout.parts[0], field, input_.elements[span.offset + i], out.items[i]);
  } else {
    read_one(layout, field, *cell, out);
  }
}

void LineReader::read_blocks(const Layout& layout, detail::Value& out) {
  for (size_t i = 0; i < out.items.size() && layout.form >= Form::block; ++i)
    layout.form == Form::block ? read(layout.parts, &out.items[i])
                               : read_blocks(layout.parts[i], out.items[i]);
}

void Loop::advance(const Layout& layout, const detail::Value& first, spec::Int turn, detail::Value& out,
                   std::deque<std::string>& texts) const {
  if (step == 0 || times == 1) return;
  for (size_t i = 0; layout.form == Form::record && i < layout.parts.size(); ++i)
    advance(layout.parts[i], first.items[i], turn, out.items[i], texts);
  if (layout.stepping == Layout::Stepping::real) {
    out.number = turn * step;
  } else if (layout.stepping == Layout::Stepping::text) {
    const std::string counter = spec::to_string(step > 0 ? turn * step : (times - 1 - turn) * -step);
    out.text = texts.emplace_back(std::string(first.text) + counter);
    out.number = counter.size();
  } else if (layout.stepping == Layout::Stepping::integer) {
    const spec::Range& range = layout.range;
    const spec::Int widest = spec::floor_divide(range.high - range.low, times - 1);
    const spec::Int own = std::clamp(step, -widest, widest);
    const spec::Int span = own * (times - 1);
    out.number = std::clamp(first.number, range.low - std::min<spec::Int>(span, 0),
                            range.high - std::max<spec::Int>(span, 0)) +
                 turn * own;
  }
}

}  // namespace lockstep::api
