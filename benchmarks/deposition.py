"""The heat solver in 3D, beside deal.II and PETSc."""

import os
import subprocess
from pathlib import Path
from typing import Any

import numpy

import lamina
from solvers import compare

WALL = lamina.CASES / "wall_3d.toml"
UNIFORM: dict[str, object] = {"mesh.coarsen": False, "solver.tolerance": "0 %"}


def simulate(folder: Path, case: Path, settings: dict[str, object], ranks: int = 1) -> tuple[float, dict[str, Any]]:
    summary = lamina.run(folder, "thermal", "simulate", case, ranks=ranks, settings=settings)
    return summary["seconds"]["simulate"], summary


def probes(folder: Path) -> Any:
    return numpy.genfromtxt(folder / "probes.csv", delimiter=",", skip_header=1)[:, 1:]


def figures_of(target: str, folder: Path) -> dict[str, float]:
    """Builds and runs one of the programs of this folder."""
    lines = subprocess.check_output([lamina.built(target).resolve()], text=True, cwd=folder, env=os.environ | lamina.AS_ROOT).splitlines()
    return {name: float(value) for name, value in map(str.split, lines)}


def formats(folder: Path) -> None:
    """The VTU writer and the Gmsh reader beside deal.II's."""
    found = figures_of("file_formats", folder)
    compare("writing a field file", found["write"], found["write_peer"], "deal.II")
    print(f"  {found['bytes'] / 1e6:.2g} MB against {found['bytes_peer'] / 1e6:.2g} MB")
    compare("reading a Gmsh file", found["read"], found["read_peer"], "deal.II")


def deposition(folder: Path) -> None:
    """wall_3d.toml beside 50,000 products with deal.II's matrix-free Laplacian, and long steps beside PETSc's implicit ones."""
    peer = figures_of("baselines", folder)
    plain, uniform = simulate(folder / "uniform", WALL, UNIFORM)
    rate = uniform["node_updates"] / plain
    print(f"  {rate / 1e6:.0f} million full updates a second, against {peer['nodes'] / peer['matrix_free'] / 1e6:.3g} million with "
          f"{peer['lanes']:.0f} SIMD lane(s): {rate * peer['matrix_free'] / peer['nodes']:.3g} times the rate")
    times = [simulate(folder, WALL, {}, ranks)[0] for ranks in 3 * (1, 2)]
    one, two = min(times[::2]), min(times[1::2])
    truth = probes(folder / "uniform")
    gaps = numpy.sqrt(numpy.nanmean((probes(folder) - truth) ** 2, axis=0)) / (numpy.nanmax(truth, axis=0) - 300)
    print(f"  probes within {100 * gaps.max():.2g} % of the uniform run's rise; two ranks are {one / two:.3g} times as fast as one")
    print(f"  two separate runs at once do {lamina.ceiling(lambda i: simulate(folder / str(i), WALL, {})[0], one):.3g} times the work of one")
    compare("the 3D wall", one, 50_000 * peer["matrix_free"], "deal.II")

    wait: dict[str, object] = {"deposit": "{}", "path.layers": 1, "beam.power": "0 W",
                               "substrate.material": str(lamina.CASES / "materials" / "check_constant.toml"),
                               "substrate.initial_temperature": "301 K", "mesh.coarsen": False, "solver.tolerance": "100 %", "output.probes": "{}"}
    for ratio in (1e2, 1e3, 1e4, 1e5):
        step = ratio * 0.25e-3 ** 2 / (6 * 25 / (7900 * 600))
        short, long = (simulate(folder, WALL, wait | {"output.interval": f"{step} s", "end_time": f"{steps * step + 3} s"})[0] for steps in (2, 12))
        compare(f"  a step of {ratio:g} explicit ones", (long - short) / 10, peer[f"implicit_{ratio:g}"], "PETSc")


def growth(folder: Path) -> None:
    """Ten times the layers of the 3D wall and of a cladding, and ten times the cladding's area."""
    def ratio(name: str, case: Path, *jobs: dict[str, object]) -> None:
        (short, small), (long, large) = (simulate(folder, case, settings) for settings in jobs)
        print(f"{name}: {long / short:.3g} times the time, {large['node_updates'] / small['node_updates']:.3g} times the updates; "
              f"{small['peak_MB']:.0f} and {large['peak_MB']:.0f} MB", flush=True)

    def cladding(side: float, layers: int) -> dict[str, object]:
        return {"substrate.size": [f"{side + 20} mm", f"{side + 20} mm", "15 mm"], "path.end": [f"{side} mm", "0 mm"],
                "path.beads": round(side / 0.6), "path.layers": layers, "path.idle_time": "60 s", "output.probes": "{}"}

    plate = lamina.CASES / "clad_plate.toml"
    ratio("the wall's layers", WALL, *({"path.layers": layers, "end_time": f"{7 * layers} s"} for layers in (10, 100)))
    ratio("the cladding's layers", plate, cladding(20, 1), cladding(20, 10))
    ratio("the cladding's area", plate, cladding(31.6, 1), cladding(100, 1))


