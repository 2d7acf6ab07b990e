"""Times one query of a peer inside its process, and prints the times, the peak memory and the rows as JSON.

Usage: table_peers.py duckdb SQL | table_peers.py pandas WORKBOOK | table_peers.py convert CSV WORKBOOK
"""

import json
import resource
import statistics
import sys
import time
from collections.abc import Callable

MIN_RUN_COUNT = 3
MAX_TOTAL_SECONDS = 2

Query = Callable[[], object]


def prepare_duckdb(sql: str) -> Query:
    import duckdb

    connection = duckdb.connect()
    connection.execute("SET enable_progress_bar = false")
    return lambda: connection.execute(sql).fetchall()


def prepare_pandas(path: str) -> Query:
    import openpyxl  # noqa: F401 - imported here so that the import is not timed
    import pandas

    return lambda: list(pandas.read_excel(path, engine="openpyxl").groupby("country")["amount"].sum().items())


def convert_to_workbook(csv_path: str, workbook_path: str) -> None:
    import pandas

    pandas.read_csv(csv_path, parse_dates=["ordered"]).to_excel(workbook_path, index=False)


def measure_query(run_query: Query) -> dict[str, object]:
    wall_times: list[float] = []
    cpu_times: list[float] = []
    while len(wall_times) < MIN_RUN_COUNT and sum(wall_times) < MAX_TOTAL_SECONDS:
        wall_start, cpu_start = time.perf_counter(), time.process_time()
        rows = run_query()
        wall_times.append(time.perf_counter() - wall_start)
        cpu_times.append(time.process_time() - cpu_start)
    return {
        "wall_seconds": statistics.median(wall_times),
        "cpu_seconds": statistics.median(cpu_times),
        "peak_kilobytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
        "rows": rows,
    }


if __name__ == "__main__":
    command, *arguments = sys.argv[1:]
    if command == "convert":
        convert_to_workbook(*arguments)
    else:
        prepare = prepare_duckdb if command == "duckdb" else prepare_pandas
        print(json.dumps(measure_query(prepare(*arguments)), default=str))
