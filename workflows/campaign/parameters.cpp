#include "workflows/campaign/parameters.h"

#include "fem/materials/surfaces/quadric.h"
#include "fem/tensile/loading.h"
#include "fem/tensile/specimen.h"

namespace lamina::tensile {
namespace {

using materials::Mandel;

/// The kind of stress where the test's specimen flows most, in the material's axes. A notch holds back a sheet's width.
Mandel<> typical_stress(const Experiment& test) {
  const Specimen specimen = read_specimen(test.specimen);
  Eigen::Matrix3d stress = Eigen::Matrix3d::Zero();
  if (specimen.kind == TestKind::shear) {
    stress(0, 1) = stress(1, 0) = 1;
  } else {
    stress(0, 0) = specimen.kind == TestKind::tension ? 1 : -1;
    if (specimen.notch_radius > 0 && !specimen.is_round) stress(1, 1) = stress(0, 0) / 4;
  }
  const Eigen::Matrix3d axes = read_axes(test.input);
  return materials::to_mandel(axes * stress * axes.transpose());
}

/// The logarithms of the tests' yield loads and compliances, and their contractions.
Eigen::VectorXd fingerprint(const CampaignModel& model, std::size_t isotherm,
                            const std::vector<const Experiment*>& tests) {
  const materials::Material material = model.material(isotherm);
  const materials::Quadric von_mises;
  const materials::YieldSurface& surface = material.surface ? *material.surface : von_mises;
  Eigen::VectorXd values(3 * tests.size());
  for (Eigen::Index i = 0; i < std::ssize(tests); ++i) {
    const Mandel<> stress = typical_stress(*tests[i]);
    values.segment<3>(3 * i) << std::log(model.isotherms[isotherm].strength / surface.equivalent_stress(stress)),
        std::log(stress.dot(material.compliance() * stress)),
        tests[i]->contraction ? contraction_of(material, *tests[i]) : 0;
  }
  return values;
}

/// Gram and Schmidt's process on the parameters' effects: one is seen if enough of its effect is new.
void mark_unseen(const CampaignModel& model, std::size_t isotherm, const std::vector<const Experiment*>& tests,
                 std::vector<ModelParameter>& parameters) {
  constexpr double step = 1e-4;
  const Eigen::VectorXd base = fingerprint(model, isotherm, tests);
  std::vector<Eigen::VectorXd> seen;
  for (ModelParameter& parameter : parameters) {
    CampaignModel moved = model;
    parameter.in(moved) += step * parameter.size;
    Eigen::VectorXd effect = (fingerprint(moved, isotherm, tests) - base) / step;
    for (const Eigen::VectorXd& other : seen) effect -= effect.dot(other) * other;
    parameter.is_seen = effect.norm() > 0.12;
    if (parameter.is_seen) seen.emplace_back(effect.normalized());
  }
}

std::vector<ModelParameter> surface_parameters(const CampaignModel& model) {
  std::vector<ModelParameter> all;
  const auto add_ratio = [&](const char* name, std::size_t index, const char* remedy) {
    all.push_back(
        {{name, 0.3, 3}, [=](CampaignModel& m) -> double& { return m.card.ratios.value()[index]; }, 1, 0.1, remedy});
  };
  if (model.card.ratios) {
    add_ratio("R22", 0, "tension along both axis 1 and axis 2");
    add_ratio("R12", 2, "tension at 45 deg from axis 1 towards axis 2, or shear in that plane");
    add_ratio("R33", 1, "tension along axis 3, or the transverse strain of a tension test");
    add_ratio("R23", 3, "shear, or tension at 45 deg, with the axes 2-3");
    add_ratio("R31", 4, "shear, or tension at 45 deg, with the axes 3-1");
  }
  if (model.has_cone) {
    all.push_back({{"friction", 0, 0.4},
                   [](CampaignModel& m) -> double& { return m.card.friction; },
                   0,
                   0.05,
                   "a compression test"});
    all.push_back({{"dilatancy", 0, 0.4},
                   [](CampaignModel& m) -> double& { return m.card.dilatancy; },
                   0,
                   0.05,
                   "the transverse strain of a tension test"});
  }
  return all;
}

/// A polymer's curve bends from the start, so its moduli and Hill's ratios can only be found together.
std::vector<ModelParameter> modulus_parameters(CampaignModel model) {
  std::vector<ModelParameter> all;
  const auto add = [&](const char* name, const std::function<double&(CampaignModel&)>& in) {
    const double value = in(model);
    all.push_back({{name, value / 2, 2 * value}, in, value, value / 2, "", units::stress, value});
  };
  add("E1", [](CampaignModel& m) -> double& { return m.card.modulus; });
  for (const auto& [name, index] : {std::pair("E2", 0), {"G12", 2}, {"E3", 1}, {"G23", 3}, {"G13", 4}})
    add(name, [index](CampaignModel& m) -> double& { return m.card.orthotropy.value()[index]; });
  return all;
}

}  // namespace

double contraction_of(const materials::Material& material, const Experiment& test) {
  if (!material.surface) return 0.5;
  const Eigen::Matrix3d axes = read_axes(test.input);
  const Mandel<> along = materials::to_mandel(axes.col(0) * axes.col(0).transpose());
  const Mandel<> flow = material.surface->potential(along).gradient;
  return -flow.dot(materials::to_mandel(axes.col(1) * axes.col(1).transpose())) / flow.dot(along);
}

std::vector<ModelParameter> parameters_of(const CampaignModel& model, std::size_t isotherm,
                                          const std::vector<const Experiment*>& tests) {
  const Isotherm& own = model.isotherms[isotherm];
  const std::string suffix = isotherm == model.reference ? "" : fmt::format(" at {:g} K", own.temperature);
  const auto of_curve = [&](const char* name, double Isotherm::* member, double low, double high, double widest,
                            const char* remedy) {
    return ModelParameter{{name + suffix, low, high},
                          [=](CampaignModel& m) -> double& { return m.isotherms[isotherm].*member; },
                          Isotherm{}.*member,
                          widest,
                          remedy};
  };
  std::vector<ModelParameter> all{of_curve("strength_factor", &Isotherm::strength, 0.3, 3, 1, "")};
  if (isotherm == model.reference) std::ranges::copy(surface_parameters(model), std::back_inserter(all));
  if (isotherm == model.reference && model.card.orthotropy && !tests.front()->is_metal())
    std::ranges::copy(modulus_parameters(model), std::back_inserter(all));
  mark_unseen(model, isotherm, tests, all);
  std::erase_if(all, [](const ModelParameter& parameter) { return !parameter.is_seen && parameter.remedy.empty(); });
  for (ModelParameter& parameter : all) {
    if (parameter.is_seen && !parameter.remedy.empty())
      parameter.remedy = "more replicates, as the tests that show it scatter or are missed";
  }
  if (!own.tail) return all;
  const char* remedy = "a tension test that is recorded through its neck, or a compression test to a large strain";
  all.push_back(of_curve("hardening_factor", &Isotherm::hardening, 0.3, 3, 10, ""));
  all.push_back(of_curve("swift_share_at_peak", &Isotherm::swift_share_at_peak, 0, 1, 10, ""));
  all.push_back(of_curve("swift_share_in_neck", &Isotherm::swift_share_in_neck, 0, 1, 1, remedy));
  return all;
}

}  // namespace lamina::tensile
