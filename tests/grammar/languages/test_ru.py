import pytest

from chartproof.grammar.entities import Ask, Entity, Features
from chartproof.grammar.inflection import inflection
from chartproof.grammar.languages.ru import grammar


@pytest.mark.parametrize(
    ("name", "kind", "case", "expected"),
    [
        ("ночь", None, "instrumental", "ночью"),
        ("солнечная энергия", None, "accusative", "солнечную энергию"),
        ("рабочие места", None, "genitive", "рабочих мест"),
        ("нефть и газ", None, "dative", "нефти и газу"),
        ("Мужчины", None, "accusative", "Мужчин"),
        ("Старый Оскол", "City", "instrumental", "Старым Осколом"),
        ("Комсомольск-на-Амуре", "City", "genitive", "Комсомольска-на-Амуре"),
        ("Каменск-Шахтинский", "City", "dative", "Каменску-Шахтинскому"),
        ("Санкт-Петербург", None, "locative", "Санкт-Петербурге"),
        ("Орёл", "City", "accusative", "Орёл"),
        ("Орел", "City", "genitive", "Орла"),
        ("Пушкин", "City", "instrumental", "Пушкином"),
        ("Пушкин", "Person", "instrumental", "Пушкиным"),
        ("Зарубец", "City", "genitive", "Зарубца"),
        ("река Волга", None, "genitive", "реки Волги"),
        ("озеро Селигер", None, "genitive", "озера Селигер"),
        ("«Газпром»", "Organization", "dative", "«Газпрому»"),
        ("ООО «Ромашка»", "Organization", "genitive", "ООО «Ромашка»"),
        ("Министерство науки и культуры", None, "dative", "Министерству науки и культуры"),
        ("РОССИЯ", None, "accusative", "РОССИЮ"),
        ("МГУ", None, "genitive", "МГУ"),
        ("Apple", None, "genitive", "Apple"),
        ("IT-компания", None, "genitive", "IT-компании"),
        ("Союз-5", None, "genitive", "Союза-5"),
        ("Лев Николаевич Толстой", None, "instrumental", "Львом Николаевичем Толстым"),
        ("Каренина Анна Аркадьевна", None, "dative", "Карениной Анне Аркадьевне"),
        ("А. С. Пушкин", None, "genitive", "А. С. Пушкина"),
        ("Джон Смит", None, "dative", "Джону Смиту"),
        ("Мэри Смит", None, "dative", "Мэри Смит"),
        ("Людвиг ван Бетховен", None, "genitive", "Людвига ван Бетховена"),
        ("Римский-Корсаков", "Person", "genitive", "Римского-Корсакова"),
        ("Иван и Мария", "Person", "dative", "Ивану и Марии"),
    ],
)
def test_cases(name, kind, case, expected):
    form = inflection(name, "ru", case=case, semantic_type=kind)
    assert (form.text, form.guess) == (expected, False)


@pytest.mark.parametrize(
    ("name", "ask", "expected"),
    [
        ("Франция", {"relation": "in"}, "во Франции"),
        ("Вьетнам", {"relation": "to"}, "во Вьетнам"),
        ("Шри-Ланка", {"relation": "from"}, "со Шри-Ланки"),
        ("Босния и Герцеговина", {"relation": "to"}, "в Боснию и Герцеговину"),
        ("Фарерские о-ва", {"relation": "in"}, "на Фарерских о-вах"),
        ("Тверская улица", {"relation": "from"}, "с Тверской улицы"),
        ("Крым", {"relation": "in"}, "в Крыму"),
        ("Крым", {"preposition": "о"}, "о Крыме"),
        ("Италия", {"preposition": "о"}, "об Италии"),
        ("Европа", {"preposition": "об"}, "о Европе"),
        ("МВД", {"preposition": "о"}, "об МВД"),
        ("ФРГ", {"relation": "in"}, "в ФРГ"),
        ("Швеция", {"preposition": "С"}, "Со Швецией"),
        ("Львов", {"preposition": "к"}, "ко Львову"),
        ("Тула", {"preposition": "за", "case": "accusative"}, "за Тулу"),
        ("Тула", {"role": "object"}, "Тулу"),
        ("Анна", {"relation": "to", "semantic_type": "Person"}, "к Анне"),
        ("Тула", {"relation": "from", "features": {"prepositions": {"in": "на"}}}, "с Тулы"),
        ("Тула", {"case": "dative", "features": {"declinable": False}}, "Тула"),
        ("Рог", {"relation": "in", "features": {"forms": {"prepositional": "Рогу"}}}, "в Рогу"),
    ],
)
def test_prepositions_and_features(name, ask, expected):
    assert inflection(name, "ru", **ask).text == expected


@pytest.mark.parametrize(
    ("name", "case", "settled_by"),
    [
        ("Шмурц", "dative", {"gender": "feminine", "animacy": "animate"}),
        ("Владимир", "accusative", {"animacy": "inanimate"}),
        ("Всего", "genitive", {"declinable": False}),
    ],
)
def test_a_guess_is_settled_by_features(name, case, settled_by):
    assert inflection(name, "ru", case=case).guess
    assert not inflection(name, "ru", case=case, features=settled_by).guess


def test_source_says_whether_the_dictionary_knew_every_word():
    known, unknown = (Entity(name=name, language="ru") for name in ("Новая Тула", "Новая Шмурла"))
    assert grammar.inflect(known, Ask(case="dative")).source == "dictionary"
    assert grammar.inflect(unknown, Ask(case="dative")).source == "rules"


def test_frame():
    town = Entity(name="Шмурцево", language="ru", semantic_type="City")
    assert grammar.frame(town, Ask(relation="in")) == "в городе Шмурцево"
    assert grammar.frame(town.model_copy(update={"semantic_type": None}), Ask(relation="in")) is None


@pytest.mark.parametrize(
    ("name", "gender", "number", "guess"),
    [
        ("Пермь", "feminine", "singular", False),
        ("дети", "masculine", "plural", False),
        ("Intel", "masculine", "singular", True),
    ],
)
def test_features(name, gender, number, guess):
    features, guessed = grammar.features(Entity(name=name, language="ru"))
    assert (features.gender, features.number, guessed) == (gender, number, guess)


@pytest.mark.parametrize(
    ("word", "features", "case", "expected"),
    [
        ("вырос", {"gender": "feminine"}, None, "выросла"),
        ("не изменился", {"number": "plural"}, None, "не изменились"),
        ("равен", {"gender": "neuter"}, None, "равно"),
        ("занимает", {"number": "plural"}, None, "занимают"),
        ("Самый высокий", {"gender": "feminine"}, "genitive", "Самой высокой"),
        ("этот", {"gender": "masculine", "animacy": "animate"}, "accusative", "этого"),
        ("загуглил", {"gender": "feminine"}, None, "загуглила"),
    ],
)
def test_agree(word, features, case, expected):
    form = grammar.agree(word, Features(**features), case)
    assert (form.text, form.guess) == (expected, False)
