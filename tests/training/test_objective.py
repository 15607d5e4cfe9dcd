import pytest
import torch

from onword.models.manifest import Shape
from onword.network.definition import define_lstm
from onword.network.torch_network import Network
from onword.training.network.objective import Objective


def test_the_sampled_softmax_learns_the_full_distribution():
    torch.manual_seed(0)
    true = 1 / torch.arange(1, 201.0)
    true /= true.sum()
    network = Network(define_lstm(Shape(200, 4, 4, 1)))
    objective, optimizer = Objective(network, true, sample=40), torch.optim.Adam([network.bias], 0.03)
    network.embedding.weight.data.zero_()
    for _ in range(400):
        targets = torch.multinomial(true, 1024, replacement=True).view(4, -1)
        optimizer.zero_grad()
        objective(targets, targets, None)[0].backward()
        optimizer.step()
    assert network.bias.softmax(0)[50:].sum().item() == pytest.approx(true[50:].sum().item(), rel=0.15)
