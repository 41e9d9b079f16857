import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import select

from db.database import Database
from db.tables import metadata
from db.tables.shop import order_domain, orders

FIRST = Path(__file__).with_name("schema_0001.db")


@pytest.fixture
def old_shop(tmp_path):
    return shutil.copy(FIRST, tmp_path / "old.db")


def contents(path):
    with closing(sqlite3.connect(path)) as conn:
        conn.row_factory = sqlite3.Row
        tables = conn.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            name: [dict(row) for row in conn.execute(f"SELECT * FROM {name} ORDER BY rowid")]
            for (name,) in tables
            if name != "alembic_version"
        }


def holds(new, old):
    """Whether all of the old value is there. A record, packed or not, may have gained fields."""
    if new == old:
        return True
    if isinstance(old, str) and old.startswith(("[", "{")):
        return holds(json.loads(new), json.loads(old))
    if isinstance(old, dict):
        return all(holds(new[name], value) for name, value in old.items())
    return isinstance(old, list) and all(holds(*pair) for pair in zip(new, old, strict=True))


@pytest.mark.filterwarnings("ignore:.*expression-based index")  # the next test covers it
async def test_the_revisions_build_what_the_tables_describe(db):
    async with db.read() as conn:
        differences = await conn.run_sync(
            lambda sync: compare_metadata(MigrationContext.configure(sync), metadata)
        )
    assert differences == []


async def test_a_companys_orders_are_found_by_an_index(db):
    query = select(orders.c.key).where(order_domain == "acme.example")
    sql = query.compile(db.engine, compile_kwargs={"literal_binds": True})
    async with db.write() as conn:
        if not db.is_sqlite:
            await conn.exec_driver_sql("SET LOCAL enable_seqscan = off")
        plan = await conn.exec_driver_sql(f"EXPLAIN {'QUERY PLAN' * db.is_sqlite} {sql}")
        assert "ix_orders_domain" in str(plan.all())


async def test_a_shop_from_the_first_schema_opens_whole(old_shop):
    before = contents(old_shop)
    async with Database(f"sqlite:///{old_shop}") as db, db.read() as conn:
        for table in metadata.sorted_tables:
            (await conn.execute(select(table))).all()  # every stored value can still be read
    after = contents(old_shop)
    for name, rows in before.items():
        assert rows, f"the fixture holds no {name}"
        for old, new in zip(rows, after[name], strict=True):
            assert holds(new, old)


async def test_a_shop_from_the_first_schema_moves_in_and_serves(old_shop, cli, open_shop):
    cli("restore", old_shop)
    shop = await open_shop(demo=False)
    assert "5 Quince Road" in (await shop.say("/order 1002", email=None)).text
    assert "requested" in (await shop.say("/order 1003")).text
