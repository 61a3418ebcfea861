"""Queries `mullion demo` through Avatica's JDBC driver.

    python query.py JAR_FOLDER [URL [USER PASSWORD]]

Needs JPype (the package jpype1) and a Java runtime. JAR_FOLDER holds the jars of avatica and slf4j-api.
"""

import datetime
import decimal
import glob
import sys

import jpype
from jpype import dbapi2

folder, *rest = sys.argv[1:]
url = rest[0] if rest else "jdbc:avatica:remote:url=http://127.0.0.1:8765;serialization=protobuf"

# In UTC no hour is skipped, so a timestamp passes through Java's classes unchanged.
jpype.startJVM("-Duser.timezone=UTC", classpath=glob.glob(f"{folder}/*.jar"))

with dbapi2.connect(
    url,
    driver="org.apache.calcite.avatica.remote.Driver",
    driver_args=dict(zip(("user", "password"), rest[1:])),
) as connection, connection.cursor() as cursor:
    cursor.execute(
        """
        SELECT t, price, AVG(price) OVER (ORDER BY t ROWS 2 PRECEDING) AS avg3
        FROM lite.ticks
        WHERE ticker = ? AND t >= ? AND price > ?
        ORDER BY t
        """,
        # Text is read as the type that its place asks for, with every digit.
        ["ACME", str(datetime.datetime(2026, 1, 5, 9, 31)), str(decimal.Decimal("99.49"))],
    )
    for row in cursor.fetchall():
        print(row)
