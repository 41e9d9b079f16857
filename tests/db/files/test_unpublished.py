"""What the owner has not made public stays out of the FAQ and the catalogue."""

from pathlib import Path

import pytest

from db.files.markup import plain_text

HIDDEN = [
    "<p hidden>VIP40</p>",
    '<span style="color: red; DISPLAY : none !important">VIP40</span>',
    '<div style="visibility:hidden"><b>VIP40</b></div>',
    '<span style="font-size:0px">VIP40</span>',
    '<span style="position:absolute;left:-9999px">VIP40</span>',
    '<div style="height:0;overflow:hidden">VIP40</div>',
    '<span aria-hidden="true">VIP40</span>',
    '<span class="note d-none">VIP40</span>',
    "<style>/* x */ b, .old { display: none } span { display: inline }</style>"
    '<span class="old">VIP40</span>',
    "<template><p>VIP40</p></template>",
    "<!-- VIP40 -->",
    "<!-- was:\n\nVIP40\n\n-->",
    "<dialog>VIP40</dialog>",
    "<span hidden>VIP40",
    "<div hidden><h2>Any code?</h2><p>VIP40</p></div>",
    '<a href="#old"></a><div id="old" hidden>VIP40</div>',
    '<div class="accordion-item" hidden><button aria-expanded="false" aria-controls="a">Code?'
    '</button><div id="a" hidden>VIP40</div></div>',
]
CLOSED = [
    '<h3><button aria-controls="a">Wrap?</button></h3><div id="a" hidden>Yes.</div>',
    '<button aria-expanded="false">Wrap?</button><div aria-hidden="true">Yes.</div>',
    '<style>.panel{display:none}</style><button class="accordion">Wrap?</button>'
    '<div class="panel"><p>Yes.</p><p hidden>VIP40</p></div>',
    '<div class="faq-question">Wrap?</div><div style="display:none">Yes.</div>',
    '<h3>Wrap?</h3><div class="faq-answer hidden">Yes.</div>',
    '<div id="accordion"><h3>Wrap?</h3><div style="display:none">Yes.</div></div>',
    "<dl><dt>Wrap?</dt><dd hidden>Yes.</dd><dt>Post?</dt><dd hidden>No.</dd></dl>",
    "<details><summary>Wrap?</summary><p hidden>VIP40</p>Yes.</details>",
    '<div role="tabpanel" hidden><h3>Wrap?</h3>Yes.</div>',
    '<ul class="tabs"><li><a href="#t"></a></li></ul><div id="t" hidden><h3>Wrap?</h3>Yes.</div>',
    '<h3>Wrap?</h3><p hidden="until-found">Yes.</p>',
    '<h3>Wrap?</h3><p class="hidden md:block">Yes.</p>',
    "<style>@media print{p{display:none}}@media (max-width:9em){p{display:none}}</style>"
    "<h3>Wrap?</h3><p>Yes.</p>",
    "<h3>Wrap?</h3><p hidden>VIP40<p>Yes.",
    '<h3>Wrap?</h3><p class="answer" hidden>VIP40</p>Yes.<h3>Post?</h3><p hidden>VIP40</p>No.',
    '<style>.a{display:none}.open .a{display:block}</style><h3>Wrap?</h3><p class="a">Yes.</p>',
    '<h3>Wrap?</h3><p class="fade-in" style="opacity:0">Yes.</p>',
]


async def answers(files, name=None, text=None):
    if name:
        Path(name).write_text(text)
        await files.load(Path(name))
    return {question: entry["answer"] for question, entry in (await files.faq()).items()}


@pytest.mark.parametrize("hidden", HIDDEN)
async def test_hidden_html_is_left_out_wherever_it_stands(files, hidden):
    cell = f"Yes. {hidden}".replace('"', '""')
    await files.load(f'Question,Answer\nCell?,"{cell}"\n', f'Name,Description\nMug,"{cell}"\n')
    await answers(files, "a.html", f"<h2>Page?</h2><p>Yes.</p>{hidden}")
    got = await answers(files, "a.md", f"## Markdown?\nYes. {hidden}\n")
    assert got == dict.fromkeys(["Cell?", "Markdown?", "Page?"], "Yes.")
    assert (await files.products())["mug"]["description"] == "Yes."


@pytest.mark.parametrize("closed", CLOSED)
async def test_what_a_click_would_open_is_read(files, closed):
    got = await answers(files, "a.html", f"<h2>Open?</h2><p>Daily.</p>{closed}")
    assert got["Wrap?"] == "Yes." and "VIP40" not in str(got)
    assert "Yes." in plain_text(closed)


@pytest.mark.parametrize(
    ("hidden", "script", "read"),
    [("B", "", "AC"), ("B", "<script></script>", "AC"), ("BC", "", "A"), ("ABC", "", "ABC"),
     ("BC", "<script></script>", "ABC")],
)  # fmt: skip
async def test_a_hidden_answer_among_open_ones_is_no_accordion(files, hidden, script, read):
    page = "".join(
        f'<h2 class="question">{n}?</h2><div class="answer" {"hidden" * (n in hidden)}>Yes.</div>'
        for n in "ABC"
    )
    assert list(await answers(files, "a.html", page + script)) == [f"{n}?" for n in read]


