"""Stress beside the heat: against a reference, a measured bar and the machine, and on random jobs."""

import csv
import math
import os
import random
import resource
import subprocess
from pathlib import Path
from typing import Any

import numpy

import lamina
from solvers import compare

ALLOYS = sorted(file.stem for file in (lamina.ROOT / "inputs" / "materials").glob("*.toml"))


def mm(*lengths: float) -> list[str]:
    return [f"{length:.5g} mm" for length in lengths]


def simulate(folder: Path, case: Path, settings: dict[str, object], ranks: int = 1) -> dict[str, Any]:
    """The summary, with the processor time of all ranks as `processor_s`."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    summary = lamina.run(folder / "out", "thermal", "simulate", case, ranks=ranks, settings=settings)
    return summary | {"processor_s": sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before}


def effort(summary: dict[str, Any]) -> str:
    stress = summary["stress"]
    return (f"{stress['cells']} cells, {stress['increments']} increments, {stress['iterations']} iterations; "
            f"{summary['processor_s']:.3g} s of the processor, {100 * summary['seconds']['stress'] / summary['seconds']['total']:.0f} % for stress; "
            f"{summary['peak_MB']:.0f} MB")


def machine_seconds(folder: Path) -> float:
    return float(numpy.genfromtxt(folder / "out" / "melt_pool.csv", delimiter=",")[-1, 0])


def stress_wall(folder: Path) -> None:
    """wall_stress.toml beside its reference, by default and with finer cells and increments. LAMINA_PEERS names a folder with stress_calculix.py to time."""
    with (lamina.ROOT / "tests" / "reference" / "wall_stress.csv").open() as lines:
        reference = {row["probe"]: row for row in csv.DictReader(lines)}
    finer: dict[str, object] = {"mechanics.cell_size": mm(1, 0.5, 0.5), "mechanics.travel": "2 mm"}
    runs = [simulate(folder, lamina.CASES / "wall_stress.toml", settings) for settings in (dict[str, object](), finer)]
    for found in runs:
        probes = found["stress"]["cooled"]["probes"]
        gap = max(abs(probes[name]["sxx_MPa"] - float(row["sxx_MPa"])) for name, row in reference.items() if row["sxx_MPa"])
        print(f"tip {probes['tip']['uz_mm']:.4f} mm against {reference['tip']['uz_mm']}, stresses within {gap:.0f} MPa; {effort(found)}")
    if "LAMINA_PEERS" in os.environ:
        peer = subprocess.check_output([f"{os.environ['LAMINA_PEERS']}/stress_calculix.py", "1", "1"], cwd=folder, text=True)
        compare("heat and stress", runs[0]["processor_s"], float(peer.split()[1]), "CalculiX on half the part")


def stress_wire_arc(folder: Path) -> None:
    """The wire-arc bar's bow and neutron stresses, on two ranks. LAMINA_MEASURED names the folder that holds wire-arc/."""
    measured = Path(os.environ["LAMINA_MEASURED"]) / "wire-arc"
    neutron = numpy.genfromtxt(measured / "neutron_stress.csv", delimiter=",", skip_header=1)
    bottom = numpy.genfromtxt(measured / "distortion.csv", delimiter=",", skip_header=1)[[0, 12, -1]]
    settings: dict[str, object] = {f"output.probes.n{i}": mm(*row[:3]) for i, row in enumerate(neutron)}
    settings |= {f"output.probes.b{i}": mm(0, y, -12.7) for i, y in enumerate(bottom[:, 0])}
    found = simulate(folder, lamina.CASES / "wire_arc.toml", settings | {"path.file": str(measured / "path.gcode")}, 2)
    probes = found["stress"]["released"]["probes"]
    bows = [(rises[0] + rises[2]) / 2 - rises[1] for rises in ([probes[f"b{i}"]["uz_mm"] for i in range(3)], list(bottom[:, 1]))]
    gaps = [probes[f"n{i}"]["syy_MPa"] - row[4] for i, row in enumerate(neutron)]
    print(f"bow {bows[0]:.2f} mm against {bows[1]:.2f}; syy within {math.sqrt(numpy.mean(numpy.square(gaps))):.0f} MPa RMS; {effort(found)}")
    compare("heat and stress of the wire-arc bar", found["seconds"]["total"], machine_seconds(folder), "the machine")


def stress_hourglass(folder: Path) -> None:
    """A free part of 131 layers on one core. LAMINA_MEASURED names the folder that holds paths/hourglass.txt, beside cases/hourglass.toml."""
    found = simulate(folder, Path(os.environ["LAMINA_MEASURED"]).parent / "cases" / "hourglass.toml", {"mechanics.enabled": True})
    print(f"distortion {found['distortion_mm']:.3g} mm; {effort(found)}")
    compare("heat and stress of the hourglass", found["processor_s"], machine_seconds(folder), "the machine")


