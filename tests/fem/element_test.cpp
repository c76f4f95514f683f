#include <Eigen/Geometry>

#include "core/random.h"
#include "fem/mechanics/equilibrium.h"
#include "fem/tensile/material.h"
#include "fem/tensile/mesh.h"
#include "tests/support.h"

namespace lamina::test {
namespace {

using namespace mechanics;

const std::string von_mises = "kind='von-mises'";
const std::string isotropic_hill = "kind='hill', ratio_y=1, ratio_z=1, ratio_xy=1, ratio_yz=1, ratio_xz=1";
const std::string hill = "kind='hill', ratio_y=1.2, ratio_z=1.2, ratio_xy=0.8, ratio_yz=1.1, ratio_xz=1.3";
const std::string drucker_prager = "kind='drucker-prager', friction=0.01, dilatancy=0.05";
const std::array surfaces{von_mises, hill, drucker_prager};

/// A Gmsh file of 3 × 3 (× 3) cells of 1 mm whose inner nodes are moved at random.
std::string distorted_patch(int dimension) {
  Random random(5);
  const int layers = dimension == 3 ? 4 : 1;
  std::string nodes;
  for (int n = 0; n < 16 * layers; ++n) {
    const std::array index{n % 4, n / 4 % 4, n / 16};
    const bool is_inner = std::all_of(index.begin(), index.begin() + dimension, [](int i) { return i == 1 || i == 2; });
    const auto place = [&](int a) { return index[a] + (is_inner && a < dimension ? random.uniform(-0.25, 0.25) : 0); };
    nodes += fmt::format("{} {} {} {}\n", n + 1, place(0), place(1), place(2));
  }
  std::string elements;
  int count = 0;
  for (int cell = 0; cell < (dimension == 3 ? 27 : 9); ++cell) {
    const int n = 1 + cell % 3 + cell / 3 % 3 * 4 + cell / 9 * 16;
    const auto add = [&](int type, int group, std::vector<int> corners) {
      for (int& corner : corners) corner += n;
      elements += fmt::format("{} {} 2 {} 1 {}\n", ++count, type, group, fmt::join(corners, " "));
    };
    const int side = cell % 3 / 2;
    if (dimension == 2) add(3, 3, {0, 1, 5, 4});
    if (dimension == 3) add(5, 3, {0, 1, 5, 4, 16, 17, 21, 20});
    if (dimension == 2 && cell % 3 != 1) add(1, 1 + side, {side, side + 4});
    if (dimension == 3 && cell % 3 != 1) add(3, 1 + side, {side, side + 4, side + 20, side + 16});
  }
  return fmt::format(
      "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n2\n{0} 1 \"fixed\"\n{0} 2 \"moving\"\n$EndPhysicalNames\n"
      "$Nodes\n{1}\n{2}$EndNodes\n$Elements\n{3}\n{4}$EndElements\n",
      dimension - 1, 16 * layers, nodes, count, elements);
}

template <class Kind>
class TensileElement : public testing::Test {
protected:
  using Cell = Element<Kind::value>;
  static constexpr bool is_round = Kind::value == ElementKind::axisymmetric;

  static tensile::Specimen patch() {
    tensile::Specimen specimen;
    specimen.model = Kind::value;
    specimen.thickness = 1e-3;
    specimen.file = {file_with("patch.msh", distorted_patch(Cell::dim)), 1e-3, "fixed", "moving"};
    return specimen;
  }

  /// Goes back to an undeformed cell of the necking bar's steel.
  void start(const std::string& surface, const std::string& setting = "seed=1") {
    material = tensile::Material(tensile_case("necking_bar", {"material.surface={" + surface + "}", setting}));
    random = Random(11);
    before = {};
  }

  void evaluate(const typename Cell::Vector& displacement) {
    ASSERT_TRUE(Cell::evaluate(material, {}, mesh.quadrature.data(), displacement, before.data(), after.data(), force,
                               tangent));
  }

  typename Cell::Vector random_displacement(double size) {
    return Cell::Vector::NullaryExpr([&] { return random.uniform(-size, size); });
  }