def parts(folder: Path) -> None:
    """Whole parts with a fine zone that travels, beside the machine. The hourglass needs LAMINA_MEASURED, with paths/hourglass.txt."""
    for name in ("nine_tracks", "clad_patch", "clad_plate", *(["hourglass"] if "LAMINA_MEASURED" in os.environ else [])):
        path: dict[str, object] = {"path.file": f"{os.environ['LAMINA_MEASURED']}/paths/hourglass.txt"} if name == "hourglass" else {}
        seconds, found = simulate(folder, lamina.CASES / f"{name}.toml", path)
        print(f"  {found['nodes']} nodes in {found['peak_MB']:.0f} MB, energy error {found['energy_error']:.1g}")
        compare(name, seconds, found["end_time_s"], "the machine")


def wire_arc_fit(folder: Path) -> None:
    """The table and the arc's efficiency of the wire-arc bar, fitted on coarse cells, and the fit's error on the case's own."""
    measured = Path(os.environ["LAMINA_MEASURED"]) / "wire-arc"
    job: dict[str, object] = {"path.file": str(measured / "path.gcode"), "mechanics.enabled": False}
    start: dict[str, object] = {"beam.absorptivity": 0.8, "fixtures.table.conductance": "300 W/m2K", "fixtures.middle.conductance": "500 W/m2K",
                                "fixtures.table.heat_capacity": "150 kJ/K", "mesh.cell_size": ["6 mm", "12 mm", "4.7 mm"], "output.interval": "4 s"}
    found = lamina.run(folder / "fit", "thermal", "calibrate", lamina.CASES / "wire_arc.toml", measured / "thermocouples.csv", settings=job | start)
    print(f"{found['rms_error_K']:.3g} K RMS after {found['simulations']} runs in {found['seconds']['total']:.3g} s; {found['parameters']}")
    simulate(folder, folder / "fit" / "fitted.toml", job | {"mesh.cell_size": ["2.25 mm", "2.25 mm", "2.31 mm"]})
    rows, record = (numpy.genfromtxt(file, delimiter=",", skip_header=1) for file in (folder / "probes.csv", measured / "thermocouples.csv"))
    gaps = [rows[:, i] - 273.15 - numpy.interp(rows[:, 0] + 152, record[:, 0], record[:, i]) for i in range(1, 11)]
    print(f"  {numpy.sqrt(numpy.mean(numpy.square(gaps))):.3g} K RMS on the case's cells")


def wire_arc(folder: Path) -> None:
    """The hour-long wire-arc job on two ranks. LAMINA_MEASURED names the folder that holds wire-arc/path.gcode."""
    path = f"{os.environ['LAMINA_MEASURED']}/wire-arc/path.gcode"
    seconds, found = simulate(folder, lamina.CASES / "wire_arc.toml", {"path.file": path, "mechanics.enabled": False}, 2)
    print(f"  {found['nodes']} nodes, energy error {found['energy_error']:.1g}")
    compare("the wire-arc job", seconds, numpy.genfromtxt(folder / "probes.csv", delimiter=",")[-1, 0], "the machine")


def nist(folder: Path) -> None:
    """NIST's tracks A and C, from a beam fitted to track B."""
    record = lamina.ROOT / "inputs" / "records" / "nist_track_b.csv"
    found = lamina.run(folder / "fit", "thermal", "calibrate", lamina.CASES / "nist_track.toml", record, ranks=2)
    print(f"{found['parameters']}; {found['simulations']} runs in {found['seconds']['total']:.3g} s")
    for name, power, speed, measured in [("A", 137.9, 400, (300, 148, 42)), ("B", 179.2, 800, (359, 123, 36)), ("C", 179.2, 1200, (370, 106, 30))]:
        simulate(folder, folder / "fit" / "fitted.toml", {"beam.power": f"{power} W", "path.speed": f"{speed} mm/s"}, 2)
        pool = numpy.genfromtxt(folder / "melt_pool.csv", delimiter=",", skip_header=1)
        sizes = 1e3 * pool[len(pool) // 2:9 * len(pool) // 10, 1:4].mean(axis=0)
        gaps = [f"{ours:.0f} µm ({100 * (ours / theirs - 1):+.0f} %)" for ours, theirs in zip(sizes, measured)]
        print(f"track {name}: length, width and depth", ", ".join(gaps))
