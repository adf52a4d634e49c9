import pytest

from chartproof import InputError, Pipeline
from chartproof.testing import FakeModel


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "chartproof.toml"


def test_defaults_are_the_papers():
    settings = Pipeline().settings
    assert (settings.candidates, settings.votes, settings.threshold) == (10, 8, 0.75)
    assert (settings.writer_temperature, settings.critic_temperature) == (0.7, 0.3)
    assert settings.model is None
    assert not settings.rewrite


def test_arguments_beat_variables_which_beat_the_file(config, monkeypatch):
    config.write_text("votes = 1\ncandidates = 1\nretries = 1\n")
    monkeypatch.setenv("CHARTPROOF_VOTES", "2")
    monkeypatch.setenv("CHARTPROOF_CANDIDATES", "2")
    monkeypatch.setenv("CHARTPROOF_RETRIES", "")
    settings = Pipeline(votes=3, candidates=None).settings
    assert (settings.votes, settings.candidates, settings.retries) == (3, 2, 1)


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({"votes": 0}, "votes should be greater than or equal to 1"),
        ({"candidates": 101}, "candidates should be less than or equal to 100"),
        ({"threshold": 1}, "threshold should be less than 1"),
        ({"threshold": float("nan")}, "threshold should be a finite number"),
        ({"timeout": 0}, "timeout should be greater than 0"),
        ({"length": "epic"}, "'alt', 'short' or 'detailed'"),
        ({"derenderer": "vision"}, "needs a model that takes images"),
        ({"derenderer": "ocr"}, "'auto', 'deplot' or 'vision'"),
        ({"max_cost": -1}, "max_cost should be greater than or equal to 0"),
        ({"model": "m", "base_url": "localhost:8000"}, "should start with http://"),
        ({"base_url": "http://localhost:8000/v1"}, "without a model"),
        ({"vote": 3}, "no setting 'vote'. Did you mean votes"),
        ({"xyz": 3}, "The settings are model, "),
        ({"critic": "model"}, "needs a model"),
        ({"preset": "paper"}, "needs a model"),
        ({"rewrite": True}, "needs a model"),
        ({"model": FakeModel(""), "preset": "paper", "critic": "code"}, "no code critic"),
        ({"model": FakeModel(""), "preset": "paper", "rewrite": True}, "no rewrites"),
        ({"model": 7}, "a name or a LangChain chat model"),
        ({"writer": "mine"}, "a write method"),
        ({"critic": object()}, "a judge method"),
    ],
)
def test_a_bad_setting_gets_one_line(settings, says):
    with pytest.raises(InputError, match=says) as caught:
        Pipeline(**settings)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("content", "says"),
    [(b"votes = ", "cannot be read"), (b"\xff\xfe", "cannot be read"), (b"voets = 3", "Did you mean votes")],
)
def test_a_bad_file_is_named(config, content, says):
    config.write_bytes(content)
    with pytest.raises(InputError, match=says):
        Pipeline()


def test_a_misspelled_variable_is_refused_and_a_foreign_one_is_not(monkeypatch):
    for name in ("PORT", "SERVICE_HOST", "CACHE_DIR"):
        monkeypatch.setenv(f"CHARTPROOF_{name}", "1")
    assert Pipeline().settings.model is None
    monkeypatch.setenv("CHARTPROOF_MODLE", "openai/gpt-4.1")
    with pytest.raises(InputError, match="Did you mean CHARTPROOF_MODEL"):
        Pipeline()


def test_the_key_is_never_shown():
    assert "hunter2" not in repr(Pipeline(api_key="hunter2").settings)
    for settings in ({"apikey": "hunter2"}, {"model": "m", "base_url": "ftp://me:hunter2@localhost"}):
        with pytest.raises(InputError) as caught:
            Pipeline(**settings)
        assert "hunter2" not in str(caught.value)


def test_a_password_in_the_base_url_is_not_shown():
    assert "swordfish" not in repr(Pipeline("any", base_url="http://me:swordfish@127.0.0.1/v1").settings)


def test_a_path_under_an_unknown_home_gets_one_line():
    with pytest.raises(InputError, match="prompt_folder should name a home folder"):
        Pipeline(prompt_folder="~no-such-user/prompts")
