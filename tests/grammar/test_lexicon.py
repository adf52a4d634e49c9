import contextlib
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartproof import InputError, inflect, inflection, render
from chartproof.grammar import sources
from chartproof.grammar.corpus import corpus_path, import_clse
from chartproof.grammar.lexicon import open_lexicon
from chartproof.grammar.signature import features_in

FEMININE = "Noun.gender:FEMININE,Noun.number:SINGULAR,Noun.article_handling:DEFINITE_ARTICLE"
MASCULINE = FEMININE.replace("FEMININE", "MASCULINE")
HEADER = "language,mid,name,linguistic_signature,semantic_type"
CSV = f'{HEADER}\nde,/m/1,Quende,"{FEMININE}",Country\n'


@pytest.mark.parametrize(
    ("language", "signature", "expected"),
    [
        (
            "fr",
            "number:SINGULAR,gender:FEMININE, starts_w_vowel:0,",
            {"gender": "feminine", "number": "singular", "starts_with_vowel": False},
        ),
        (
            "de",
            "article:DEFINITE, locative_prep:PREP_AUF, directional_prep:PREP_NACH",
            {"article": True, "prepositions": {"in": "auf", "to": "nach"}},
        ),
        (
            "ru",
            "casus:NOMINATIVE, comitative:PREP_SO, locative_prep_geo:PREP_VO",
            {"prepositions": {"in": "в"}, "shapes": {"с": "со", "в": "во"}},
        ),
        (
            "fr",
            "NominalInflectedForm.article_handling:MODIFY_EMBEDDED,ProperNoun.locative_preposition:PREP_A",
            {"article": "embedded", "prepositions": {"in": "à"}},
        ),
        (
            "pl",
            "Noun.gender:MASCULINE_INANIMATE,Noun.preposition_for_in_a_place:PREP_NAD_INSTR",
            {"gender": "masculine", "animacy": "inanimate", "prepositions": {"in": "nad"}},
        ),
        ("de", "Noun.gender:NEUTER,gender:GENDER_FEMALE", {"gender": "neuter"}),
        ("en", "Determiner.form:FORM_THE,gender:GENDER_NONE", {"article": True}),
        ("da", "Noun.locative_preposition:NO_PREPOSITION", {"prepositions": {"in": ""}}),
        ("tr", "WordStemAnnotation.compound_stem:1", {"compound_stem": True}),
        (
            "it",
            "locative_prep:PREP_IN,locative_article_handling:DEFINITE_ARTICLE",
            {},
        ),
        ("ja", "", {}),
    ],
)
def test_signatures(language, signature, expected):
    assert features_in(signature, language).model_dump(exclude_defaults=True) == expected


def test_a_signature_decides_a_prepositions_shape(clse_file):
    path = clse_file(
        ("ru", "Мста", "Noun.allative:PREP_K", "City"), ("ru", "Мга", "Noun.allative:PREP_KO", "City")
    )
    asked = {"preposition": "к", "case": "dative", "lexicon": path}
    assert [inflect(name, "ru", **asked) for name in ("Мста", "Мга")] == ["к Мсте", "ко Мге"]


def test_the_order_of_trust(clse_file, lexicon_file):
    def form(**keywords):
        found = inflection("Schweiz", "de", preposition="für", **keywords)
        return found.text, found.source, found.guess

    assert form() == ("für die Schweiz", "builtin", False)
    import_clse(str(clse_file(("de", "Schweiz", MASCULINE, "Country"))))
    assert form() == ("für den Schweiz", "clse", False)
    own = lexicon_file('[de]\nSchweiz = { gender = "neuter" }')
    assert form(lexicon=own) == ("für das Schweiz", "lexicon", False)
    assert form(lexicon=own, features={"article": False}) == ("für Schweiz", "features", False)


def test_namesakes_are_told_apart_by_type_and_variety(lexicon_file):
    path = lexicon_file(
        """[de]
        Quende = [{ semantic_type = "City", article = false }, { semantic_type = "Country", article = true, gender = "feminine" }]
        [de-CH]
        Quende = { semantic_type = "Country", article = true, gender = "neuter" }"""  # noqa: E501
    )
    asked = [("de", "City"), ("de", "Country"), ("de-CH", "Country"), ("de-AT", "Country")]
    forms = [inflect("Quende", tag, relation="in", semantic_type=kind, lexicon=path) for tag, kind in asked]
    assert forms == ["in Quende", "in der Quende", "im Quende", "in der Quende"]


def test_no_cache_outlives_an_import_or_an_edit(clse_file, lexicon_file, monkeypatch):
    def text():
        return render('{{ land | preposition("für") }}', "de", land="Quende")

    assert text() == "für Quende"
    for signature, expected in ((FEMININE, "für die Quende"), (MASCULINE, "für den Quende")):
        import_clse(str(clse_file(("de", "Quende", signature, "Country"))))
        assert text() == expected
    for features, expected in (('gender = "neuter"', "für das Quende"), ("article = false", "für Quende")):
        monkeypatch.setenv("CHARTPROOF_LEXICON", str(lexicon_file(f"[de]\nQuende = {{ {features} }}")))
        assert text() == expected


