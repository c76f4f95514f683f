"""The demo at a small size, and what other programs make of its results."""

import json
import os
import re
import shutil

import numpy
import torch

from support import CASES, CURVE, PROGRAM, ROOT, SHORT_WALL, ProgramTest

PROBE = """<script>
const charts = Object.values(Chart.instances).map((chart) => chart.canvas);
const inked = [...document.querySelectorAll("canvas")].map((c) => c.getContext("2d").getImageData(0, 0, c.width, c.height).data.filter(Boolean).length);
const plots = report.parts.filter((part) => part.kind === "plot" || part.kind === "map");
document.title = "FOUND" + JSON.stringify({ charts: charts.length, plots: plots.length, inked: Math.min(...inked),
  svg: Math.min(...plots.map((plot) => svgOf(plot).split("<path").length)), csv: plots.map(csvOf).join("").includes(`"'=1+1"`),
  scripts: document.scripts.length });
</script>"""


class Demo(ProgramTest):
    def open_report(self, name):
        page = (self.folder / name / "report.html").read_text()
        self.assertLess(len(page), 5e6)
        self.write("page.html", page.replace("</body>", PROBE + "</body>"))
        result = self.call(["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                            "--disable-component-update", "--disable-sync", f"--user-data-dir={self.folder}/browser", "--enable-logging=stderr",
                            *(["--no-sandbox"] if os.geteuid() == 0 else []), "--dump-dom", (self.folder / "page.html").as_uri()])
        errors = [line for line in result.stderr.splitlines() if "CONSOLE" in line and "willReadFrequently" not in line]
        self.assertEqual(errors, [])
        found = json.loads(re.search("<title>FOUND(.*?)</title>", result.stdout)[1])
        self.assertEqual((found["charts"], found["scripts"]), (found["plots"], 4), name)
        self.assertGreater(found["inked"], 5000, name)
        self.assertGreater(found["svg"], 10, name)
        return found

    def test_both_pipelines(self):
        small = ["simulations=40", "validation_simulations=4", "steps=400"]
        output = self.call([ROOT / "tools" / "demo", PROGRAM, ".", *[word for key in small for word in ("--set", f"training.{key}")]]).stdout
        self.assertIn("synthetic", output)
        self.assertLess(self.summary("card")["rms_error_percent_of_peak"], 0.3)
        for name in ("inverse", "card", "wall", "surrogate", "prediction"):
            self.open_report(name)

        probes = numpy.genfromtxt(self.folder / "prediction" / "probes.csv", delimiter=",", names=True)
        rows = [[0.028, -0.0021, time, 450, 0.006, 6, 673] for time in probes["time_s"]]
        found = torch.jit.load(self.folder / "surrogate" / "model" / "network.pt")(torch.tensor(rows, dtype=torch.double))
        numpy.testing.assert_allclose(found[:, 0], probes["TC1_K"], rtol=1e-5)

        self.lamina("thermal", "map", "surrogate", "-o", "map", "--set", "map.limits.depth=['1 mm', '1.3 mm']", ranks=2)
        grid = numpy.genfromtxt(self.folder / "map" / "map.csv", delimiter=",", names=True)
        numpy.testing.assert_array_equal(grid["within_limits"], (grid["depth_mm"] >= 1) & (grid["depth_mm"] <= 1.3))
        self.lamina("thermal", "schedule", "surrogate", "-o", "schedule", ranks=2)
        deviations = []
        for name, case in (("constant", "prediction/case.toml"), ("scheduled", "schedule/scheduled.toml")):
            self.lamina("thermal", "simulate", case, "-o", name, "--set", "beam.power=500W", "--set", "path.speed=5mm/s")
            depth = numpy.genfromtxt(self.folder / name / "melt_pool.csv", delimiter=",", names=True)["depth_mm"][1:].reshape(19, 130)[:, :70]
            deviations.append(depth[1:].mean(axis=1).std())
            if name == "constant":
                middle = grid[(grid[grid.dtype.names[0]] == 500) & (grid[grid.dtype.names[1]] == 5)]
                self.assertAlmostEqual(middle["depth_mm"][0] / depth[-1, 34], 1, delta=0.15)
        self.assertLess(deviations[1], deviations[0] / 5)
        for name in ("map", "schedule"):
            self.open_report(name)

        self.assertIn("cannot change", self.lamina("thermal", "predict", "surrogate", "--set", "beam.radius=1mm", ranks=2, status=2).stderr)
        self.assertIn("--extrapolate", self.lamina("thermal", "predict", "surrogate", "--set", "beam.power=900W", status=2).stderr)
        self.assertIn("not a thermal model", self.lamina("thermal", "predict", "inverse", status=2).stderr)
        os.truncate(self.folder / "inverse" / "model" / "network.pt", 1000)
        self.assertIn("damaged", self.lamina("tensile", "calibrate", CURVE, "--model", "inverse", status=2).stderr)

    def test_inverse_model_gives_python_the_same_numbers(self):
        self.lamina("tensile", "train", CASES / "abs_bar.toml", "-o", "a", "--set", "training.simulations=1000", "--set", "training.validation_simulations=20")
        shutil.copy(ROOT / "tests" / "reference" / "abs_bar_curve.csv", self.folder)
        self.lamina("tensile", "calibrate", "abs_bar_curve.csv", "--force", 2, "--model", "a", "--method", "network", "-o", "b")
        forces = numpy.loadtxt(self.folder / "abs_bar_curve.csv", delimiter=",", skiprows=2)[:, 1]
        found = torch.jit.load(self.folder / "a" / "model" / "network.pt")(torch.tensor(forces[None]))[0] / 1e6
        numpy.testing.assert_allclose(found, [self.summary("b")["parameters"][name]["value"] for name in "abcd"], rtol=1e-3)
        numpy.testing.assert_allclose(found, [52514, -4056.63, 11.231, 539.29], rtol=3e-3)

    def test_adaptive_runs_and_their_exported_rows(self):
        small = ["simulations=4", "validation_simulations=1", "adaptive_runs=2", "steps=20", "rows=6000", "export=true"]
        self.lamina("thermal", "train", CASES / "wall_2d_window.toml", "-o", "a", "--set", "end_time=20s",
                    *[word for key in small for word in ("--set", f"training.{key}")], ranks=3)
        self.call(["h5dump", "-d", "training", "-b", "LE", "-o", "rows.bin", "a/data.h5"])
        rows = numpy.fromfile(self.folder / "rows.bin").reshape(6000, 9)
        self.assertEqual(len(set(rows[:, 3])), 6)
        # At the start, every node is at its run's initial temperature.
        numpy.testing.assert_allclose(rows[rows[:, 2] == 0, 7], rows[rows[:, 2] == 0, 6], rtol=1e-6)

    def test_study_of_methods_trains_its_network_and_reports(self):
        self.lamina("tensile", "study", ROOT / "inputs" / "studies" / "tensile" / "methods.toml", "-o", "a", "--set", "repeats=2",
                    "--set", "fixed.training.simulations=200", "--set", "fixed.training.validation_simulations=20", "--set", "fixed.training.steps=500",
                    "--set", "factors.calibration.method=['network', 'least-squares']", ranks=2)
        self.assertEqual((self.summary("a")["trials"], self.summary("a")["failed_trials"]), (12, 0))
        self.assertEqual(len(self.summary("a")["break_even"]), 3)
        self.open_report("a")

    def test_names_stay_text(self):
        self.lamina("thermal", "simulate", *SHORT_WALL, "-o", "a", "--set", "output.probes={'=1+1'=['9 mm', '0 mm'], '</script><script>'=['8 mm', '0 mm']}")
        self.assertTrue(self.open_report("a")["csv"])
        self.assertTrue((self.folder / "a" / "probes.csv").read_text().startswith("time_s,'=1+1_K,"))
        shutil.copy(CURVE, self.folder / "<script>.csv")
        self.lamina("tensile", "calibrate", "<script>.csv", "--check", "-o", "b")
        self.open_report("b")
        self.lamina("tensile", "simulate", CASES / "necking_bar.toml", "-o", "c")
        self.open_report("c")
