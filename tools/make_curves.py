"""Writes the synthetic curves of inputs/curves, from simulations by build/lamina."""

import csv
import math
import random
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def simulate(case: str, *settings: str) -> list[tuple[float, float]]:
    with tempfile.TemporaryDirectory() as folder:
        options = [word for setting in settings for word in ("--set", setting)]
        subprocess.run([str(ROOT / "build" / "lamina"), "tensile", "simulate", str(ROOT / "inputs" / "cases" / case), "-o", folder, *options], check=True)
        return [(float(u), float(f)) for u, f in csv.reader((Path(folder) / "curve.csv").read_text().splitlines()[1:])]


def write(name: str, lines: list[str]) -> None:
    (ROOT / "inputs" / "curves" / name).write_text("\n".join(lines) + "\n")


def steel() -> None:
    points = ", ".join(f'"{11 * (i / 500) ** 2:.6f} mm"' for i in range(1, 501))
    rows = simulate("necking_bar.toml", 'specimen={gauge_length="50 mm", diameter="10 mm", imperfection="0.2 %"}', f"loading.displacements=[{points}]")
    noise = random.Random(1)
    lines = ["SYNTHETIC: the steel of necking_bar.toml as simulated by lamina with noise and a toe added", "Diameter,10,mm", "Gauge length,50,mm",
             "", "Extensometer,Load", "(mm),(kN)"]
    for travel, force in rows + [(11.02, 0.0)]:
        lines.append(f"{travel + 0.02 * (1 - math.exp(-force / 800)):.5f},{(force + noise.gauss(0, 40)) / 1000:.3f}")
    write("synthetic_steel.csv", lines)


def sheet() -> None:
    """The tests of campaign.toml: a sheet with Hill's ratios R22 = 0.9 and R12 = 0.95."""
    surface = 'material.surface={kind="hill", ratio_y=0.9, ratio_z=1, ratio_xy=0.95, ratio_yz=1, ratio_xz=1}'
    bar = ['specimen={gauge_length="50 mm", width="10 mm", thickness="2 mm"}', "mesh={cells=[1, 1]}", surface]
    points = ", ".join(f'"{4 * (i / 120) ** 2:.6f} mm"' for i in range(1, 121))
    for angle in (0, 30, 45, 90):
        rows = simulate("necking_bar.toml", *bar, f"loading.displacements=[{points}]", f"loading.angle={angle}deg")
        noise = random.Random(angle)
        lines = [f"SYNTHETIC: a sheet at {angle} deg as simulated by lamina with noise added", "", "Extensometer,Load", "(mm),(kN)"]
        write(f"synthetic_sheet_{angle}.csv", lines + [f"{travel:.5f},{(force + noise.gauss(0, 5)) / 1000:.3f}" for travel, force in rows])


def plastic() -> None:
    """The stand-in lies as far from the law's curve as the measurement of Meissner et al. (2020) does: 163.14 N² in the mean."""
    rows = simulate("abs_bar.toml", "loading.points=140")
    for name, deviation, wave, text in [("clean", 0, 0.0, ""), ("noisy", 1, 0.0, " with noise"),
                                        ("stand_in", 1, math.sqrt(2 * (163.14 - 1)), " with noise and an assumed smooth misfit")]:
        noise = random.Random(1)
        write(f"synthetic_abs_{name}.csv", [f"SYNTHETIC: abs_bar.toml as simulated by lamina{text}", "", "Extensometer (mm),Force (N)"] + [
            f"{travel:.6f},{force + noise.gauss(0, deviation) - wave * math.sin(4 * math.pi * travel / rows[-1][0]):.4f}" for travel, force in rows])


if __name__ == "__main__":
    steel()
    sheet()
    plastic()