def random_path(draw: random.Random, size: list[float], bead: float, folder: Path) -> dict[str, object]:
    """A wall or a block at any angle, or a hollow polygon from G-code, about the middle of the plate."""
    layers, angle, reach = draw.randint(1, 4), draw.choice([0, 0, math.pi / 2, draw.uniform(0, math.pi)]), 0.3 * min(size[:-1])
    speed = f"{draw.uniform(5, 15):.3g} mm/s"

    def place(turn: float) -> list[float]:
        return [size[0] / 2 + reach * math.cos(turn), size[1] / 2 + reach * math.sin(turn)][:len(size) - 1]

    if len(size) == 3 and draw.random() < 0.3:
        sides, lines = draw.randint(3, 8), ["G21", "G90"]
        for layer in range(1, layers + 1):
            moves = [f"X{x:.3f} Y{y:.3f}" for x, y in (place(angle + 2 * math.pi * k / sides) for k in range(sides + 1))]
            lines += [f"G0 {moves[0]} Z{0.4 * bead * layer:.4f} F600", "M3", *[f"G1 {move}" for move in moves[1:]], "M5", "G4 S2"]
        (folder / "job.gcode").write_text("\n".join(lines) + "\n")
        return {"path.file": str(folder / "job.gcode")}
    angle *= len(size) == 3
    return {"path.start": mm(*place(angle + math.pi)), "path.end": mm(*place(angle)), "path.layers": layers, "path.speed": speed,
            "path.beads": draw.randint(1, 2) if len(size) == 3 else 1, "path.idle_time": f"{draw.choice([0, 1, 10])} s"}


def random_job(seed: int, folder: Path) -> dict[str, object]:
    draw = random.Random(seed)
    dimension, bead = draw.choice([2, 3, 3]), round(draw.uniform(1.5, 5), 1)
    size = [bead * draw.uniform(8, 14) for _ in range(dimension - 1)] + [bead * draw.uniform(0.8, 4)]
    job = random_path(draw, size, bead, folder) | {
        "dimension": dimension, "thickness" if dimension == 2 else "deposit.bead_width": f"{bead} mm",
        "substrate.material": draw.choice(ALLOYS), "substrate.size": mm(*size), "substrate.initial_temperature": f"{draw.choice([290, 290, 600])} K",
        "deposit.material": draw.choice(ALLOYS), "deposit.layer_height": f"{0.4 * bead:.4f} mm",
        "beam.power": f"{draw.uniform(60, 130) * bead**2:.4g} W", "beam.absorptivity": 0.7, "beam.radius": f"{0.8 * bead:.3g} mm",
        "beam.depth": f"{0.7 * bead:.3g} mm",
        "surroundings.temperature": "290 K", "surroundings.convection": "20 W/(m^2 K)",
        "surroundings.bottom_convection": f"{draw.choice([20, 1000])} W/(m^2 K)", "mechanics.table": draw.random() < 0.4}
    for clamp in range(draw.randint(0, 3)):
        # A patch, an edge or a corner of one of the plate's faces, but not its top.
        spans = [sorted(draw.choice([0, 1, draw.random()]) for _ in range(2)) for _ in size]
        axis = draw.randrange(dimension)
        spans[axis] = 2 * [0.0 if axis == dimension - 1 else draw.choice([0.0, 1.0])]
        for end, name in enumerate(("low", "high")):
            corner = [span[end] * length for span, length in zip(spans, size)]
            job[f"mechanics.clamps.c{clamp}.{name}"] = mm(*corner[:-1], corner[-1] - size[-1])
        job[f"mechanics.clamps.c{clamp}.holds"] = "".join(draw.sample("xyz"[:dimension], draw.choice([1, dimension, dimension])))
    if draw.random() < 0.3:
        job["mechanics.cut_height"] = f"{draw.choice([0, -0.3 * size[-1], 0.1 * bead]):.4g} mm"
    if draw.random() < 0.2:
        job["path.interpass_temperature"] = "650 K"
    return job


def stress_random_jobs(folder: Path) -> None:
    """50 seeded jobs with random paths, alloys and clamps, on the default cells and increments."""
    (folder / "empty.toml").write_text("[mechanics]\n")
    failed = []
    for seed in range(50):
        try:
            found = simulate(folder, folder / "empty.toml", random_job(seed, folder))
            print(f"job {seed}: distortion {found['distortion_mm']:.3g} mm; {effort(found)}", flush=True)
        except subprocess.CalledProcessError:
            failed.append(seed)
    print(f"{50 - len(failed)} of 50 ran to the end; failed: {failed}")
