"""Writes inputs/curves/synthetic_steel.csv: a simulated test with noise, a toe and a break added."""

import csv
import math
import random
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> None:
    points = ", ".join(f'"{11 * (i / 500) ** 2:.6f} mm"' for i in range(1, 501))
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([ROOT / "build" / "lamina", "tensile", "simulate", ROOT / "inputs" / "cases" / "necking_bar.toml", "-o", folder,
                        "--set", 'specimen={gauge_length="50 mm", diameter="10 mm", imperfection="0.2 %"}',
                        "--set", f"loading.displacements=[{points}]"], check=True)
        rows = list(csv.reader((Path(folder) / "curve.csv").read_text().splitlines()[1:]))
    noise = random.Random(1)
    lines = ["SYNTHETIC: the steel of necking_bar.toml as simulated by lamina with noise and a toe added", "Diameter,10,mm", "Gauge length,50,mm",
             "", "Extensometer,Load", "(mm),(kN)"]
    for travel, force in [(float(u), float(f)) for u, f in rows] + [(11.02, 0.0)]:
        lines.append(f"{travel + 0.02 * (1 - math.exp(-force / 800)):.5f},{(force + noise.gauss(0, 40)) / 1000:.3f}")
    (ROOT / "inputs" / "curves" / "synthetic_steel.csv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
