"""Fit the ranking's network. Each question is a list, in which a ground should come first."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from engine.arrays import Floats
from engine.models.network import Layers, Network, Scaling
from training.data import SEED
from training.why.examples import Example

_HIDDEN, _MEMBERS = 64, 4  # that many networks are averaged
_EPOCHS, _BATCH, _RATE, _DECAY, _DROPPED = 16, 16, 3e-3, 0.3, 0.15
_SUMMARY = 0.7  # its scale against a row's own inputs
_LISTWISE = 4.0  # against the loss that keeps the chances calibrated
_LENGTHS = (16, 400)  # lists are padded to one of these, since JAX compiles once for each shape


class _List(NamedTuple):
    inputs: Any
    labels: Any  # rows × (ground, counter)
    weights: Any
    summary: Any


def fit_network(examples: list[Example], weights: list[Floats], names: list[str], members: int = _MEMBERS) -> Network:
    """`weights` are rows × (ground, counter), for each example."""
    columns = [examples[0].candidates.names.index(name) for name in names]
    scaling = Scaling.fitted_to(np.vstack([example.candidates.features[::5, columns] for example in examples]))
    lists = [
        _list_of(example, scaling.inputs(example.candidates.features[:, columns]), own)
        for example, own in zip(examples, weights, strict=True)
        if own.any()
    ]
    fitted = [_fit(lists, np.random.default_rng(SEED + member)) for member in range(members)]
    hidden, context, hidden_bias, output, output_bias = zip(*fitted, strict=True)
    side_by_side = Layers(
        np.hstack(hidden),
        _SUMMARY * np.hstack(context),
        np.hstack(hidden_bias),
        np.vstack(output) / members,
        np.mean(output_bias, 0),
    )
    return Network(names, scaling, side_by_side)


def _list_of(example: Example, inputs: Floats, weights: Floats) -> _List:
    length = next((length for length in _LENGTHS if len(inputs) <= length), _LENGTHS[-1])
    padded, labels, weights = (
        np.pad(part[:length].astype(np.float32), ((0, max(0, length - len(part))), (0, 0)))
        for part in (inputs, np.column_stack([example.ground >= 0, example.counter]), weights)
    )
    return _List(padded, labels, weights, _SUMMARY * example.candidates.shares @ inputs)


def _fit(lists: list[_List], random: np.random.Generator) -> Layers:
    width = lists[0].inputs.shape[1]
    hidden, context = random.normal(0, (2 * width) ** -0.5, (2, width, _HIDDEN))
    output = random.normal(0, 0.04, (_HIDDEN, 2))
    layers = Layers(*(jnp.float32(part) for part in (hidden, context, np.zeros(_HIDDEN), output, np.array([-3, -5]))))
    batches = [batch for _ in range(_EPOCHS) for batch in _batches(lists, random)]
    rate = optax.warmup_cosine_decay_schedule(0, _RATE, 20, len(batches))
    optimiser = optax.adamw(rate, b2=0.99, weight_decay=_DECAY, mask=jax.tree.map(lambda part: part.ndim == 2, layers))

    def step(layers: Layers, state: Any, batch: _List, kept: Any) -> tuple[Layers, Any]:
        gradient = jax.grad(lambda own: jax.vmap(_loss, (None, 0, 0))(own, batch, kept).mean())(layers)
        updates, state = optimiser.update(gradient, state, layers)
        return optax.apply_updates(layers, updates), state

    state, jitted = optimiser.init(layers), jax.jit(step)
    for batch in batches:
        kept = (random.random((_BATCH, width)) > _DROPPED) / (1 - _DROPPED)  # the same features throughout a list
        layers, state = jitted(layers, state, _List(*map(np.stack, zip(*batch, strict=True))), kept.astype(np.float32))
    return Layers(*map(np.asarray, layers))


def _batches(lists: list[_List], random: np.random.Generator) -> Iterator[list[_List]]:
    batches = []
    for length in _LENGTHS:
        order = random.permutation([at for at, one in enumerate(lists) if len(one.inputs) == length])
        batches += [
            [lists[at] for at in order[start : start + _BATCH]] for start in range(0, len(order) - _BATCH + 1, _BATCH)
        ]
    return (batches[at] for at in random.permutation(len(batches)))


def _loss(layers: Any, one: _List, kept: Any) -> Any:
    logits = layers._replace(hidden=layers.hidden * kept[:, None]).logits(one.inputs, one.summary * kept)
    pointwise = (one.weights * optax.sigmoid_binary_cross_entropy(logits, one.labels)).sum()
    logit, is_ground, weight = logits[:, 0], one.labels[:, 0], one.weights[:, 0]
    shares = logit - jax.nn.logsumexp(logit, b=jnp.where(is_ground, 1, jnp.minimum(weight, 1)) + 1e-9)
    # Any one ground will do, so those that the network already favours count most.
    target = is_ground * weight * jnp.exp(jax.lax.stop_gradient(logit) / 2)
    return pointwise - _LISTWISE * (target @ shares) / (target.sum() + 1e-9) * jnp.minimum(1, is_ground @ weight)
