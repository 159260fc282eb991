from pathlib import Path

import pytest
from lxml import html

SAGA = """"Rain & <Sun>", The questml contributors
    @ intro = A wet tale.
    _ dry = false
        @ achievement = Stayed dry

last
    Home at last.
    === Safe

start
    $ sky = grey as slate
    $ weather = [sky], and cold
    $ secret = code word
    It is *[weather]*, and you have [coins] {if [coins] = 1:coin|coins}.
    ? [secret] = 'hidden'
        A \\<script> falls.
    ...
        {if [dry], 'Dust', 'Mud'} flies.
    * Wait
        @ needs = [dry]
        @ hint = Too wet.
        You wait.
    --> more/inn:door
        Go in

unused
    Nobody comes here.
"""


def test_a_script_has_all_prose_in_reading_order_and_no_code(cli, write):
    write("saga.ql", SAGA)
    write("more/inn.ql", '"The Inn", Anonymous\n    @ language = he\ndoor\n    Tom בדלת\n    --> ../saga:last\n')
    result = cli("convert", "saga.ql", "--output", "script")
    page = html.fromstring(result.out)
    assert [each.text_content() for each in page.xpath("//h1 | //h2 | //h3")] == [
        *("Rain & <Sun>", "start", "last", "unused", "The Inn", "door")
    ]
    assert [" ".join(cell.text_content() for cell in row).strip() for row in page.iter("tr")] == [
        "saga.ql:1 by The questml contributors",
        "saga.ql:2 A wet tale.",
        "saga.ql:4 achievement: Stayed dry",
        "saga.ql:11 ‹sky›: grey as slate",
        "saga.ql:12 ‹weather›: ‹sky›, and cold",
        "saga.ql:14 It is ‹weather›, and you have ‹coins› (coin / coins).",
        "saga.ql:16 A <script> falls.",
        "or else:",
        "saga.ql:18 (Dust / Mud) flies.",
        "saga.ql:19 • Wait",
        "saga.ql:21 hint: Too wet.",
        "saga.ql:22 You wait.",
        "saga.ql:23 • Go in (door)",
        "saga.ql:7 Home at last.",
        "saga.ql:8 ending: Safe",
        "saga.ql:27 Nobody comes here.",
        "more/inn.ql:4 Tom בדלת",
        "more/inn.ql:5 • המשך (last)",
    ]
    assert page.xpath("//div/@dir") == ["ltr", "rtl"]
    # What a word processor goes by.
    assert set(page.xpath("//td/@width")) == {"22%", "78%"}
    assert page.xpath("//*[self::p or self::h2 or self::h3]/@align")[:3] == ["right"] * 3
    assert {link[1:] for link in page.xpath("//a/@href")} <= set(page.xpath("//a/@id"))


def test_a_script_replaces_only_itself(cli, write):
    write("a.ql", "start\n    Rain.\n")
    command = ("convert", "a.ql", "--output", "script", "--to", "a.html")
    assert [cli(*command).status for _ in range(2)] == [0, 0]
    write("a.html", Path("a.html").read_text("utf-8").replace("Rain", "Corrected"))
    assert cli(*command).status == 2
    assert "Corrected" in Path("a.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["a.ql", "--to", "a.docx"], ".html"), (["."], "name its first file"), (["a.ql"], "b.ql:2")],
)
def test_a_script_is_whole_or_not_written(cli, write, arguments, message):
    write("a.ql", "start\n    --> b:door\n")
    write("b.ql", "door\n    % = \n")
    result = cli("convert", "--output", "script", *arguments)
    assert (result.status, result.out, message in result.err) == (2, "", True), result.err
