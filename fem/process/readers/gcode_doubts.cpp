#include "fem/process/readers/gcode_doubts.h"

#include <algorithm>
#include <span>

namespace lamina::thermal {

void GcodeDoubts::add(Kind kind, const std::string& code, std::size_t line, std::size_t moves,
                      std::string_view effect) {
  auto& places = doubts_.try_emplace(code, Doubt{kind, std::string(effect), {}}).first->second.places;
  if (places.empty() || places.back().first != moves) places.emplace_back(moves, line);
}

void GcodeDoubts::refuse_unknown() const { refuse_all({}, false, {}); }

void GcodeDoubts::refuse_all(const std::vector<Move>& moves, bool has_switch, const GcodeVariables& variables) const {
  const auto is_lit = [](const Move& move) { return move.power > 0; };
  const auto first = static_cast<std::size_t>(std::ranges::find_if(moves, is_lit) - moves.begin());
  const auto end = static_cast<std::size_t>(moves.rend() - std::find_if(moves.rbegin(), moves.rend(), is_lit));
  std::vector<Finding> findings;
  for (const auto& [code, doubt] : doubts_) {
    if ((doubt.kind >= Kind::output && !has_switch) ||
        (doubt.kind == Kind::assignment && variables.read.contains(code)))
      continue;
    const auto place = std::ranges::find_if(doubt.places, [&, kind = doubt.kind](const auto& where) {
      return kind == Kind::unknown || (where.first > first && where.first < end);
    });
    if (place != doubt.places.end()) findings.emplace_back(place->second, code, doubt.effect);
  }
  refuse(std::move(findings));
}

void GcodeDoubts::refuse(std::vector<Finding> findings) const {
  if (findings.empty()) return;
  std::ranges::sort(findings);
  const auto& [line, code, effect] = findings.front();
  std::vector<std::string> others;
  for (const auto& other : std::span(findings).subspan(1, std::min<std::size_t>(findings.size() - 1, 20)))
    others.push_back(fmt::format("{} (line {})", std::get<1>(other), std::get<0>(other)));
  throw input_error("{}:{}: {} {}{}", file_, line, code,
                    effect.empty() ? "is unknown, and may move, wait or switch the beam; list it in path.on_codes, "
                                     "path.off_codes or path.ignore_codes"
                                   : effect,
                    others.empty() ? "" : fmt::format(". Also in doubt: {}", fmt::join(others, ", ")));
}

}  // namespace lamina::thermal
