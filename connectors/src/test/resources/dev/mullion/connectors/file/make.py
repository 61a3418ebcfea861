"""Writes the Parquet files beside it, in encodings that DuckDB does not write. Needs pyarrow."""
from datetime import datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq

wide = [Decimal("123456789012345678901234567890123456789012.5"), Decimal("-1.25")]
pq.write_table(pa.table({"id": [1, 2], "n": pa.array(wide, pa.decimal256(50, 2))}), "wide.parquet")

far = [datetime(1, 1, 1), datetime(1500, 6, 1, 1, 2, 3, 456789), datetime(9999, 12, 31, 23, 59, 59, 999999)]
pq.write_table(pa.table({"t": pa.array(far, pa.timestamp("us"))}), "int96.parquet", use_deprecated_int96_timestamps=True)

beyond = pa.array([9089380393200000000], pa.timestamp("us"))
pq.write_table(pa.table({"t": beyond}), "int96_beyond.parquet", use_deprecated_int96_timestamps=True)

split = {
    "d": pa.array([1.5, None, -2.25]),
    "f": pa.array([1.5, None, -2.25], pa.float32()),
    "i": pa.array([1, None, -70000], pa.int32()),
    "l": pa.array([1, None, -(2**40)]),
    "n": pa.array([Decimal("1.50"), None, Decimal("-2.25")], pa.decimal128(20, 2)),
}
pq.write_table(pa.table(split), "split.parquet", use_dictionary=False, use_byte_stream_split=True)
