"""A model made ready to mix the sources."""

from onword.errors import OnwordError
from onword.mixing import features, sources
from onword.models.gate import Gate
from onword.models.model import Model
from onword.models.vocabulary import Floats


class Mixer:
    def __init__(self, model: Model, large_gate: Gate | None = None) -> None:
        self.model = model
        self.weights = sources.ROUGH_WEIGHTS if model.manifest.mixes else sources.NGRAM_ALONE
        self._gates = [gate and self._arranged(gate) for gate in (model.gate, large_gate)]

    def weigh(self, parts: Floats, inputs: Floats, with_large: bool) -> Floats:
        """Correct each source's part in each word, as [words, sources], by the gate's trust in it."""
        gate = self._gates[with_large]
        return parts * gate.trust(inputs) if gate else parts

    def _arranged(self, gate: Gate) -> Gate:
        if unknown := ({*gate.features} - {*features.NAMES}) | ({*gate.sources} - {*sources.NAMES}):
            raise OnwordError(
                f"The model in {self.model.folder} was fitted on inputs that this Onword lacks, such as "
                f"{min(unknown)!r}. Upgrade Onword, or train the model again."
            )
        return gate.arranged(features.NAMES, sources.NAMES)
