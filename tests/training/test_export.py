import numpy as np
import pytest
import torch
from torch import nn

from kalamos.models.session import Session
from kalamos.training.export import export
from kalamos.training.weights import load_weights


class Mixed(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(20, 16)
        self.convolution = nn.Conv1d(16, 16, 3, padding=1)
        self.lstm = nn.LSTM(16, 8, 2, bidirectional=True, batch_first=True)
        self.gru = nn.GRU(16, 16, batch_first=True)
        self.square = nn.Linear(16, 16)
        self.last = nn.Linear(16, 16)
        self.unused = nn.Linear(16, 7, bias=False)

    def forward(self, ids):
        states = self.convolution(self.embedding(ids).transpose(1, 2)).transpose(1, 2)
        return self.last(self.square(self.gru(self.lstm(states)[0])[0]).mean(1))


@pytest.mark.parametrize(("int8", "tolerance"), [(False, 1e-5), (True, 0.02)])
def test_export_agrees_with_torch_and_loads_back(int8, tolerance):
    torch.manual_seed(0)
    network = Mixed()
    exported = export(network, {"ids": torch.randint(20, (2, 5))}, {"ids": [0, 1]}, ["out"], int8)
    reloaded = Mixed()
    assert load_weights(reloaded, exported) == ["unused.weight"]
    for shape in ((1, 1), (3, 17)):
        ids = torch.randint(20, shape)
        expected = network(ids).detach().numpy()
        np.testing.assert_allclose(Session(exported).run(ids=ids.numpy())[0], expected, atol=tolerance)
        np.testing.assert_allclose(reloaded(ids).detach().numpy(), expected, atol=tolerance)


def test_fixed_ranges_make_a_row_independent_of_its_batch():
    torch.manual_seed(0)
    network = nn.Sequential(nn.Linear(8, 16), nn.ReLU(), nn.Linear(16, 4))
    rows = torch.randn(200, 8)
    session = Session(export(network, {"rows": rows}, {"rows": [0]}, ["out"], fixed_ranges=True))
    together = session.run(rows=rows.numpy())[0]
    np.testing.assert_allclose(together, network(rows).detach().numpy(), atol=0.05)
    np.testing.assert_array_equal(session.run(rows=rows[:1].numpy())[0], together[:1])
