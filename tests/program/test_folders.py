"""A result folder loses none of the user's files, and a job's folder can be moved."""

import json
import shutil

from support import CASES, CURVE, ROOT, SHORT_WALL, ProgramTest

BAR = ["tensile", "simulate", CASES / "abs_bar.toml"]
WALL = ["thermal", "simulate", *SHORT_WALL]
OWN = ["fields/x.txt", "fields/0900.vtu", "cards/old.k", "cards/mine/card.k", ".draft/notes", "model/notes", "checkpoint.fields/notes"]
STRIP = """
specimen = { mesh = "meshes/strip µ.msh", mesh_unit = "mm", thickness = "1 mm" }
material = { elastic_modulus = "200 GPa", poisson_ratio = 0, hardening = { law = "linear", yield = "400 MPa", slope = "1 GPa" } }
loading = { extension = "1 um", points = 2 }
"""


class Folders(ProgramTest):
    def files(self, name="a"):
        top = self.folder / name
        return {str(file.relative_to(top)): file.read_bytes() for file in top.rglob("*") if file.is_file()}

    def put(self, name, text="mine"):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return self.write(name, text)

    def overwrite_keeps_own_files(self, first, second, gone, released=False, ranks=1):
        shutil.rmtree(self.folder / "a", ignore_errors=True)
        self.lamina(*first, "-o", "a")
        self.assertIn(gone, self.files())
        if released:
            for name in (".lamina-files", "beads.csv"):  # 0.1.0 wrote neither
                (self.folder / "a" / name).unlink(missing_ok=True)
        for name in OWN:
            self.put("a/" + name)
        self.lamina(*second, "-o", "a", "--overwrite", ranks=ranks)
        files = self.files()
        self.assertEqual([files.get(name) for name in OWN], len(OWN) * [b"mine"])
        self.assertNotIn(gone, files)

    def test_overwrite_removes_only_what_a_run_wrote(self):
        calibrate = ["tensile", "calibrate", CURVE, "--until", "peak"]
        for released in (False, True):
            self.overwrite_keeps_own_files(WALL, [*WALL, "--set", "output.field_frames=2"], "fields/0005.vtu", released, ranks=2 + released)
            self.overwrite_keeps_own_files([*calibrate, "--each"], calibrate, "cards/synthetic_steel_csv/card.k", released)

    def test_file_of_the_user_with_the_name_of_a_result_is_refused(self):
        for command, name in ((BAR, "curve.csv"), (BAR, "case.toml"), (BAR, "fields/0001.vtu"), (BAR, "fields"), (WALL, "checkpoint")):
            shutil.rmtree(self.folder / "a", ignore_errors=True)
            self.put("a/" + name)
            error = self.lamina(*command, "-o", "a", "--overwrite", status=2).stderr
            self.assertIn(f"a/{name} is not from an earlier run", error)
            self.assertEqual(self.files(), {name: b"mine"})

    def test_inputs_are_never_replaced(self):
        text = (CASES / "abs_bar.toml").read_text()
        self.lamina("tensile", "simulate", self.put("a/case.toml", text), "-o", "a", "--overwrite", "--set", "specimen.width=7mm")
        self.assertEqual(self.files()["case.toml"].decode(), text)
        self.assertIn(b'width = "7mm"', self.files()["case.used.toml"])

        self.lamina("tensile", "calibrate", CURVE, "--until", "peak", "-o", "b")
        shutil.copy(CURVE, self.folder / "b" / "fit.csv")
        error = self.lamina("tensile", "calibrate", self.folder / "b" / "fit.csv", "-o", "b", "--overwrite", ranks=2, status=2).stderr
        self.assertEqual(error.count("b/fit.csv is an input"), 1, error)
        self.assertEqual(self.files("b")["fit.csv"], CURVE.read_bytes())

    def test_resume_of_a_finished_run_does_nothing(self):
        self.lamina(*WALL, "-o", "a", "--resume")
        before = self.files()
        for ranks in (1, 2, 3):
            self.assertEqual(self.lamina(*WALL, "-o", "a", "--resume", ranks=ranks).stdout.count("nothing to resume"), 1)
        self.assertIn("--overwrite", self.lamina(*WALL, "-o", "a", "--resume", "--set", "beam.power=1W", status=2).stderr)
        self.assertEqual(self.files(), before)

    def move_job(self):
        (self.folder / "deeper").mkdir()
        (self.folder / "job").rename(self.folder / "deeper" / "moved")

    def test_moved_case_and_study_run_again(self):
        self.put("job/meshes/strip µ.msh", (ROOT / "tests" / "reference" / "two_groups.msh").read_text())
        self.lamina("tensile", "simulate", self.folder / self.put("job/strip.toml", STRIP), "-o", "job/out/a")
        study = "case = 'strip.toml'\ntask = 'simulate'\nrepeats = 1\nobjective = 'peak_force_N'\n" \
                "[factors]\nspecimen = [{ mesh = 'meshes/strip µ.msh', mesh_unit = 'mm', thickness = '2 mm' }]\n"
        self.lamina("tensile", "study", self.put("job/study.toml", study), "-o", "job/out/b")
        self.move_job()
        self.lamina("tensile", "simulate", "deeper/moved/out/a/case.toml", "-o", "a")
        self.assertAlmostEqual(self.summary("a")["peak_force_N"], 200e3 * 5 * 1e-3 / 20, delta=0.01)
        self.lamina("tensile", "study", "deeper/moved/out/b/case.toml", "-o", "b")
        self.assertEqual(self.summary("b")["failed_trials"], 0)

    def test_moved_model_and_checkpoint_find_their_files(self):
        self.put("job/path.event", "0,11,0,0.7,1\n7,46,0,0.7,0\n")
        wall = [CASES / "wall_2d.toml", "--set", "end_time=7s", "--set", "output={}"]
        path = "path={{file='{}/path.event', length_unit='mm'}}"
        self.lamina("thermal", "train", *wall, "--set", path.format("job"), "--set", "training={steps=5, rows=2000}", "-o", "job/a")
        hot = ["thermal", "simulate", *wall, "--resume", "--set", "output.checkpoint_interval=0s", "--set", "beam.power=1e6W"]
        self.lamina(*hot, "--set", path.format("job"), "-o", "job/b", status=1)
        self.assertIn("checkpoint", self.files("job/b"))
        shutil.copytree(self.folder / "job" / "a" / "model", self.folder / "alone")
        self.lamina("thermal", "predict", "alone", "--check")
        self.move_job()
        self.lamina("thermal", "predict", "deeper/moved/a", "--check")
        error = self.lamina(*hot, "--set", path.format("deeper/moved"), "-o", "deeper/moved/b", status=1).stderr
        self.assertIn("the temperature passed", error)

    def test_default_stays_a_default_in_the_written_case_and_in_a_model(self):
        self.lamina("tensile", "calibrate", CURVE, "--until", "peak", "-o", "a")
        self.lamina("tensile", "calibrate", "--case", "a/case.toml", "-o", "b")
        self.lamina("tensile", "train", "--like", CURVE, "--set", "training={simulations=20, validation_simulations=5, steps=5}", "-o", "net")
        self.assertIn("poisson_ratio = 0.3  # default", json.loads(self.files("net")["model/model.json"])["case"])
        self.lamina("tensile", "calibrate", CURVE, "--until", "peak", "--model", "net", "--method", "network", "-o", "c")
        for name in "abc":
            self.assertIn(b"ASSUMED", self.files(name)["card.k"], name)
