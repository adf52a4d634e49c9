import pytest

from chartproof.grammar.builtin import builtin
from chartproof.grammar.entities import Ask, Entity, Features
from chartproof.grammar.languages.mr import grammar


def entity(name, kind=None, **features):
    listed = None if features else builtin(name, "mr", kind)
    return listed or Entity(name=name, language="mr", semantic_type=kind, features=Features(**features))


@pytest.mark.parametrize(
    ("name", "kind", "ask", "expected"),
    [
        ("भारत", None, {"relation": "in"}, "भारतात"),
        ("पुणे", None, {"case": "locative"}, "पुण्यात"),
        ("पुणे", None, {"relation": "from"}, "पुण्याहून"),
        ("पुणे", None, {"postposition": "येथे"}, "पुणे येथे"),
        ("अमेरिका", None, {"relation": "from"}, "अमेरिकेतून"),
        ("गोवा", None, {"relation": "to"}, "गोव्याला"),
        ("सातारा", None, {"case": "genitive"}, "साताऱ्याचा"),
        ("मुंबई", None, {"relation": "in"}, "मुंबईत"),
        ("चीन", None, {"relation": "in"}, "चीनमध्ये"),
        ("चीन", None, {"postposition": "पेक्षा"}, "चीनपेक्षा"),
        ("विजापूर", "City", {"relation": "in"}, "विजापुरात"),
        ("विजापूर", "City", {"case": "dative"}, "विजापूरला"),
        ("कॅलिफोर्निया", None, {"postposition": "साठी"}, "कॅलिफोर्नियासाठी"),
        ("दक्षिण भारत", None, {"relation": "in"}, "दक्षिण भारतात"),
        ("पुणे जिल्हा", None, {"postposition": "तील"}, "पुणे जिल्ह्यातील"),
        ("शिवाजी विद्यापीठ", None, {"case": "instrumental"}, "शिवाजी विद्यापीठाने"),
        ("सदाशिव पेठ", None, {"relation": "in"}, "सदाशिव पेठेत"),
        ("कुक बेटे", None, {"case": "dative"}, "कुक बेटांना"),
        ("कुक बेटे", None, {"relation": "in"}, "कुक बेटांवर"),
        ("म्यानमार (बर्मा)", None, {"relation": "in"}, "म्यानमारमध्ये (बर्मा)"),
        ("सीमा", "Person", {"role": "object"}, "सीमाला"),
        ("डॉ. सीमा काळे", "Person", {"case": "ergative"}, "डॉ. सीमा काळे यांनी"),
        ("Solar", None, {"case": "genitive"}, "Solar चा"),
        ("2019", None, {"postposition": "त"}, "2019 मध्ये"),
        ("२०१९", None, {"relation": "in"}, "२०१९ मध्ये"),
    ],
)
def test_sure_forms(name, kind, ask, expected):
    form = grammar.inflect(entity(name, kind), Ask(**ask))
    assert (form.text, form.guess) == (expected, False)


def test_an_unknown_town_in_a_vowel_is_a_guess_and_can_be_framed():
    town, ask = entity("शहादा", "City"), Ask(relation="in")
    assert grammar.inflect(town, ask).guess
    assert grammar.frame(town, ask) == "शहादा या शहरात"
    assert grammar.frame(town, Ask(role="subject")) == "शहादा"


@pytest.mark.parametrize(
    ("kind", "features", "expected"),
    [
        ("City", {"declinable": True, "gender": "masculine"}, "शहाद्याला"),
        ("City", {"declinable": False}, "शहादाला"),
        ("City", {"forms": {"oblique": "शहादे"}}, "शहादेला"),
        ("Person", {"number": "plural"}, "शहादा यांना"),
    ],
)
def test_features_settle_the_stem(kind, features, expected):
    form = grammar.inflect(entity("शहादा", kind, **features), Ask(case="dative"))
    assert (form.text, form.guess) == (expected, False)


@pytest.mark.parametrize(
    ("name", "word", "case", "expected"),
    [
        ("भारत", "वाढला", None, "वाढला"),
        ("अमेरिका", "वाढला होता", None, "वाढली होती"),
        ("अमेरिका", "वाढतो", None, "वाढते"),
        ("पुणे", "मोठा आहे", None, "मोठे आहे"),
        ("पुणे", "दुसरा", "oblique", "दुसऱ्या"),
        ("कुक बेटे", "मोठा आहे", None, "मोठी आहेत"),
        ("कुक बेटे", "वाढतो", None, "वाढतात"),
        ("कुक बेटे", "वाढेल", None, "वाढतील"),
        ("मुंबई", "सुंदर", None, "सुंदर"),
    ],
)
def test_agreement(name, word, case, expected):
    assert grammar.agree(word, grammar.features(entity(name))[0], case).text == expected


@pytest.mark.parametrize(
    ("name", "kind", "expected", "guess"),
    [
        ("विठ्ठल", "Person", "विठ्ठलाला", False),
        ("भगवान कृष्ण", "Person", "भगवान कृष्णाला", False),
        ("जगजीवन राम", "Person", "जगजीवन रामला", False),
        ("नेवासा", "City", "नेवाशाला", False),
        ("जनता दल", "Organization", "जनता दलाला", False),
        ("जिंदल", "Organization", "जिंदलला", False),
        ("पुणे पोलीस", "Organization", "पुणे पोलिसांना", False),
        ("माढा", "City", "माढ्याला", True),
        ("कंपाला", "City", "कंपालाला", True),
    ],
)
def test_which_names_decline(name, kind, expected, guess):
    form = grammar.inflect(entity(name, kind), Ask(case="dative"))
    assert (form.text, form.guess) == (expected, guess)


def test_police_are_masculine_plural():
    assert grammar.agree("आला", grammar.features(entity("पुणे पोलीस"))[0], None).text == "आले"
