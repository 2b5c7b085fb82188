"""PyTorch is optional, so these run only where it is installed."""

import importlib.util

import pytest

from tests.engine.drafts import Draft, handouts, lost, said, write_class
from tests.engine.own import own_course, stub

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="PyTorch is not installed")

LOSS = """\
def dqn_loss(net, target_net, s, a, r, s_next, gamma):
    target = r + gamma * target_net(s_next).max(1).values.detach()
    return ((net(s).gather(1, a[:, None])[:, 0] - target) ** 2).mean()
"""
NET = """\
class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(2, 1)

    def forward(self, x):
        return self.layer(x)
"""
STEP = """\
def step(net, optimizer, x):
    optimizer.zero_grad()
    net(x).sum().backward()
    optimizer.step()
"""
HIDDEN = """
import copy
import torch

def batch():
    return torch.randn(4, 3), torch.tensor([0, 1, 1, 0]), torch.randn(4), torch.randn(4, 3), 0.9

def test_gradient(dqn_loss, reference):
    net, target_net, given = torch.nn.Linear(3, 2), torch.nn.Linear(3, 2), batch()
    expected = reference.dqn_loss(twin := copy.deepcopy(net), target_net, *given)
    loss = dqn_loss(net, target_net, *given)
    torch.testing.assert_close(loss, expected)
    loss.backward(), expected.backward()
    assert torch.allclose(net.weight.grad, twin.weight.grad) and target_net.weight.grad is None

def test_learns(Net):
    net = Net()
    assert isinstance(net, torch.nn.Module)
    optimizer, x = torch.optim.SGD(net.parameters(), 0.1), torch.ones(1, 2)
    before = net(x)
    before.sum().backward()
    assert torch.equal(net.layer.weight.grad, x)
    optimizer.step()
    torch.testing.assert_close(net(x), before - 0.3)

def test_steps(step):
    net = torch.nn.Linear(1, 1)
    before = net.bias.item()
    step(net, torch.optim.SGD(net.parameters(), 0.5), torch.ones(1, 1))
    assert abs(net.bias.item() - before + 0.5) < 1e-6
"""


def test_gradients_flow_as_in_one_process(tmp_path):
    cells = ["import torch", stub("dqn_loss"), "class Net(torch.nn.Module):\n    pass", stub("step")]
    reference = "\n".join(["import torch", LOSS, NET, STEP])
    course = own_course(tmp_path / "course", cells, reference, HIDDEN, ["dqn_loss", "Net", "step"])
    solved = handouts("own", course.root)[1]
    students = {
        "right": Draft(solved),
        "undetached": Draft(solved).answer("dqn_loss", LOSS.replace(".detach()", "")),
        "raises": Draft(solved).answer("dqn_loss", LOSS.replace("a[:, None]", "a")),
    }
    graded = course.grade("own", write_class(tmp_path / "class", students), "--jobs", "1")
    assert not lost(graded["right"]), said(graded["right"])
    assert lost(graded["undetached"]) == lost(graded["raises"]) == {"dqn_loss"}
    assert "RuntimeError at cell" in said(graded["raises"]) and "fault" not in said(graded["undetached"])
