"""Bringing a model from an earlier format up to the present one."""

import numpy as np

from conceptspace.concepts import Concept
from conceptspace.concepts.extent import DEVIATES, MEDIAN_MEMBERSHIP, deviate_of
from conceptspace.concepts.usual import FEW_EXAMPLES
from conceptspace.model.model import ConceptModel


def from_format_1(model: ConceptModel) -> ConceptModel:
    """Format 2 only adds fields, whose defaults keep every answer. These are those that can be worked out."""
    rate = model.provenance.settings.get("unknown_rate")
    rate = rate if isinstance(rate, float) and 0 < rate < 0.5 else 0.02
    from_rows = "audio" not in model.inputs
    model = model.replace(concepts=tuple(_completed(concept, rate, from_rows) for concept in model))
    if not from_rows and model.words.unit("spectrum").startswith("×"):
        # Imported here, since only such a model needs the libraries for sound.
        from conceptspace.model.hearing import audio_settings
        from conceptspace.qualities.sound.words import spectrum_vocabulary

        audio = audio_settings(model)
        own, kept = spectrum_vocabulary(audio, len(model.space) > 1), model.words
        words = kept.replace(units=kept.units | own.units, factors=own.factors, wholes=own.wholes)
        model = model.replace(words=words)
    return model


def _completed(concept: Concept, rate: float, from_rows: bool) -> Concept:
    usual, extent = concept.usual, concept.extent
    if usual is not None and from_rows and usual.measured.max() <= concept.n_examples < FEW_EXAMPLES:
        usual = usual.replace(n_spanned=concept.n_examples)
    if extent is not None:
        # The median and the reach fix a log-normal spread of the distances.
        width = -np.log(extent.remoteness_at(MEDIAN_MEMBERSHIP)) / deviate_of(rate)
        extent = extent.replace(log_quantiles=width * (DEVIATES - deviate_of(rate)))
    return concept.replace(usual=usual, extent=extent)