  tensile::Material material{tensile_case("necking_bar")};
  tensile::Mesh mesh = make_mesh(patch(), Communicator::self());
  Random random{11};
  std::array<PointState, Cell::nodes> before, after;
  typename Cell::Vector force;
  typename Cell::Matrix tangent;
};

template <ElementKind kind>
using Kind = std::integral_constant<ElementKind, kind>;
using Kinds =
    testing::Types<Kind<ElementKind::plane_stress>, Kind<ElementKind::axisymmetric>, Kind<ElementKind::solid>>;
TYPED_TEST_SUITE(TensileElement, Kinds);

TYPED_TEST(TensileElement, TangentIsTheDerivativeOfTheForceInPlasticFlow) {
  const std::string orthotropy =
      "material.orthotropy={modulus_y='100 GPa', modulus_z='150 GPa', shear_modulus_xy='30 GPa', "
      "shear_modulus_yz='50 GPa', shear_modulus_xz='60 GPa'}";
  const std::string fading = "material.failure={strains=[0.2], fading_from=0.1}";
  const std::string cone_on_hill =
      "kind='hill-drucker-prager', ratio_y=1.2, ratio_z=0.9, ratio_xy=0.8, ratio_yz=1.1, ratio_xz=1.3, friction=0.01, "
      "dilatancy=0.05";
  for (const auto& [surface, setting] : std::vector<std::pair<std::string, std::string>>{{von_mises, "seed=1"},
                                                                                         {hill, "seed=1"},
                                                                                         {drucker_prager, "seed=1"},
                                                                                         {von_mises, orthotropy},
                                                                                         {cone_on_hill, orthotropy},
                                                                                         {von_mises, fading},
                                                                                         {hill, fading}}) {
    SCOPED_TRACE(surface + " " + setting);
    this->start(surface, setting);
    const auto first = this->random_displacement(3e-5);
    this->evaluate(first);
    this->before = this->after;
    if (setting == fading) {
      for (PointState& point : this->before) point.integrity = this->random.uniform(0.3, 1);
    }
    const auto second = (first + this->random_displacement(3e-5)).eval();
    this->evaluate(second);
    ASSERT_GT(this->after[0].plastic_strain, this->before[0].plastic_strain);
    const auto exact = this->tangent;
    for (int i = 0; i < second.size(); ++i) {
      const auto step = (1e-10 * TestFixture::Cell::Vector::Unit(i)).eval();
      this->evaluate(second + step);
      const auto ahead = this->force;
      this->evaluate(second - step);
      EXPECT_LT(((ahead - this->force) / 2e-10 - exact.col(i)).norm(), 1e-6 * exact.norm());
    }
  }
}

TYPED_TEST(TensileElement, RigidMotionOnlyTurnsTheForces) {
  for (const std::string& surface : surfaces) {
    SCOPED_TRACE(surface);
    this->start(surface);
    constexpr int dim = TestFixture::Cell::dim;
    const Eigen::Vector3d axis = dim == 3 ? Eigen::Vector3d(1, 2, 3).normalized() : Eigen::Vector3d::UnitZ();
    // A ring's only rigid motion is along its axis.
    const Eigen::Matrix<double, dim, dim> turn =
        Eigen::AngleAxisd(TestFixture::is_round ? 0 : 1.1, axis).matrix().topLeftCorner<dim, dim>();
    auto displacement = this->random_displacement(3e-5);
    this->evaluate(displacement);
    auto expected = this->force;
    for (int node = 0; node < TestFixture::Cell::nodes; ++node) {
      const Eigen::Map<const Eigen::Matrix<double, dim, 1>> place(this->mesh.points[this->mesh.corners[node]].data());
      displacement.segment(dim * node, dim) = turn * (place + displacement.segment(dim * node, dim)) - place;
      displacement[dim * node] += 0.01;
      expected.segment(dim * node, dim) = turn * expected.segment(dim * node, dim).eval();
    }
    this->evaluate(displacement);
    EXPECT_LT((this->force - expected).norm(), 1e-9 * expected.norm());
  }
}

TYPED_TEST(TensileElement, DistortedPatchCarriesAUniformPlasticStrain) {
  for (const std::string& surface : surfaces) {
    SCOPED_TRACE(surface);
    this->start(surface);
    constexpr int dim = TestFixture::Cell::dim;
    const Mesh& patch = this->mesh;
    Constraints edges;
    Eigen::Matrix3d gradient = Eigen::Vector3d(0.02, -0.009, -0.008).asDiagonal();
    if (!TestFixture::is_round) gradient(0, 1) = 0.01;
    const auto exact = [&](std::size_t i) {
      return (gradient * Eigen::Vector3d(patch.points[i / dim].data()))[i % dim];
    };
    Values guess;
    for (std::size_t i = 0; i < patch.unknowns(); ++i) {
      const auto is_inner = [&](int a) {
        const auto [low, high] = std::ranges::minmax(patch.points, {}, [&](const Point& p) { return p[a]; });
        return a == dim || std::min(patch.points[i / dim][a] - low[a], high[a] - patch.points[i / dim][a]) > 1e-4;
      };
      edges.is_prescribed.push_back(is_inner(0) && is_inner(1) && is_inner(2) ? 0 : 1);
      guess.push_back(exact(i) + (edges.is_prescribed[i] == 0 ? this->random.uniform(-1e-6, 1e-6) : 0));
    }
    ASSERT_EQ(std::ranges::count(edges.is_prescribed, 0), dim << dim);
    Equilibrium equilibrium(patch, edges, solvers::Method::automatic);
    State state = equilibrium.unloaded();
    state.displacement = guess;
    ASSERT_GT(equilibrium.solve(this->material, {}, equilibrium.unloaded(), state, {1e-11, 1e3}).value_or(0), 0);
    for (std::size_t i = 0; i < guess.size(); ++i) EXPECT_NEAR(state.displacement[i], exact(i), 1e-13);
    EXPECT_GT(state.points[0].plastic_strain, 0.01);
    for (const PointState& point : state.points) EXPECT_LT((point.stress - state.points[0].stress).norm(), 10);
  }
}

TYPED_TEST(TensileElement, VonMisesByTheGeneralPathAgreesWithTheRadialReturn) {
  // Three steps of some 10 % in random directions, so that the principal axes turn.
  const auto walk = [&](const std::string& surface) {
    this->start(surface);
    auto displacement = this->random_displacement(0);
    for (int step = 0; step < 3; ++step) {
      if (step > 0) this->before = this->after;
      this->evaluate(displacement += this->random_displacement(8e-5));
    }
    return std::tuple(this->force, this->tangent, this->after);
  };
  const auto [force, tangent, points] = walk(von_mises);
  walk(isotropic_hill);
  EXPECT_LT((this->force - force).norm(), 1e-9 * force.norm());
  EXPECT_LT((this->tangent - tangent).norm(), 1e-8 * tangent.norm());
  for (std::size_t q = 0; q < points.size(); ++q) {
    EXPECT_GT(points[q].plastic_strain, 0.05);
    EXPECT_NEAR(this->after[q].plastic_strain, points[q].plastic_strain, 1e-10);
    EXPECT_NEAR(this->after[q].thickness_stretch, points[q].thickness_stretch, 1e-10);
    EXPECT_LT((this->after[q].stress - points[q].stress).norm(), 1e-9 * points[q].stress.norm());
  }
}

TYPED_TEST(TensileElement, HillsSurfaceYieldsInShearAtItsRatio) {
  // Simple shear of 0.1 %, which is 50 times that at first yield: τ = ratio_xy σy / √3.
  constexpr int dim = TestFixture::Cell::dim;
  this->start(hill, "material.hardening={law='linear', yield='3 MPa', slope='0 MPa'}");
  auto displacement = this->random_displacement(0);
  for (int node = 0; node < TestFixture::Cell::nodes; ++node)
    displacement[dim * node] = 1e-3 * this->mesh.points[this->mesh.corners[node]][1];
  this->evaluate(displacement);
  for (const PointState& point : this->after) EXPECT_NEAR(point.stress(0, 1) / (0.8 * 3e6 / std::sqrt(3)), 1, 1e-5);
}

TYPED_TEST(TensileElement, UnevenDilatantFlowLeavesOnePressureOrNoStressThroughTheThickness) {
  // With the mean of ln J alone, points that swell unevenly would lock against one another.
  this->start(drucker_prager);
  this->evaluate(this->random_displacement(3e-5));
  const auto swelling = [](const PointState& point) { return 1 / point.inverse_plastic_gradient.determinant(); };
  const auto [least, most] = std::ranges::minmax(this->after, {}, swelling);
  ASSERT_GT(swelling(most) - swelling(least), 1e-3);
  if (TypeParam::value == ElementKind::plane_stress) {
    EXPECT_NEAR(most.stress(2, 2), 0, 10);
  } else {
    EXPECT_NEAR(most.stress.trace() * swelling(most), least.stress.trace() * swelling(least), 10);
  }
}

}  // namespace
}  // namespace lamina::test
