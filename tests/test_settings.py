"""Where settings come from, and what a bad one says."""

import pytest

from tieout.domain.errors import InvalidRequest
from tieout.settings import SAMPLE_FOLDER, Settings


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_flag_beats_the_environment_which_beats_dotenv(tmp_path, encoding):
    lines = "TIEOUT_OUTPUT=graphiqués\nTIEOUT_HOME=ignored\nTIEOUT_DATA=nowhere\nANOTHER_PROGRAMS=1\n"
    (tmp_path / ".env").write_text(lines, encoding=encoding)
    settings = Settings.load(SAMPLE_FOLDER)
    assert (settings.output, settings.home.name, settings.data) == (tmp_path / "graphiqués", "home", SAMPLE_FOLDER)


def test_a_blank_variable_means_the_default_even_where_dotenv_has_a_value(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("TIEOUT_JOBS=9\nOPENAI_API_KEY=old\nTIEOUT_CACHE_MB=\nTIEOUT_JUDGE\n")
    monkeypatch.setenv("TIEOUT_JOBS", " ")
    monkeypatch.setenv("OPENAI_API_KEY", "")
    settings = Settings.load()
    assert (settings.jobs, settings.cache_mb, settings.vendor_variables) == (4, 1000, ())
    assert settings.output == tmp_path / "output"


def test_the_models_variables_come_from_both_places_and_no_key_is_shown(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text(
        "LLM_PROVIDER=OpenAI\nOPENAI_API_KEY=old\nTIEOUT_OPENAI_MODEL=m\nCRITIC_ENABLED=On\n"
    )
    monkeypatch.setenv("OPENAI_API_KEY", " secret\n")
    monkeypatch.setenv("TIEOUT_API_KEY", "secret")
    settings = Settings.load()
    assert dict(settings.vendor_variables) == {"OPENAI_API_KEY": "secret", "TIEOUT_OPENAI_MODEL": "m"}
    assert settings.llm_provider == "openai" and settings.critic and "secret" not in repr(settings)


def test_only_a_flag_sets_a_servers_cutoff_or_provider(monkeypatch):
    monkeypatch.setenv("TIEOUT_AS_OF", "2020-01-01")
    monkeypatch.setenv("TIEOUT_PROVIDER", "openai")
    assert (Settings.load().as_of, Settings.load().provider) == (None, None)


@pytest.mark.parametrize(
    ("name", "value", "remedy"),
    [
        ("TIEOUT_JOBS", "0", "Give a whole number"),
        ("TIEOUT_CACHE_MB", "1GB", "Give a whole number"),
        ("TIEOUT_TOOL_TIMEOUT", "nan", "Give a number of seconds"),
        ("TIEOUT_MODEL_TIMEOUT", "-1", "Give a number of seconds"),
        ("TIEOUT_MODEL_EFFORT", "huge", "Use one of: none, minimal"),
        ("CRITIC_ENABLED", "maybe", "Give true or false"),
        ("TIEOUT_MCP", "stdio2", "Use stdio, inprocess or"),
    ],
)
def test_a_bad_value_is_refused_with_its_variable_and_the_remedy(monkeypatch, name, value, remedy):
    monkeypatch.setenv(name, value)
    with pytest.raises(InvalidRequest, match=f"{name} is '{value}'. {remedy}") as refused:
        Settings.load()
    assert refused.value.code == "bad_setting"


@pytest.mark.parametrize("name", ["TIEOUT_DATABASE_URL", "TIEOUT_REDIS_URL"])
def test_a_bad_url_is_refused_without_its_password(monkeypatch, name):
    monkeypatch.setenv(name, "mysql://me:hunter2@host/db")
    with pytest.raises(InvalidRequest, match=f"{name} must begin with") as refused:
        Settings.load()
    assert "hunter2" not in str(refused.value)
