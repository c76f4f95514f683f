#include "calibration/cards/abaqus_keywords.h"

#include <algorithm>

#include "core/text.h"

namespace lamina::calibration {
namespace {

enum class Role {
  material,  ///< starts one
  read,
  failure,
  unsupported,
  harmless,  ///< may stand in a material, and does not change an isothermal tensile test
  model,     ///< ends a material
  step,
  unknown
};

struct Known {
  std::string_view name;
  Role role;
  bool is_stem;  ///< stands for all keywords that start so
};

const std::vector<Known>& known_keywords() {
  static const std::vector<Known> table = [] {
    std::vector<Known> rows;
    const auto add = [&](Role role, bool are_stems, std::initializer_list<std::string_view> names) {
      for (const std::string_view name : names) rows.push_back({name, role, are_stems});
    };
    add(Role::material, false, {"material"});
    add(Role::step, false, {"step"});
    add(Role::read, false,
        {"density", "elastic", "plastic", "ratedependent", "potential", "druckerprager", "druckerpragerhardening"});
    add(Role::failure, false, {"damageinitiation", "damageevolution"});
    add(Role::failure, true, {"damage", "shearfailure", "tensilefailure", "brittle"});
    add(Role::unsupported, true,
        {"creep", "visco", "cyclichardening", "porous", "usermaterial", "hyper", "drucker", "deformationplasticity",
         "mohrcoulomb"});
    add(Role::harmless, false,
        {"conductivity", "specificheat", "latentheat", "expansion", "inelasticheatfraction", "heatgeneration",
         "jouleheatfraction", "electricalconductivity", "dielectric", "magneticpermeability", "diffusivity",
         "solubility", "damping", "depvar", "useroutputvariables", "include", "parameter"});
    add(Role::model, true,
        {"amplitude",
         "assembly",
         "beam",
         "boundary",
         "clearance",
         "cohesivesection",
         "connector",
         "constraint",
         "contact",
         "coupling",
         "cyclicsymmetry",
         "dashpot",
         "distribut",
         "elcopy",
         "element",
         "elgen",
         "elset",
         "embedded",
         "end",
         "equation",
         "filter",
         "fluid",
         "friction",
         "gap",
         "gasket",
         "heading",
         "hourglass",
         "import",
         "initialconditions",
         "instance",
         "kinematic",
         "mass",
         "membranesection",
         "mpc",
         "ncopy",
         "nfill",
         "ngen",
         "nmap",
         "nodal",
         "node",
         "nonstructuralmass",
         "normal",
         "nset",
         "orientation",
         "part",
         "physicalconstants",
         "preprint",
         "pre-tension",
         "rebar",
         "release",
         "restart",
         "rigid",
         "rotaryinertia",
         "sectioncontrols",
         "shell",
         "solidsection",
         "spring",
         "submodel",
         "surface",
         "system",
         "tie",
         "timepoints",
         "transform",
         "transverseshear"});
    return rows;
  }();
  return table;
}

/// The row of a keyword, or of the only one that it abbreviates.
Known look_up(std::string_view name) {
  std::vector<Known> longer;
  for (const Known& row : known_keywords()) {
    if (row.is_stem ? name.starts_with(row.name) : name == row.name) return row;
    if (row.name.starts_with(name)) longer.push_back(row);
  }
  return longer.size() == 1 ? longer.front() : Known{name, Role::unknown, false};
}

/// The fields between commas, without blanks; quotes keep both.
std::vector<std::string> fields_of(std::string_view text) {
  std::vector<std::string> fields(1);
  bool is_quoted = false;
  for (const char c : text) {
    if (c == '"') {
      is_quoted = !is_quoted;
    } else if (c == ',' && !is_quoted) {
      fields.emplace_back();
    } else if (is_quoted || (c != ' ' && c != '\t')) {
      fields.back() += c;
    }
  }
  return fields;
}

}  // namespace

AbaqusKeyword::AbaqusKeyword(const Keyword& keyword) : written(comma_field(keyword.name, 0)), line(keyword.line) {
  std::string text = keyword.name.substr(1);
  for (const DeckLine& data : keyword.lines) {
    if (lines.empty() && text.ends_with(',') && data.text.find('=') != std::string_view::npos) {
      text += lower(trim(data.text));
    } else if (!trim(data.text).empty()) {
      lines.push_back(data);
    }
  }
  const std::vector<std::string> fields = fields_of(text);
  name = look_up(fields.front()).name;
  for (std::size_t i = 1; i < fields.size(); ++i) {
    const std::size_t sign = fields[i].find('=');
    if (!fields[i].empty())
      parameters[fields[i].substr(0, sign)] = sign == std::string::npos ? "" : fields[i].substr(sign + 1);
  }
}

std::string AbaqusKeyword::value(std::string_view parameter) const {
  const auto found =
      std::ranges::find_if(parameters, [&](const auto& given) { return parameter.starts_with(given.first); });
  return found == parameters.end() ? "" : found->second;
}

std::vector<std::vector<double>> AbaqusKeyword::columns(std::size_t count) const {
  if (lines.empty()) throw input_error("line {}: {} has no data", line, written);
  std::vector<std::vector<double>> all(count);
  for (const auto& [text, number] : lines) {
    for (std::size_t i = 0; i < count; ++i) all[i].push_back(deck_number(comma_field(text, i), "a field", number));
  }
  return all;
}

void AbaqusKeyword::allow(std::initializer_list<std::string_view> known) const {
  for (const auto& given : parameters) {
    if (std::ranges::count_if(known, [&](std::string_view full) { return full.starts_with(given.first); }) != 1)
      throw input_error("line {}: the parameter \"{}\" of {} is not supported; remove it", line, given.first, written);
  }
}

void AbaqusKeyword::require(std::string_view parameter, std::string_view supported) const {
  if (fields_of(supported).front().starts_with(value(parameter))) return;
  throw input_error("line {}: {}={} is not supported; use {}", line, parameter, value(parameter), supported);
}

// In Abaqus a material ends at the first keyword that is no material behaviour. CalculiX lets behaviours follow later,
// so the known ones still count there; but not damage, which contacts have too.
std::vector<AbaqusMaterial> abaqus_materials(const std::vector<Keyword>& deck) {
  enum class Place { in_material, in_model, in_step };
  Place place = Place::in_model;
  std::vector<AbaqusMaterial> materials(1);  // for behaviours without a *MATERIAL
  for (const Keyword& each : deck) {
    AbaqusKeyword keyword(each);
    const Role role = look_up(keyword.name).role;
    if (role == Role::material) {
      materials.push_back({keyword.value("name"), {}});
      place = Place::in_material;
    } else if (role == Role::step || place == Place::in_step) {
      place = Place::in_step;
    } else if (role == Role::model) {
      place = Place::in_model;
    } else if (role == Role::read || role == Role::unsupported ||
               (place == Place::in_material && role != Role::harmless)) {
      materials.back().behaviours.push_back(std::move(keyword));
      place = Place::in_material;
    }
  }
  return materials;
}

Error refusal_of(const AbaqusKeyword& behaviour) {
  const Role role = look_up(behaviour.name).role;
  if (role != Role::unknown) return unsupported(behaviour.line, behaviour.written, role == Role::failure);
  return input_error(
      "line {}: lamina does not know {}, which may change this material; remove it, or copy the material to a file of "
      "its own",
      behaviour.line, behaviour.written);
}

}  // namespace lamina::calibration
