"""Brings a database to this version's schema."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect

from db.errors import OwnerError

if TYPE_CHECKING:
    from db.database import Database


def migrations_dir() -> Path:
    package = Path(__file__).resolve().parent
    in_wheel = package / "migrations"
    return in_wheel if (in_wheel / "env.py").is_file() else package.parent / "migrations"


def revisions() -> list[str]:
    """Read from the file names, since importing Alembic would slow every start."""
    return sorted(path.name[:4] for path in migrations_dir().glob("versions/[0-9]*.py"))


async def upgrade(db: "Database") -> None:
    known = revisions()
    async with db.read() as conn:
        found = await conn.run_sync(_revision)
        if found == known[-1]:
            return
        if not found and db.must_exist:
            raise db.missing()
        if found and found not in known:
            raise OwnerError(
                f"This database was written by a newer shopclerk (schema {found}; this one knows "
                f"up to {known[-1]}). It was left untouched. Upgrade shopclerk."
            )
    if db.is_sqlite:
        async with db.write_one() as conn:
            await conn.exec_driver_sql("PRAGMA journal_mode=WAL")
            # With them on, rebuilding a table would cascade into its children.
            await conn.exec_driver_sql("PRAGMA foreign_keys=OFF")
    async with db.write() as conn:
        await conn.run_sync(_migrate)
    await db.disconnect()


def _revision(conn: Connection) -> str | None:
    if not inspect(conn).has_table("alembic_version"):
        return None
    return conn.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _migrate(conn: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": conn})
    config.set_main_option("script_location", str(migrations_dir()).replace("%", "%%"))
    command.upgrade(config, "head")
