// Cards with directions, pressure, temperature and failure: read back, and run in OpenRadioss.

#include "tests/calibration/model_cards.h"

#include "core/table.h"
#include "fem/materials/temperature.h"
#include "fem/tensile/material.h"
#include "fem/tensile/solver.h"
#include "tests/calibration/openradioss.h"
#include "workflows/tensile/material_file.h"

namespace lamina::test {
namespace {

using namespace calibration;

materials::Material material_of(const Card& card, double temperature) {
  return at_temperature(tensile::Material(tensile::with_card(tensile_case(""), card, "")), temperature);
}

void expect_same(const materials::Material& own, const materials::Material& read, bool has_modulus) {
  if (has_modulus) {
    EXPECT_TRUE(own.compliance().isApprox(read.compliance(), 1e-4));
  }
  EXPECT_NEAR(read.yield_stress(0.03).stress / own.yield_stress(0.03).stress, 1, 1e-5);
  for (int i = 0; own.surface && i < 6; ++i) {
    const materials::Mandel<> stress = materials::Mandel<>::Unit(i) - 0.1 * materials::Mandel<>::Unit(0);
    EXPECT_NEAR(read.surface->equivalent_stress(stress), own.surface->equivalent_stress(stress), 1e-5);
    EXPECT_NEAR(read.surface->potential(stress).value, own.surface->potential(stress).value, 1e-5);
  }
  ASSERT_EQ(own.failure == nullptr, read.failure == nullptr);
  for (const double size : {1e-4, 1.5e-3, 5e-3, 1.0}) {
    if (!own.failure) break;
    EXPECT_NEAR(read.failure->damage_from(1, 0.2, size) / own.failure->damage_from(1, 0.2, size), 1, 1e-5);
  }
}

TEST(CalibrationCards, EveryModelReadsBackInEverySystemOfUnitsOrIsLeftOutWithAReason) {
  Card dilating = with_cone(steel_card());
  dilating.dilatancy = 0.05;
  const Card hot = with_temperatures(steel_card());
  const std::vector<std::pair<Card, std::string>> cards{{with_damage(steel_card()), "kir"},
                                                        {with_damage(with_directions(steel_card())), "kir"},
                                                        {with_damage(with_cone(steel_card())), "kir"},
                                                        {with_damage(hot), "kir"},
                                                        {with_directions(hot), "ki"},
                                                        {with_cone(hot), "i"},
                                                        {dilating, "i"},
                                                        {with_cone(with_directions(steel_card())), ""}};
  for (std::size_t c = 0; c < cards.size(); ++c) {
    const auto& [card, holders] = cards[c];
    for (const CardFormat& format : card_formats()) {
      ASSERT_EQ(format.obstacle(card).empty(), holders.find(format.name[5]) != std::string::npos) << c << format.name;
      for (const UnitSystem& units : unit_systems()) {
        if (!format.obstacle(card).empty()) break;
        SCOPED_TRACE(fmt::format("{} as {} in {}", c, format.name, units.name));
        const Card read = read_card(file_with("deck", format.write(card, units)), units, "");
        expect_same(material_of(card, 293.15), material_of(read, 293.15), true);
        // GISSMO's failure and LAW109's modulus stay those of room temperature.
        if (format.name != "card.k" || card.damage.temperature_factors.empty())
          expect_same(material_of(card, 600), material_of(read, 600), format.name != "card.rad");
      }
    }
  }
}

TEST(CalibrationCards, TemperaturesWithoutTheirUnitAreRefused) {
  for (const CardFormat& format : card_formats()) {
    std::string text = format.write(with_temperatures(steel_card()), unit_systems().front());
    text.replace(text.find("in kelvin"), 9, "as usual");
    EXPECT_THAT(complaint([&] { (void)read_card(file_with("deck", text), unit_systems().front(), ""); }),
                HasSubstr("whose unit the deck does not give"));
  }
}

/// lamina's stress and plastic strain in one cube.
class CubeHistory final : public FieldObserver {
public:
  CubeHistory(const Card& card, const BrickLoad& load, double side) : is_shear_(load.across >= 0) {
    const int second = is_shear_ ? load.across : (load.axis + 1) % 3;
    const Case input = changed(
        tensile::with_card(tensile_case(""), card, ""),
        {fmt::format("specimen={{width='{0} m', thickness='{0} m', gauge_length='{0} m'}}", 2 * side),
         "mesh={model='3d', cells=[2, 2, 2]}",
         fmt::format("loading={{kind='{}', axes='{}-{}', temperature='{} K'}}",
                     is_shear_ ? "shear" : (load.sign > 0 ? "tension" : "compression"),
                     1 + (is_shear_ ? second : load.axis), 1 + (is_shear_ ? load.axis : second), card.temperature)});
    Values travels = evenly_spaced(0, 1, 401);
    for (double& travel : travels) travel = 0.44 * side * travel * travel;
    const Case loaded = input.with("loading.displacements", travels);
    Progress silent;
    const tensile::SimulatedCurve curve = tensile::Solver(loaded, Communicator::self()).run(loaded, {this}, silent);
    for (const double travel : curve.displacement) strains.push_back(travel / (2 * side));
    has_broken = curve.has_broken;
    failure_strain = curve.max_plastic_strain.back();
  }

