import os
import sys
import unittest
from pathlib import Path

import numpy

from support import CASES, CURVE, ROOT, ProgramTest

sys.path.append(str(ROOT / "benchmarks"))
import calculix  # noqa: E402

MEASURED = Path(os.environ.get("LAMINA_MEASURED") or "/nowhere") / "tensile"
needs_measured = unittest.skipUnless(MEASURED.is_dir(), "LAMINA_MEASURED is not set")
ABS_1 = ["--width", "12.6mm", "--thickness", "3.25mm", "--gauge-length", "122.4mm"]


def numbers(file, columns, separator):
    rows = numpy.genfromtxt([line for line in file.read_text().splitlines() if line[:1].isdigit() or line[:1] == "-"], delimiter=separator, usecols=columns)
    return rows[~numpy.isnan(rows).any(axis=1)].T


class Cards(ProgramTest):
    def error_in_calculix(self, name, strain, stress):
        """In % of the peak: the RMS at 400 points evenly spaced in strain from 10 % of the peak to the peak, with a free offset."""
        first, peak = numpy.argmax(stress >= 0.1 * stress.max()), numpy.argmax(stress)
        at = numpy.linspace(strain[first], strain[peak], 400)
        measured = numpy.interp(at, numpy.maximum.accumulate(strain[:peak + 1]), stress[:peak + 1])
        _, curve = calculix.flat_bar(self.folder, (self.folder / name / "card.inp").read_text().strip(), (1, 1, 1), at[-1], 400, (1, 1))
        x, y = numpy.transpose([(0, 0)] + curve)
        offsets = numpy.linspace(-0.15, 0.15, 3001) * min(at[-1], 0.03)
        error = 100 * min(numpy.std(gap) ** 2 + gap.mean() ** 2 for gap in (numpy.interp(at + d, x, y) - measured for d in offsets)) ** 0.5 / stress.max()
        print(f"{name}: {error:.3f} % in CalculiX")
        return error

    def test_synthetic_curve(self):
        self.lamina("tensile", "calibrate", CURVE, "--until", "peak", "-o", "synthetic")
        travel, force = numbers(CURVE, (0, 1), ",")
        self.assertLess(self.error_in_calculix("synthetic", travel / 50, force * 1000 / 78.54), 0.2)

    @needs_measured
    def test_network_on_measured_abs(self):
        self.lamina("tensile", "train", "--like", MEASURED / "abs_p1.txt", *ABS_1, "-o", "model", ranks=2)
        self.lamina("tensile", "calibrate", MEASURED / "abs_p1.txt", *ABS_1, "--model", "model", "--until", "peak", "-o", "network")
        self.assertEqual(self.summary("network")["method"], "network-refined")
        travel, force = numbers(MEASURED / "abs_p1.txt", (0, 1), "\t")
        self.assertLess(self.error_in_calculix("network", travel / 122.4, force / 12.6 / 3.25), 0.9)

    @needs_measured
    def test_measured_curves(self):
        petg = ["--force", "1:N", "--extension", "2:mm", "--width", "13mm", "--thickness", "3mm", "--gauge-length", "100mm"]
        abs_2 = ["--width", "12.56mm", "--thickness", "3.22mm", "--gauge-length", "122.4mm"]
        for name, options, columns, separator, length, area, limit in [
                ("abs_p1.txt", ABS_1, (0, 1), "\t", 122.4, 12.6 * 3.25, 0.9), ("abs_p2.txt", abs_2, (0, 1), "\t", 122.4, 12.56 * 3.22, 0.9),
                ("petg_printed_noheader.csv", petg, (1, 0), ",", 100, 39, 0.9), ("steel_42crmos4_46NT71.csv", [], (4, 5), "\t", 1, 1, 0.2),
                ("al_6061_instron.csv", [], (3, 2), ",", 1, 39.7035, 0.2)]:
            self.lamina("tensile", "calibrate", MEASURED / name, *options, "--until", "break" if name == "abs_p1.txt" else "peak", "-o", name)
            travel, force = numbers(MEASURED / name, columns, separator)
            self.assertLess(self.error_in_calculix(name, travel / length, force / area), limit)
        # A polymer's neck is fitted too, and its strain is not called measured.
        self.assertLess(self.summary("abs_p1.txt")["rms_error_percent_of_peak"], 1.5)
        self.assertLess(self.summary("abs_p1.txt")["last_measured_plastic_strain"], 0.02)
        self.assertIn("SIMULATED", (self.folder / "abs_p1.txt" / "card.k").read_text())


class SecondPeak(ProgramTest):
    def peaks(self, *settings):
        self.lamina("tensile", "simulate", CASES / "second_peak.toml", "-o", "a", "--overwrite", *[word for s in settings for word in ("--set", s)])
        force = numbers(self.folder / "a" / "curve.csv", (0, 1), ",")[1]
        return sum((force[1:-1] > force[:-2]) & (force[1:-1] > force[2:]))

    def test_it_needs_both_uneven_strain_and_softening(self):
        self.assertGreater(self.peaks(), 1)
        self.assertEqual(self.peaks("specimen.ends=free"), 1)
        self.assertEqual(self.peaks("material.hardening.b=-3000MPa"), 0)
