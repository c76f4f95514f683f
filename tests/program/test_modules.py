"""A user's own TorchScript network in place of lamina's."""

import re
import signal
import subprocess
import time
from pathlib import Path

import numpy
import torch
from support import CASES, CURVE, SHORT_WALL, ProgramTest
from torch import nn

BAR = ["tensile", "train", CASES / "abs_bar.toml"]
WALL = ["thermal", "train", *SHORT_WALL]
torch.set_num_threads(1)


def training(**keys):
    return [f"--set=training.{key}={value}" for key, value in keys.items()]


class Unusual(nn.Module):
    """Has a convolution, a tied matrix, a scalar, and parameters that are frozen or unused."""

    def __init__(self):
        super().__init__()
        self.gain = nn.Parameter(torch.tensor(0.5))
        self.unused = nn.Parameter(torch.ones(3))
        self.convolution = nn.Conv1d(5, 4, 6)
        self.first, self.second, self.last = nn.Linear(8, 8), nn.Linear(8, 8), nn.Linear(8, 4)
        self.second.weight = self.first.weight
        self.last.bias.requires_grad_(False)

    def forward(self, x):
        h = self.convolution(x.view(-1, 5, 7)).flatten(1).tanh()
        return self.gain * self.last(self.second(self.first(h).tanh()).tanh())


class Pair(nn.Linear):
    def forward(self, x):
        return x @ self.weight.t(), x


class Detached(nn.Linear):
    def forward(self, x):
        return x @ self.weight.t().detach()


class Infinite(nn.Linear):
    def forward(self, x):
        return x @ self.weight.t() / 0