def test_the_settings_file_names_a_lexicon(lexicon_file, tmp_path, monkeypatch):
    lexicon_file('[de]\nQuende = { article = true, gender = "neuter" }')
    (tmp_path / "chartproof.toml").write_text('lexicon = "names.toml"')
    monkeypatch.chdir(tmp_path)
    assert inflect("Quende", "de", relation="to") == "ins Quende"


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        f'{HEADER},Noun.gender,gender\nde,/m/1,Quende,"{FEMININE}",Country,FEMININE,\n',
        "\ufeffsep=;\r\nOur names\r\nName;Language;Semantic type;Linguistic signature\r\n\r\n"
        f" Quende ;DE;country;{FEMININE}\r\n;;;\r\n",
    ],
    ids=["1.0", "1.1", "spreadsheet"],
)
def test_layouts(text, tmp_path, data_folder):
    (tmp_path / "a.csv").write_text(text, encoding="utf-8")
    import_clse(str(tmp_path / "a.csv"))
    [(source, entity)] = [entry for entry in open_lexicon().entities("de") if entry.source != "builtin"]
    assert (source, entity.name, entity.semantic_type) == ("clse", "Quende", "Country")
    assert (entity.signature, entity.features.gender) == (FEMININE, "feminine")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no column language"),
        (HEADER.encode(), "no entities"),
        (CSV.replace('"', "").encode(), "line 2: the row has 7 cells"),
        (CSV.replace('",', ",").encode(), "is not CSV"),
        (CSV.replace("\nde,", "\nxx,").encode(), "line 2: There is no grammar"),
        (CSV.replace("gender:", "gender=").encode(), "attribute:VALUE"),
        (CSV.replace("Quende", "Zürich").encode("cp1252"), "Line 2 .* is not UTF-8"),
    ],
)
def test_a_bad_import_keeps_the_old_corpus(data, cause, clse_file, data_folder):
    path = clse_file(("de", "Quende", MASCULINE, "Country"))
    import_clse(str(path))
    path.write_bytes(data)
    with pytest.raises(InputError, match=cause):
        import_clse(str(path))
    assert inflect("Quende", "de", role="subject") == "der Quende"
    assert list(data_folder.iterdir()) == [corpus_path()]


def test_an_unknown_attribute_is_reported(clse_file):
    result = import_clse(
        str(clse_file(("de", "Quende", "Noun.gendre:NEUTER,aliveness:ALIVENESS_DEAD", "City")))
    )
    assert result.warnings == ["These attributes are not CLSE's, and have no effect: gendre:NEUTER."]


def test_a_damaged_or_unwritable_store(clse_file, data_folder):
    path = clse_file(("de", "Quende", MASCULINE, "Country"))
    data_folder.touch()
    with pytest.raises(InputError, match="CHARTPROOF_DATA_DIR"):
        import_clse(str(path))
    data_folder.unlink()
    data_folder.mkdir()
    corpus_path().write_text("not a database")
    with pytest.raises(InputError, match="lexicon import' again"):
        inflect("Quende", "de")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[de]", "version = 1"),
        ("version = 2", "newer chartproof"),
        ("version = 1\n[de]\nZürich = {}", "not TOML.*line 3"),
        ("version = 1\nBern = 3", "Correct 'Bern'"),
        ('version = 1\n[de]\nBern = "neuter"', "Correct 'Bern'"),
        ('version = 1\n[de]\nBern = { gendr = "neuter" }', r"'Bern' under \[de\].*Did you mean gender"),
        ('version = 1\n[de]\nBern = { forms = { genetive = "Berns" } }', "no case 'genetive'"),
    ],
)
def test_a_bad_lexicon_names_its_fault(text, cause, tmp_path):
    (tmp_path / "names.toml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        open_lexicon(tmp_path / "names.toml")


@given(st.text(',;"\n\r :de'))
def test_any_rows_are_read_or_refused(text):
    with contextlib.suppress(InputError):
        assert all(
            row.name and row.language == "de" for row in sources.clse_rows(f"{HEADER}\n{text}", "a.csv")
        )


@pytest.fixture
def server(data_folder, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(404 if self.path == "/absent" else 200)
            self.send_header("Content-Length", len(CSV) + 1000 * (self.path in ("/cut", "/slow")))
            self.end_headers()
            with contextlib.suppress(OSError):
                self.wfile.write(CSV.encode())
                for _ in range(1000 * (self.path == "/slow")):
                    self.wfile.write(b"\n")
                    time.sleep(0.01)

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


def test_import_from_a_url(server):
    assert import_clse(f"{server}/clse.csv").languages == ["de"]
    assert inflect("Quende", "de", relation="in") == "in der Quende"


@pytest.mark.parametrize(("path", "cause"), [("absent", "404"), ("cut", "1000 more expected")])
def test_a_failed_download_stores_nothing(server, path, cause):
    with pytest.raises(InputError, match=cause):
        import_clse(f"{server}/{path}")
    assert not corpus_path().exists()


def test_a_download_has_limits(server, monkeypatch):
    with pytest.raises(InputError, match="did not arrive"):
        import_clse(f"{server}/slow", timeout=0.1)
    monkeypatch.setattr(sources, "MAX_BYTES", 50)
    with pytest.raises(InputError, match="is larger than"):
        import_clse(f"{server}/clse.csv")