  bool wants(double /*time*/) override { return true; }
  void observe(const FieldView& view) override { stresses.push_back(view.cell_fields[1].values[is_shear_ ? 3 : 0]); }

  Values strains, stresses;
  bool has_broken;
  double failure_strain;

private:
  bool is_shear_;
};

class OpenRadiossModels : public testing::Test {
protected:
  void SetUp() override {
    if (!has_openradioss()) GTEST_SKIP() << "LAMINA_OPENRADIOSS is not set";
  }

  /// The stress must be lamina's within 1 % of its largest from a strain of 0.1 % on, and the failure strain within 3
  /// %.
  static void expect_laminas_answer(std::vector<CardFile> files, const BrickLoad& load) {
    constexpr double side = 4e-3;
    for (std::size_t i = 0; i < files.size(); ++i) files[i].card.id = static_cast<long>(i) + 1;
    const auto elements = load_in_openradioss(files, load, 0.18, side);
    for (std::size_t k = 0; k < files.size(); ++k) {
      const PulledElement& element = elements[k];
      const CubeHistory own(files[k].card, load, side);
      const std::string what = fmt::format("{} as {} in {}, load {} {} {}", files[k].card.name, files[k].format,
                                           files[k].units, load.sign, load.axis, load.across);
      double error = 0;
      for (std::size_t i = 0; i < element.times.size(); ++i) {
        const double strain = element.extensions[i];
        if (strain > 0.001 && strain < 0.9 * own.strains.back())
          error = std::max(error, std::abs(element.stresses[i] - interpolate(own.strains, own.stresses, strain)));
      }
      error /= std::max(std::ranges::max(own.stresses), -std::ranges::min(own.stresses));
      const double ratio = own.has_broken ? std::ranges::max(element.plastic_strains) / own.failure_strain : 1;
      RecordProperty(what, fmt::format("stress {:.2f} %, failure {:+.2f} %", 100 * error, 100 * (ratio - 1)));
      EXPECT_LT(error, 0.01) << what;
      EXPECT_EQ(element.is_deleted, own.has_broken) << what;
      EXPECT_NEAR(ratio, 1, 0.03) << what;
    }
  }

  static Card named(Card card, const char* name) {
    card.name = name;
    return card;
  }
};

TEST_F(OpenRadiossModels, HillsSurfaceHoldsAlongTwoAxesAndInTwoPlanes) {
  const Card card = named(with_damage(with_directions(steel_card())), "Hill");
  for (const BrickLoad& load : {BrickLoad{1}, {2}, {0, 1}, {1, 2}})
    expect_laminas_answer({{card, "card.rad"}, {card, "card.rad", "mm-kg-ms"}}, load);
}

TEST_F(OpenRadiossModels, ConeTemperatureAndDamageHoldInTensionCompressionAndShear) {
  Card fading = named(with_damage(steel_card()), "Fading");
  fading.damage.exponent = 2;
  fading.damage.fading_from = 0.5;
  fading.damage.fading_exponent = 3;
  Card hot = named(with_damage(with_temperatures(steel_card())), "Hot");
  hot.temperature = 600;
  std::vector<CardFile> files;
  for (const Card& card :
       {named(with_damage(steel_card()), "Ductile"), fading, named(with_damage(with_cone(steel_card())), "Cone")})
    files.insert(files.end(), {{card, "card.k"}, {card, "card.rad"}, {card, "card.rad", "m-kg-s"}});
  files.push_back({hot, "card.rad"});
  hot.modulus_factors.clear();  // the converter takes the first modulus for all temperatures
  files.push_back({hot, "card.k"});
  for (const BrickLoad& load : {BrickLoad{0}, {0, -1, -1}, {0, 1}}) expect_laminas_answer(files, load);
}

}  // namespace
}  // namespace lamina::test
