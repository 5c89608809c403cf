"""The limited role that serves requests. It reads and writes rows, and can neither change the schema nor make roles."""

from psycopg import sql

from factkeep.database import schema
from factkeep.database.connections import IDLE_SECONDS, connect
from factkeep.database.queries import Transaction, load_queries

SQL = load_queries(__file__)


def install(name: str, password: str) -> None:
    """Make the role, or renew its password and rights. They cover the tables of later migrations too."""
    with connect(owner=True) as connection, connection.transaction():
        tx = Transaction(connection)
        schema.lock(tx)
        tx.run(schema.SQL["create_ledger"])
        role = sql.Identifier(name)
        if tx.first(SQL["find"], name=name) is None:
            connection.execute(SQL["create"].format(role=role))
        # Hashed here, so that no server log can hold the password.
        verifier = connection.pgconn.encrypt_password(password.encode(), name.encode(), b"scram-sha-256").decode()
        connection.execute(SQL["grant"].format(role=role, verifier=verifier, idle=f"{IDLE_SECONDS}s"))
