"""Cards from measured campaigns. LAMINA_MEASURED names the folder of those files."""

import ast
import json
import os
from pathlib import Path
from typing import Any

import lamina

Tests = dict[str, dict[str, Any]]
AXES = {"R11": "1-2", "R22": "2-1", "R33": "3-1", "R12": "2-1", "R23": "2-3", "R31": "3-1"}
MATCAL = {"R22": 1.017, "R33": 0.978, "R12": 0.968, "R23": 0.921, "R31": 0.911}


def measured(name: str) -> Path:
    if not os.environ.get("LAMINA_MEASURED"):
        raise SystemExit("set LAMINA_MEASURED to the folder of the measured files")
    return Path(os.environ["LAMINA_MEASURED"]).resolve() / "campaigns" / name


def calibrate(folder: Path, tests: Tests, choices: dict[str, str] | None = None) -> dict[str, Any]:
    lines = [f"calibration.{key} = {json.dumps(value)}" for key, value in (choices or {}).items()]
    lines += [f"tests.{name}.{key} = {json.dumps(value, default=str)}" for name, test in tests.items() for key, value in test.items()]
    (folder / "campaign.toml").write_text("\n".join(lines) + "\n")
    summary = lamina.run(folder / "card", "tensile", "calibrate", "--case", folder / "campaign.toml", ranks=2)
    print(f"{summary['yield']}, {summary['trust']}, in {summary['seconds']['total']:.0f} s with {summary['simulations']} simulations")
    for name, test in summary["tests"].items():
        print(f"  {name}: off by {test['rms_error_percent_of_peak']:.2f} %, scatter {test['scatter_percent_of_peak']:.2f} %")
    return summary


def aluminium_tests() -> Tests:
    """The first line of each file gives its direction, and its temperature in °R. Cracks may start in a top hat past 0.02 in."""
    tests: Tests = {}
    for file in sorted([*measured("6061/tension").iterdir(), *measured("6061/top-hat").iterdir()]):
        state = ast.literal_eval(file.read_text().partition("\n")[0])
        celsius = round(state["temperature"] / 1.8 - 273.15) if state.get("temperature", 0) > 540 else 20
        if "temperature" in state:
            own = {"stress": "engineering_stress:ksi", "strain": "engineering_strain", "sensor": "extensometer", "specimen.diameter": "0.25 in",
                   "specimen.gauge_length": "1 in" if celsius == 20 else "0.5 in"}
        else:
            own = {"force": "load:lbf", "extension": "displacement:in", "to": "0.02 in", "specimen.shape": "top-hat"}
        test = {"files": [], "axes": AXES[state["direction"]], "temperature": f"{celsius} degC"}
        tests.setdefault(f"{state['direction']}_{celsius}", {**test, **own})["files"].append(file)
    return tests


def aluminium(folder: Path) -> None:
    """6061-T6 in three directions at four temperatures, and in top-hat shear, beside MatCal's published fit."""
    summary = calibrate(folder, aluminium_tests())
    for name, value in MATCAL.items():
        print(f"  {name} {summary['parameters'][name]['value']:.3f}, MatCal {value}")
    cold, *hot = summary["temperatures"]
    print("  proof stress over that at 20 °C:", ", ".join(f"{each['proof_stress_MPa'] / cold['proof_stress_MPa']:.3f}" for each in hot))


def sheet(folder: Path) -> None:
    """QP1000: fitted on smooth specimens and two notches, it predicts a third. The notches' widths are inferred."""
    common = {"files": [measured("QP1000.xlsx")], "force": "Force:kN", "sensor": "extensometer", "specimen.thickness": "1.36 mm",
              "specimen.gauge_length": "30 mm"}
    tests: Tests = {f"smooth_{45 * k}": {**common, "sheet": "QP1000_SDB", "specimens": [3 * k + 1, 3 * k + 2, 3 * k + 3], "strain": "3", "transverse": "7",
                                         "angle": f"{45 * k} deg", "specimen.width": "10 mm"} for k in range(3)}
    for radius in (25, 6, 10):
        tests[f"notch_{radius}"] = {**common, "sheet": f"NDBR{radius}", "specimens": [1, 2, 3], "extension": "4", "role": "check" if radius == 10 else "fit",
                                    "specimen.shape": "notched", "specimen.width": "6 mm", "specimen.end_width": "10 mm",
                                    "specimen.notch_radius": f"{radius} mm"}
    test = calibrate(folder, tests)["tests"]["notch_10"]
    halved: dict[str, object] = {"mesh.cell_size": f"{test['cell_size_mm'] / 2} mm", "mesh.growth": "10 %"}
    fine = lamina.run(folder / "fine", "tensile", "simulate", folder / "card" / "tests" / "notch_10.toml", settings=halved)
    print(f"  notch_10: peak force {test['peak_force_N'] / test['measured_peak_force_N'] - 1:+.2%}, "
          f"break {test['break_mm'] / test['measured_break_mm'] - 1:+.2%}; "
          f"half the cell size moves the break by {fine['break_mm'] / test['break_mm'] - 1:+.2%}")


def printed(folder: Path) -> None:
    """A printed polymer: five tests in each of three directions, with crosshead travel only. The area is their rough mean."""
    common = {"area": "20.7 mm^2", "gauge_length": "33 mm"}
    calibrate(folder, {f"at_{45 * k}": {**common, "files": sorted(measured("printed_0_45_90").glob(f"{k + 1}-*")), "angle": f"{45 * k} deg"} for k in range(3)})


def bending(folder: Path) -> None:
    """ABS in tension and in three-point bending. The radius of the supports is assumed."""
    pull = {"files": [measured(f"../tensile/abs_p{k}.txt") for k in (1, 2)], "width": ["12.6 mm", "12.56 mm"], "thickness": ["3.25 mm", "3.22 mm"],
            "gauge_length": "122.4 mm"}
    beam = {"files": sorted(measured("abs_bending").iterdir()), "kind": "bending", "width": ["12.35 mm", "12.28 mm"], "thickness": ["2.94 mm", "2.81 mm"],
            "specimen.span": "52.4 mm"}
    calibrate(folder, {"tension": pull, "bending": beam})


def derivatives(folder: Path) -> None:
    """The joint fit of 6061-T6 at room temperature, with exact derivatives and with differences. Its top hats are coarse, to save time."""
    tests = {name: test for name, test in aluminium_tests().items() if name.endswith("_20")}
    for name in ("R12_20", "R23_20", "R31_20"):
        tests[name]["mesh.cell_size"] = "0.86 mm"
    seconds = [calibrate(folder, tests, {"yield": "hill", "failure": "none", "derivatives": way})["seconds"]["fit"] for way in ("exact", "differences")]
    print(f"  exact derivatives are {seconds[1] / seconds[0]:.2f} times as fast")
