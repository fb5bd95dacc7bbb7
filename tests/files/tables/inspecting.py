"""A reading as plain Python values."""

import math


def columns_of(reading):
    """By name, each column's floats or labels, with None for what is missing."""
    table = reading.table
    return {
        column.name: [
            None if math.isnan(value) else column.labels[int(value)] if column.kind == "text" else value
            for value in table.cells(position).tolist()
        ]
        for position, column in enumerate(table.columns)
    }


def skipped_in(reading):
    runs = reading.table.origin.skipped
    return {line: run.reason for run in runs for line in range(run.first, run.last + 1)}
