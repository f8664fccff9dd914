"""Sentences, tables, charts, pages and exports; and `verify`, which holds an export against its inputs."""
