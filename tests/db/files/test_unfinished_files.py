"""Files that were cut off, and workbooks that were never calculated."""

import re
import zipfile
from pathlib import Path

import openpyxl
import pytest

SAMPLES = sorted(Path(__file__).with_name("samples").glob("*.csv"))
HEAD = "Name,SKU,Price,Stock,Tags\n"


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
async def test_every_layout_is_refused_when_cut_and_loads_without_a_last_line_end(files, sample):
    whole = sample.read_text("utf-8").rstrip("\n")
    start = whole.rindex("\n") + 1
    for end in (start + 2, (start + whole.rindex(",")) // 2, whole.rindex(",") - 1):
        assert "cut off" in await files.refusal(whole[:end])
    await files.load(whole)
    tallies = (await files.load(sample)).tallies.values()
    assert [(tally.added, tally.changed) for tally in tallies] == [(0, 0)]


@pytest.mark.parametrize(
    "content",
    [
        f"{HEAD}Desk,D,12",
        f"{HEAD}Lamp,L,40,2\nDesk,D,12",
        f"{HEAD}Lamp,L,40,2,\n\nDesk,D,12",
        f'{HEAD}Desk,D,1249,3,"oak,\n',
        f"{HEAD}Desk,D,12".replace(",", "\t").encode("utf-16"),
        f"{HEAD}Café,D,12,3,thé".encode()[:-1],
    ],
)
async def test_a_file_that_is_cut_off_is_refused(files, content):
    assert "cut off" in await files.refusal(content)


@pytest.mark.parametrize(
    "content",
    [
        f"{HEAD}Lamp,L,40\nPen,P,1\nMug,M,5,2,tea\nDesk,D,1249",
        f"{HEAD}Desk,D,1249\n".encode("utf-16"),
        f"{HEAD}Desk,D,1249,3,\nTotal,,1249",
        f"{HEAD}Desk,D,1249,3,\n\nPrinted on Monday",
        "Name,SKU,Price,,\nDesk,D,1249",
    ],
)
async def test_short_rows_that_are_whole_are_read(files, content):
    await files.load(content)
    assert (await files.variants())["D"]["price"] == "1249.00"


async def test_one_short_row_does_not_vouch_for_a_short_last_one(files):
    sheet = "Name,SKU,Price,Stock\nGift card,G,10.00\nLamp,L,40.00,2\nDesk,D,12"
    assert "ending it with a line break will do" in await files.refusal(sheet)
    await files.load(f"{sheet}\n")
    assert (await files.variants())["D"]["price"] == "12.00"


def workbook(header, saved=None):
    """Its last cell is a formula, with the XML that follows it as another program `saved` it."""
    book = openpyxl.Workbook()
    book.active.append(["SKU", "Name", "Stock", header])
    book.active.append(["A", "Mug", 1, "=2*3"])
    book.save("plain.xlsx")
    with zipfile.ZipFile("plain.xlsx") as plain, zipfile.ZipFile("book.xlsx", "w") as out:
        for name in plain.namelist():
            xml = plain.read(name).decode()
            out.writestr(name, re.sub(r"><f>.*?</c>", f"{saved}</c>", xml) if saved else xml)
    return Path("book.xlsx")


@pytest.mark.parametrize("saved", [None, "><f>2*3</f>", "><f>2*3</f><v>0</v>"])
async def test_a_formula_that_was_never_calculated_is_no_blank(files, saved):
    assert "'Price': its formula was never" in await files.refusal(workbook("Price", saved))
    await files.load(workbook("Margin", saved))
    assert list(await files.variants()) == ["A"]


@pytest.mark.parametrize(
    ("saved", "price"), [("><f>2*3</f><v>6</v>", "6.00"), (' t="str"><f>""</f><v></v>', None)]
)
async def test_a_formulas_result_is_read(files, saved, price):
    await files.load(workbook("Price", saved))
    assert (await files.variants())["A"].get("price") == price


@pytest.mark.parametrize("cells", ["Mug,#N/A,1", "Mug,5,#N/A", "#SPILL!,5,1", "#BEZUG!,5,1"])
async def test_a_failed_look_up_is_no_price_stock_or_name(files, cells):
    assert "formula failed" in await files.refusal(f"SKU,Name,Price,Stock\nA,{cells}\n")


async def test_a_record_may_have_its_most_rows_in_any_order_and_no_more(files):
    rows = "".join(f"{n % 2},S{n},1\n" for n in range(5000))
    await files.load(f"Order #,SKU,Price\n{rows}")
    items = (await files.orders())["1"]["items"]
    assert [item["sku"] for item in items] == [f"S{n}" for n in range(1, 5000, 2)]
    variants = "".join(f"Screw,S{n},1\n" for n in range(2501))
    for sheet in (f"Order #,SKU,Price\n{rows}1,S,1\n", f"Name,SKU,Price\n{variants}"):
        assert "over 2,500 rows" in await files.refusal(sheet)
