import signal
import subprocess
import time

from support import CASES, SHORT_WALL, ProgramTest

BAR = CASES / "abs_bar.toml"


class Errors(ProgramTest):
    def test_bad_input_gives_one_error_and_status_2_on_any_number_of_ranks(self):
        cases = [("widht = '10 mm'", "did you mean specimen.width"), ("width = 10", "has no unit"), ("width = '10 N'", "not a unit of length"),
                 ("width = '-10 mm'", "must be above 0"), (None, "cannot read")]
        for number, (line, expected) in enumerate(cases):
            name = self.write("bad.toml", f"[specimen]\n{line}\n") if line else "missing.toml"
            for ranks in [(1, 3), (2,), (2,), (2,), (2,)][number]:
                error = self.lamina("tensile", "simulate", name, "-o", "out", ranks=ranks, status=2).stderr
                self.assertEqual(error.count("lamina: error:"), 1, error)
                self.assertIn(expected, error)
                self.assertIn(f"{name}:2" if line else name, error)
                self.assertFalse((self.folder / "out").exists())

    def test_results_are_kept_and_their_case_runs_again(self):
        self.lamina("tensile", "simulate", BAR, "-o", "a", "--set", "specimen.width=0.5in")
        first = (self.folder / "a" / "curve.csv").read_text()
        self.assertIn("--overwrite", self.lamina("tensile", "simulate", BAR, "-o", "a", status=2).stderr)
        self.lamina("tensile", "simulate", "a/case.toml", "-o", "a", "--overwrite", ranks=3)
        self.assertEqual((self.folder / "a" / "curve.csv").read_text(), first)

    def test_check_says_the_size_and_writes_nothing(self):
        self.assertIn("1628 nodes", self.lamina("thermal", "simulate", *SHORT_WALL, "--check").stdout)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_failed_solve_keeps_its_curve_as_partial(self):
        error = self.lamina("tensile", "simulate", CASES / "necking_bar.toml", "-o", "a", "--set", "mesh.cells=[32, 2]", "--set", "mesh.growth=30%",
                            "--set", "loading.extension=40mm", status=1).stderr
        self.assertIn("no equilibrium was found past", error)
        self.assertTrue(self.summary("a")["partial"])
        self.assertEqual([file.name for file in (self.folder / "a").glob("*.csv")], ["curve.partial.csv"])

    def test_stopped_training_resumes_to_the_same_network(self):
        train = ["tensile", "train", BAR, "--set", "training.simulations=200", "--set", "training.validation_simulations=20", "--set", "training.steps=20000"]
        with subprocess.Popen(self.command(*train, "-o", "a"), cwd=self.folder, stderr=subprocess.DEVNULL) as process:
            # The program catches SIGINT only while it trains.
            while not int(open(f"/proc/{process.pid}/status").read().split("SigCgt:")[1].split()[0], 16) >> (signal.SIGINT - 1) & 1:
                self.assertIsNone(process.poll())
                time.sleep(0.01)
            process.send_signal(signal.SIGTERM)
            self.assertEqual(process.wait(), 75)
        self.assertIn("another case or seed", self.lamina(*train, "-o", "a", "--resume", "--seed", 2, status=2).stderr)
        self.lamina(*train, "-o", "a", "--resume")
        self.lamina(*train, "-o", "b", "--resume")
        self.assertEqual(self.summary("a")["validation"], self.summary("b")["validation"])
        self.assertFalse((self.folder / "a" / "checkpoint").exists())
