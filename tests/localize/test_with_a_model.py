import pytest

import chartproof
from chartproof.testing import FakeModel, vote

ROWS = [["Year", "Japan", "Peru"], ["2020", "1,500", "900"], ["2021", "1,250", "1,400"]]
PLAIN, VAGUE = "Peru overtook Japan in 2021.", "Japan had a weak 2021."


def summarize(draft, language, translations, refuse=(), **settings):
    def reply(call):
        if call.task == "translate":
            return translations[call.sentence]
        return vote("refuted" if call.sentence in refuse else "supported")

    model = FakeModel(reply)
    return chartproof.summarize(ROWS, drafts=[draft], language=language, model=model, **settings), model


def test_claims_are_said_and_only_the_rest_is_translated_and_judged_again():
    translations = {"{A} had a weak {B}.": "L'année {B} a été faible {A|relation=in}."}
    summary, model = summarize(f"{PLAIN} {VAGUE}", "fr", translations)
    said, translated = summary.sentences
    assert (said.text, said.critic) == ("Le Pérou a dépassé le Japon en 2021.", "code")
    assert (translated.text, translated.critic) == ("L'année 2021 a été faible au Japon.", "model")
    assert translated.text in {call.sentence for call in model.calls if call.task == "vote"}
    assert summary.usage.requests == model.samples
    assert "translate" in [prompt.name for prompt in summary.prompts]


def test_any_language_with_its_names_inflected():
    translations = {"{A} overtook {B} in {C}.": "W {C} roku {A} wyprzedziło {B|case=accusative}."}
    summary, _ = summarize(PLAIN, "pl", translations)
    assert (summary.language, summary.text) == ("pl", "W 2021 roku Peru wyprzedziło Japonię.")


@pytest.mark.parametrize(
    ("reply", "refuse"),
    [
        ("L'année 2020 a été faible {A|relation=in}.", ()),
        ("L'année {B} a été forte {A|relation=in}.", ["L'année 2021 a été forte au Japon."]),
    ],
)
def test_a_translation_that_fails_is_left_out(reply, refuse):
    summary, _ = summarize(f"{PLAIN} {VAGUE}", "fr", {"{A} had a weak {B}.": reply}, refuse)
    assert summary.text == "Le Pérou a dépassé le Japon en 2021."
    assert summary.warnings[-1].endswith(f"did not pass the checks: {VAGUE}")


def test_no_translation_passes_unjudged():
    translations = {"{A} overtook {B} in {C}.": "W {C} roku {A} wyprzedziło {B|case=accusative}."}
    with pytest.raises(chartproof.ModelError, match="No sentence"):
        summarize(PLAIN, "pl", translations, critic="code")
