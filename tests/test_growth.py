"""Work grows in step with a record's size. It is counted, since a clock depends on the machine."""

import cProfile
import pickle
import pstats

import pytest

from tests.chatting import DEMO

SMALL, LARGE = 250, 1000


def product(name, size):
    rows = (f"{name},{name}{n},M{n % 40},{n // 40}mm,1\n" for n in range(size))
    return "Name,SKU,Size,Colour,Price\n" + "".join(rows)


def order(name, size):
    return "Order,Email,SKU,Price\n" + "".join(f"{name},{DEMO},S{n},1\n" for n in range(size))


async def calls(work):
    with cProfile.Profile() as profile:
        await work
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("sheet", [product, order])
async def test_loading_one_large_record(open_shop, monkeypatch, sheet):
    shop, dumps, packed = await open_shop(demo=False), pickle.dumps, []

    def measured(value):
        packed[-1] += len(made := dumps(value))
        return made

    monkeypatch.setattr(pickle, "dumps", measured)
    counts = []
    for name, size in (("Nut", 5), ("Bolt", SMALL), ("Screw", LARGE)):
        packed.append(0)
        counts.append(await calls(shop.seed(sheet(name, size))))
    assert counts[2] < 5 * counts[1] and 0 < packed[2] < 5 * packed[1]


async def test_choosing_among_a_products_variants(shop):
    await shop.seed(product("Bolt", SMALL))
    await shop.seed(product("Screw", LARGE))
    assert "Which Screw?" in (await shop.say("add a screw to order 1002")).text
    small, large = [await calls(shop.say(f"add a {x} to order 1002")) for x in ("bolt", "screw")]
    assert large < 5 * small
