#include "tests/calibration/openradioss.h"

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "core/choice.h"
#include "core/files.h"

namespace lamina::test {
namespace {

namespace fs = std::filesystem;

constexpr int steps = 4000;
constexpr std::size_t largest_file = 100'000'000;
constexpr int rows = 1000;
constexpr long speed_function = 99'999'999;

std::string solver_folder() {
  const char* const given = std::getenv("LAMINA_OPENRADIOSS");
  return given == nullptr ? "" : given;
}

/// The bits of a corner's number say on which faces it lies.
std::string brick(long id, double side, const BrickLoad& load) {
  const auto node = [&](int corner) { return 8 * id + corner; };
  std::string text = "/NODE\n";
  for (int c = 0; c < 8; ++c)
    text += fmt::format("{:10}{:20.12e}{:20.12e}{:20.12e}\n", node(c), side * (c & 1), side * (c >> 1 & 1),
                        side * (c >> 2));
  text += fmt::format("/BRICK/{0}\n{0:10}", id);
  for (const int corner : {0, 1, 3, 2, 4, 5, 7, 6}) text += fmt::format("{:10}", node(corner));
  const char* stress = load.across < 0 ? std::array{"SX", "SY", "SZ"}[load.axis]
                                       : std::array{"SXY", "SXZ", "SYZ"}[load.axis + load.across - 1];
  return text + fmt::format("\n/TH/BRIC/{0}\nbrick\n{1:10}{2:10}{3:10}\n{0:10}\n", id, "OFF", stress, "PLAS");
}

/// In uniaxial stress the three faces through the origin slide. In shear the nodes move only as the moving face does.
std::string supports(const std::vector<CardFile>& files, const BrickLoad& load) {
  const bool is_shear = load.across >= 0;
  const int moving = is_shear ? load.across : load.axis;
  std::string text;
  for (int face = 0; face < 4; ++face) {
    text += fmt::format("/GRNOD/NODE/{}\nface\n", face + 1);
    for (const CardFile& file : files) {
      for (int corner = 0; corner < 8; ++corner) {
        if ((corner >> (face < 3 ? face : moving) & 1) == face / 3)
          text += fmt::format("{:10}", 8 * file.card.id + corner);
      }
      text += "\n";
    }
    const int held = !is_shear ? 4 >> face : (face == 3 ? 7 - (4 >> load.axis) : (face == moving ? 7 : 0));
    if (held != 0) text += fmt::format("/BCS/{0}\nslides\n   {1:03b} 000{2:10}{0:10}\n", face + 1, held, 0);
  }
  return text + fmt::format("/IMPVEL/1\npull\n{:10}{:>10}{:30}\n{:20}{:20}\n", speed_function, "XYZ"[load.axis], 4, 1,
                            load.sign);
}

/// The material's axes are the model's.
std::string property(const calibration::Card& card) {
  if (!card.has_directions()) return fmt::format("/PROP/SOLID/{}\nbrick\n{:10}{:10}\n\n\n\n", card.id, 1, 4);
  return fmt::format(
      "/SKEW/FIX/{0}\naxes\n\n{3:20}{1:20}{3:20}\n{3:20}{3:20}{1:20}\n/PROP/SOL_ORTH/"
      "{0}\nbrick\n{1:10}{2:10}\n\n{0:70}\n\n\n",
      card.id, 1, 4, 0);
}

/// v = side rate exp(rate t), after a ramp that keeps the brick from ringing.
std::string speeds(double side, double rate, double seconds) {
  std::string text = fmt::format("/FUNCT/{}\nspeed\n", speed_function);
  for (int i = 0; i <= 510; ++i) {
    const double time = seconds * i / 500;
    text += fmt::format("{:20.12e}{:20.12e}\n", time, side * rate * std::exp(rate * time) * std::min(i / 2.0, 1.0));
  }
  return text;
}

/// `side` is in millimetres.
void write_decks(const fs::path& folder, const std::vector<CardFile>& files, const BrickLoad& load, double side,
                 double rate, double seconds) {
  std::string deck = fmt::format(
      "#RADIOSS STARTER\n/BEGIN\npull\n{0:10}\n{1:>20}{2:>20}{3:>20}\n{1:>20}{2:>20}{3:>20}\n", 2024, "Mg", "mm", "s");
  std::string dyna_parts;
  for (const auto& [card, format, units] : files) {
    const std::string name = fmt::format("{}{}", card.id, format);
    std::ofstream(folder / name)
        << choose(calibration::card_formats(), format).write(card, choose(calibration::unit_systems(), units));
    if (format == "card.k") {
      dyna_parts += fmt::format("*PART\nbrick\n{0:10}{0:10}{0:10}\n*SECTION_SOLID\n{0:10}{1:10}\n*INCLUDE\n{2}\n",
                                card.id, 1, name);
    } else {
      deck += fmt::format("#include {1}\n/PART/{0}\nbrick\n{0:10}{0:10}\n", card.id, name) + property(card);
    }
    deck += brick(card.id, side, load);
  }
  std::ofstream(folder / "parts.k") << "*KEYWORD\n" << dyna_parts << "*END\n";
  if (!dyna_parts.empty()) deck += "/INCLUDE_LS-DYNA\nparts.k\n";
  std::ofstream(folder / "pull_0000.rad") << deck << supports(files, load) << speeds(side, rate, seconds) << "/END\n";
  std::ofstream(folder / "pull_0001.rad")
      << fmt::format("/RUN/pull/1\n{:e}\n/TFILE/3\n{:e}\n/DT\n0.5 0\n/PRINT/-{}\n", seconds, seconds / rows, steps);
}

void run(const fs::path& folder, std::string_view program, std::string_view job) {
  const std::string command = fmt::format(
      R"(cd '{}' && RAD_CFG_PATH="$LAMINA_OPENRADIOSS/hm_cfg_files" OMP_NUM_THREADS=1 "$LAMINA_OPENRADIOSS/bin/{}" -i {}.rad >log 2>&1)",
      folder.string(), program, job);
  const int status = std::system(command.c_str());
  const fs::path listing = folder / fmt::format("{}.out", job);
  const std::string text = read_file(fs::exists(listing) ? listing : folder / "log", largest_file);
  const std::size_t message = std::min(text.find("ERROR ID"), text.find("WARNING ID"));
  if (message != std::string::npos) throw failure("{}: {}", program, text.substr(message, 1000));
  if (status != 0) throw failure("{}: {}", program, read_file(folder / "log", largest_file));
}

/// Each record follows a line that gives its length: one real for the time, and three for each element in turn.
std::vector<PulledElement> read_history(const fs::path& file, std::size_t count) {
  std::vector<PulledElement> elements(count);
  std::istringstream words(read_file(file, largest_file));
  double time = 0;
  std::size_t next = 0;
  for (std::string word, length; words >> word;) {
    if (word != "ZZZZZEOR" || !(words >> length)) continue;
    if (length == "1R") words >> time;
    if (length != "3R") continue;
    PulledElement& element = elements[next++ % count];
    double is_on = 0;
    words >> is_on >> element.stresses.emplace_back() >> element.plastic_strains.emplace_back();
    element.stresses.back() *= 1e6;
    element.times.push_back(time);
    element.is_deleted = is_on == 0;
  }
  return elements;
}

std::vector<PulledElement> solve(const std::vector<CardFile>& files, const BrickLoad& load, double side, double rate,
                                 double seconds) {
  const fs::path folder = scratch() / "openradioss";
  fs::remove_all(folder);
  fs::create_directories(folder);
  write_decks(folder, files, load, 1e3 * side, rate, seconds);
  run(folder, "starter", "pull_0000");
  run(folder, "engine", "pull_0001");
  std::vector<PulledElement> elements = read_history(folder / "pullT01", files.size());
  for (PulledElement& element : elements) {
    for (const double time : element.times)
      element.extensions.push_back(std::expm1(rate * time) - rate * seconds / 500);
  }
  return elements;
}

double sound_speed(const std::vector<CardFile>& files) {
  return std::sqrt(files.front().card.modulus / files.front().card.density);
}

}  // namespace

bool has_openradioss() { return !solver_folder().empty(); }

std::vector<PulledElement> pull_in_openradioss(const std::vector<CardFile>& files, double strain, double rate) {
  // So large a brick takes the same number of time steps at any rate, with a negligible inertia.
  return solve(files, {}, 2 * sound_speed(files) * strain / rate / steps, rate, strain / rate);
}

std::vector<PulledElement> load_in_openradioss(const std::vector<CardFile>& files, const BrickLoad& load, double strain,
                                               double side) {
  const double seconds = side * steps / sound_speed(files);
  return solve(files, load, side, strain / seconds, seconds);
}

}  // namespace lamina::test
