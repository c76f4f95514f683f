import json
import signal
import subprocess
import time

import numpy

from support import CASES, ProgramTest, needs_paraview

WALL = ["thermal", "simulate", CASES / "wall_stress.toml", "--set=path.layers=2", "--set=path.idle_time=3s", "--set=output.field_frames=6",
        "--set=mesh.cell_size=['1 mm', '1 mm', '1 mm']", "--set=mechanics.cell_size=['7 mm', '2 mm', '1 mm']", "--set=mechanics.travel=14mm",
        "--set=output.probes.high_wall=['22 mm', '8 mm', '2 mm']"]

# Notes what Catalyst is shown at the last output time, and what ParaView reads from the field files.
WITNESS = """# script-version: 2.0
import json, numpy
from paraview import catalyst, simple
from vtkmodules.numpy_interface.dataset_adapter import WrapDataObject
grid = simple.TrivialProducer(registrationName="grid")
options = catalyst.Options()

def catalyst_execute(info):
    if info.time > 12.99:
        grid.UpdatePipeline(info.time)
        data = WrapDataObject(grid.GetClientSideObject().GetOutputDataObject(0))
        tip = numpy.argmin(numpy.linalg.norm(numpy.array(data.Points) - [40, 8, -4], axis=1))
        json.dump([float(data.PointData["displacement"][tip, 2]), float(numpy.max(data.CellData["von_mises"]))], open("seen.json", "w"))
"""
READER = """
import json, numpy
from paraview import simple
from vtkmodules.numpy_interface.dataset_adapter import WrapDataObject
found = []
for name, frame in (("a/fields.pvd", -1), ("a/stages/fields.pvd", 0)):
    reader = simple.OpenDataFile(name)
    reader.UpdatePipeline(reader.TimestepValues[frame])
    data = WrapDataObject(reader.GetClientSideObject().GetOutputDataObject(0))
    assert data.CellData["stress"].shape[1] == 6 and numpy.max(data.CellData["plastic_strain"]) > 0.001
    tip = numpy.argmin(numpy.linalg.norm(numpy.array(data.Points) - [40, 8, -4], axis=1))
    found.append([float(data.PointData["displacement"][tip, 2]), float(numpy.max(data.CellData["von_mises"]))])
json.dump(found, open("read.json", "w"))
"""


class Distortion(ProgramTest):
    def table(self, name):
        return numpy.genfromtxt(self.folder / name / "stress.csv", delimiter=",", skip_header=1)[:, 2:]

    def test_stopped_run_resumes_on_other_ranks_as_if_unbroken(self):
        self.lamina(*WALL, "-o", "a")
        with subprocess.Popen(self.command(*WALL, "-o", "b", "--set=output.checkpoint_interval=0.02s"), cwd=self.folder, stderr=subprocess.DEVNULL) as process:
            while not (self.folder / "b" / "checkpoint.fields" / "fields" / "0001.vtu").exists() and process.poll() is None:
                time.sleep(0.002)
            process.send_signal(signal.SIGUSR1)
        self.assertEqual(process.returncode, 75)
        self.lamina(*WALL, "-o", "b", "--resume", ranks=2)
        self.assertLess(self.summary("b")["stress"]["iterations"], self.summary("a")["stress"]["iterations"])
        numpy.testing.assert_allclose(self.table("b")[:, :3], self.table("a")[:, :3], atol=1e-6)
        numpy.testing.assert_allclose(self.table("b")[:, 3:], self.table("a")[:, 3:], atol=0.01)

    @needs_paraview
    def test_field_files_and_catalyst_get_stress(self):
        self.lamina(*WALL, "-o", "a", "--catalyst", self.write("witness.py", WITNESS))
        self.call(["pvpython", self.write("reader.py", READER)])
        last, cooled = json.loads((self.folder / "read.json").read_text())
        numpy.testing.assert_allclose(json.loads((self.folder / "seen.json").read_text()), last, rtol=1e-5)
        stage = self.summary("a")["stress"]["cooled"]
        numpy.testing.assert_allclose(cooled, [stage["probes"]["tip"]["uz_mm"], stage["max_von_mises_MPa"]], rtol=1e-4)
        self.assertGreater(last[0], 0.3 * cooled[0])

    def test_study_compares_the_distortion_of_clamps_and_dwells(self):
        self.write("study.toml", f"""
            case = "{CASES / 'wall_stress.toml'}"
            task = "simulate"
            objective = "distortion_mm"
            repeats = 1
            [fixed]
            path.layers = 2
            mesh.cell_size = ["2 mm", "1 mm", "1 mm"]
            mechanics = {{ cell_size = ["7 mm", "2 mm", "1 mm"], travel = "14 mm" }}
            output.probes.high_wall = ["22 mm", "8 mm", "2 mm"]
            [factors]
            path.idle_time = ["1 s", "10 s"]
            mechanics.clamps.left.high = [["0 mm", "16 mm", "0 mm"], ["40 mm", "16 mm", "-4 mm"]]""")
        self.lamina("thermal", "study", "study.toml", "-o", "a")
        summary = self.summary("a")
        self.assertEqual((summary["trials"], summary["failed_trials"]), (4, 0))
        self.assertIn("40 mm", json.dumps(summary["best"]), "a plate that is held flat bends less")
