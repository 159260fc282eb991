import base64
import html
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from questml.files.folders import bundled
from tests.web.publishing.samples import LOOP, files_in, picture, silence, story_in


def station(steps):
    return f"<station id='start'>{steps}</station>"


def policy_of(page):
    return html.unescape(re.search('Policy" content="(.*?)"', page.read_text(encoding="utf-8"))[1])


def test_the_page_goes_beside_the_quest_and_replaces_nothing_unasked(cli, write):
    write("tales/cave.ql", "start\n    ---\n        Dark.\n")
    assert cli("publish", "tales/cave.ql").status == 0
    page = write("tales/cave.html", "mine")
    refused = cli("publish", "tales/cave.ql")
    assert (refused.status, page.read_text()) == (2, "mine")
    assert "--overwrite" in refused.err
    assert cli("publish", "tales/cave.ql", "--force").status == 0
    assert "Dark." in page.read_text(encoding="utf-8")


def test_its_own_page_is_renewed_without_force_but_not_with_errors(cli, write):
    page = Path("cave.html")
    for steps, status, shown in (
        ("---\n        Dark.", 0, "Dark."),
        ("---\n        Lit.", 0, "Lit."),
        ("--> gone", 1, "Lit."),
    ):
        write("cave.ql", f"start\n    {steps}\n")
        assert cli("publish", "cave.ql").status == status
        assert shown in page.read_text(encoding="utf-8")


def test_a_page_that_was_edited_by_hand_is_kept(publish, cli):
    page = publish(LOOP)
    page.write_bytes(edited := page.read_bytes().replace(b"<body>", b"<body>Mine"))
    assert (cli("publish", "story.qml").status, page.read_bytes()) == (2, edited)


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (["--to", "story.qml"], "is the quest itself"),
        (["--to", "page.pdf"], "end its name with .html"),
        (["--to", "notes.html"], "is a part of the quest"),
        (["--to", "page.html", "--media-folder", "../media"], "beside the page"),
    ],
)
def test_even_force_leaves_the_quests_files_alone(publish, cli, write, flags, says):
    notes = write("notes.html", "<p>Notes</p>")
    publish(station("<embed source='notes.html'/>"))
    result = cli("publish", "story.qml", "--force", *flags)
    assert (result.status, says in result.err) == (2, True)
    assert notes.read_text() == "<p>Notes</p>"
    assert Path("story.qml").read_text().startswith("<quest")


def test_overwriting_and_ignoring_errors_are_asked_for_apart(cli, write):
    write("cave.ql", "start\n    --> nowhere")
    page = write("cave.html", "mine")
    assert cli("publish", "cave.ql", "--ignore-errors").status == 2
    assert cli("publish", "cave.ql", "--overwrite").status == 1
    assert page.read_text() == "mine"
    assert cli("publish", "cave.ql", "--overwrite", "--ignore-errors").status == 0


def test_a_quest_with_errors_is_published_only_by_force(cli, write):
    write("cave.ql", "start\n    --> nowhere\n")
    refused = cli("publish", "cave.ql")
    assert (refused.status, Path("cave.html").exists()) == (1, False)
    assert "cave.ql:2:" in refused.err
    forced = cli("publish", "cave.ql", "--force")
    assert (forced.status, "its readers may meet" in forced.err) == (0, True)


def test_the_warnings_of_check_are_printed_and_stop_nothing(cli, write):
    write("cave.ql", "start\n    --> start\n        Again\n\nattic\n    ---\n        Dust.\n")
    result = cli("publish", "cave.ql")
    assert re.search(r"cave.ql:5:.* warning: .*attic", result.err)
    assert (result.status, "has 1 warning;" in result.err, Path("cave.html").exists()) == (0, True, True)


def test_ogg_gets_a_note_about_safari(publish, write):
    write("hum.ogg", b"OggS")
    write("hum.mp3", b"ID3")
    page = publish(station("".join(f"<music source='{name}'/>" for name in ("hum.ogg", "hum.mp3", "//a.test/b.opus"))))
    assert re.findall('note: "(.*?)" is silent .* Safari', publish.messages) == ["hum.ogg", "//a.test/b.opus"]
    assert files_in(page) == ["hum.mp3", "hum.ogg"]


