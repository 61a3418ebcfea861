"""Uses a server as a Python program would. Arguments: a connection string. Prints a line for each step."""
import datetime
import decimal
import sys
import threading
import uuid

import psycopg

with psycopg.connect(sys.argv[1], autocommit=True) as connection:
    values = [
        -(2**40), 1.5e300, decimal.Decimal("-0.000012345678901234"), "é'\\", True, b"\x00\xff", uuid.UUID(int=7), [1, None, 3],
        [decimal.Decimal("1.123456789012")], datetime.date(1, 1, 1), datetime.time(1, 2, 3, 4), datetime.timedelta(-2, 5, 1),
        datetime.datetime(1999, 12, 31, 23, 59, 59, 999999, datetime.timezone(datetime.timedelta(hours=5, minutes=30))),
    ]
    print("changed:", [
        (value, mark, binary) for value in values for mark in ("%t", "%b") for binary in (False, True)
        if connection.execute("SELECT " + mark, [value], binary=binary).fetchone()[0] != value
    ])
    print("prepared:", [connection.execute("SELECT name FROM pg.customers WHERE id = ANY(%s)", [[n]], prepare=True).fetchone()[0] for n in (1, 2)])
    with connection.transaction(), connection.cursor("walk") as cursor:
        print("cursor:", sum(1 for _ in cursor.execute("SELECT id FROM pg.orders WHERE id <= %s", [250])))
    with connection.cursor().copy("COPY (SELECT id, amount FROM pg.orders ORDER BY id LIMIT 1) TO STDOUT (FORMAT binary)") as copy:
        copy.set_types(["int8", "numeric"])
        print("copy:", list(copy.rows()))
    try:
        with connection.pipeline():
            connection.execute("SELECT 1 / %s", [0])
            connection.execute("SELECT 2")
    except psycopg.errors.DivisionByZero:
        print("after a failed pipeline:", connection.execute("SELECT 3").fetchone()[0])
    threading.Timer(0.5, connection.cancel).start()
    try:
        connection.execute("SELECT n FROM pg.asleep")
    except psycopg.errors.QueryCanceled as failure:
        print("cancelled:", failure.sqlstate)
