"""The compiled actor, loss and passes, against the plain encoder and torch's autograd."""

import numpy as np
import pytest
import torch

from pharaoh_agents.networks import encoder_for
from pharaoh_gym.data import Rollouts
from pharaoh_training.actors import gradient_by_torch
from pharaoh_training.board_actor import BoardActor, _gather
from pharaoh_training.building import build_model
from pharaoh_training.loss import Loss, Target, terms_of
from tests.training.helpers import positions, tiny

SETTINGS = {"clip_range": 0.2, "vf_coef": 3.0, "chance_coef": 1.5, "ent_coef": 0.3}


def new_losses(imitates, **changes):
    losses = Loss.zeros()
    for name, value in (SETTINGS | {"imitates": imitates} | changes).items():
        losses[name] = value
    return losses


def targets_near(log_probs):
    generator, count = np.random.default_rng(0), len(log_probs)
    targets = Target.zeros(count)
    targets["weight"] = generator.dirichlet(np.ones(count))
    targets["old_log_prob"] = log_probs + generator.normal(0, 0.3, count)
    targets["advantage"], targets["value"] = generator.normal(size=(2, count))
    targets["chances"][::2] = generator.dirichlet(np.ones(4), len(targets[::2]))
    return targets


@pytest.mark.parametrize("imitates", [False, True])
def test_the_loss_and_its_slopes_are_the_textbooks(imitates):
    torch.manual_seed(0)
    policy = torch.nn.Embedding(200, 7)
    values, log_probs, entropies = policy.weight[:, :3].T
    targets, logits = targets_near(log_probs.detach().numpy()), policy.weight[:, 3:]
    weight, old, advantage, value, chances = (
        torch.tensor(targets[name].copy()) for name in Target.dtype.names
    )
    ratios = (log_probs - old).exp()
    terms = {
        "value_loss": (3.0, (values - value) ** 2),
        "chance_loss": (1.5, -(chances * logits.log_softmax(dim=1)).sum(dim=1)),
    }
    of_ppo = {
        "policy_gradient_loss": (
            1,
            -(ratios * advantage).minimum(ratios.clamp(0.8, 1.2) * advantage),
        ),
        "entropy_loss": (0.3, -entropies),
        "approx_kl": (0, ratios - 1 - ratios.log()),
        "clip_fraction": (0, ((ratios - 1).abs() > 0.2).float()),
    }
    terms |= {"imitation_loss": (1, -log_probs)} if imitates else of_ppo
    sum(factor * weight @ term for factor, term in terms.values()).backward(retain_graph=True)

    losses = new_losses(imitates)
    found = dict(
        gradient_by_torch(policy, [values, log_probs, entropies, logits], targets, losses).parts()
    )
    torch.testing.assert_close(found[policy.weight], policy.weight.grad, atol=1e-7, rtol=1e-4)
    wanted = {name: (weight @ term).item() for name, (_, term) in terms.items()}
    assert terms_of(losses) == pytest.approx(wanted, rel=1e-4)


def noisy_policy(game, **changes):
    """A new policy is nearly uniform and has no biases, which would hide a fault."""
    recipe = tiny(game, tables=[{"games": 8, "opponents": "self"}], **changes)
    policy = build_model(recipe).policy
    with torch.no_grad():
        for parameter in policy.parameters():
            parameter += 0.08 * torch.randn_like(parameter)
    return recipe.load_game(), policy


@pytest.mark.parametrize("imitates", [False, True])
@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("cheops", {"net_arch": [130, 64, 7], "action_width": 128, "chance_coef": 1}),
        ("cheops", {"net_arch": [16], "encoder": 1, "action_width": 128}),  # It has tokens.
        ("faraon", {"net_arch": [64, 70], "chance_coef": 1}),
    ],
)
def test_the_compiled_passes_give_torchs_gradient(name, shape, imitates):
    game, policy = noisy_policy(name, **shape)
    actor, batch = BoardActor(policy, game, np.random.default_rng(0)), positions(game, 150)
    advice = batch.random_actions().astype(np.int64)
    kept = actor.decide(batch.observations, batch.masks, advice).kept
    rows = np.random.default_rng(1).permutation(150)
    targets, places = (
        targets_near(kept["log_probs"][rows]),
        kept["advice" if imitates else "chosen"],
    )
    targets["chances"] *= policy.shape.has_chances
    outputs = actor._evaluate(policy, kept["inputs"][rows], kept["count"][rows], places[rows])
    by_torch, compiled = new_losses(imitates), new_losses(imitates)
    wanted = dict(gradient_by_torch(policy, outputs, targets, by_torch).parts())

    actor.gradient(policy, kept, rows, targets, new_losses(imitates))  # It must leave no trace.
    found = dict(actor.gradient(policy, kept, rows, targets, compiled).parts())
    assert {each for each in found if each.numel()} == set(wanted)
    for parameter, gradient in wanted.items():
        assert (found[parameter] - gradient).norm() < 1e-4 * gradient.norm()
    assert terms_of(compiled) == pytest.approx(terms_of(by_torch), rel=1e-4)


def test_the_actor_draws_by_the_policys_probabilities():
    game, policy = noisy_policy("cheops", chance_coef=1)
    actor, batch = BoardActor(policy, game, np.random.default_rng(0)), positions(game, 12)
    seen, masks = torch.tensor(batch.observations), batch.masks
    wanted = policy.get_distribution(seen, masks).distribution.probs.detach().numpy()
    copies = 1500  # Their inputs fill several blocks.
    given = (each.repeat(copies, axis=0) for each in (batch.observations, masks, np.full(12, -1)))
    actions, values, kept = actor.decide(*given)
    drawn = actions.reshape(12, copies)
    shares = np.array([np.bincount(each, minlength=game.num_actions) for each in drawn]) / copies
    np.testing.assert_allclose(shares, wanted, atol=0.05)
    assert not shares[~masks].any()
    np.testing.assert_allclose(values[::copies], policy.predict_values(seen).detach()[:, 0], 1e-3)
    assert len(set(map(id, kept["owner"]))) > 2


@pytest.mark.parametrize(
    ("name", "options", "version"),
    [
        ("cheops", {"shuffle": True}, 2),
        ("cheops", {"players": 3, "counter_offers": True, "map": "aswan"}, 3),
        ("catan", {"max_turns": 20}, 1),
        ("catan", {"max_offers": 0}, 2),
    ],
)
def test_an_encoders_memo_changes_none_of_its_numbers(name, options, version):
    recipe = tiny(name, encoder=version).model_copy(update={"options": options})
    game, policy = recipe.load_game(), build_model(recipe).policy
    actor, encoder = BoardActor(policy, game, np.random.default_rng(0)), encoder_for(game, version)
    games = Rollouts(game, 12, seed=0)
    for _ in range(400):
        kept = actor.decide(games.observations, games.masks, np.full(12, -1)).kept
        wanted = encoder.encode(games.observations, *np.nonzero(games.masks))
        found = [np.empty_like(each) for each in wanted]
        assert kept["count"].sum() == len(wanted[1])  # A new policy finds no action negligible.
        _gather(kept["inputs"].copy(), kept["count"].copy(), *found, np.empty(len(found[1]), "i4"))
        assert all(map(np.array_equal, found, wanted))
        games.step(games.batch.agent_actions("weighted"), np.zeros(12))
    assert actor._memos.any(axis=1).all()