def test_nothing_private_is_in_the_page(cli, write, tmp_path):
    write("part.ql", "start\n    ---\n        Part.\n")
    write("draft.ql", "start\n    ---\n        secret\n")
    write("table.xml", "<table><!-- secret --><comment>secret</comment></table>")
    steps = "<!-- secret --><comment>secret</comment><text>A<comment>secret</comment></text><embed source='table.xml'/>"
    steps += "<choice station='part:stat'/><input station='[qmlInput]'/>"
    quest = write("story.qml", f"<quest><about/>{station(steps)}</quest>")
    assert cli("publish", quest.resolve(), "--force").status == 0
    page = Path("story.html").read_text(encoding="utf-8")
    assert "Part." in page
    assert "secret" not in page
    assert tmp_path.name not in page


def test_the_same_input_gives_the_same_bytes(write, tmp_path):
    pages = []
    for seed, line_end in (("1", "\n"), ("2", "\r\n")):
        for name in ("a", "b", "c"):
            write(f"{seed}/{name}1.svg", picture(note=name))
        steps = "<string name='p' value='{if [x], \"a\", \"b\"}'/>\n<image source='[p]{random 1, 2}.svg'/>\n"
        steps += "<image source='c[qmlVisits(*)].svg'/><image source='https://a.test/'/><image source='//b.test/'/>"
        quest = write(f"{seed}/story.qml", f"<quest><about/>\n{station(steps)}</quest>".replace("\n", line_end))
        call = [sys.executable, "-m", "questml", "publish", quest if seed == "1" else quest.resolve()]
        subprocess.run(call, env=os.environ | {"PYTHONHASHSEED": seed}, check=True, capture_output=True)
        pages.append(quest.with_suffix(".html"))
    assert pages[0].read_bytes() == pages[1].read_bytes()
    assert files_in(pages[0]) == ["a1.svg", "b1.svg", "c1.svg"]


@pytest.mark.parametrize(("command", "page"), [("publish", "orchard.html"), ("map", "orchard-map.html")])
def test_a_quest_without_a_title_is_headed_by_the_name_of_its_file(cli, write, command, page):
    cli(command, write("orchard.gamebook", "1. A gate.\n"))
    assert re.search("<title>orchard(: map)?</title>", Path(page).read_text(encoding="utf-8"))


def test_the_runtime_and_styles_add_at_most_90_kb(publish):
    assert publish(LOOP).stat().st_size <= 90_000


def test_a_bundled_quest_with_chapters_has_them_all(publish):
    page = publish(bundled("quests") / "voyage" / "voyage.ql")
    assert [chapter["name"] for chapter in story_in(page)["chapters"]] == ["", "island"]


def test_computed_sources_take_in_what_fits_and_no_more(publish, write):
    for name in ("art/day1.svg", "art/Day12.svg", "art/daybreak.svg", "art/day2.txt", "map.svg", "private/map2.svg"):
        write(name, picture())
    page = publish(
        station("<image source='art/day[qmlVisits(*)].svg'/><image source='[who]'/><input name='who' station='start'/>")
    )
    assert files_in(page) == ["art/Day12.svg", "art/day1.svg", "art/daybreak.svg", "map.svg"]
    assert 'as "art/day….svg"; it can be art/Day12.svg, art/day1.svg\n' in publish.messages


def test_a_chapter_that_fits_is_taken_in_and_named(publish, write):
    write("part1.ql", "start\n    <image source='one.svg'/>\n")
    write("one.svg", picture())
    page = publish(station("<choice station='part[qmlVisits(*)]:start'/>"))
    assert files_in(page) == ["one.svg"]
    assert "may lead into part1.ql" in publish.messages


@pytest.mark.parametrize("chapter", ["start\n    --> gone\n", "start\n    % a = (\n"])
def test_an_error_in_a_chapter_that_fits_stops_the_page(cli, write, chapter):
    write("part1.ql", chapter)
    refused = cli("publish", write("story.ql", "start\n    --> part[qmlVisits(*)]:start\n"))
    assert (refused.status, "part1.ql:2:" in refused.err, Path("story.html").exists()) == (1, True, False)
    assert cli("publish", "story.ql", "--force").status == 0


