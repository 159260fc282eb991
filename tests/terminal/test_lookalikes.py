import pytest

from questml.terminal.lookalikes import encodable


@pytest.mark.parametrize(
    ("encoding", "shown"),
    [
        ("utf-8", "▸ “Café” 森 e\u0301 │"),
        ("cp1252", "> “Café” ?? e |"),
        ("latin-1", '> "Café" ?? e |'),
        ("ascii", '> "Cafe" ?? e |'),
    ],
)
def test_only_what_is_lacking_is_replaced_and_the_width_stays(encoding, shown):
    assert encodable("▸ “Café” 森 e\u0301 │", encoding) == shown


def test_the_selected_choice_shows_on_an_ascii_terminal(screen, cave, monkeypatch):
    monkeypatch.setattr("prompt_toolkit.output.vt100.Vt100_Output.encoding", lambda self: "ascii")
    player = screen(cave).shows("> 1 Begin", "^v Enter").press("\r12").shows("Shout", "Enter done")
    assert player.text.isascii()
