import subprocess
from pathlib import Path

import pytest

import questml
from questml.web.minifying import minified
from questml.web.page import Html, assemble_page

AWKWARD = "</script><!-- <b>{{head}} \u2028 \U0001f409 &amp;"


@pytest.fixture
def page_with(write):
    template = write(
        "page.html",
        '<!doctype html><html lang="en"><meta charset="utf-8">{{head}}<title>{{title}}</title>'
        "<main><h1>{{title}}</h1><p></p>{{more}}</main>{{scripts}}",
    )
    styles = [write("page.css", "/* A note. */\nh1 {\n  color: rgb(0, 0, 128);\n}\n")]
    write("data.js", '/**\n * A note.\n */\nexport const data = JSON.parse(document.getElementById("data").text);\n')
    write("show.js", 'import { data } from "./data.js";\n// A note.\nexport const shown = data.text;\n')
    script = write(
        "main.js",
        'import {\n  data,\n} from "./data.js";\nimport { shown } from "./show.js";\n'
        'document.querySelector("p").textContent = shown;\n',
    )

    def page_with(text, more=""):
        fields = {"title": text, "more": Html(more)}
        return write(
            "out.html", assemble_page(template, styles=styles, script=script, data={"text": text}, fields=fields)
        )

    return page_with


def test_fields_and_data_stay_text(page_with, visitor, axe):
    page = visitor.open(page_with(AWKWARD))
    assert page.text_content("h1") == page.text_content("p") == AWKWARD
    assert page.evaluate("getComputedStyle(document.querySelector('h1')).color") == "rgb(0, 0, 128)"
    assert axe(page) == []


def test_only_the_pages_own_script_runs(page_with, visitor):
    page = visitor.open(page_with("Title", "<script>document.title = 'ran'</script>"))
    assert page.title() == "Title"
    assert "Content Security Policy" in visitor.take_errors()[0]


def test_axe_finds_a_fault(page_with, visitor, axe):
    assert [fault[0] for fault in axe(visitor.open(page_with("Title", "<button></button>")))] == ["button-name"]


def test_comments_are_left_out(page_with):
    assert "A note" not in page_with("Title").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["user-select", "text-size-adjust", "box-decoration-break"])
def test_the_style_sheets_have_the_prefixes_that_safari_needs(name):
    css = "".join(path.read_text(encoding="utf-8") for path in Path(questml.__file__).parent.glob("web/**/*.css"))
    assert css.count(f" -webkit-{name}:") == css.count(f" {name}:") > 0


def test_shorter_names_leave_properties_strings_and_patterns_alone(node):
    code = r"""
const greeting = "greeting, }";
const shorthand = 2;
const member = 3;
function halved(number) {
  return /greeting[/"]/.test('greeting"') ? number / 2 / shorthand : { key: greeting };
}
const method = "method";
const spread = [halved(8), { member: 4 }.member, { method() { return 5; } }[method]()];
console.log(JSON.stringify([`greeting ${greeting}${halved(member)}`, { shorthand }, ...spread]));
"""
    short = minified(code)
    assert "halved" not in short
    assert "spread" not in short
    printed = [subprocess.check_output([node, "-e", each], text=True) for each in (code, short)]
    assert printed == ['["greeting greeting, }0.75",{"shorthand":2},2,4,5]\n'] * 2