def test_nothing_outside_the_root_is_taken_in(publish, write):
    outside = write("outside.svg", picture())
    quest = write(
        "tale/story.qml",
        "<quest><about/>" + station("<image source='../outside.svg'/><image source='[qmlDay]'/>") + "</quest>",
    )
    if os.name != "nt":
        Path("tale/link.svg").symlink_to(outside.resolve())
    assert files_in(publish(quest)) == []


@pytest.mark.parametrize(
    ("step", "says"),
    [
        ("<music source='tune.mid'/>", "browsers cannot play MIDI"),
        ("<music source='https://a.test/tune.MID'/>", "browsers cannot play MIDI"),
        ("<image source='scan.tiff'/>", "save it as PNG"),
        ("<image source='gone.png'/>", 'no file "gone.png"'),
        ('<image source=\'{if [x], "gone.png", "none"}\'/>', 'no file "gone.png"'),
        ("<image source='https://[qmlDay].test/a.png'/>", "the name of the site"),
        ("<embed source='javascript:alert(1)'/>", "is left out"),
        ("<text><link to='java&#9;script:alert(1)'>x</link></text>", "plain text"),
    ],
)
def test_what_is_left_out_is_said_once(publish, write, step, says):
    write("tune.mid", b"MThd")
    write("scan.tiff", b"II*")
    page = publish(station("\n" + step))
    assert len(re.findall(f"story.qml:2:.* warning: .*{re.escape(says)}", publish.messages)) == 1
    assert (files_in(page), story_in(page)["urls"]) == ([], [])


def test_a_link_to_a_file_is_pointed_out_and_one_to_a_site_gets_its_scheme(publish):
    links = "".join(f"<link to='{to}'>x</link>" for to in ("rules.pdf", "www.a.test", "//b.test", "\\\\c.test"))
    page = publish(station(f"<text>{links}</text>"))
    assert re.findall('leads to "(.*?)"', publish.messages) == ["rules.pdf"]
    addresses = re.findall('"to":"(.*?)"', page.read_text(encoding="utf-8"))
    assert addresses == ["rules.pdf", "https://www.a.test", "https://b.test", "https://c.test"]


def test_a_large_drawing_stays_in_the_page_without_its_comments(publish, write):
    write("map.svg", picture(note="<!-- secret -->" + "x" * 100_000))
    ((_, file),) = story_in(publish(station("<image source='map.svg'/>"), "--media-folder"))["files"]
    assert base64.b64decode(file["url"].partition(",")[2]).decode() == picture(note="x" * 100_000)
    assert not Path("story-media").exists()


def test_an_embed_leaves_out_what_a_browser_would_not_show(publish, write):
    write("letter.html", "<body><link rel=stylesheet href=a.css><p hidden>Answer</p><ol start=3><li>Three</ol>")
    ((_, file),) = story_in(publish(station("<embed source='letter.html'/>")))["files"]
    assert file["tree"] == ["div", {}, ["ol", {"start": "3"}, ["li", {}, "Three"]]]


def test_the_policy_names_only_the_sites_that_the_author_wrote(publish):
    steps = "<image source='https://Bücher.test:8443/[qmlDay].png'/><embed source='//b.test'/>"
    policy = policy_of(publish(station(steps + "<image source='https://c.test; script-src *'/>")))
    assert policy.startswith("default-src 'none'; ")
    assert policy.endswith("img-src data: https://xn--bcher-kva.test:8443; media-src data:; frame-src https://b.test")


def test_a_media_folder_takes_only_large_media(publish, write):
    write("small.svg", picture())
    sound = write("Long Song.wav", silence(20))
    page = publish(station("<image source='small.svg'/><music source='Long Song.wav'/>"), "--media-folder")
    (copy,) = Path("story-media").iterdir()
    assert copy.read_bytes() == sound.read_bytes()
    urls = [file["url"] for _, file in story_in(page)["files"]]
    assert urls[0] == copy.as_posix()
    assert urls[1].startswith("data:image/svg+xml;base64,")
