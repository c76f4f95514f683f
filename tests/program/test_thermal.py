import os
import signal
import subprocess
import time
import unittest
from pathlib import Path

import numpy

from support import CASES, ProgramTest

WIRE_ARC = Path(os.environ.get("LAMINA_MEASURED") or "/nowhere") / "wire-arc"
RING = ["thermal", "simulate", CASES / "ring.toml", "--set", "mesh.cell_size=['0.8 mm', '0.8 mm', '0.3 mm']", "--set", "beam.depth=0.5mm",
        "--set", "beam.power=400W", "--set", "output.field_frames=12", "--set", "end_time=38s"]


class Thermal(ProgramTest):
    def table(self, name, file):
        return numpy.genfromtxt(self.folder / name / file, delimiter=",", skip_header=1)

    def stop(self, how, *arguments):
        """Stops the run once it has a few more field files."""
        frames = self.folder / "b" / "checkpoint.fields" / "fields"
        wanted = len(list(frames.glob("*.vtu"))) + 4
        command = self.command(*RING, "-o", "b", "--resume", "--set", "output.checkpoint_interval=0.1s", *arguments)
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL) as process:
            while len(list(frames.glob("*.vtu"))) < wanted and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(how)
        return process.returncode

    def test_stopped_and_killed_run_matches_an_unbroken_one(self):
        self.lamina(*RING, "-o", "a")
        self.assertEqual(self.stop(signal.SIGUSR1), 75)
        self.assertEqual(self.stop(signal.SIGKILL), -9)
        self.assertIn("another case", self.lamina(*RING, "-o", "b", "--resume", "--set", "beam.power=1W", status=2).stderr)
        self.lamina(*RING, "-o", "b", "--resume", ranks=3)
        for file in ("probes.csv", "melt_pool.csv", "layers.csv"):
            numpy.testing.assert_allclose(self.table("a", file), self.table("b", file), rtol=1e-7, atol=1e-7)
        self.assertLess(self.summary("b")["energy_error"], 1e-10)
        self.assertAlmostEqual(self.summary("a")["unfused_percent"], self.summary("b")["unfused_percent"])
        self.assertEqual(*[sorted(str(file.relative_to(self.folder / name)) for file in (self.folder / name).rglob("*")) for name in "ab"])

    def test_run_with_a_table_and_interpass_waits_resumes_as_if_unbroken(self):
        table = "{low=['-4 mm', '-4 mm', '-4 mm'], high=['12 mm', '6 mm', '-4 mm'], conductance='9000 W/m2K', heat_capacity='20 J/K'}"
        settings = ["substrate.size=['16 mm', '10 mm', '4 mm']", "substrate.origin=['-4 mm', '-4 mm', '0 mm']", "path.end=['8 mm', '2 mm']",
                    "path.beads=2", "path.layers=4", "path.interpass_temperature=450K", "end_time=7s", f"fixtures.table={table}",
                    "output={field_frames=2, probes.a=['4 mm', '1 mm', '-0.3 mm']}"]
        for levels, stopped_on, resumed_on in [(3, 1, 3), (0, 3, 2)]:
            job = ["thermal", "simulate", CASES / "clad_patch.toml", "--resume", *(f"--set={one}" for one in settings),
                   f"--set=mesh={{levels={levels}, cell_size=['0.25 mm', '0.25 mm', '0.2 mm']}}"]
            whole, broken = f"whole{levels}", f"broken{levels}"
            self.lamina(*job, "-o", whole)
            third = self.summary(whole)["seconds"]["simulate"] / 3
            command = self.command(*job, "-o", broken, f"--set=output.checkpoint_interval={third}s", ranks=stopped_on)
            with subprocess.Popen(command, cwd=self.folder, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
                while not (self.folder / broken / "checkpoint").exists() and process.poll() is None:
                    time.sleep(0.005)
                process.send_signal(signal.SIGUSR1)
            self.assertEqual(process.returncode, 75)
            self.lamina(*job, "-o", broken, ranks=resumed_on)
            for file in ("probes.csv", "melt_pool.csv", "layers.csv", "beads.csv"):
                numpy.testing.assert_allclose(self.table(whole, file), self.table(broken, file), rtol=1e-7, atol=1e-7, err_msg=file)
            first, second = self.summary(whole), self.summary(broken)
            self.assertGreater(self.table(whole, "layers.csv")[1, 4], 0.1)
            self.assertAlmostEqual(first["fixtures"]["table"]["heat_J"], second["fixtures"]["table"]["heat_J"], 6)
            self.assertAlmostEqual(first["probes"]["a"]["peak_K"], second["probes"]["a"]["peak_K"], 6)
            self.assertLess(second["energy_error"], 1e-10)
            self.assertLess(second["node_updates"], first["node_updates"])

    def test_surrogate_learns_a_path_from_a_file(self):
        self.lamina("thermal", "train", CASES / "ring.toml", "-o", "a", "--set", "mesh.cell_size=['1.5 mm', '1.5 mm', '0.6 mm']",
                    "--set", "end_time=16s", "--set", "training={steps=500, rows=100000}", "--set", "output.field_frames=0")
        self.assertLess(self.summary("a")["validation"]["mape_percent"], 2)

    def test_a_value_outside_the_learned_range_is_not_replaced_in_silence(self):
        self.lamina("thermal", "train", CASES.parents[1] / "tests" / "trials" / "deposition" / "tri.toml", "-o", "a", "--set", "end_time=1s",
                    "--set", "mesh.cell_size=['2 mm', '2 mm', '1 mm']", "--set", "training.steps=20", "--set", "training.rows=5000")
        self.lamina("thermal", "predict", "a", "-o", "b")
        self.lamina("thermal", "predict", "a", "-o", "c", "--set", "substrate.initial_temperature=310K")
        for name, is_said in [("a", True), ("b", True), ("c", False)]:
            self.assertEqual("has 298.1 K for substrate.initial_temperature" in str(self.summary(name)["trust_reasons"]), is_said, name)

    @unittest.skipUnless(WIRE_ARC.exists(), "there are no measured files")
    def test_wire_arc_files_give_the_same_job(self):
        def job(file, *settings):
            words = [word for setting in settings for word in ("--set", setting)]
            return ["thermal", "simulate", CASES / "wire_arc.toml", "--set", f"path.file={WIRE_ARC / file}", *words]

        for name in ("gcode", "event"):
            self.lamina(*job(f"path.{name}", "path.travel_time=none", "mesh.cell_size=['7.5 mm', '20 mm', '5 mm']", "end_time=3370s",
                             "output.field_frames=0", "output.interval=10s", "mechanics.enabled=false"), "-o", name)
            # Four layers of ten beads and nine steps between them.
            self.assertAlmostEqual(self.summary(name)["deposited_mass_kg"] / (7850 * 4 * 5040.46 * 4.5 * 2.31e-9), 1, delta=0.005)
        numpy.testing.assert_allclose(self.table("gcode", "probes.csv"), self.table("event", "probes.csv"), atol=0.1)
        numpy.testing.assert_allclose(self.table("gcode", "layers.csv")[:, 1], self.table("event", "layers.csv")[:, 1], atol=0.01)
        for setting, cause in [("path.height_marks=bead-top", "lies inside the substrate"), ("substrate.origin=['0 mm', '0 mm', '0 mm']", "rests on nothing")]:
            self.assertIn(f"path.gcode:19: the bead {cause}", self.lamina(*job("path.gcode", setting), status=2).stderr)

    @unittest.skipUnless(WIRE_ARC.exists(), "there are no measured files")
    def test_wire_arc_bar_follows_its_thermocouples(self):
        settings = [f"path.file={WIRE_ARC / 'path.gcode'}", "mesh.cell_size=['6 mm', '12 mm', '4.7 mm']", "output.interval=4s", "output.field_frames=0",
                    "mechanics.enabled=false"]
        self.lamina("thermal", "simulate", CASES / "wire_arc.toml", *(f"--set={one}" for one in settings), "-o", "a")
        found = self.table("a", "probes.csv")
        record = numpy.genfromtxt(WIRE_ARC / "thermocouples.csv", delimiter=",", skip_header=1)
        gaps = [found[:, i] - 273.15 - numpy.interp(found[:, 0] + 152, record[:, 0], record[:, i]) for i in range(1, 11)]
        self.assertLess(numpy.sqrt(numpy.mean(numpy.square(gaps))), 13)
