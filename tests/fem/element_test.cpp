#include <Eigen/Geometry>

#include "core/random.h"
#include "fem/tensile/equilibrium.h"
#include "tests/support.h"

namespace lamina::test {
namespace {

using namespace tensile;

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
  static constexpr bool is_round = Kind::value == Model::axisymmetric;

  static Specimen patch() {
    Specimen specimen;
    specimen.model = Kind::value;
    specimen.thickness = 1e-3;
    specimen.file = {file_with("patch.msh", distorted_patch(Cell::dim)), 1e-3, "fixed", "moving"};
    return specimen;
  }

  void evaluate(const typename Cell::Vector& displacement) {
    ASSERT_TRUE(Cell::evaluate(material, {}, mesh.quadrature.data(), displacement, before.data(), after.data(), force,
                               tangent));
  }

  typename Cell::Vector random_displacement(double size) {
    return Cell::Vector::NullaryExpr([&] { return random.uniform(-size, size); });
  }

  Material material{tensile_case("necking_bar")};
  Mesh mesh = make_mesh(patch(), Communicator::self());
  Random random{11};
  std::array<PointState, Cell::nodes> before, after;
  typename Cell::Vector force;
  typename Cell::Matrix tangent;
};

template <Model model>
using Kind = std::integral_constant<Model, model>;
using Kinds = testing::Types<Kind<Model::plane_stress>, Kind<Model::axisymmetric>, Kind<Model::solid>>;
TYPED_TEST_SUITE(TensileElement, Kinds);

TYPED_TEST(TensileElement, TangentIsTheDerivativeOfTheForceInPlasticFlow) {
  const auto first = this->random_displacement(3e-5);
  this->evaluate(first);
  this->before = this->after;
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

TYPED_TEST(TensileElement, RigidMotionOnlyTurnsTheForces) {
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

TYPED_TEST(TensileElement, DistortedPatchCarriesAUniformPlasticStrain) {
  constexpr int dim = TestFixture::Cell::dim;
  Mesh& patch = this->mesh;
  Eigen::Matrix3d gradient = Eigen::Vector3d(0.02, -0.009, -0.008).asDiagonal();
  if (!TestFixture::is_round) gradient(0, 1) = 0.01;
  const auto exact = [&](std::size_t i) { return (gradient * Eigen::Vector3d(patch.points[i / dim].data()))[i % dim]; };
  Values guess;
  for (std::size_t i = 0; i < patch.supports.size(); ++i) {
    const auto is_inner = [&](int a) {
      const auto [low, high] = std::ranges::minmax(patch.points, {}, [&](const Point& p) { return p[a]; });
      return a == dim || std::min(patch.points[i / dim][a] - low[a], high[a] - patch.points[i / dim][a]) > 1e-4;
    };
    patch.supports[i] = is_inner(0) && is_inner(1) && is_inner(2) ? Support::free : Support::held;
    guess.push_back(exact(i) + (patch.supports[i] == Support::free ? this->random.uniform(-1e-6, 1e-6) : 0));
  }
  ASSERT_EQ(std::ranges::count(patch.supports, Support::free), dim << dim);
  Equilibrium equilibrium(patch, "auto");
  State state = equilibrium.unloaded();
  state.displacement = guess;
  ASSERT_GT(equilibrium.solve(this->material, {}, equilibrium.unloaded(), state, 1e-11, 1e3), 0);
  for (std::size_t i = 0; i < guess.size(); ++i) EXPECT_NEAR(state.displacement[i], exact(i), 1e-13);
  EXPECT_GT(state.points[0].plastic_strain, 0.01);
  for (const PointState& point : state.points) EXPECT_LT((point.stress - state.points[0].stress).norm(), 10);
}

/// The von Mises stress in MPa at the end of each leg of NAFEMS NL1's path in plane strain.
Values nafems_nl1(const std::string& slope) {
  const Material material(
      tensile_case("", {"material={elastic_modulus='250 GPa', poisson_ratio=0.25}",
                        "material.hardening={law='linear', yield='5 MPa', slope='" + slope + "'}"}));
  Eigen::Vector3d elastic = Eigen::Vector3d::Zero();
  double plastic = 0;
  Values stresses;
  for (const auto& [x, y] : {std::pair(1, 0), {1, 0}, {0, 1}, {0, 1}, {-1, 0}, {-1, 0}, {0, -1}, {0, -1}}) {
    Material::Return state;
    for (int step = 0; step < 200; ++step) {
      state = material.update(elastic + 0.25e-4 / 200 * Eigen::Vector3d(x, y, 0), plastic, {});
      elastic = state.elastic_strain;
      plastic += state.flow;
    }
    stresses.push_back(std::sqrt(1.5) * (state.stress.array() - state.stress.mean()).matrix().norm() / 1e6);
  }
  return stresses;
}

TEST(TensileMaterial, FollowsNafemsNl1) {
  const Values perfect{5, 5, 5, 5, 5, 5, 3.917, 5};
  const Values hardening{5, 5.862, 5.482, 6.362, 6.640, 7.322, 4.230, 5.673};
  for (std::size_t leg = 0; leg < 8; ++leg) {
    EXPECT_NEAR(nafems_nl1("0 GPa")[leg] / perfect[leg], 1, 0.003) << leg;
    // A converged return lies 1 % under the last two published values.
    EXPECT_NEAR(nafems_nl1("62.5 GPa")[leg] / hardening[leg], 1, leg < 6 ? 0.003 : 0.013) << leg;
  }
}

}  // namespace
}  // namespace lamina::test