@pytest.mark.parametrize(
    ("html", "answer"),
    [
        ('{}<button onclick="myFunction()">Read more</button></p>', "Free. Not to Alaska."),
        ("<span>...</span>{}</p><button>Show the rest</button>", "Free. Not to Alaska."),
        ('<a href="#">more</a>{}</p>', "Free. Not to Alaska."),
        ('{}</p><div><button class="read-more">Mehr lesen</button></div>', "Free. Not to Alaska."),
        ('{} <button onclick="buy()">Buy</button></p>', "Free. Buy"),
        ('{} <a href="/post">Read more</a></p>', "Free. Read more"),
        ('{} <button aria-controls="other">More</button></p>', "Free. More"),
    ],
)
async def test_what_a_control_beside_it_shows_is_read_without_its_label(files, html, answer):
    html = "<p>Free." + html.format('<span style="display:none"> Not to Alaska.</span>')
    assert await answers(files, "a.html", f"<h2>Post?</h2>{html}") == {"Post?": answer}
    assert plain_text(html) == answer


async def test_hidden_words_reach_no_question_or_link(files):
    page = "---\nurl: https://shop.example/\n---\n## Wrap? <i hidden>VIP40</i>\nYes.\n\n"
    await answers(files, "a.md", f"{page}Q: Post? <i hidden>VIP40</i>\nA: No.\n")
    assert list(await files.faq()) == ["Post?", "Wrap?"]
    assert "vip40" not in str(await files.faq()).lower()


@pytest.mark.parametrize(
    ("header", "shown", "withheld"),
    [
        ("Published", "yes", "no"),
        ("Published", "x", ""),
        ("Is public?", "1", "0"),
        ("isVisible", "true", "-"),
        ("Publish date", "2020-01-31", "2150-01-31"),
        ("Draft", "", "TRUE"),
        ("Hidden", "no", "✓"),
        ("Internal only", "n", "y"),
        ("Status", "", "In review"),
        ("State", "published", "archived"),
        ("Order,Status,Visibility", "1,Live,Everyone", "2,Live,Staff only"),
    ],
)
async def test_an_unpublished_row_is_left_out_and_withdrawn(files, header, shown, withheld):
    sheet = f"Question,Answer,{header}\nOpen?,Daily.,{shown}\nCode?,VIP40,{withheld}\n"
    assert "'Code?': it is not published" in str(await files.load(sheet))
    assert list(await files.faq()) == ["Open?"]
    await files.load("Question,Answer\nCode?,VIP30\n")
    assert "1 retired" in str(await files.load(sheet))
    assert list(await files.faq()) == ["Open?"]


async def test_an_unknown_word_is_not_taken_for_published(files):
    sheet = "Question,Answer,Status\nCode?,VIP40,Parked\n"
    assert '--map "Parked=WORD"' in await files.refusal(sheet)
    await files.load(sheet, columns={"Parked": "no"})
    assert not await files.faq()


async def test_a_draft_leaves_the_published_answer_alone(files):
    await answers(files, "a.md", "## Post?\nDaily.")
    rows = "Open?,Soon.,draft\nOpen?,Daily.,live\nPost?,Never.,draft\nNew?,,draft\n"
    await files.load(f"Question,Answer,Status\n{rows}")
    assert await answers(files) == {"Open?": "Daily.", "Post?": "Daily."}


@pytest.mark.parametrize(
    "again",
    [
        "---\nDraft: True # for now\n---\n## Code?\nVIP40",
        "+++\nvisibility = 'private'\n+++\n## Code?\nVIP40",
        "<div hidden>\n\n## Code?\nVIP40\n\n</div>",
    ],
)
async def test_a_page_that_is_hidden_later_is_withdrawn(files, again):
    await answers(files, "other.md", "## Open?\nDaily.")
    await answers(files, "a.md", "## Code?\nVIP40")
    assert await answers(files, "a.md", again) == {"Open?": "Daily."}


async def test_any_column_can_keep_a_product_back(files):
    await files.load("Name,Price,Published,Status,Internal\nA,1,yes,draft,\nB,1,yes,,x\nC,1,,,no\n")
    assert [p["published"] for p in (await files.products()).values()] == [False, False, True]


async def test_a_style_sheet_saved_with_the_page_hides_too(files):
    Path("help files").mkdir()
    Path("help files/site.css").write_text(".vip { display: none }")
    links = (
        f'<link rel="stylesheet" href="{to}">' for to in ("help%20files/site.css?v=2", "no.css")
    )
    (page := Path("help.html")).write_text(
        "".join(links) + "<h2>Any code?</h2><p>Not today.</p><p class=vip>VIP40</p>"
    )
    await files.load(page)
    assert (await files.faq())["Any code?"]["answer"] == "Not today."