class Modules(ProgramTest):
    def save(self, name, network):
        torch.jit.script(network).save(str(self.folder / name))
        return name

    def test_training_ends_where_pytorchs_does_on_any_ranks(self):
        torch.manual_seed(1)
        network = Unusual()
        keys = training(module=self.save("own.pt", network), simulations=132, validation_simulations=2, batch=132, steps=20, scaling="standard",
                        optimiser="sgd", learning_rate=0.5, schedule="constant", export="true")
        for ranks in (1, 2, 3):
            self.lamina(*BAR, *keys, "-o", ranks, ranks=ranks)
        self.call(["h5dump", "-d", "training", "-b", "LE", "-o", "rows", "1/data.h5"])
        rows = torch.tensor(numpy.fromfile(self.folder / "rows").reshape(132, 40)).float().double()
        mean, deviation = rows.mean(0), rows.std(0, unbiased=False)
        # The first forces are elastic, and the same in all runs.
        scaled = ((rows - mean) / torch.where(deviation > 1e-6 * mean.abs(), deviation, mean.abs())).float()
        optimiser = torch.optim.SGD(network.parameters(), 0.5)
        for _ in range(20):
            optimiser.zero_grad()
            nn.functional.mse_loss(network(scaled[:, 5:]), scaled[:, :4]).backward()
            optimiser.step()
        for ranks in (1, 2, 3):
            found = (torch.jit.load(str(self.folder / f"{ranks}/model/network.pt"))(rows[:, 5:]) - mean[:4]) / deviation[:4]
            self.assertLess((found - network(scaled[:, 5:])).abs().max(), 1e-3)

    def test_inverse_model_calibrates_without_the_modules_file(self):
        torch.manual_seed(1)
        module = self.save("own.pt", nn.Sequential(nn.Linear(16, 32), nn.SiLU(), nn.Linear(32, 4)))
        self.lamina(*BAR, *training(module=module, simulations=300, validation_simulations=30, steps=800), "-o", "a")
        (self.folder / module).unlink()
        self.lamina("tensile", "calibrate", CURVE.with_name("synthetic_abs_clean.csv"), "--model", "a", "--method", "network", "--until", "peak", "-o", "b")
        self.assertAlmostEqual(self.summary("b")["parameters"]["d"]["value"], 539.29, delta=5)

    def test_surrogate_with_dropout_and_running_means_resumes_exactly_and_predicts(self):
        torch.manual_seed(1)
        module = self.save("own.pt", nn.Sequential(nn.Linear(23, 32), nn.BatchNorm1d(32), nn.SiLU(), nn.Dropout(0.01), nn.Linear(32, 1)))
        train = [*WALL, *training(module=module, rows=20000, batch=256, steps=2000)]
        self.lamina(*train, "-o", "a")
        with subprocess.Popen(self.command(*train, "-o", "b"), cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            # Only a stage that keeps a checkpoint catches SIGINT.
            while process.poll() is None and not int(re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{process.pid}/status").read_text())[1], 16) & 2:
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
        self.assertTrue((self.folder / "b" / "checkpoint").exists())
        self.lamina(*train, "-o", "b", "--resume")
        self.assertEqual(self.summary("a")["learning_curve"], self.summary("b")["learning_curve"])
        self.assertEqual(self.summary("a")["validation"], self.summary("b")["validation"])

        (self.folder / module).unlink()
        self.lamina("thermal", "predict", "a", "--verify", "--set", "output.field_frames=0", "-o", "c", ranks=2)
        self.assertLess(self.summary("c")["verification"]["peak_temperature_error_percent"], 10)

    def test_bad_module_gets_one_error_before_any_simulation(self):
        torch.save(nn.Linear(16, 4).state_dict(), self.folder / "weights.pt")
        whole = (self.folder / self.save("cut.pt", nn.Linear(16, 4))).read_bytes()
        (self.folder / "cut.pt").write_bytes(whole[:-30])
        dropping = nn.Sequential(nn.Linear(16, 64), nn.Dropout(0.5), nn.Linear(64, 4))
        nn.init.zeros_(dropping[2].weight)
        torch.jit.trace(dropping, torch.ones(3, 16), check_trace=False).save(str(self.folder / "traced.pt"))
        faults = {
            "missing.pt": "missing.pt",
            self.write("source.py", "import torch\n"): "is not a TorchScript file",
            "weights.pt": "is not a TorchScript file",
            "cut.pt": "is damaged",
            "traced.pt": "neither mix rows nor draw random numbers",
            self.save("inputs.pt", nn.Linear(35, 4)): "inputs of shape [8, 16] to outputs of shape [8, 4], but fails: RuntimeError: mat1 and mat2",
            self.save("outputs.pt", nn.Linear(16, 3)): "but gives [8, 3]",
            self.save("pair.pt", Pair(16, 4)): "but gives Tuple[Tensor, Tensor]",
            self.save("none.pt", nn.Tanh()): "has no parameters to train",
            self.save("double.pt", nn.Linear(16, 4).double()): "not float32",
            self.save("detached.pt", Detached(16, 4)): "no gradient",
            self.save("infinite.pt", Infinite(16, 4)): "not finite",
            self.save("wide.pt", nn.Sequential(nn.Linear(16, 5000), nn.Linear(5000, 4))): "too many for SOAP",
        }
        for file, cause in faults.items():
            with self.subTest(file):
                error = self.lamina(*BAR, *training(module=file), "--check", status=2).stderr
                self.assertRegex(error, r"^lamina: error: .*training.module: .*\n$")
                self.assertIn(cause, error)
        error = self.lamina(*WALL, *training(module="inputs.pt"), ranks=3, status=2).stderr
        self.assertEqual(error.count("inputs.pt must map inputs of shape [5, 23]"), 1, error)
        self.assertIn("training.width: this shapes lamina's own network", self.lamina(*WALL, *training(module="inputs.pt", width=8), status=2).stderr)

    def test_check_names_the_sizes_and_misses_a_gpu(self):
        self.assertIn("must map [rows, 16] to [rows, 4]", self.lamina(*BAR, "--check").stdout)
        if not torch.cuda.is_available():
            self.assertIn("finds no GPU", self.lamina(*BAR, *training(device="cuda"), "--check", status=2).stderr)
