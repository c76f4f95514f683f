// OpenRadioss's /MAT/LAW36 with its /FUNCT and /UNIT.

#include <fmt/format.h>

#include "calibration/cards/deck.h"

namespace lamina::calibration {
namespace {

/// Five fields to a line.
template <class Field>
std::string list(std::size_t count, const Field& field) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += field(i) + (i % 5 == 4 || i + 1 == count ? "\n" : "");
  return text;
}

}  // namespace

std::string write_radioss(const Card& card, const UnitSystem& units) {
  const auto real = [](double value) { return fixed_width(value, 20); };
  const std::size_t count = card.stresses.size();
  const auto function_id = [&](std::size_t i) {
    return count == 1 ? card.id : 100 * card.id + static_cast<long>(i) + 1;
  };
  std::string text = fmt::format(
      "{0}/UNIT/{1}\nlamina {2}\n{3:>20}{4:>20}{5:>20}\n/MAT/LAW36/{1}/{1}\nlamina {1}\n#              RHO_I\n{6:>20}\n"
      "#                  E                  Nu           Eps_p_max               Eps_t               "
      "Eps_m\n{7}{8}{9}{9}{9}\n"
      "#  N_funct  F_smooth              C_hard               F_cut               Eps_f                  "
      "VP\n{10:10}{11:10}{9}{9}{9}{12:20}\n"
      "#  fct_IDp              Fscale   fct_IDE                EInf                  CE\n{11:10}{9}{11:10}{9}{9}\n",
      comment_lines(card.comments, "#"), card.id, units.name, units.mass_name, units.length_name, units.time_name,
      card.density > 0 ? real(card.density / units.density) : "", real(card.modulus / units.stress),
      real(card.poisson_ratio), real(0), count, 0, count > 1 ? 1 : 0);
  text += "#   fct_ID\n" + list(count, [&](std::size_t i) { return fmt::format("{:10}", function_id(i)); });
  text += "#             Fscale\n" + list(count, [&](std::size_t) { return real(1); });
  text += "#            Eps_dot\n" +
          list(count, [&](std::size_t i) { return real(count == 1 ? 0 : card.rates[i] * units.time); });
  for (std::size_t i = 0; i < count; ++i) {
    text += fmt::format("/FUNCT/{}\nyield stress against plastic strain\n", function_id(i));
    for (std::size_t k = 0; k < card.strains.size(); ++k)
      text += real(card.strains[k]) + real(card.stresses[i][k] / units.stress) + "\n";
  }
  return text;
}

}  // namespace lamina::calibration
