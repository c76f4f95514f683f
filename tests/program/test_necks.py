"""Cards that were fitted through the neck, run in CalculiX on the elements that they name."""

import os
import sys
import unittest
from pathlib import Path

import numpy

from support import CURVE, ROOT, ProgramTest

sys.path.append(str(ROOT / "benchmarks"))
import calculix  # noqa: E402

MEASURED = Path(os.environ.get("LAMINA_MEASURED") or "/nowhere") / "tensile"
needs_measured = unittest.skipUnless(MEASURED.is_dir(), "LAMINA_MEASURED is not set")


class Necks(ProgramTest):
    def check(self, file, section, *options):
        """The section is a diameter, or a width and a thickness."""
        self.lamina("tensile", "calibrate", file, *options, "-o", "card", "--overwrite")
        summary = self.summary("card")
        self.assertLess(summary["rms_error_percent_of_peak"], 1.5)
        specimen = summary["specimens"][0]
        travel, force = numpy.genfromtxt(self.folder / "card" / "fit.csv", delimiter=",", skip_header=1, usecols=(4, 5)).T
        last = 0.9 * specimen["elongation_at_break_percent"] / 100 * specimen["length_mm"]
        self.assertGreater(travel[-1], 0.99 * last)
        card = (self.folder / "card" / "card.inp").read_text().strip()
        self.assertIn(summary["element"], card)
        stresses = [float(line.split(",")[0]) for line in card.split("*PLASTIC")[1].partition("*")[0].strip().splitlines()]
        self.assertEqual(stresses, sorted(stresses))
        x, y = numpy.transpose(calculix.waisted_bar(self.folder, card, summary["element"], summary["cell_size_mm"], specimen["length_mm"], section, last))
        compared = (travel > x[2]) & (travel <= last)
        # Serrations and pauses are no part of a yield curve, so the gaps are medians over nine points.
        gaps = numpy.lib.stride_tricks.sliding_window_view(numpy.interp(travel[compared], x, y) - force[compared], 9)
        worst = 100 * numpy.abs(numpy.median(gaps, axis=1)).max() / force.max()
        print(f"{Path(file).name}: within {worst:.2f} % in CalculiX, on {summary['element']} of {summary['cell_size_mm']:.2f} mm")
        self.assertLess(worst, 3)

    def test_synthetic_round_bar(self):
        self.check(CURVE, [10])

    @needs_measured
    def test_measured_round_bars(self):
        self.check(MEASURED / "steel_42crmos4_46NT71.csv", [5.003])
        self.check(MEASURED / "steel_304l_astme8.dat", [6.35], "--force", "load:lbf", "--extension", "displacement:in", "--diameter", "0.25in",
                   "--gauge-length", "0.75in", "--extensometer")

    @needs_measured
    def test_measured_flat_bars(self):
        self.check(MEASURED / "steel_flat_bluehill.csv", [11.7, 2.9])
        self.check(MEASURED / "al_5005_serrated.csv", [11.9, 3])
